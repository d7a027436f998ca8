"""A model's outputs as NumPy saves them, and what `compare` says of them."""

import io
import subprocess

import numpy

from support import LINUX_BUILD, schema


def saved(save, *arrays, **options):
    save(file := io.BytesIO(), *arrays, **options)
    return file.getvalue()


def npy(array):
    return saved(numpy.save, array)


def put(path, content):
    if isinstance(content, dict):
        path.mkdir(exist_ok=True)
        for name, inner in content.items():
            put(path / name, inner)
    elif isinstance(content, str):
        path.write_bytes(content.encode())
    else:
        path.write_bytes(content if isinstance(content, bytes) else npy(content))


def compare_in(folder, a, b, *options, names=("a.npy", "b.npy")):
    """Takes arrays, bytes or texts with their names, or dicts of those for folders."""
    names = ("a", "b") if isinstance(a, dict) else names
    for name, content in zip(names, (a, b), strict=True):
        put(folder / name, content)
    command = [LINUX_BUILD / "cudoctor", "compare", *names, "--json", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, env={}, timeout=60)
    result = schema.read(done)
    assert done.returncode == (2 if "error" in result else 0 if result["passed"] else 1)
    return result
