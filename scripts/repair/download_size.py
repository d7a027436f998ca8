"""Estimates what pip or uv would download, and fetches no wheel. Python 3.6 and later.

Run it with -S and -B, so that no .pth file runs and no bytecode is written. `--` separates the
groups of arguments: the environment's prefix and its import path; uv's path, if uv installs; the
packages that will be removed; then the arguments of each `pip install`.

It prints `size BYTES` as the estimate develops, so a run that is cut short still has an answer.
The last line is `complete` if nothing is unknown.
"""

import sys

# A file in the current folder or on PYTHONPATH must not be taken for a standard module. An
# embedded Python keeps some of those in its prefix.
sys.path[:] = [entry for entry in sys.path if entry not in {"", *sys.argv} - {sys.prefix}]

import io
import logging
import os
import re
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from email.message import Message
from email.parser import HeaderParser
from functools import lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any, ClassVar, Dict, List, NamedTuple, Optional, Set, Tuple
from urllib.parse import urlsplit

TIMEOUT_SECONDS = 4
THREADS = 8
BLOCK_BYTES = 32 * 1024
METADATA_LIMIT = 8 * 1024 * 1024


class Release(NamedTuple):
    version: str
    requires: Optional[List[str]]  # This is None if the dependencies are unknown.
    url: str = ""
    size: int = 0
    complete: bool = True


class OnlyPip:
    """Makes pip importable, and none of the packages beside it."""

    def __init__(self, folders: List[str]) -> None:
        self.folders = folders

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> Optional[ModuleSpec]:
        if name != "pip":
            return None
        return PathFinder.find_spec(name, self.folders) or PathFinder.find_spec(name, bundled_pip())


def bundled_pip() -> List[str]:
    import ensurepip

    folder = os.path.join(os.path.dirname(ensurepip.__file__), "_bundled")
    # Debian and Fedora keep the wheel elsewhere.
    folders = [folder, str(getattr(ensurepip, "_WHEEL_PKG_DIR", ""))]
    return [path for folder in folders for path in entries(folder) if "pip-" in path]


def pip(module: str) -> Any:
    """pip has no public interface, so only what releases 20 and later share is used."""
    return import_module("pip." + module)


def entries(folder: str) -> List[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names]


def normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def parse_metadata(content: bytes) -> Message:
    return HeaderParser().parsestr(content.decode("utf-8", "replace"))


def wheel_metadata(file: Any) -> bytes:
    with zipfile.ZipFile(file) as wheel:
        names = [n for n in wheel.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", n)]
        return wheel.open(names[0]).read(METADATA_LIMIT)


def installed_releases(folders: List[str]) -> Dict[str, Release]:
    releases: Dict[str, Release] = {}
    for path in (path for folder in folders for path in entries(folder)):
        if not path.endswith((".dist-info", ".egg-info")):
            continue
        if os.path.isdir(path):
            path = os.path.join(path, "METADATA" if path.endswith(".dist-info") else "PKG-INFO")
        try:
            with open(path, "rb") as file:
                fields = parse_metadata(file.read())
        except OSError:
            continue
        release = Release(fields.get("Version", "0"), fields.get_all("Requires-Dist", []))
        releases.setdefault(normal(fields.get("Name", "")), release)
    return releases


class RemoteWheel(io.BytesIO):
    """Reads by range requests. It keeps one block, because zipfile makes many small reads."""

    def __init__(self, session: Any, url: str, size: int) -> None:
        self.session, self.url, self.size = session, url, size
        self.position, self.start, self.block = 0, 0, b""

    def tell(self) -> int:
        return self.position

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = max(0, offset + (0, self.position, self.size)[whence])
        return self.position

    def read(self, count: Optional[int] = -1) -> bytes:
        first = self.position
        end = self.size if count is None or count < 0 else min(first + count, self.size)
        if first < self.start or end > self.start + len(self.block):
            self.start = max(0, min(first, self.size - BLOCK_BYTES))
            last = min(max(end, self.start + BLOCK_BYTES), self.size) - 1
            with request(self.session, "GET", self.url, (self.start, last)) as response:
                if response.status_code != 206:  # The body would be the whole wheel.
                    raise OSError("The server does not serve ranges.")
                self.block = response.content
        self.position = end
        return self.block[first - self.start : end - self.start]


def request(session: Any, method: str, url: str, part: Optional[Tuple[int, int]] = None) -> Any:
    """The response's body is not fetched until it is read."""
    headers = {"Accept-Encoding": "identity"}
    if part:
        headers["Range"] = "bytes={}-{}".format(*part)
    return session.request(method, url, headers=headers, stream=True)


class Index:
    """Finds releases through pip's finder and session, which hold the user's settings."""

    # All steps share these, so that a server that is down costs one time-out in all.
    answered: ClassVar[Set[str]] = set()
    silent: ClassVar[Set[str]] = set()

    def __init__(self, arguments: List[str]) -> None:
        command, options, _ = parse_install(arguments)
        self.session = command._build_session(options)
        self.send, self.session.send = self.session.send, self.watched_send
        self.finder = command._build_package_finder(options=options, session=self.session)
        # Older releases of pip would fetch a project's page again for each specifier.
        self.finder.find_all_candidates = lru_cache(None)(self.finder.find_all_candidates)
        self.listed_sizes: Dict[str, int] = {}
        self.releases: Dict[str, Release] = {}

    def watched_send(self, prepared: Any, **options: Any) -> Any:
        """Also notes the sizes that a JSON page lists (PEP 700), because pip drops them."""
        host = urlsplit(prepared.url).netloc
        if host in self.silent and host not in self.answered:
            raise pip("_vendor.requests").ConnectionError()
        try:
            response = self.send(prepared, **options)
        except OSError:
            self.silent.add(host)
            raise
        self.answered.add(host)
        if "simple.v1+json" in response.headers.get("Content-Type", "") and response.content:
            for file in response.json().get("files", []):
                self.listed_sizes[file["filename"]] = file.get("size") or 0
        return response

    def find(self, name: str, specifier: Any) -> Optional[Release]:
        pip("_internal.utils.logging")._log_state.indentation = 0  # pip 20.0 expects one thread.
        best = self.finder.find_best_candidate(name, specifier).best_candidate
        return self.release_at(best.link, str(best.version)) if best else None

    def release_at(self, link: Any, version: str) -> Release:
        url = link.url_without_fragment
        if url not in self.releases:
            size, requires, complete = 0, None, False
            with suppress(Exception):
                size = 0 if link.scheme == "file" else self.size_of(link)
                if link.is_wheel:  # Only a build would tell what a source package needs.
                    complete = True
                    fields = parse_metadata(self.metadata(link, size))
                    requires = fields.get_all("Requires-Dist", [])
            self.releases[url] = Release(version, requires, url, size, complete)
        return self.releases[url]

    def size_of(self, link: Any) -> int:
        if self.listed_sizes.get(link.filename):
            return self.listed_sizes[link.filename]
        with request(self.session, "HEAD", link.url_without_fragment) as response:
            if response.ok and int(response.headers.get("Content-Length", 0)):
                return int(response.headers["Content-Length"])
        # Some servers refuse HEAD, as a storage service does for an address signed for GET.
        with request(self.session, "GET", link.url_without_fragment, (0, 0)) as response:
            response.raise_for_status()
            header = "Content-Range" if response.status_code == 206 else "Content-Length"
            return int(response.headers[header].split("/")[-1])

    def metadata(self, link: Any, size: int) -> bytes:
        if link.scheme == "file":
            return wheel_metadata(link.file_path)
        url = link.url_without_fragment
        # Older releases of pip do not say whether the index has metadata files (PEP 658).
        if "?" not in url:
            with request(self.session, "GET", url + ".metadata") as response:
                content: bytes = response.raw.read(METADATA_LIMIT, decode_content=True)
                if response.ok and re.search(rb"(?m)^Metadata-Version:", content):
                    return content
        return wheel_metadata(RemoteWheel(self.session, url, size))


def parse_install(arguments: List[str]) -> Tuple[Any, Any, List[str]]:
    command = pip("_internal.commands").create_command("install")
    quick = ["--no-cache-dir", "--no-input", "--retries=0", "--timeout={}".format(TIMEOUT_SECONDS)]
    options, requirements = command.parse_args(arguments + quick)
    return command, options, requirements


def indexes_of_uv(uv: str, index_options: List[str]) -> List[Index]:
    """uv reports its settings when it compiles nothing. It tries its indexes one at a time."""
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    command = [uv, "pip", "compile", "-", "--offline", "--no-cache", "--python", python]
    command += ["--no-header", "--emit-index-url", "--emit-find-links", "--color=never"]
    said = subprocess.check_output(
        command + index_options, input=b"", stderr=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS
    )
    found = re.findall(r"(?m)^(--[a-z-]+) (.*?)\r?$", said.decode("utf-8"))
    shared = ["--find-links=" + value for option, value in found if option == "--find-links"]
    for option, variable in ("--cert=", "SSL_CERT_FILE"), ("--client-cert=", "SSL_CLIENT_CERT"):
        shared += [option + os.environ[variable]] if os.environ.get(variable) else []
    order = ("--extra-index-url", "--index-url")
    urls = ["--index-url=" + url for kind in order for option, url in found if option == kind]
    return [Index([url, *shared]) for url in urls or ["--no-index"]]


class Step:
    """Resolves one `pip install` greedily: it takes the newest releases and never backtracks."""

    def __init__(self, arguments: List[str], uv: List[str], installed: Dict[str, Release]) -> None:
        _, self.options, self.requested = parse_install(arguments)
        others = ["--force-reinstall", "--no-deps", "--upgrade", "--target"]
        others += [self.options.target_dir, *self.requested]
        index_options = [word for word in arguments if word not in others]
        self.indexes = indexes_of_uv(uv[0], index_options) if uv else [Index(arguments)]
        anew = self.options.force_reinstall or self.options.ignore_installed
        self.installed = {} if anew or self.options.target_dir else installed
        self.specifiers: Dict[str, Any] = {}
        self.addresses: Dict[str, str] = {}
        self.chosen: Dict[str, Release] = {}
        self.complete = True

    def choose(self, name: str) -> Optional[Release]:
        try:
            if name in self.addresses:
                link = pip("_internal.models.link").Link(self.addresses[name])
                version = link.filename.split("-")[1] if link.is_wheel else "0"
                return self.indexes[0].release_at(link, version)
            if name in self.installed and self.allows(name, self.installed[name]):
                return self.installed[name]
            found = (index.find(name, self.specifiers[name]) for index in self.indexes)
            return next(filter(None, found), None)
        except Exception:
            return None

    def allows(self, name: str, release: Release) -> bool:
        return bool(self.specifiers[name].contains(release.version, prereleases=True))

    def note(self, lines: List[str], extra: str = "") -> Set[Tuple[str, str]]:
        """Records the requirements that apply here, and returns each name with each extra."""
        wanted = set()
        for line in lines:
            try:
                asked = pip("_vendor.packaging.requirements").Requirement(line)
                if asked.marker and not asked.marker.evaluate({"extra": extra}):
                    continue
            except Exception:
                self.complete = False
                continue
            name = normal(asked.name)
            if asked.url and line not in self.requested:  # The user did not choose that server.
                self.complete &= name in self.installed
                continue
            if asked.url:
                self.addresses[name] = asked.url
            self.specifiers[name] = self.specifiers.get(name, asked.specifier) & asked.specifier
            wanted |= {(name, wanted_extra) for wanted_extra in ("", *asked.extras)}
        return wanted

    def walk(self, pool: ThreadPoolExecutor, earlier: Dict[str, int]) -> bool:
        """Goes one level at a time. Returns False if a later requirement changes a choice."""
        self.chosen, self.complete = {}, True
        seen: Set[Tuple[str, str]] = set()
        level = self.note(self.requested)
        while level:
            seen |= level
            names = sorted({name for name, _ in level} - set(self.chosen))
            choices = {pool.submit(self.choose, name): name for name in names}
            for done in as_completed(choices):
                self.chosen[choices[done]] = done.result() or Release("", [], complete=False)
                print("size", sum({**earlier, **self.files()}.values()), flush=True)
            following: Set[Tuple[str, str]] = set()
            for name, extra in [] if self.options.ignore_dependencies else sorted(level):
                requires = self.chosen[name].requires
                self.complete &= requires is not None
                following |= self.note(requires or [], extra)
            level = following - seen
        self.complete &= all(release.complete for release in self.chosen.values())
        unfit = [n for n, r in self.chosen.items() if r.version and not self.allows(n, r)]
        self.complete &= not unfit
        return all(self.choose(name) in (None, self.chosen[name]) for name in unfit)

    def files(self) -> Dict[str, int]:
        return {release.url: release.size for release in self.chosen.values()}


def main() -> None:
    groups: List[List[str]] = [[]]
    for word in sys.argv[1:]:
        if word == "--":
            groups.append([])
        else:
            groups[-1].append(word)
    (prefix, *folders), uv, removed, *steps = groups
    sys.prefix = prefix  # With -S Python does not notice a venv, where pip may have settings.
    sys.meta_path.append(OnlyPip(folders))
    logging.disable(logging.CRITICAL)
    if uv:  # pip's settings do not apply to uv.
        for variable in [name for name in os.environ if name.startswith("PIP_")]:
            del os.environ[variable]
        os.environ["PIP_CONFIG_FILE"] = os.devnull
    # pip's own function would run rustc to learn its version.
    pip("_internal.network.session").user_agent = lambda: "pip/" + import_module("pip").__version__

    installed = installed_releases(folders)
    for name in removed:
        installed.pop(normal(name), None)
    files: Dict[str, int] = {}
    complete = True
    pool = ThreadPoolExecutor(THREADS)
    for arguments in steps:
        step = Step(arguments, uv, installed)
        while not step.walk(pool, files):  # The specifiers only narrow, so this ends.
            pass
        files.update(step.files())
        complete &= step.complete
        if not step.options.target_dir:
            installed.update({n: r for n, r in step.chosen.items() if r.version})
    if complete:
        print("complete")


try:
    main()
except Exception as error:  # Its text could hold an index's password.
    sys.exit(type(error).__name__)
