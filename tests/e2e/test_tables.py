"""The tables of --data are checked when they are loaded, and one of them can add a framework."""

import json
import subprocess

import pytest

from support import LINUX_BUILD, ROOT, frameworks, installs
from support.binaries import library
from support.machines import RTX_5090


def run(*arguments):
    command = [LINUX_BUILD / "cudoctor", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_the_embedded_tables_follow_the_schema():
    done = run("--version", "--data", ROOT / "data")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [
        ("cuda.toml", 'last_cuda = "12.9"', "last_cuda = 12.9", "last_cuda must be of the type"),
        ("cuda.toml", 'last_cuda = "12.9"', 'last_cuda = "l2.9"', "the type version"),
        ("cuda.toml", 'last_cuda = "12.9"', 'last_cdua = "12.9"', "has no key last_cdua"),
        ("cuda.toml", '{ from = "5.0", ', "{ ", "the key from is missing"),
        ("builds.toml", 'product = "torch"', 'product = "troch"', "must be one of paddle, "),
        ("builds.toml", 'os = "linux"', 'os = "Linux"', "os must be one of"),
        ("builds.toml", "unconfirmed = true", 'unconfirmed = "yes"', "the type boolean"),
        ("builds.toml", '["nvidia-cudnn-cu13==', '["nvidia-cudnn-cu13=', "the type dependency"),
        ("frameworks.toml", 'packages = ["torch"]', 'packages = "torch"', "the type list"),
        ("libraries.toml", "newest_cuda = ", "newest_cuda = 0.", "the type integer"),
        ("logs/gpu.toml", 'code = "gpu-too-old"', 'code = "gpu-old"', "code must be one of"),
        ("messages/plan.toml", "no-code.zh", "no-code.cn", "has no key cn"),
    ],
)
def test_a_wrong_value_is_named_by_file_and_line(tmp_path, name, right, wrong, cause):
    text = (ROOT / "data" / name).read_text()
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text.replace(right, wrong, 1))
    line = text[: text.index(right)].count("\n") + 1
    done = run("plan", "cupy", "--os", "linux", "--gpu-cc", "6.1", "--data", tmp_path, "--json")
    assert done.returncode == 2
    error = json.loads(done.stdout)["error"]
    assert error.startswith(f"{path}, line {line}: ") and cause in error


PLAIN = """
[tinygrad2]
title = "Tiny"
module = "tiny"
packages = ["tiny-gpu"]
page = "https://example.org/builds"
extensions = ["_core.*"]
loads = [{ stem = "cublas" }]
"""


def test_a_plain_framework_is_one_row(machine):
    machine.driver()
    environment = installs.python(machine)
    core = frameworks.extension(machine, "_core")
    code = library(core, imports=[installs.file_name(machine, "cudart", 12)], targets=["sm_86"])
    files = {"tiny/__init__.py": "", f"tiny/{core}": code}
    installs.package(machine, environment, "tiny-gpu", "1.0", files)
    table = (ROOT / "data/frameworks.toml").read_text() + PLAIN
    machine.put(machine.join(machine.cwd, "data", "frameworks.toml"), table)

    def findings():
        report = json.loads(machine.cudoctor("check", "--json", "--data", "data").stdout)
        return [finding["id"] for finding in report["findings"]]

    names = [installs.file_name(machine, stem, 12) for stem in ("cudart", "cublas")]
    assert findings() == [f"library-missing:tinygrad2:{name}" for name in names]
    folder = frameworks.cuda_12_on_the_search_path(machine)
    if machine.windows:  # From 3.8 on, Python does not look along PATH for a module's imports.
        runtime = machine.host(machine.join(folder, names[0])).read_bytes()
        machine.put(machine.join(environment.site, "tiny", names[0]), runtime)
    assert findings() == []
    machine.driver(gpus=[RTX_5090])
    assert findings() == ["gpu-too-new:tinygrad2:NVIDIA GeForce RTX 5090"]
