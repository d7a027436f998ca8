"""`--deep`, with Debian's Python and NumPy, a stand-in for PyTorch, and the stand-in driver."""

import subprocess
import sys
from pathlib import Path

import numpy
import pytest

from support import ROOT, installs
from support.binaries import library
from support.host_machine import HostMachine
from support.machines import RTX_3060, RTX_4090


class TorchMachine(HostMachine):
    def __init__(self, folder):
        super().__init__(folder)
        self.cwd = folder
        self.env = {"PATH": f"{folder}/环境/bin", "LANG": "C.UTF-8", "CUDA_HOME": ""}
        subprocess.run(
            ["/usr/bin/python3", "-m", "venv", "--without-pip", folder / "环境"], check=True
        )
        self.site = "{}/环境/lib/python{}.{}/site-packages".format(folder, *sys.version_info)
        for name in ("numpy", "numpy.libs"):
            self.link(Path(numpy.__path__[0]).parent / name, f"{self.site}/{name}")
        installs.torch(self, self)
        self.put(f"{self.site}/torch/__init__.py", ROOT / "tests/stand_ins/torch_module.py")
        self.driver()


@pytest.fixture
def host(tmp_path):
    return TorchMachine(tmp_path)


def outcomes(report, *kinds):
    return [(s["step"], s["outcome"]) for s in report.snapshot["deep"] if s["step"] in kinds]


def test_a_healthy_environment_passes_every_step(host):
    report = host.check("--deep")
    assert report.errors == report.warnings == []
    assert outcomes(report, "kernel", "import", "convolution") == [
        ("kernel", "passed"),
        ("import", "passed"),
        ("convolution", "passed"),
    ]
    assert report.snapshot["deep"][-1]["gpu_error"] == 0
    assert not list(Path(host.site, "torch").rglob("*.pyc"))
    assert "convolution in PyTorch: passed, off by 0 on the CPU, off by 0 on the GPU" in host.text(
        "--deep"
    )


def test_a_file_in_the_current_folder_is_named_and_never_run(host):
    host.put(f"{host.cwd}/torch.py", "raise SystemExit('this is not the environment')")
    report = host.check("--deep")
    assert report.roots == [("package-conflict", "torch")]
    assert outcomes(report, "import") == [("import", "passed")]


def test_without_deep_nothing_runs(host):
    host.env["STAND_IN_TORCH"] = "import crashes"
    report = host.check()
    assert report.errors == [] and report.snapshot["deep"] == []


@pytest.mark.parametrize(
    ("fault", "code", "steps", "evidence"),
    [
        ("import raises", "run-failed", ["failed", "skipped"], "失败"),
        ("import crashes", "run-failed", ["crashed", "skipped"], "Could not load library"),
        ("import exits", "run-failed", ["crashed", "skipped"], "import torch"),
        ("cuda raises", "run-failed", ["passed", "failed"], "CUDNN_STATUS_NOT_SUPPORTED"),
        ("cuda crashes", "run-failed", ["passed", "crashed"], "conv2d (gpu)"),
        ("cuda is off", "output-mismatch", ["passed", "wrong-result"], "conv2d (gpu)"),
        ("cuda is NaN", "output-mismatch", ["passed", "wrong-result"], "conv2d (gpu)"),
        ("cpu is off", "output-mismatch", ["passed", "wrong-result"], "conv2d"),
    ],
)
def test_a_failure_becomes_a_finding(host, fault, code, steps, evidence):
    host.env["STAND_IN_TORCH"] = fault
    report = host.check("--deep")
    assert report.errors == [(code, "PyTorch")]
    assert [outcome for _, outcome in outcomes(report, "import", "convolution")] == steps
    assert evidence in report.evidence(code) and "\x1b" not in report.evidence(code)


def test_a_step_that_hangs_is_ended(host):
    host.env["STAND_IN_TORCH"] = "cuda hangs"
    report = host.check("--deep", "--deep-timeout", "4")
    assert report.warnings == [("run-failed", "PyTorch")]
    assert outcomes(report, "convolution") == [("convolution", "timed-out")]


def test_with_no_gpu_its_steps_are_skipped_and_not_passed(host):
    host.env["CUDA_VISIBLE_DEVICES"] = "-1"
    report = host.check("--deep")
    assert outcomes(report, "kernel", "convolution") == [
        ("kernel", "skipped"),
        ("convolution", "skipped"),
    ]
    assert report.snapshot["deep"][-1]["reason"] == "no-gpu"


def test_a_failure_that_was_foretold_hangs_under_its_cause(host):
    host.put(f"{host.site}/nvidia/cublas/lib/libcublasLt.so.12", "<html>" * 40)
    report = host.check("--deep")
    assert report.errors[0] == ("library-missing", "libcublasLt.so.12")
    assert {f["caused_by"] for f in report.findings if f["code"] == "run-failed"} == {
        "library-missing"
    }


def test_what_really_loads_is_held_against_the_prediction(host):
    other = host.put(f"{host.cwd}/elsewhere/libcublasLt.so.12", library("libcublasLt.so.12"))
    host.env["STAND_IN_PRELOAD"] = other
    report = host.check("--deep")
    assert ("prediction-differs", "libcublasLt.so.12") in report.notes
    assert other in report.evidence("prediction-differs")


@pytest.mark.parametrize(
    ("variable", "fault", "code", "outcome"),
    [
        ("JIT", "222", "driver-failed", "failed"),
        ("KERNEL", "crash", "driver-failed", "crashed"),
        ("KERNEL", "wrong", "output-mismatch", "wrong-result"),
    ],
)
def test_the_kernel_runs_on_each_gpu(machine, variable, fault, code, outcome):
    machine.driver(gpus=[RTX_3060, RTX_4090])
    assert outcomes(machine.check("--deep"), "kernel") == [("kernel", "passed")] * 2
    machine.env[f"STAND_IN_{variable}_FAULT"] = fault
    report = machine.check("--deep")
    assert outcomes(report, "kernel") == [("kernel", outcome)] * 2
    assert [found for found, _ in report.errors] == [code] * 2


def test_a_library_of_a_native_program_is_loaded_and_asked(machine):
    machine.driver()
    name = installs.file_name(machine, "cudnn", 7)
    program = "app.exe" if machine.windows else "app.so"
    target = machine.put(
        machine.path("app", program), library(program, imports=[name], runpath="$ORIGIN")
    )
    machine.put(machine.path("app", name), library(name, returns={"cudnnGetVersion": 7605}))
    assert machine.check(target, "--deep").snapshot["deep"][1]["version"] == "7.6.5"
    machine.put(
        machine.path("app", name),
        library(name, prelude="int cudnnGetVersion(void) { __builtin_trap(); }"),
    )
    report = machine.check(target, "--deep")
    assert report.errors == [("run-failed", machine.path("app", name))]
    assert "cudnnGetVersion" in report.evidence("run-failed")


@pytest.mark.parametrize("error", ["46", "2"])
def test_a_busy_gpu_is_passed_over(host, error):
    host.driver(gpus=[RTX_3060, RTX_3060])
    host.env["STAND_IN_CONTEXT_FAULT"] = f"0;{error}"
    report = host.check("--deep")
    assert report.roots == []
    assert outcomes(report, "kernel") == [("kernel", "passed"), ("kernel", "skipped")]

    host.env["STAND_IN_CONTEXT_FAULT"] = f"{error};0"
    report = host.check("--deep")
    assert not report.errors and report.snapshot["deep"][-1]["gpu_error"] == 0
    host.follow(report.steps("gpu-out-of-memory"))
    assert host.env["CUDA_VISIBLE_DEVICES"] == "1" and host.check("--deep").roots == []

    host.env["STAND_IN_CONTEXT_FAULT"] = error
    report = host.check("--deep")
    assert [code for code, _ in report.roots] == ["gpu-out-of-memory"]
    assert report.snapshot["deep"][-1]["reason"] == "gpu-busy"
