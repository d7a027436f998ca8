"""Companions, lost files, and packages for another Python."""

import pytest

from support import frameworks, installs
from support.binaries import library, with_header
from support.installs import file_name


def companion(machine, environment, name, version, variant, requires):
    files = {
        f"{name}/__init__.py": "",
        f"{name}/version.py": f"__version__ = '{version}+{variant}'",
    }
    installs.package(machine, environment, name, version, files, requires)


@pytest.mark.parametrize(
    ("name", "version", "variant", "requires", "severity"),
    [
        ("torchvision", "0.21.0", "cu124", ["torch (==2.6.0)"], None),
        ("torchvision", "0.21.0", "cu126", ["torch==2.6.0+cu126"], None),
        ("torchvision", "0.20.1", "cu124", ["torch (==2.5.1)"], "error"),
        ("torchvision", "0.21.1", "cu124", ["torch==2.6.1"], "warning"),
        ("torchvision", "0.21.0", "cu118", ["torch==2.6.0"], "error"),
        ("torchvision", "0.21.0", "cpu", ["torch==2.6.0"], "warning"),
        ("torchvision", "0.29.2", "cu124", ["torch (>=2.14.0)"], "error"),
        ("torchaudio", "2.11.0", "cu124", [], "error"),
        ("torchaudio", "2.6.0", "cu124", ["torch==2.6.0"], None),
        ("torchaudio", "2.6.0", "cu126", ["torch==2.6.0"], "error"),
    ],
)
def test_a_companion_of_torch(linux, name, version, variant, requires, severity):
    linux.driver()
    environment = installs.python(linux)
    installs.torch(linux, environment)
    companion(linux, environment, name, version, variant, requires)
    report = linux.check()
    assert [(f["code"], f["severity"]) for f in report.findings] == [
        ("companion-mismatch", severity)
    ] * bool(severity)
    if severity:
        pin = {"torchvision": "torchvision==0.21.0", "torchaudio": "torchaudio==2.6.0"}[name]
        assert report.steps("companion-mismatch")[-1]["command"][-2:] == ["torch==2.6.0", pin]


@pytest.mark.parametrize(
    ("torch", "pin"),
    [
        ("1.12.1", "torchaudio<2.11"),
        ("2.0.1", "torchaudio==2.0.2"),
        ("2.7.1", "torchaudio==2.7.1"),
        ("2.11.0", "torchaudio==2.11.0"),
        ("2.14.0", "torchaudio==2.11.1"),
    ],
)
def test_a_companion_is_pinned_to_the_release_for_its_torch(linux, torch, pin):
    linux.driver()
    environment = installs.python(linux)
    installs.torch(linux, environment, torch)
    companion(linux, environment, "torchaudio", "2.6.0", "cu124", ["torch==2.6.0"])
    assert linux.check().steps("companion-mismatch")[-1]["command"][-1] == pin


def test_a_replaced_torch_takes_pinned_companions(linux):
    linux.driver()
    environment = installs.python(linux)
    installs.torch(linux, environment, cuda=None)
    companion(linux, environment, "torchaudio", "2.6.0", "cpu", ["torch==2.6.0"])
    companion(linux, environment, "torchvision", "0.21.0", "cpu", ["torch==2.6.0"])
    command = linux.check().steps("cpu-only-build")[-1]["command"]
    assert {"torchaudio==2.6.0", "torchvision==0.21.0"} <= set(command)


def test_a_part_that_a_later_cudnn_left_behind_is_no_fault(linux):
    linux.driver()
    environment = installs.python(linux)
    installs.torch(linux, environment)
    name = "libcudnn_engines_tensor_ir.so.9"
    imports = {"libcudnn_graph.so.9": ["only_in_9_24"]}
    linux.put(f"{environment.site}/nvidia/cudnn/lib/{name}", library(name, imports=imports))
    assert linux.check().findings == []


def test_torchaudio_2_11_suits_every_later_torch(linux):
    linux.driver()
    environment = installs.python(linux)
    installs.torch(linux, environment, "2.13.0")
    companion(linux, environment, "torchaudio", "2.11.0", "cu124", ["torch==2.11.0"])
    assert linux.check().findings == []


def test_jaxs_plug_in_must_be_of_jaxlibs_version(linux):
    linux.driver()
    environment = installs.python(linux)
    frameworks.jax(linux, environment, plugin="0.9.2")
    frameworks.cuda_12_wheels(linux, environment)
    report = linux.check()
    assert report.errors == [("companion-mismatch", "jax-cuda12-plugin")]
    assert "jax-cuda12-plugin==0.10.2" in report.advice()


@pytest.mark.parametrize(
    ("tensorflow", "numpy", "errors"),
    [("2.15.0", "2.1.0", 1), ("2.15.0", "1.26.4", 0), ("2.18.0", "2.1.0", 0)],
)
def test_numpy_2(linux, tensorflow, numpy, errors):
    environment = installs.python(linux)
    frameworks.tensorflow(linux, environment, tensorflow)
    installs.package(linux, environment, "numpy", numpy)
    assert linux.check().errors == [("companion-mismatch", "numpy")] * errors


def test_only_lost_code_counts(machine):
    environment = installs.python(machine)
    files = [
        "torchvision/__init__.py",
        "torchvision/ops/nms.py",
        "torchvision/test/it.py",
        "torchvision/a.h",
    ]
    installs.package(machine, environment, "torchvision", "0.21.0", dict.fromkeys(files, ""))
    for harmless in files[2:]:
        machine.remove(machine.join(environment.site, harmless))
    assert machine.check().findings == []
    machine.remove(machine.join(environment.site, files[1]))
    report = machine.check()
    assert report.warnings == [("package-incomplete", "torchvision")]
    assert (
        "nms.py" in report.evidence("package-incomplete") and "--force-reinstall" in report.advice()
    )
    machine.remove(machine.join(environment.site, files[0]))
    assert machine.check().errors == [("package-incomplete", "torchvision")]


@pytest.mark.parametrize(
    ("tag", "errors"),
    [("cp310-cp310-any", 1), ("cp311-cp311-any", 0), ("cp38-abi3-any", 0), ("py3-none-any", 0)],
)
def test_a_package_copied_from_another_python(machine, tag, errors):
    machine.driver()
    environment = installs.python(machine)
    installs.torch(machine, environment, cuda=None)
    machine.put(machine.join(environment.site, "torch-2.6.0.dist-info/WHEEL"), f"Tag: {tag}\r\n")
    assert machine.check().errors == [("wheel-incompatible", "torch")] * errors


@pytest.mark.parametrize(("days", "errors"), [(0, 0), (90, 1)])
def test_parts_of_cudnn_that_state_no_version_are_told_apart_by_link_time(windows, days, errors):
    _, folder = installs.healthy_paddle(windows)
    for name, dll in installs.cudnn_files(windows).items():
        linked = 1_660_000_000 + len(name) * 600 + ("cnn_infer" in name) * days * 86400
        windows.put(rf"{folder}\{name}", with_header(dll, link_time=linked))
    report = windows.check()
    assert report.errors == [("library-version-mismatch", "cudnn_cnn_infer64_8.dll")] * errors
    assert ("nvidia-cudnn-cu11" in report.advice()) == bool(errors)


def test_a_part_of_cudnn_holds_its_version_in_its_code(linux):
    _, folder = installs.healthy_paddle(linux)
    part = file_name(linux, "cudnn_cnn_infer", 8)
    code = 'void cudnnCnnInferVersionCheck(void) { __asm__("movl $8907, -0x80b0(%rbp)"); }'
    linux.put(f"{folder}/{part}", library(part, prelude=code))
    report = linux.check()
    assert report.errors == [("library-version-mismatch", part)]
    assert "8.9.7" in report.evidence("library-version-mismatch")
