"""The Windows binary on conda-forge's Python and real wheels, under Wine.

The driver is the stand-in. Where the real Python can show the truth, the verdict is held to it.
"""

import pytest

from support import downloads
from support.binaries import library
from support.installs import Environment
from support.logs import explain
from support.machines import GTX_1060, NVS_5400M, RTX_5090
from support.real_windows import (
    CUDNN,
    NVIDIA,
    ON_DEMAND,
    PADDLES,
    assert_predicted,
    conda_python,
    nvidia_folders,
    paddle,
    really,
    windows_site,
)


@pytest.mark.parametrize("version", PADDLES)
def test_paddle_names_all_that_is_missing_and_is_clean_with_nvidias_wheels(windows, version):
    environment = paddle(windows, version)
    report = windows.check()
    assert report.errors == [
        ("library-missing", "cudnn64_8.dll"),
        ("library-missing", "cublas64_11.dll"),
    ]
    assert [name for _, name in report.warnings] == [
        "cusolver64_11.dll",
        "cufft64_10.dll",
        "cusparse64_11.dll",
    ]
    assert report.notes == []
    build = report.framework("paddle")
    assert (build["version"], build["cuda"], build["cudnn"]) == (version, "11.8", "8.6.0")
    log = really(windows, environment, "paddle", "paddle.device.get_cudnn_version()").stderr
    assert explain(log).finding("library-missing", "cudnn64_8.dll")
    tied = windows.explain(windows.put(r"C:\project\a.log", log), "--for", environment.prefix)
    assert set(report.errors) <= set(tied.roots) and "nvidia-cudnn-cu11" in tied.advice()

    windows.library_path += nvidia_folders(windows, *NVIDIA, *ON_DEMAND)
    report = windows.check()
    assert report.findings == []
    predicted = report.loads("paddle")
    cudnn, real = really(
        windows, environment, "paddle", "paddle.device.get_cudnn_version()", predicted
    )
    assert cudnn == 8905 and report.snapshot["cudnn"][0]["version"] == "8.9.5"
    assert_predicted(windows, predicted, real, at_least=8)


def test_the_printed_fix_mends_paddle_through_the_real_pip(windows):
    environment = paddle(windows, "2.5.2")
    downloads.download(*NVIDIA, system="windows", python="3.7")
    windows.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"Z:{downloads.WHEELS}"}
    install, path = windows.check().steps("library-missing", "cudnn64_8.dll")
    assert windows.run(*install["command"], timeout=900).returncode == 0
    windows.follow([path])
    assert windows.check().errors == []
    assert really(windows, environment, "paddle", "paddle.device.get_cudnn_version()")[0] == 8905


def test_cudnn_does_not_look_beside_itself(windows):
    environment = paddle(windows, "2.5.2")
    toolkit = r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v11.8\bin"
    windows.folder(toolkit)
    downloads.clone(windows_site(CUDNN) / "nvidia/cudnn/bin", windows.host(toolkit))
    assert ("library-missing", "cudnn_ops_infer64_8.dll") in windows.check().errors
    assert (
        really(windows, environment, "paddle", "paddle.device.get_cudnn_version()").returncode != 0
    )


def test_paddle_ignores_its_flag_in_the_environment(windows):
    environment = paddle(windows, "2.5.2")
    (windows.env["FLAGS_cudnn_dir"],) = nvidia_folders(windows, CUDNN)
    assert ("library-missing", "cudnn64_8.dll") in windows.check().errors
    assert (
        b"(cudnn64_8.dll)"
        in really(windows, environment, "paddle", "paddle.device.get_cudnn_version()").stderr
    )


@pytest.mark.parametrize(
    ("version", "gpu", "code", "offer"),
    [
        ("2.5.2", GTX_1060, "gpu-too-old", "paddlepaddle-gpu==2.4.2"),
        ("2.6.2", RTX_5090, "gpu-too-new", "paddlepaddle-gpu==3.3.1"),
    ],
)
def test_paddles_own_fatbins_decide_which_gpus_it_runs_on(windows, version, gpu, code, offer):
    paddle(windows, version)
    windows.driver(gpus=[gpu])
    report = windows.check()
    assert [found for found, _ in report.errors] == [code] and offer in report.advice()


def test_the_old_laptop_with_the_real_paddle_1_7(windows):
    conda_python(windows, "3.7", windows_site("paddlepaddle-gpu==1.7.0.post107", python="3.7"))
    windows.driver("392.58", "9.1", [NVS_5400M])
    report = windows.check()
    assert report.errors[:2] == [("gpu-too-old", "NVS 5400M"), ("driver-too-old", "392.58")]
    # Its dependencies are left out, since some have no wheel.
    absent = ["nltk", "numpy", "pillow", "rarfile", "requests", "scipy", "six"]
    assert report.errors[2:] == [("dependency-mismatch", name) for name in absent]
    assert (
        report.framework("paddle")["cubins"][0] == "30" and "paddlepaddle==1.8.5" in report.advice()
    )
    assert set(report.loads("paddle")) >= {"cudnn64_7.dll", "cublas64_100.dll"}


FOR_TORCH = ["filelock", "fsspec", "jinja2", "networkx", "typing-extensions"]


@pytest.mark.parametrize(
    ("wheel", "dependencies"),
    [
        # pip would judge torch's markers by the system that it runs on.
        ("torch==2.6.0", [*FOR_TORCH, "sympy==1.13.1"]),
        ("torch==2.16.0", [*FOR_TORCH, "sympy"]),
        ("paddlepaddle==3.3.1", ["paddlepaddle==3.3.1", "numpy==2.2.6"]),
    ],
)
def test_a_cpu_build_beside_a_gpu(windows, wheel, dependencies):
    conda_python(
        windows, "3.11", windows_site(*dependencies, dependencies=True), windows_site(wheel)
    )
    report = windows.check()
    assert [(f["code"], f["subject"]) for f in report.findings] == [
        ("cpu-only-build", wheel.split("==")[0])
    ]
    assert "--index-url" in report.advice()
    for part in ("cuda", "nvml"):
        windows.remove(windows.driver_files[part][0])
    assert windows.check().findings == []


def test_a_real_venv_has_the_import_path_that_we_work_out(windows):
    base = conda_python(windows, "3.11")
    assert (
        windows.run(
            base.python, "-m", "venv", "--without-pip", "--system-site-packages", "环境"
        ).returncode
        == 0
    )
    python = windows.check("环境").snapshot["python"]
    environment = Environment("", python["executable"], "")
    (version, path), real = really(
        windows, environment, "site", "[sys.version.split()[0], sys.path]", ["python.exe"]
    )
    assert (python["kind"], python["version"]) == ("venv", version)
    assert python["import_path"] == [folder for folder in path if folder.endswith("site-packages")]
    assert real["python.exe"] == rf"{python['base_prefix']}\python.exe"


@pytest.mark.parametrize(
    ("wheel", "core", "version", "cuda"),
    [
        (CUDNN, "cudnn_ops_infer64_8.dll", "8.9.5", "11.8"),
        ("nvidia-cudnn-cu12==9.5.1.17", "cudnn_graph64_9.dll", "9.5.1", "12.6"),
    ],
)
def test_cudnns_version_is_read_from_its_code(windows, wheel, core, version, cuda):
    content = (windows_site(wheel) / "nvidia/cudnn/bin" / core).read_bytes()
    # No release with the useless version resource is on PyPI, so this one loses its own.
    windows.put(rf"C:\project\{core}", content.replace(bytes.fromhex("bd04effe"), bytes(4)))
    main = f"cudnn64_{version[0]}.dll"
    windows.put(rf"C:\project\{main}", library(main))
    (found,) = windows.check().snapshot["cudnn"]
    assert (found["version"], found["cuda"]) == (version, cuda)
