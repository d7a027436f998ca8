"""Packs both builds for release. Usage: package.py FOLDER"""

import gzip
import hashlib
import io
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import contents
import portable

BUILD = contents.ROOT / "build"
COMPLETIONS = {
    "bash": "share/bash-completion/completions/cudoctor",
    "zsh": "share/zsh/site-functions/_cudoctor",
    "powershell": "share/powershell/cudoctor.ps1",
}


def archive_files(top: str, binary: Path, notices: bytes) -> dict[str, bytes]:
    pages = [
        *contents.ROOT.glob("*.md"),
        *contents.ROOT.glob("docs/**/*.*"),
        contents.ROOT / "LICENSE",
    ]
    files = {binary.name: binary.read_bytes(), "THIRD-PARTY-NOTICES.txt": notices}
    files |= {
        path.relative_to(contents.ROOT).as_posix(): path.read_bytes() for path in sorted(pages)
    }
    files |= contents.start_up_check()
    for shell, path in COMPLETIONS.items():
        files[path] = subprocess.check_output([BUILD / "release/cudoctor", "completions", shell])
    return {f"{top}/{name}": content for name, content in files.items()}


def mode_of(name: str) -> int:
    return 0o755 if name.count("/") == 1 and name.endswith(("/cudoctor", ".exe")) else 0o644


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    """The entries have no dates, so that the same content gives the same file."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode_of(name)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_wheel(folder: Path, binary: Path, platforms: list[str], notices: bytes) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        terms = Path(scratch, "THIRD-PARTY-NOTICES.txt")
        terms.write_bytes(notices)
        settings = [
            "cmake.source-dir=cmake/prebuilt",
            f"cmake.define.cudoctor_program={binary}",
            f"cmake.define.cudoctor_notices={terms}",
            "wheel.tags=" + ";".join(f"py3-none-{platform}" for platform in platforms),
        ]
        pip = [sys.executable, "-m", "pip", "wheel", "-q", "--no-build-isolation", "--no-index"]
        options = [f"--config-settings={setting}" for setting in settings]
        subprocess.run([*pip, *options, "--wheel-dir", scratch, contents.ROOT], check=True)
        [wheel] = Path(scratch).glob("*.whl")
        return Path(shutil.copy(wheel, folder))


def write_tarball(path: Path, files: dict[str, bytes]) -> None:
    with (
        gzip.GzipFile(path, "wb", mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            entry.mode = mode_of(name)
            tar.addfile(entry, io.BytesIO(content))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    linux, windows = BUILD / "release/cudoctor", BUILD / "windows/cudoctor.exe"
    for_linux = contents.notices("linux", portable.terms())
    for_windows = contents.notices("windows", {})

    name = f"cudoctor-{contents.version()}"
    tarball, archive = folder / f"{name}-linux-x86_64.tar.gz", folder / f"{name}-windows-x64.zip"
    write_tarball(tarball, archive_files(name, linux, for_linux))
    write_zip(archive, archive_files(name, windows, for_windows))
    # Python 3.6 may have come with a pip that knows only the older of the two tags.
    manylinux = ["manylinux_2_17_x86_64", "manylinux2014_x86_64"]
    made = [
        tarball,
        archive,
        write_wheel(folder, linux, manylinux, for_linux),
        write_wheel(folder, windows, ["win_amd64"], for_windows),
    ]
    sums = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in made
    )
    (folder / "SHA256SUMS").write_text(sums)
    print(*made, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
