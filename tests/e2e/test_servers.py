"""Servers with many GPUs, MIG and containers. The stand-in follows NVIDIA's documents."""

import time

import pytest

from support import installs
from support.machines import GTX_1060, RTX_3060, RTX_5090

H100 = "NVIDIA H100 80GB HBM3=9.0"
# The first lines of /proc/driver/nvidia/version, as the driver's README shows them.
CLOSED = "NVRM version: NVIDIA UNIX x86_64 Kernel Module  570.86.15"
OPEN = "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  570.86.15  Release Build"
WSL = ("/proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2")


@pytest.fixture
def server(linux):
    installs.torch(linux, installs.python(linux))
    linux.driver(gpus=[H100] * 8)
    return linux


def commands(report, code):
    return [" ".join(step["command"]) for step in report.finding(code)["fix"] if step["command"]]


def test_eight_gpus_may_take_two_seconds_each_to_start(server):
    server.env |= {"STAND_IN_START_MS": "2000", "CUDA_VISIBLE_DEVICES": "3"}
    start = time.monotonic()
    report = server.check()
    assert report.findings == [] and len(report.snapshot["gpus"]) == 8
    assert time.monotonic() - start < 30, "the three questions must not wait for each other"


def test_a_limit_too_short_for_the_gpus_blames_no_driver(server):
    for slot in range(8):
        for name, value in {"vendor": 0x10DE, "device": 0x2330, "class": 0x030200}.items():
            server.put(f"/sys/bus/pci/devices/0000:{slot:02}:00.0/{name}", f"{value:#06x}\n")
    server.env["STAND_IN_START_MS"] = "1000"
    report = server.check("--driver-timeout", "1")
    assert not report.errors and "reinstall" not in report.advice()
    assert commands(report, "driver-failed") == ["sudo nvidia-smi -pm 1"]


@pytest.mark.parametrize(
    ("error", "name", "cure"),
    [
        ("802", "CUDA_ERROR_SYSTEM_NOT_READY", "sudo systemctl start nvidia-fabricmanager"),
        ("999", "CUDA_ERROR_UNKNOWN", "sudo modprobe nvidia_uvm"),
        ("805", "CUDA_ERROR_MPS_CONNECTION_FAILED", "CUDA_MPS_PIPE_DIRECTORY"),
    ],
)
def test_an_error_gets_the_cure_that_explain_knows(server, error, name, cure):
    server.env["STAND_IN_CUDA_FAULT"] = error
    report = server.check()
    assert [code for code, _ in report.errors] == ["driver-failed"]
    assert name in report.evidence("driver-failed")
    assert cure in report.advice() and "reinstall" not in report.advice()
    server.put("/.dockerenv")
    assert "on the host" in server.check().advice()


def test_wsl_has_no_kernel_module_to_reload(server):
    server.put(*WSL)
    server.env["STAND_IN_CUDA_FAULT"] = "999"
    assert "modprobe" not in server.check().advice("driver-failed")


@pytest.mark.parametrize("error", ["", "3"])
def test_mig_without_instances(server, error):
    server.env |= {"STAND_IN_MIG": "0", "STAND_IN_CUDA_FAULT": error}
    report = server.check()
    assert [code for code, _ in report.errors] == ["gpu-not-visible"]
    assert commands(report, "gpu-not-visible") == [
        "sudo nvidia-smi -mig 0",
        "sudo nvidia-smi mig -cgi 0 -C",
    ]


def test_one_instance_is_enough(server):
    server.env["STAND_IN_MIG"] = "0;2;0"
    report = server.check()
    assert report.findings == []
    assert [gpu["mig_instances"] for gpu in report.snapshot["gpus"]] == [2]


@pytest.mark.parametrize(
    "settings",
    [
        {"CUDA_VISIBLE_DEVICES": "5"},
        {"CUDA_VISIBLE_DEVICES": "5", "STAND_IN_NVML_ORDER": "reversed"},
        {"CUDA_VISIBLE_DEVICES": "GPU-a5a5"},
        {"CUDA_VISIBLE_DEVICES": "5", "STAND_IN_UUIDS": "none"},
    ],
)
@pytest.mark.parametrize("full", [0, 5])
def test_gpus_of_one_name_are_told_apart(server, settings, full):
    free = ["10" if slot == full else "11000" for slot in range(8)]
    server.env |= settings | {"STAND_IN_FREE_MIB": ";".join(free)}
    report = server.check()
    assert [gpu["visible"] for gpu in report.snapshot["gpus"]] == [n == 5 for n in range(8)]
    assert [code for code, _ in report.roots] == (["gpu-out-of-memory"] if full == 5 else [])
    assert "a5a5a5" not in str(report.snapshot["gpus"]), "a UUID identifies the hardware"


@pytest.mark.parametrize(
    ("device", "module", "needed"),
    [(0x2B85, CLOSED, "open kernel modules"), (0x1DB4, OPEN, "proprietary kernel modules")],
)
def test_the_wrong_kind_of_kernel_module(linux, device, module, needed):
    linux.driver("570.86.15", "12.8", gpus=[])
    linux.adapter(0x10DE, device)
    linux.put("/proc/driver/nvidia/version", module)
    linux.put("/sys/module/nvidia/version", "570.86.15")
    report = linux.check()
    assert needed in report.finding("driver-missing")["message"]
    assert f"package with the {needed}" in report.advice()


@pytest.mark.parametrize(
    ("gpu", "module"), [(RTX_5090, OPEN), (GTX_1060, CLOSED), (RTX_3060, OPEN)]
)
def test_the_right_kind_raises_nothing(linux, gpu, module):
    linux.driver(gpus=[gpu])
    linux.put("/proc/driver/nvidia/version", module)
    assert linux.check().findings == []


def test_the_open_modules_do_not_even_load_for_an_old_gpu(linux):
    linux.driver(gpus=[])
    linux.adapter(0x10DE, 0x1DB4)
    assert "proprietary kernel modules" in linux.check().advice("driver-missing")


def test_docker_on_wsl_without_the_gpu(linux):
    installs.torch(linux, installs.python(linux))
    linux.put(*WSL)
    linux.put("/.dockerenv")
    report = linux.check()
    assert [code for code, _ in report.roots] == ["container-gpu-missing"]
    assert "--gpus all" in report.advice()


def with_compat(linux, folder):
    linux.put(f"{folder}/libcuda.so.1", linux.driver_files["cuda"][1])
    linux.library_path = [folder, "/opt/other"]


def test_forward_compatibility_lets_an_old_driver_run_a_new_cuda(linux):
    installs.torch(linux, installs.python(linux), "2.9.0", "13.0", "9.13.0", ["sm_90"])
    linux.driver("535.183.01", "13.0", [H100])
    with_compat(linux, "/usr/local/cuda/compat")
    assert linux.check().findings == []


@pytest.mark.parametrize("folder", ["/usr/local/cuda/compat", "/opt/conda/cuda-compat"])
@pytest.mark.parametrize(("error", "cause"), [("803", "this driver"), ("804", "data-centre")])
def test_forward_compatibility_where_it_cannot_work(server, folder, error, cause):
    with_compat(server, folder)
    server.env |= {"STAND_IN_CUDA_FAULT": error, "STAND_IN_LEVEL": "13020"}
    report = server.check()
    assert cause in report.finding("driver-library-mismatch")["message"]
    assert report.snapshot["driver"]["cuda_level"] == "12.9", "the real driver's level"
    server.follow(report.steps("driver-library-mismatch"))
    assert server.library_path == ["/opt/other"]
