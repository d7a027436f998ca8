"""What `pip install .` calls (PEP 517). It builds the binary for this machine."""

import os
import platform
import subprocess
import sys
import tarfile
from pathlib import Path

import contents
import wheel_file


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    if sys.platform != "linux":
        raise SystemExit("cudoctor builds on Linux only. On Windows, install its wheel or its zip.")
    # Nobody expects pip to install the system's packages, so it only names those that are missing.
    environment = dict(os.environ, CUDOCTOR_DEV_NO_INSTALL="1")
    if subprocess.run(["bash", str(contents.ROOT / "dev"), "build"], env=environment).returncode:
        raise SystemExit("cudoctor could not be built; the lines above say why.")
    binary = contents.ROOT / "build/release/cudoctor"
    tag = f"linux_{platform.machine()}"
    try:
        notices = contents.notices("linux", {})
    except FileNotFoundError:  # Only Debian keeps them there.
        notices = b"This wheel was built for one machine, with its distribution's libraries.\n"
    return wheel_file.write_wheel(Path(wheel_directory), binary, tag, notices).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"cudoctor-{contents.version()}"
    folder = Path(sdist_directory)
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=str(contents.ROOT))
    (folder / "PKG-INFO").write_bytes(wheel_file.metadata())
    with tarfile.open(str(folder / f"{name}.tar.gz"), "w:gz") as archive:
        archive.add(str(folder / "PKG-INFO"), f"{name}/PKG-INFO")
        for path in tracked.decode().split("\0")[:-1]:
            archive.add(str(contents.ROOT / path), f"{name}/{path}")
    (folder / "PKG-INFO").unlink()
    return f"{name}.tar.gz"
