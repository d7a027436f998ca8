"""The driver and the GPUs, against the stand-in driver."""

import time

import pytest

from support import installs
from support.binaries import library
from support.machines import GTX_1060, RTX_3060, RTX_5090


def with_torch(machine, **build):
    environment = installs.python(machine)
    installs.torch(machine, environment, **build)
    return environment


def test_a_card_without_a_driver_is_told_from_no_card(machine):
    with_torch(machine)
    no_card = machine.check()
    assert no_card.errors == []
    assert "no NVIDIA card" in no_card.finding("driver-missing")["message"]
    assert "Install" not in no_card.advice()

    machine.adapter(0x10DE, 0x2504)
    card = machine.check()
    assert [code for code, _ in card.errors] == ["driver-missing"]
    assert "10de:2504, compute capability 8.6" in card.evidence("driver-missing")
    assert "Install the current NVIDIA driver" in card.advice()


def test_an_old_card_is_sent_to_its_last_driver(machine):
    machine.adapter(0x10DE, 0x1C03)
    assert "R580" in machine.check().advice("driver-missing")


@pytest.mark.parametrize(
    ("file", "content", "code", "advice"),
    [
        ("/.dockerenv", "", "container-gpu-missing", "--gpus all"),
        (
            "/proc/sys/kernel/osrelease",
            "5.15.1-microsoft-standard-WSL2",
            "driver-missing",
            "in Windows",
        ),
    ],
)
def test_no_driver_is_advised_where_none_belongs(linux, file, content, code, advice):
    with_torch(linux)
    linux.put(file, content)
    if "docker" in file:
        linux.adapter(0x10DE, 0x2504)
    assert advice in linux.check().advice(code)


def test_the_kernel_module_is_not_loaded(linux):
    linux.driver(gpus=[])
    linux.adapter(0x10DE, 0x2504)
    assert linux.check().steps("driver-missing")[0]["command"] == ["sudo", "modprobe", "nvidia"]


@pytest.mark.parametrize("fault", ["hang", "crash", "exit", "999"])
def test_a_broken_driver_is_a_finding_and_the_rest_goes_on(machine, fault):
    machine.driver()
    installs.paddle(machine, installs.python(machine))
    machine.env["STAND_IN_CUDA_FAULT"] = fault
    start = time.monotonic()
    report = machine.check("--driver-timeout", "3")
    assert time.monotonic() - start < 30
    assert [code for code, _ in report.errors] == [
        "driver-failed",
        "library-missing",
        "library-missing",
    ]
    assert "cuInit" in report.evidence("driver-failed")
    outcome = {"hang": "timed-out", "999": "failed"}.get(fault, "crashed")
    assert report.snapshot["driver"]["probes"]["cuda"]["outcome"] == outcome
    assert report.snapshot["gpus"][0]["source"] == "nvml"


def test_a_crash_in_nvml_alone_is_a_warning(machine):
    machine.driver(parts=("cuda", "nvml", "smi"))
    machine.env["STAND_IN_NVML_FAULT"] = "crash"
    report = machine.check()
    assert [code for code, _ in report.warnings] == ["driver-failed"] and not report.errors
    assert report.snapshot["driver"]["version"] == "576.57"


@pytest.mark.parametrize(
    ("error", "code"), [("34", "driver-stub-loaded"), ("803", "driver-library-mismatch")]
)
def test_errors_with_a_known_cause(linux, error, code):
    linux.driver()
    linux.env["STAND_IN_CUDA_FAULT"] = error
    assert [found for found, _ in linux.check().errors] == [code]


@pytest.mark.parametrize(("version", "level"), [("576.57", "12.9"), ("470.82", "11.4")])
def test_nvidia_smi_alone_tells_all(machine, version, level):
    machine.driver(version, level, parts=["smi"])
    snapshot = machine.check().snapshot
    assert (snapshot["driver"]["version"], snapshot["driver"]["cuda_level"]) == (version, level)
    assert [(g["name"], g["compute_capability"]) for g in snapshot["gpus"]] == [
        tuple(RTX_3060.split("="))
    ]


def test_the_driver_is_a_major_too_old(machine):
    machine.driver("472.50" if machine.windows else "470.82.01", "11.4")
    environment = with_torch(machine)
    installs.package(machine, environment, "torchvision", "0.21.0")
    report = machine.check()
    assert [code for code, _ in report.errors] == ["driver-too-old"]
    update, remove, install = report.findings[0]["fix"]
    assert ("527.41" if machine.windows else "525.60.13") in update["text"]
    assert remove["alternative"] and "torchvision" in remove["command"]
    assert install["command"][4:6] == ["torch==2.6.0+cu118", "torchvision==0.21.0"]


def test_ptx_needs_a_driver_as_new_as_the_build(machine):
    with_torch(machine, targets=["sm_70", "compute_70"])
    machine.driver("536.25", "12.2")
    assert "PTX" in machine.check().evidence("driver-too-old")
    machine.driver("560.94", "12.6")
    report = machine.check()
    assert not report.errors and [code for code, _ in report.warnings] == ["gpu-too-new"]


def test_the_gpu_is_too_new(machine):
    machine.driver(gpus=[RTX_5090])
    with_torch(machine)
    report = machine.check()
    assert report.errors == [("gpu-too-new", "NVIDIA GeForce RTX 5090")]
    assert "sm_86, sm_90" in report.evidence("gpu-too-new")
    assert "torch==2.11.0+cu128" in report.advice(), "cu130 would need a newer driver"


def test_a_driver_at_cuda_13_does_not_make_a_pascal_card_run_it(machine):
    machine.driver("580.88", "13.0", [GTX_1060])
    with_torch(
        machine,
        version="2.13.0",
        cuda="13.0",
        cudnn="9.20.0",
        targets=["sm_75", "sm_120", "compute_120"],
    )
    report = machine.check()
    assert [code for code, _ in report.errors] == ["gpu-too-old"]
    assert "torch==2.13.0+cu126" in report.advice()


def test_one_of_two_gpus_does_not_fit(machine):
    installs.healthy_paddle(machine)
    machine.driver(gpus=[GTX_1060, RTX_3060])
    report = machine.check()
    assert report.warnings == [("gpu-too-old", "NVIDIA GeForce GTX 1060 6GB")] and not report.errors
    machine.follow(report.steps("gpu-too-old"))
    assert machine.check().findings == []


@pytest.mark.parametrize("parts", [("cuda", "nvml"), ("smi",)], ids="+".join)
@pytest.mark.parametrize(
    ("value", "severity"), [("1", "error"), ('"0"', "error"), ("-1", "warning"), ("0,1", None)]
)
def test_cuda_visible_devices(machine, parts, value, severity):
    machine.driver(parts=parts)
    machine.env["CUDA_VISIBLE_DEVICES"] = value
    found = [f["severity"] for f in machine.check().findings if f["code"] == "gpu-not-visible"]
    assert found == ([severity] if severity else [])


def test_the_variable_keeps_cuda_off_a_broken_gpu(machine):
    machine.driver(gpus=[RTX_3060, RTX_3060])
    machine.env["STAND_IN_ALL_GPUS_FAULT"] = "999"
    assert machine.check().errors
    machine.env["CUDA_VISIBLE_DEVICES"] = "0"
    assert machine.check().findings == []


def test_without_nvml_the_cuda_librarys_file_tells_the_version(machine):
    machine.driver(parts=["cuda"])
    path, content = machine.driver_files["cuda"]
    if machine.windows:
        machine.put(path, library("nvcuda.dll", resource=("32.0.15.6094", "NVIDIA CUDA Driver")))
    else:
        machine.link(machine.put(path.replace(".so.1", ".so.560.94"), content), path)
    assert machine.check().snapshot["driver"]["version"] == "560.94"
