"""Has this environment find NVIDIA's libraries, however Python is started.

`cudoctor fix` put it here with _cudoctor_start.pth, which starts it, and _cudoctor_hook.txt,
which says what to do. `cudoctor undo` takes all three away. It runs on Python 3.6 and later.
"""

import os
import sys


class Preloader:
    """Loads a framework's libraries when it is imported, so that other programs pay nothing."""

    def __init__(self) -> None:
        self.libraries: "dict[str, list[str]]" = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        for library in self.libraries.pop(name, []):
            import ctypes

            try:
                ctypes.CDLL(library)
            except OSError:
                continue  # The framework will look for it, and say what it lacks.


def put_first_on_path(folders: "list[str]") -> None:
    rest = [entry for entry in os.environ.get("PATH", "").split(os.pathsep) if entry not in folders]
    os.environ["PATH"] = os.pathsep.join(folders + rest)
    for folder in folders:
        if hasattr(os, "add_dll_directory"):
            os.add_dll_directory(folder)


def checksum(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return str(int.from_bytes(file.read(), "big") % 4294967291)
    except OSError:
        return "none"


def start() -> None:
    site = os.path.dirname(os.path.abspath(__file__))
    try:
        with open(os.path.join(site, "_cudoctor_hook.txt"), "rb") as file:
            rows = [os.fsdecode(line).split("\t", 2) for line in file.read().splitlines()]
    except FileNotFoundError:
        return
    folders = []
    variables: "dict[str, str]" = {}
    preloader = Preloader()
    holds = True
    for kind, name, value in (row for row in rows if len(row) == 3):
        path = os.path.normpath(os.path.join(site, value))
        if kind == "for":
            holds = True
        elif not holds:
            continue  # The framework was upgraded or removed, and these libraries may not suit it.
        elif kind == "while":
            holds = checksum(path) == name
        elif kind == "folder" and os.path.isdir(path):
            folders.append(path)
        elif kind == "variable":
            variables.setdefault(name, path)
        elif kind == "preload":
            preloader.libraries.setdefault(name, []).append(path)
    os.environ.update(variables)
    if folders:
        put_first_on_path(folders)
    if preloader.libraries:
        sys.meta_path.insert(0, preloader)


start()
