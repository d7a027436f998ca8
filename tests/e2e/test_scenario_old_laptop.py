"""A Fermi GPU beside Intel graphics, with its last driver, two toolkits and Paddle 1.7.0."""

import pytest

from support import installs
from support.machines import NVS_5400M

TARGETS = ("sm_30", "sm_35", "sm_50", "sm_60", "sm_70", "sm_75")


def set_up(machine, parts=("cuda", "nvml"), version="1.7.0.post107"):
    machine.driver("392.58" if machine.windows else "390.157", "9.1", [NVS_5400M], parts)
    machine.adapter(0x8086, 0x0166)
    machine.adapter(0x10DE, 0x0DEF)
    installs.toolkit(machine, "10.0")
    installs.toolkit(machine, "10.2")
    environment = installs.python(machine, "3.7.6", conda=False)
    installs.paddle(machine, environment, version, targets=TARGETS)
    return environment


def assert_only_the_cpu_build_is_advised(report):
    assert report.errors[0][0] == "gpu-too-old"
    commands = [step["command"][3:] for step in report.steps("gpu-too-old")]
    assert commands == [
        ["uninstall", "-y", "paddlepaddle-gpu"],
        ["install", "paddlepaddle==1.8.5", "protobuf<3.21"],
    ]
    advice = report.advice().replace("CUDA_VISI", "")
    assert "driver" not in advice.lower() and "CUDA" not in advice and "cuDNN" not in advice


@pytest.mark.parametrize("parts", [("cuda", "nvml"), ("cuda", "smi"), ("smi",)], ids="+".join)
def test_the_gpu_is_the_root_and_the_driver_hangs_under_it(machine, parts):
    set_up(machine, parts)
    report = machine.check()
    assert_only_the_cpu_build_is_advised(report)
    assert "any GPU build" in report.findings[0]["message"]
    assert report.findings[1]["code"] == "driver-too-old"
    assert all(f["caused_by"] == "gpu-too-old" and not f["fix"] for f in report.findings[1:])
    assert report.snapshot["gpus"][0]["compute_capability"] == "2.1"
    assert report.snapshot["driver"]["cuda_level"] == "9.1"
    assert report.framework("paddle")["cuda"] == "10.0"
    assert [t["version"] for t in report.snapshot["toolkits"]] == ["10.0", "10.2"]


def test_the_short_text_names_the_cpu_build(machine):
    set_up(machine)
    assert "Install the CPU build, Paddle 1.8.5 (cudoctor fix does this)" in machine.text()


def test_a_cuda_9_build_is_no_rescue(machine):
    set_up(machine, version="1.7.0.post97")
    report = machine.check()
    assert_only_the_cpu_build_is_advised(report)
    assert len(report.findings) == 1


def test_no_driver_is_advised_even_if_there_is_none(machine):
    set_up(machine, parts=())
    report = machine.check()
    assert_only_the_cpu_build_is_advised(report)
    assert report.finding("driver-missing")["caused_by"] == "gpu-too-old"


def test_every_fault_shows_in_the_first_run(machine):
    environment = set_up(machine)
    machine.env |= {"CUDA_VISIBLE_DEVICES": "1", "CUDA_VISIABLEDEVICE": "1"}
    expected = ["gpu-too-old", "driver-too-old", "gpu-not-visible", "env-var-suspect"]
    if machine.windows:
        apps = r"C:\users\me\AppData\Local\Microsoft\WindowsApps"
        machine.put(rf"{apps}\python.exe")
        machine.add_command_folder(apps)
        expected.insert(3, "python-store-alias")
    report = machine.check()
    assert [f["code"] for f in report.findings] == expected
    assert report.snapshot["python"]["executable"] == environment.python
    assert "Intel or AMD graphics takes no number" in report.evidence("gpu-not-visible")
    assert (
        "CUDA_VISIBLE_DEVICES"
        in report.finding("env-var-suspect", "CUDA_VISIABLEDEVICE")["message"]
    )
    assert_only_the_cpu_build_is_advised(report)

    for code in expected[2:]:
        machine.follow(report.steps(code))
    assert [f["code"] for f in machine.check().findings] == expected[:2]


def test_the_cpu_build_is_then_healthy(machine):
    machine.driver("392.58", "9.1", [NVS_5400M])
    installs.paddle(machine, installs.python(machine, "3.7.6"), "1.8.5", cuda=None)
    assert machine.check().findings == []
