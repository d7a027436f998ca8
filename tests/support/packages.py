"""What `./dev package` makes."""

import subprocess
import sys

from support import ROOT


def make(folder):
    subprocess.run([sys.executable, ROOT / "tools/package.py", folder], check=True)
    return folder


def one(folder, pattern):
    (path,) = folder.glob(pattern)
    return path
