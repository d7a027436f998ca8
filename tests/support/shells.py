"""Runs a fix's lines in a real shell of the Linux host."""

import json
import os
import subprocess

from support import LINUX_BUILD, installs

HARD_NAME = '视频 it\'s "a" ‘b’ & $HOME `id` 100% (x86) *\\!'
# What is typed after "cudoctor", and what Tab makes of it.
COMPLETED = {
    "bun": "bundle",
    "bundle app --fr": "bundle app --from",
    "check --fr": "check --fr",
    "compare --precision fp1": "compare --precision fp16",
    "inspect wheelh": "inspect wheelhouse.zip",
}


def assert_lines_work(linux, shell, launcher):
    """The shell must be detected, and must hand every word of the lines on unchanged."""
    ask = f"{LINUX_BUILD / 'cudoctor'} --json; exit 0"
    answer = subprocess.check_output([*launcher, ask], env=os.environ | {"HOME": str(linux.root)})
    assert json.loads(answer)["snapshot"]["system"]["shell"] == shell

    # The machine's path is a real one on the host too, so that the host's shell can follow the fix.
    prefix = linux.root.parent / HARD_NAME
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin/python").write_text('#!/bin/sh\necho "$*"\n')
    (prefix / "bin/python").chmod(0o755)
    linux.driver()
    installs.paddle(linux, installs.python(linux, prefix=str(prefix)))
    linux.env["CUDA_VISIBLE_DEVICE"] = "0"
    report = linux.check("--shell", shell)
    steps = report.steps("library-missing") + report.steps("env-var-suspect")
    script = "\n".join(
        [
            *(step["line"] for step in steps),
            "printenv LD_LIBRARY_PATH CUDA_VISIBLE_DEVICE",
            "exit 0",
        ]
    )
    folders = steps[-2]["variable"]["value"]
    for before, after in (({}, folders), ({"LD_LIBRARY_PATH": "/x:/y"}, f"{folders}:/x:/y")):
        env = {
            "PATH": "/usr/bin:/bin",
            "HOME": linux.root,
            "LANG": "C.UTF-8",
            "CUDA_VISIBLE_DEVICE": "0",
        }
        output = subprocess.check_output([*launcher, script], env=env | before, text=True)
        assert output.splitlines() == [" ".join(steps[0]["command"][1:]), after]
    link = steps[2]["command"]
    assert str((prefix / link[3]).readlink()) == link[2]
