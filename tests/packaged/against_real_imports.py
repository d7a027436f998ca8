"""Holds a packaged cudoctor to real imports, on the system that runs this script.

    python against_real_imports.py PATH/TO/cudoctor

It needs Python 3.11 and a package index, and works in a scratch folder.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

# Each has the packages of a working environment, what breaks it, and the code that shows which.
CASES = [
    ("onnxruntime==1.17.3 numpy==1.26.4", "numpy==2.2.6", "import onnxruntime"),
    ("paddlepaddle==2.6.2 numpy==1.26.4", "-setuptools", "import paddle"),
    ("torch==2.8.0 torchvision==0.23.0", "torchvision==0.21.0", "import torchvision"),
]


def try_case(program, folder, packages, breaking, code):
    prefix = folder / "环境 one"
    venv.create(prefix, with_pip=True)
    python = prefix / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def pip(*arguments):
        subprocess.run([python, "-m", "pip", "-q", *arguments], check=True)

    def cudoctor(*arguments):
        env = os.environ | {"CUDOCTOR_HOME": str(folder / "state")}
        done = subprocess.run([program, *arguments, "--json"], env=env, stdout=subprocess.PIPE)
        return done.returncode, json.loads(done.stdout)["findings"]

    def expect(works):
        really = subprocess.run([python, "-c", code], capture_output=True)
        status, findings = cudoctor("check", prefix)
        assert (really.returncode == 0, status == 0) == (works, works), (really.stderr, findings)

    pip("install", *packages.split())
    expect(works=True)
    if breaking.startswith("-"):
        pip("uninstall", "-y", breaking[1:])
    else:
        pip("install", "--no-deps", breaking)
    expect(works=False)
    for command, works in [(["fix", prefix], True), (["undo"], False)]:
        status, findings = cudoctor(*command, "--yes")
        assert status == 0, findings
        expect(works)


if __name__ == "__main__":
    for case in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            try_case(Path(sys.argv[1]).resolve(), Path(scratch), *case)
        print("passed:", case[0], flush=True)
