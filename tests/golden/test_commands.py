"""Each command that needs more than a saved snapshot, on a small Linux machine."""

import json
import re
import shlex
import shutil

import numpy
import pytest

from support import ROOT, SANITIZED, indexes, installs, places, projects, sdks
from support.archives import flipped, wheel
from support.commands import COMMANDS
from support.machines import GTX_1060, RTX_3060
from support.outputs import npy
from support.repairs import change, cudnn_entries, give_a_state_folder, save_archive

PLANS = {
    "paddle-on-windows": "paddle --os windows --gpu 'RTX 3060' --driver 536.23",
    "paddle-and-torch": "paddle 'torch>=2.4' --gpu 'RTX 4090' --python-version 3.11 --os linux",
    "torch-with-companions": "torch==2.8.0 torchvision torchaudio --gpu 'RTX 5090' --os linux",
    "old-gpu": "torch --gpu 'GTX 680' --os windows",
    "old-driver": "'torch>=2.8' --gpu 'RTX 3060' --driver 470.82 --os linux",
    "tensorflow-on-windows": "'tensorflow>=2.16' --gpu 'RTX 3060' --os windows",
    "unconfirmed": "cutensor --os linux --gpu 'GTX 1060' --python-version 3.12",
    "no-gpu": "onnxruntime --gpu none --os linux",
    "unknown-name": "padle",
    "paddleocr": "paddleocr --os windows --gpu 'RTX 3060' --driver 536.23 --python-version 3.11",
    "add-ons": "flash-attn torchcodec peft --os linux --gpu A100 --python-version 3.11",
    "compiled": "flash-attn --os windows --gpu 'RTX 4090' --python-version 3.12",
    "newer-release": "jax==0.99.2 --os linux --gpu A100 --python-version 3.13",
}
DOWNLOADS = {
    "torch-2.6.0+cu124-cp311-cp311-win_amd64.whl": "--os linux --gpu 'RTX 3060'",
    "paddlepaddle_gpu-2.5.2.post120-cp310-cp310-win_amd64.whl": "--os windows --gpu 'RTX 5090'",
    "cupy_cuda13x-13.6.0-cp312-cp312-win_amd64.whl": (
        "--os windows --gpu 'GTX 1060' --driver 551.61"
    ),
    "cudnn-windows-x86_64-9.12.0.46_cuda12-archive.zip": "--os windows --gpu 'GTX 1060'",
    "TensorRT-10.5.0.18.Linux.x86_64-gnu.cuda-12.6.tar.gz": "--os linux --gpu T4 --driver 470.82",
}


def first_log_of_each_cause():
    logs = {}
    for name in ("reports", "wordings", "cures", "situations"):
        for line in (ROOT / f"tests/fixtures/logs/{name}.jsonl").read_text().splitlines():
            case = json.loads(line)
            logs.setdefault(next(iter(case["causes"]), "harmless"), case["log"])
    return logs | {"own-bug": OWN_BUG}


OWN_BUG = """Traceback (most recent call last):
  File "/project/train.py", line 8, in <module>
RuntimeError: CUDA error: device-side assert triggered
"""
LOGS = first_log_of_each_cause()


@pytest.fixture
def paddle_without_cudnn(linux):
    give_a_state_folder(linux)
    linux.driver()
    installs.paddle(linux, installs.python(linux, "3.7.12"))
    installs.toolkit(linux, "12.1", on_path=False)
    installs.toolkit(linux, "11.8")


@pytest.mark.parametrize("command", COMMANDS)
def test_help(transcript, golden, command):
    transcript.text(command, "--help")
    transcript.text(command, "--help", "--lang", "zh")
    assert str(transcript) == golden


def test_bad_usage(transcript, golden):
    for line in ("chekc", "check --jsno", "check --yes", "which", "plan torch --driver 12.4"):
        transcript.text(*line.split())
    transcript.all_forms("check", "/no/such/folder")
    assert str(transcript) == golden


@pytest.mark.parametrize("shell", ["bash", "zsh", "powershell"])
def test_completions(transcript, golden, shell):
    transcript.text("completions", shell)
    assert str(transcript) == golden


@pytest.mark.parametrize("name", PLANS)
def test_plan(transcript, golden, name):
    transcript.all_forms("plan", *shlex.split(PLANS[name]))
    assert str(transcript) == golden


@pytest.mark.parametrize("cause", LOGS)
def test_explain(transcript, golden, cause):
    transcript.machine.put("/project/run.log", LOGS[cause])
    transcript.all_forms("explain", "run.log", omit=["facts"])
    assert str(transcript) == golden


def test_explain_a_code(transcript, golden):
    transcript.all_forms("explain", "library-missing")
    assert str(transcript) == golden


@pytest.mark.parametrize("name", DOWNLOADS)
def test_inspect_a_name(transcript, golden, name):
    transcript.all_forms("inspect", name, *shlex.split(DOWNLOADS[name]))
    assert str(transcript) == golden


def with_any_glibc(transcript):
    """The SDK's stand-in needs the glibc of the system that compiled it."""
    return re.sub(r'(glibc >= |"glibc": ")2\.\d+', r"\1[GLIBC]", str(transcript))


def test_inspect_files(transcript, golden, linux):
    name = "demo-1.0-py3-none-any.whl"
    whole = wheel(name, {"demo.py": "pass\n"})
    linux.put(f"/project/{name}", flipped(whole, whole.index(b"demo.py") + 8))
    sdks.place(linux, "/project/paddle_inference")
    sdks.model(linux, folder="/project/export")
    linux.driver()
    for path in (name, "paddle_inference", "export"):
        transcript.all_forms("inspect", path)
    assert with_any_glibc(transcript) == golden


def test_which(transcript, golden, linux, paddle_without_cudnn):
    for folder, version in (("/opt/old", "8.2.1"), ("/opt/new", "8.6.0")):
        installs.place(linux, folder, installs.cudnn_files(linux, version), True)
        linux.library_path.append(folder)
    transcript.all_forms("which", "libcudnn.so")
    assert str(transcript) == golden


def test_fix_and_undo(transcript, golden, linux, paddle_without_cudnn):
    installs.place(linux, "/project/cudnn/lib", installs.cudnn_files(linux), True)
    transcript.all_forms("fix", "--dry-run")
    transcript.text("fix", "--yes")
    transcript.all_forms("undo", "--list")
    transcript.all_forms("undo", "--dry-run")
    transcript.text("undo", "--yes")
    assert str(transcript) == golden


def test_install(transcript, golden, linux, paddle_without_cudnn):
    archive = save_archive(linux, cudnn_entries(linux))
    transcript.all_forms("install", archive, "--dry-run")
    transcript.text("install", archive, "--yes")
    assert str(transcript) == golden


def test_a_change_that_was_cut_off(transcript, golden, linux, paddle_without_cudnn):
    linux.cudoctor("install", save_archive(linux, cudnn_entries(linux)), "--yes")
    journal = linux.host(linux.env["CUDOCTOR_HOME"]) / "journal/1"
    (journal / "finished.json").rename(journal / "unfinished.json")
    transcript.all_forms("check")
    transcript.all_forms("undo", "--list")
    assert str(transcript) == golden


def test_use(transcript, golden, paddle_without_cudnn):
    transcript.all_forms("use")
    transcript.text("use", "12", "--shell", "bash")
    transcript.all_forms("use", "12", "--save", "--dry-run")
    transcript.all_forms("use", "10")
    assert str(transcript) == golden


def test_new_and_check_the_project(transcript, golden, linux):
    linux.driver()
    projects.furnish(linux)
    new = ["new", "demo", "--sdk", sdks.place(linux), "--model", sdks.model(linux)]
    transcript.all_forms(*new, "--dry-run")
    transcript.text(*new)
    transcript.all_forms("check", "demo")
    projects.edit(linux.host("/project/demo/settings.ini"), precision="fp64")
    transcript.all_forms("check", "demo")
    assert with_any_glibc(transcript) == golden


@pytest.mark.skipif(SANITIZED, reason="ASan adds a library to the program that is bundled")
def test_bundle(transcript, golden, linux):
    linux.put("/project/app", linux.python_program)
    transcript.all_forms("bundle", "app", "-o", "dist", "--dry-run", omit=["manifest"])
    assert with_any_glibc(transcript) == golden


def test_check_a_bundle_on_other_machines(transcript, golden, linux):
    shutil.copytree(ROOT / "tests/fixtures/bundle-v1", linux.host("/project/dist"))
    sites = {
        "fine": ("535.98", "12.2", [RTX_3060]),
        "old-driver": ("470.82", "11.4", [RTX_3060]),
        "old-gpu": ("535.98", "12.2", [GTX_1060]),
    }
    for name, driver in sites.items():
        linux.driver(*driver)
        linux.cudoctor("report", "-o", f"{name}.json")
    transcript.all_forms("check", "dist", "--on", *(f"{name}.json" for name in sites))
    assert str(transcript) == golden


def test_compare(transcript, golden, linux):
    scores = numpy.linspace(0, 1, 12, dtype=numpy.float32).reshape(3, 4)
    linux.put("/project/cpu.npy", npy(scores))
    linux.put("/project/gpu.npy", npy(scores + numpy.float32(0.001)))
    transcript.all_forms("compare", "gpu.npy", "cpu.npy")
    transcript.all_forms("compare", "gpu.npy", "cpu.npy", "--precision", "fp16")
    assert str(transcript) == golden


def test_check_all(transcript, golden, linux):
    linux.driver()
    places.working(linux, "/opt/video")
    places.broken(linux, "/home/user/ocr/.venv")
    transcript.all_forms("check", "--all")
    transcript.text("check", "/home/user/ocr")
    transcript.text("check", "/home/user/ocr", "--lang", "zh")
    assert str(transcript) == golden


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml", "environment.yml"])
def test_check_pins(transcript, golden, linux, name):
    linux.put(f"/project/{name}", ROOT / "tests/fixtures/pins" / name)
    transcript.all_forms("check", name, "--os", "windows", "--gpu", "RTX 5090")
    assert str(transcript) == golden


def test_another_machine_and_what_changed(transcript, golden, linux):
    environment = installs.python(linux)
    installs.torch(linux, environment)
    linux.driver()
    linux.cudoctor("report", "-o", "good.json")
    transcript.all_forms("check", "--gpu", "RTX 5090", "--driver", "580", "--require", "vllm")
    linux.driver("470.82", "11.4")
    installs.package(linux, environment, "attrs", "25.1")
    linux.cudoctor("report", "-o", "node.json")
    transcript.all_forms("check", "--on", "good.json", "node.json")
    transcript.all_forms("diff", "good.json")
    assert str(transcript) == golden


def test_mcp_with_a_target(transcript, golden):
    transcript.text("mcp", "video")
    assert str(transcript) == golden


def test_which_program(transcript, golden, paddle_without_cudnn):
    transcript.all_forms("which", "nvcc")
    assert str(transcript) == golden


def test_ui_with_a_wrong_target(transcript, golden):
    transcript.text("ui", "/nowhere")
    assert str(transcript) == golden


def test_a_repair_that_a_launcher_would_take_back(golden, host, venv_template):
    give_a_state_folder(host)
    host.put(host.path("forge", "webui.sh"))
    host.put(host.path("forge", "requirements_versions.txt"), "numpy==2.2.6\n")
    indexes.numpy_too_new(host, host.venv(venv_template, "forge/venv"))
    findings = json.dumps(change(host, "fix")["findings"], indent=1)
    assert findings.replace(host.top, "") + "\n" == golden
