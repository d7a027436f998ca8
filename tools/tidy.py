"""Runs clang-tidy on the project's sources, and remembers by content which ones have passed.

Usage: tidy.py CLANG_TIDY BUILD_FOLDER...

A file that several of the builds compile is checked once, with the first build's command.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE_FOLDERS = ("src", "sdk", "templates", "tests")


@dataclass(frozen=True)
class Unit:
    source: Path
    build: Path
    command: str
    includes: tuple[Path, ...]


def output_of(*command: str, stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def read_includes(build: Path) -> dict[str, list[Path]]:
    """Each object file's sources and headers, as the compiler reported them to Ninja."""
    includes: dict[str, list[Path]] = {}
    current: list[Path] = []
    for line in output_of("ninja", "-C", str(build), "-t", "deps").splitlines():
        if line.startswith(" "):
            current.append(Path(os.path.normpath(build / line.strip())))
        elif line:
            current = includes.setdefault(line.split(": #deps")[0], [])
    return includes


def read_units(build: Path) -> list[Unit]:
    includes = read_includes(build)
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if any(source.is_relative_to(ROOT / folder) for folder in SOURCE_FOLDERS):
            words = shlex.split(entry["command"])
            headers = tuple(includes[words[words.index("-o") + 1]])
            units.append(Unit(source, build, entry["command"], headers))
    return units


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def key_of(unit: Unit, tool_version: str) -> str:
    """The same for the same content, wherever the checkout is."""
    key = hashlib.sha256((tool_version + unit.command.replace(str(ROOT), "")).encode())
    settings = [folder / ".clang-tidy" for folder in unit.source.parents]
    for path in [Path(__file__), *filter(Path.exists, settings), *unit.includes]:
        key.update(digest(path))
    return key.hexdigest()


@functools.cache
def cross_arguments(compiler: str) -> list[str]:
    """Clang does not find the C++ library of Debian's MinGW by itself."""
    if "mingw" not in compiler:
        return []
    lines = output_of(compiler, "-E", "-v", "-x", "c++", "-").splitlines()
    folders = [line.strip() for line in lines if line.startswith(" /") and "/c++" in line]
    return ["--target=x86_64-w64-mingw32", "-nostdinc++", *(f"-isystem{f}" for f in folders)]


def check(unit: Unit, tool: str, marker: Path) -> bool:
    # GCC judges deprecation; Clang would report what libstdc++ 12 uses inside stable_sort.
    extra = ["-Wno-unknown-warning-option", "-Wno-deprecated-declarations"]
    extra += cross_arguments(shlex.split(unit.command)[0])
    command = [tool, "--quiet", "-p", str(unit.build), str(unit.source)]
    done = subprocess.run(
        command + [f"--extra-arg={argument}" for argument in extra], capture_output=True, text=True
    )
    if done.returncode == 0:
        marker.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main(tool: str, *builds: str) -> int:
    cache = Path(os.environ.get("CUDOCTOR_DEV_CACHE", ROOT / "build")) / "tidy"
    cache.mkdir(parents=True, exist_ok=True)
    version = output_of(tool, "--version").strip().splitlines()[0]
    units: dict[Path, Unit] = {}
    for build in builds:
        for unit in read_units(Path(build).resolve()):
            units.setdefault(unit.source, unit)
    markers = {unit: cache / key_of(unit, version) for unit in units.values()}
    stale = [unit for unit, marker in markers.items() if not marker.exists()]
    print(f"clang-tidy: checking {len(stale)} of {len(units)} files", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: check(unit, tool, markers[unit]), stale))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
