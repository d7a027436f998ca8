"""Real packages from PyPI and conda-forge, fetched once into the cache."""

import fcntl
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import CACHE, ROOT

STORE = CACHE / "real"
WHEELS = STORE / "wheels"
UV = "uv==0.13.15"
CUDA_12 = {
    "cudnn": "nvidia-cudnn-cu12==9.10.2.21",
    "cublas": "nvidia-cublas-cu12==12.9.1.4",
    "cusolver": "nvidia-cusolver-cu12==11.7.5.82",
    "cusparse": "nvidia-cusparse-cu12==12.5.10.65",
    "cufft": "nvidia-cufft-cu12==11.4.1.4",
    "curand": "nvidia-curand-cu12==10.3.10.19",
    "cudart": "nvidia-cuda-runtime-cu12==12.9.79",
    "nvrtc": "nvidia-cuda-nvrtc-cu12==12.9.86",
    "nvjitlink": "nvidia-nvjitlink-cu12==12.9.86",
}
CUPTI = "nvidia-cuda-cupti-cu12==12.9.79"
PLATFORMS = {
    "windows": ["win_amd64"],
    "linux": [
        f"manylinux{tag}_x86_64"
        for tag in ("1", "2010", "2014", *(f"_2_{n}" for n in range(5, 29)))
    ],
}


def once(name, make):
    """The cached folder `name`; `make` fills it if an earlier run has not finished doing so."""
    folder, done = STORE / name, STORE / f"{name}.done"
    STORE.mkdir(parents=True, exist_ok=True)
    with (STORE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two runs may want the same package.
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            done.touch()
    return folder


def pip(*arguments, system, python):
    target = [f"--platform={platform}" for platform in PLATFORMS[system]]
    options = [*target, f"--python-version={python}", "--only-binary=:all:"]
    return subprocess.check_output([sys.executable, "-m", "pip", *arguments, *options], text=True)


def download(*requirements, system, python):
    """Puts the wheels, with their dependencies, where an offline pip finds them."""
    name = "-".join(["wheels", system, python, *requirements])
    once(
        name,
        lambda _: pip(
            "download", "-q", f"--dest={WHEELS}", *requirements, system=system, python=python
        ),
    )


def site(*requirements, system, python="3.11", dependencies=True):
    """A site-packages folder with the requirements installed."""

    def install(folder):
        options = [
            "-q",
            "--no-compile",
            f"--target={folder}",
            *([] if dependencies else ["--no-deps"]),
        ]
        pip("install", *options, *requirements, system=system, python=python)

    alone = [] if dependencies else ["alone"]
    return once("-".join([system, python, *requirements, *alone]), install)


def conda(*packages, platform="linux-64", options=()):
    micromamba = shutil.which("micromamba")
    if not micromamba:
        pytest.fail("these tests take packages from conda-forge, and need micromamba on PATH")

    def create(folder):
        command = [
            micromamba,
            "create",
            "-qy",
            "-p",
            folder,
            "-c",
            "conda-forge",
            "--platform",
            platform,
        ]
        subprocess.run([*command, *options, *packages], check=True, capture_output=True)
        if platform == "win-64":
            # Seen from Linux, pure-Python packages land in lib/, which hides Lib/ under Wine.
            for misplaced in folder.glob("lib/python3*/site-packages"):
                shutil.copytree(misplaced, folder / "Lib/site-packages", dirs_exist_ok=True)
            shutil.rmtree(folder / "lib", ignore_errors=True)

    # libxml2's activation script never ends in a prefix with a star.
    return once("-".join([platform, *packages]).replace("*", ""), create)


def windows_curl():
    """Built from the distribution's source package, for plain HTTP."""
    script = """
        source "$1/tools/source_packages.sh"
        fetch_sources curl
        cmake -S curl-*/ -B build -G Ninja --toolchain "$1/cmake/mingw-w64.cmake" -DHTTP_ONLY=ON \\
          -DCURL_ENABLE_SSL=OFF -DENABLE_UNICODE=ON -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \\
          -DCMAKE_EXE_LINKER_FLAGS=-static
        cmake --build build
        install -D build/src/curl.exe "$2/curl.exe"
    """

    def build(folder):
        subprocess.run(["bash", "-ec", script, "bash", ROOT, folder], check=True)

    return once("windows-curl", build) / "curl.exe"


def clone(source, target):
    """By hard links where it can, so replace a file of the copy and never write into one."""
    Path(target).mkdir(parents=True, exist_ok=True)
    linked = subprocess.run(["cp", "-alf", f"{source}/.", target], capture_output=True)
    if linked.returncode != 0:
        subprocess.run(["cp", "-af", f"{source}/.", target], check=True)
