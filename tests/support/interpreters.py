"""A real Python's own answers, to hold cudoctor's against."""

import json
from pathlib import Path

from support import installs

ASK = """
import importlib.util, json, os, sys
spec = importlib.util.find_spec("torch")
library = os.path.dirname(os.__file__)
path = [p for p in sys.path[1:] if os.path.isdir(p) and library not in (p, os.path.dirname(p))
        or p.endswith("-packages") and os.path.isdir(p)]
print(json.dumps([path, spec and spec.origin != "namespace" and spec.origin or None]))
"""

# Each gives the name and the bytes of a .pth file for a folder that holds a package.
PATH_FILES = {
    "plain": lambda folder: ("a.pth", f"{folder}  \r\n".encode()),
    "byte-order mark": lambda folder: ("a.pth", f"\ufeff{folder}\n".encode()),
    "hidden": lambda folder: (".a.pth", f"{folder}\n".encode()),
    "capitals": lambda folder: ("a.PTH", f"{folder}\n".encode()),
    "indented": lambda folder: ("a.pth", f" {folder}\n".encode()),
    "addsitedir": lambda folder: ("a.pth", f"import site; site.addsitedir({folder!r})".encode()),
    "insert": lambda folder: ("a.pth", f"import sys; sys.path.insert(0, {folder!r})".encode()),
}


def bare_venv(host, python="/usr/bin/python3", name="venv"):
    prefix = host.path(name)
    assert host.run(python, "-m", "venv", "--without-pip", prefix).returncode == 0
    site = next(Path(prefix).glob("lib/python3*/site-packages"))
    return installs.Environment(prefix, f"{prefix}/bin/python", str(site))


def put_torch(host, folder):
    host.put(f"{folder}/torch/__init__.py", "from .version import __version__")
    host.put(f"{folder}/torch/version.py", "__version__ = '2.6.0'\ncuda = None\n")
    return folder


def assert_agrees(host, python):
    """Returns the report, once its import path and its PyTorch are the interpreter's own."""
    done = host.run(python, "-c", ASK)
    path, origin = json.loads(done.stdout)
    report = host.check(python)
    assert report.snapshot["python"]["import_path"] == list(dict.fromkeys(path))
    folders = [f["source_path"] or f["path"] for f in report.snapshot["frameworks"]]
    assert [f"{folder}/__init__.py" for folder in folders] == ([origin] if origin else [])
    return report
