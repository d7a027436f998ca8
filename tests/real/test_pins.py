"""What `check` predicts for a list is what uv really resolves, and `mcp` is brief on vLLM."""

import json
import os
import re
import subprocess
import tomllib

import pytest

from bench.environments import STACKS
from bench.stacks import truth
from bench.stacks.building import uv_program
from support import LINUX_BUILD
from support.report import Report

LISTS = [
    "torch<2.12",
    "torchvision==0.21.0\nnumpy",
    "torch==2.7.1\ntorchvision\nxformers",
    "torch>=2.4,<2.6\ntorchvision",
    "paddlepaddle-gpu\npaddleocr<3",
    "onnxruntime-gpu<1.21",
    "tensorflow<2.19\nnumpy<2",
    "jax<0.7",
    "ultralytics==8.3.100\ntorch<2.8",
    "cupy-cuda12x<14",
    "paddlepaddle<3",
    "faster-whisper==1.1.1\nctranslate2<4.6",
]


def uv(*arguments, cwd):
    env = os.environ | {"UV_SYSTEM_CERTS": "1"}
    return subprocess.check_output([uv_program(), "-q", *arguments], cwd=cwd, env=env, text=True)


def check(path, system, *options):
    command = [LINUX_BUILD / "cudoctor", "check", path, "--os", system, "--python-version", "3.11"]
    return Report(subprocess.run([*command, *options, "--json"], env={}, capture_output=True))


def predicted(report):
    return {pin["name"]: pin["version"] for pin in report.document["pins"] if pin["source"]}


@pytest.mark.parametrize("system", ["linux", "windows"])
@pytest.mark.parametrize("text", LISTS)
def test_the_releases_are_those_that_uv_takes(tmp_path, text, system):
    (tmp_path / "requirements.in").write_text(text)
    options = ["--python-platform", system, "--python-version", "3.11", "--generate-hashes"]
    uv("pip", "compile", "requirements.in", "-o", "locked.txt", *options, cwd=tmp_path)
    real = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", (tmp_path / "locked.txt").read_text()))
    for name in ("requirements.in", "locked.txt"):
        picks = predicted(check(tmp_path / name, system))
        assert picks and picks == {package: real[package] for package in picks}


def test_a_real_lock(tmp_path):
    project = (
        'name = "a"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = ["torch==2.6.0"]'
    )
    (tmp_path / "pyproject.toml").write_text(f"[project]\n{project}\n")
    uv("lock", cwd=tmp_path)
    assert len(tomllib.loads((tmp_path / "uv.lock").read_text())["package"]) > 20
    on_linux, on_windows = (
        check(tmp_path / "uv.lock", s, "--gpu", "5090") for s in ("linux", "windows")
    )
    assert on_linux.errors[0][0] == "gpu-too-new"
    assert on_windows.warnings == [("cpu-only-build", "torch")]
    assert "nvidia-cudnn-cu12" not in on_windows.document["unjudged"]


def test_mcp_is_brief_on_vllm():
    stack = next(stack for stack in STACKS if stack.name == "vllm")
    truth.establish(stack)
    arguments = {"target": str(stack.prefix), "gpu": "A100", "driver": "595"}
    params = {"name": "check", "arguments": arguments}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    answer = subprocess.check_output([LINUX_BUILD / "cudoctor", "mcp"], input=request, text=True)
    assert "vllm" in answer and not json.loads(answer)["result"]["isError"] and len(answer) < 8000
