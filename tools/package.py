"""Packs both builds for release. Usage: package.py FOLDER"""

import gzip
import hashlib
import io
import subprocess
import sys
import tarfile
from pathlib import Path

import contents
import portable
import wheel_file

BUILD = contents.ROOT / "build"
COMPLETIONS = {
    "bash": "share/bash-completion/completions/cudoctor",
    "zsh": "share/zsh/site-functions/_cudoctor",
    "powershell": "share/powershell/cudoctor.ps1",
}


def archive_files(top: str, binary: Path, notices: bytes) -> dict[str, bytes]:
    pages = [
        *contents.ROOT.glob("*.md"),
        *contents.ROOT.glob("docs/*.md"),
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


def write_tarball(path: Path, files: dict[str, bytes]) -> None:
    with (
        gzip.GzipFile(path, "wb", mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            entry.mode = 0o755 if name.count("/") == 1 and wheel_file.is_program(name) else 0o644
            tar.addfile(entry, io.BytesIO(content))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    linux, windows = BUILD / "portable/cudoctor", BUILD / "windows/cudoctor.exe"
    portable.link(BUILD / "release", linux)
    for_linux = contents.notices("linux", portable.terms())
    for_windows = contents.notices("windows", {})

    name = f"cudoctor-{contents.version()}"
    tarball, archive = folder / f"{name}-linux-x86_64.tar.gz", folder / f"{name}-windows-x64.zip"
    write_tarball(tarball, archive_files(name, linux, for_linux))
    wheel_file.write_zip(archive, archive_files(name, windows, for_windows))
    # Python 3.6 may have come with a pip that knows only the older of the two tags.
    manylinux = "manylinux_2_17_x86_64.manylinux2014_x86_64"
    made = [
        tarball,
        archive,
        wheel_file.write_wheel(folder, linux, manylinux, for_linux),
        wheel_file.write_wheel(folder, windows, "win_amd64", for_windows),
    ]
    sums = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in made
    )
    (folder / "SHA256SUMS").write_text(sums)
    print(*made, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
