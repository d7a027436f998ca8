"""Runs a tool with no network, and without the CUDA of the machine that measures."""

import ctypes
import functools
import multiprocessing
import os
import shutil
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from support import LINUX_BUILD, downloads
from support.real_linux import RealEnvironment

# Beside the packages, so that hard links reach. Its name stays, and so the compiled modules hold.
SCRATCH = downloads.STORE / "bench"
NEW_USER_MOUNTS_AND_NETWORK = 0x10000000 | 0x20000 | 0x40000000


@dataclass
class Outcome:
    status: int
    output: str
    seconds: float


def _isolate():
    maps = {"uid_map": f"0 {os.getuid()} 1", "setgroups": "deny", "gid_map": f"0 {os.getgid()} 1"}
    if ctypes.CDLL(None, use_errno=True).unshare(NEW_USER_MOUNTS_AND_NETWORK) != 0:
        raise OSError(ctypes.get_errno(), "the benchmark needs user namespaces")
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text)
    subprocess.run(["mount", "-t", "tmpfs", "none", "/usr/local"], check=True)


def _run(command, env):
    start = time.perf_counter()
    done = subprocess.run(
        command,
        env=env,
        cwd=SCRATCH,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    seconds = time.perf_counter() - start
    return Outcome(done.returncode, done.stdout.decode(errors="replace"), seconds)


@functools.cache
def _worker():
    return ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _isolate)


def run(command, env):
    return _worker().submit(_run, command, env).result()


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
