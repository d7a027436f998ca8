"""What the tests of `fix`, `install`, `use` and `undo` share."""

import hashlib
import json
import stat
from pathlib import Path

from support import installs, schema
from support.archives import pack

CUDNN_TOP = "cudnn-{system}-x86_64-{version}.163_cuda{cuda}-archive"


def fingerprint(*folders):
    """Every entry under the folders of the host, with its rights and its bytes or target."""
    entries = {}
    for path in (path for top in folders for path in Path(top).rglob("*")):
        mode = path.lstat().st_mode
        content = path.readlink() if stat.S_ISLNK(mode) else None
        if stat.S_ISREG(mode):
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()
        entries[path] = (mode, content)
    return entries


def give_a_state_folder(machine):
    machine.env["CUDOCTOR_HOME"] = machine.path("state")
    machine.folder(machine.path("state"))
    return machine.host(machine.path("state"))


def change(machine, *arguments, status=0):
    """Runs a command with --yes, and returns its JSON."""
    done = machine.cudoctor(*arguments, "--yes", "--json")
    assert done.returncode == status, (done.stdout.decode(), done.stderr.decode())
    return schema.read(done)


def codes(document):
    return [finding["code"] for finding in document["findings"]]


def cudnn_entries(machine, version="8.6.0", cuda="11.8", libraries=None, imports="lib"):
    """The entries of NVIDIA's archive, under their top folder."""
    major, minor, patch = installs.numbers(version)
    folder = libraries or ("bin" if machine.windows else "lib")
    files = installs.cudnn_files(machine, version, cuda)
    entries = {f"{folder}/{name}": content for name, content in files.items()}
    entries |= {f"{imports}/cudnn.lib": "import library"} if machine.windows else {}
    entries["include/cudnn_version.h"] = (
        f"#define CUDNN_MAJOR {major}\n#define CUDNN_MINOR {minor}\n"
        f"#define CUDNN_PATCHLEVEL {patch}\n"
    )
    entries["LICENSE"] = "cuDNN's licence"
    system = "windows" if machine.windows else "linux"
    top = CUDNN_TOP.format(system=system, version=version, cuda=cuda.split(".")[0])
    return {f"{top}/{name}": content for name, content in entries.items()}


def archive_name(machine, entries):
    return next(iter(entries)).split("/")[0] + (".zip" if machine.windows else ".tar.xz")


def packed(machine, entries):
    return pack(entries, "zip" if machine.windows else "tar.xz")


def save_archive(machine, entries):
    path = machine.path("my downloads", archive_name(machine, entries))
    return machine.put(path, packed(machine, entries))


def odd_toolkits(machine, name):
    """Found through variables, so that the host's own toolkits do not count."""
    roots = [machine.path(name, version) for version in ("11.7", "12.7")]
    for root in roots:
        version = machine.paths.basename(root)
        machine.put(machine.join(root, "version.json"), json.dumps({"cuda": {"version": version}}))
        machine.folder(machine.join(root, "bin"))
        machine.folder(machine.join(root, "lib64"))
        machine.env[f"CUDA_PATH_V{version.replace('.', '_')}"] = root
    return roots
