"""Runs a tool without the CUDA of the machine that measures, and by default with no network."""

import ctypes
import functools
import multiprocessing
import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from support import LINUX_BUILD, downloads
from support.real_linux import RealEnvironment

# Beside the packages, so that hard links reach. Its name stays, and so the compiled modules hold.
SCRATCH = downloads.STORE / "bench"
NEW_USER_AND_MOUNTS = 0x10000000 | 0x20000
NEW_NETWORK = 0x40000000
TIMEOUT = 1200
TIMED_OUT = 124


@dataclass
class Outcome:
    status: int
    output: str
    seconds: float


def _mount(*arguments):
    subprocess.run(["mount", *map(str, arguments)], check=True)


def _hide(pattern):
    """Deletes the files from a layer over their folder, which only this namespace sees."""
    folder = Path(pattern).parent
    layer = Path(tempfile.mkdtemp(dir="/usr/local"))
    for part in ("upper", "work"):
        (layer / part).mkdir()
    options = f"lowerdir={folder},upperdir={layer}/upper,workdir={layer}/work"
    _mount("-t", "overlay", "-o", options, "none", folder)
    for file in folder.glob(Path(pattern).name):
        file.unlink()


def _isolate(hidden, online):
    maps = {"uid_map": f"0 {os.getuid()} 1", "setgroups": "deny", "gid_map": f"0 {os.getgid()} 1"}
    namespaces = NEW_USER_AND_MOUNTS | (0 if online else NEW_NETWORK)
    if ctypes.CDLL(None, use_errno=True).unshare(namespaces) != 0:
        raise OSError(ctypes.get_errno(), "the benchmark needs user namespaces")
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text)
    _mount("-t", "tmpfs", "none", "/usr/local")
    for pattern in hidden:
        _hide(pattern)


def _run(command, env, cwd):
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        return Outcome(TIMED_OUT, "timed out", TIMEOUT)
    seconds = time.perf_counter() - start
    return Outcome(done.returncode, done.stdout.decode(errors="replace"), seconds)


@functools.cache
def _worker(hidden, online):
    return ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _isolate, (hidden, online))


def call(function, *arguments, hidden=(), online=False):
    return _worker(hidden, online).submit(function, *arguments).result()


def run(command, env, cwd=SCRATCH, **isolation):
    return call(_run, command, env, cwd, **isolation)


class Machine(RealEnvironment):
    """Every tool sees the stand-in driver and its nvidia-smi. It takes the place of the last."""

    def __init__(self, *sites, python="3.11"):
        shutil.rmtree(SCRATCH, ignore_errors=True)
        super().__init__(SCRATCH, *sites, python=python)
        self.python = python
        shutil.copy(LINUX_BUILD / "tests/stand_in_nvidia_smi", self.driver / "nvidia-smi")
        self.env |= {
            "PATH": f"{self.prefix}/bin:{self.driver}:/usr/bin:/bin",
            "LD_LIBRARY_PATH": str(self.driver),
            "CONDA_PREFIX": str(self.prefix),
            "PYTHONPYCACHEPREFIX": str(downloads.STORE / "bytecode"),
            "COLUMNS": "400",
            "STAND_IN_GPUS": "NVIDIA GeForce RTX 3090=8.6",
        }

    def put_first(self, variable, folder):
        self.env[variable] = f"{folder}:{self.env[variable]}"
