"""`check` on a generated project: its settings against the model, the SDK and the GPU."""

import numpy
import pytest

from support import projects, sdks
from support.binaries import library
from support.machines import GTX_1060, RTX_3060, RTX_5090
from support.report import Report


def healthy(machine, **how):
    project = projects.set_up(machine, **how)
    machine.driver()
    project.install_nvidia()
    return project


def check(project, *options):
    return Report(project.machine.cudoctor("check", project.folder, "--json", *options))


def test_a_new_project_is_healthy_with_tensorrt_too(machine):
    project = healthy(machine)
    project.edit(enabled="true", precision="fp16")
    assert check(project).findings == []
    assert "On this machine it runs on the GPU." in machine.text(project.path("settings.ini"))


@pytest.mark.parametrize(
    ("values", "code", "words"),
    [
        ({"opt": "5, 3, 224, 224"}, "trt-shape-out-of-range", "dimension 0"),
        ({"min": "1, 3, 32, 256"}, "trt-shape-out-of-range", "dimension 3"),
        ({"max": "3, 224, 224"}, "trt-shape-out-of-range", "max has 3 dimensions"),
        ({"type": "uint8"}, "settings-invalid", "type = float32"),
        ({"min": "-1, 3, 32, 32"}, "settings-invalid", "1, 3, 224, 224"),
        ({"opt": "1，3，32，32"}, "settings-invalid", "opt = 1，3"),
        ({"gpu": "0\ngpu = 1"}, "settings-invalid", "twice"),
        ({"gpu": "0\ngpus = 1"}, "settings-invalid", "no such setting"),
        ({"memory_pool_mb": "99999999999"}, "settings-invalid", "line 14"),
        ({"memory_pool_mb": "20000"}, "gpu-out-of-memory", "12288 MiB"),
        (
            {"enabled": "true", "max": "64, 3, 8192, 8192"},
            "gpu-out-of-memory",
            "49152 for the largest",
        ),
        (
            {"enabled": "true", "max": ", ".join(["2000000000", "3"] + ["2000000000"] * 2)},
            "gpu-out-of-memory",
            "",
        ),
        ({"precision": "int8"}, "trt-not-applied", "only TensorRT"),
        ({"precision": "int8", "enabled": "true"}, "trt-not-applied", "without calibration data"),
        (
            {"precision": "int8", "enabled": "true", "calibration_data": "src"},
            "trt-not-applied",
            "src has no .npy",
        ),
        ({"weights": "model/gone.pdiparams"}, "model-files-wrong", "does not exist"),
        ({"weights": ""}, "model-files-wrong", "no weights"),
        ({"gpu": "1", "fall_back_to_cpu": "false"}, "gpu-not-visible", "number 1"),
    ],
)
def test_a_wrong_setting_is_the_one_error(linux, values, code, words):
    project = healthy(linux)
    project.edit(**values)
    report = check(project)
    assert [found for found, _ in report.errors + report.warnings] == [code] and report.errors
    assert words in repr(report)


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ({"enabled": "true", "workspace_mb": "12200"}, "gpu-out-of-memory"),
        ({"max": "4, 4, 1024, 1024"}, "trt-shape-out-of-range"),
    ],
)
def test_what_only_may_fail_is_a_warning(linux, values, code):
    project = healthy(linux)
    project.edit(**values)
    assert [(f["severity"], f["code"]) for f in check(project).findings] == [("warning", code)]


def test_missing_libraries_lead_to_fix(windows):
    project = healthy(windows)
    assert "cudoctor fix" not in windows.text(project.folder)
    windows.library_path.clear()
    assert windows.text(project.folder).endswith(f'    cudoctor fix "{project.folder}"\n')


def test_an_absent_device_is_not_taken_for_the_cpu(linux):
    project = healthy(linux)
    path = linux.host(project.path("settings.ini"))
    path.write_text(path.read_text().replace("device = gpu", ""))
    assert "[run] device" in check(project).evidence("settings-invalid")


def test_a_misspelt_input_is_named_once(linux):
    project = healthy(linux)
    path = linux.host(project.path("settings.ini"))
    path.write_text(path.read_text().replace("[input image]", "[input x]"))
    report = check(project)
    assert report.errors == [("trt-shape-out-of-range", "x")] and "image" in report.evidence(
        "trt-shape-out-of-range"
    )


def test_int8_is_fine_with_data_or_a_quantized_model(linux):
    project = healthy(linux)
    project.edit(precision="int8", enabled="true", calibration_data="samples")
    project.save(project.path("samples", "0.npy"), numpy.ones(1))
    assert check(project).findings == []
    project.edit(calibration_data="")
    graph = linux.host(project.path("model/inference.pdmodel"))
    graph.write_bytes(graph.read_bytes().replace(b"elementwise_add", b"quantize_linear"))
    assert check(project).findings == []


@pytest.mark.parametrize(
    ("how", "words"),
    [({"model": "3.2.1/classifier"}, "tensorrt.convert"), ({"tensorrt": False}, "built without")],
)
def test_tensorrt_that_would_do_nothing(linux, how, words):
    project = healthy(linux, **how)
    assert check(project).findings == []
    project.edit(enabled="true")
    report = check(project)
    assert [code for code, _ in report.errors] == ["trt-not-applied"] and words in repr(report)


@pytest.mark.parametrize(
    ("precision", "gpu", "warned"),
    [
        ("fp16", GTX_1060, True),
        ("fp16", "P100=6.0", False),
        ("int8", "P100=6.0", True),
        ("int8", GTX_1060, False),
    ],
)
def test_precision_against_compute_capability(linux, precision, gpu, warned):
    project = healthy(linux)
    main = f"{project.sdk}/paddle/lib/libpaddle_inference.so"
    linux.put(main, library("libpaddle_inference.so", targets=["sm_60"]))
    linux.driver(gpus=[gpu])
    project.edit(precision=precision)
    assert (("gpu-too-old", precision) in check(project).warnings) == warned


@pytest.mark.parametrize(
    ("driver", "code"),
    [
        (("472.12", "11.4", [RTX_3060]), "driver-too-old"),
        (("576.57", "12.9", [GTX_1060]), "gpu-too-old"),
        (("576.57", "12.9", [RTX_5090]), "gpu-too-new"),
    ],
)
def test_an_unfit_machine_is_an_error_only_without_the_fallback(linux, driver, code):
    project = healthy(linux)
    linux.driver(*driver)
    status, result = linux.ask("check", project.folder)
    assert (status, result["device"], [f["code"] for f in result["findings"]]) == (0, "cpu", [code])
    project.edit(fall_back_to_cpu="false")
    assert [found for found, _ in check(project).errors] == [code]
    project.edit(device="cpu")
    assert check(project).findings == []


def test_the_sdk_holds_neither_cudnn_nor_tensorrt(machine):
    project = projects.set_up(machine)
    machine.driver()
    cudnn, tensorrt = (
        ("cudnn64_9.dll", "nvinfer_10.dll") if machine.windows else ("libcudnn.so", "libnvinfer.so")
    )
    assert ("library-missing", cudnn) in check(project).errors
    project.install_nvidia(tensorrt=False)
    assert check(project).findings == []
    project.edit(enabled="true")
    assert ("library-missing", tensorrt) in check(project).errors


def test_check_on_the_built_program_knows_what_paddle_opens(project):
    machine = project.machine
    machine.driver()
    assert (
        "library-missing",
        "cudnn64_9.dll" if machine.windows else "libcudnn.so",
    ) in machine.check(project.program).errors
    project.install_nvidia(tensorrt=False)
    assert machine.check(project.program).findings == []


def test_a_moved_sdk_and_a_cpu_sdk(linux):
    project = healthy(linux)
    project.edit(fall_back_to_cpu="false")
    linux.put(project.path("paddle-sdk.txt"), '\ufeff# moved\r\n"../elsewhere" \r\n')
    assert check(project).errors == [("settings-invalid", "paddle-sdk.txt")]
    sdks.place(linux, "/work/elsewhere", gpu=False)
    assert check(project).errors == [("cpu-only-build", "device")]
