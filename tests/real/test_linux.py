"""The Linux binary on conda-forge's Python and real wheels, held to what a real import does."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import LINUX_BUILD, downloads
from support.real_linux import RealEnvironment, assert_predicted, linux_site
from support.report import Report
from support.shells import assert_lines_work

TORCH = "import torch; result = torch.backends.cudnn.version()"
PADDLE = "import paddle; result = paddle.device.get_cudnn_version()"


@pytest.fixture
def torch(tmp_path, request):
    version = getattr(request, "param", "2.6.0")
    return RealEnvironment(tmp_path, linux_site(f"torch=={version}", dependencies=True))


@pytest.mark.parametrize(
    ("torch", "cuda"), [("2.6.0", "12.4"), ("2.16.0", "13.2")], indirect=["torch"]
)
def test_a_cuda_build_of_torch_is_clean(torch, cuda):
    report = torch.check()
    assert report.findings == [] and report.framework("torch")["cuda"] == cuda
    number, mapped = torch.really(TORCH)
    wheel = next(c for c in report.snapshot["cudnn"] if c["origin"] == "wheel")
    assert wheel["version"] == f"{number // 10000}.{number % 10000 // 100}.{number % 100}"
    assert_predicted(report, "torch", mapped, at_least=12)


@pytest.mark.parametrize(
    ("torch", "name", "wheel"),
    [
        ("2.6.0", "libcublasLt.so.12", "nvidia-cublas-cu12==12.4.5.8"),
        ("2.6.0", "libcusparseLt.so.0", "nvidia-cusparselt-cu12==0.6.2"),
        ("2.16.0", "libnvshmem_host.so.3", "nvidia-nvshmem-cu13==3.8.0"),
    ],
    indirect=["torch"],
)
def test_a_removed_library_is_named_and_the_fix_brings_it_back(torch, name, wheel):
    next(torch.site.rglob(name)).unlink()
    report = torch.check()
    assert report.errors == [("library-missing", name)]
    assert name.split(".")[0] in torch.really(TORCH)
    downloads.download(wheel, system="linux", python="3.11")
    torch.follow(report.steps("library-missing"))
    assert torch.check().findings == [] and torch.really(TORCH)[0] > 90000


@pytest.mark.parametrize(
    ("wheel", "folder", "name", "symptom"),
    [
        (
            "nvidia-cudnn-cu12==9.0.0.312",
            "cudnn",
            "libcudnn_graph.so.9",
            "cuDNN version incompatibility",
        ),
        ("nvidia-nvjitlink-cu12==12.1.105", "nvjitlink", "libnvJitLink.so.12", "undefined symbol"),
    ],
)
def test_a_library_shadowed_by_an_older_one_is_named(torch, wheel, folder, name, symptom):
    torch.env["LD_LIBRARY_PATH"] = str(linux_site(wheel) / "nvidia" / folder / "lib")
    if folder == "nvjitlink":
        # With the wheel's own runtime, torch 2.6 preloads the right one, and all is well.
        assert torch.check().findings == [] and torch.really(TORCH)[0] == 90100
        downloads.clone(linux_site("torch==2.5.1"), torch.site / "old")
        torch.env["PYTHONPATH"] = str(torch.site / "old")
        (torch.site / "old/nvidia").symlink_to(torch.site / "nvidia")
    report = torch.check()
    assert report.errors == [("library-version-mismatch", name)]
    assert symptom in torch.really(TORCH)
    torch.follow(report.steps("library-version-mismatch"))
    left = [(f["severity"], f["subject"]) for f in torch.check().findings]
    # The older torch asks for another triton.
    assert left == [("warning", "triton")] * (folder == "nvjitlink")
    assert torch.really(TORCH)[0] == 90100


def test_the_printed_fix_gives_paddle_its_cudnn(tmp_path):
    environment = RealEnvironment(
        tmp_path, linux_site("paddlepaddle-gpu==2.6.2", dependencies=True)
    )
    # Whatever CUDA this machine has, Paddle meets a cuDNN 9 first.
    wrong = tmp_path / "wrong"
    downloads.clone(linux_site("nvidia-cudnn-cu12==9.0.0.312") / "nvidia/cudnn/lib", wrong)
    (wrong / "libcudnn.so").symlink_to("libcudnn.so.9")
    environment.env["LD_LIBRARY_PATH"] = str(wrong)
    report = environment.check()
    assert report.errors[0] == ("library-version-mismatch", "libcudnn.so")
    assert environment.really(PADDLE)[0] == 90000

    downloads.download("nvidia-cudnn-cu11==8.9.6.50", system="linux", python="3.11")
    environment.follow(report.steps("library-version-mismatch", "libcudnn.so"))
    report = environment.check()
    number, mapped = environment.really(PADDLE)
    assert report.errors == [] and number == 8906
    assert_predicted(report, "paddle", mapped, at_least=2)


@pytest.mark.parametrize("release", ["7.6.5", "8.0.5", "8.2.1"])
def test_cudnns_version_is_what_it_returns_when_called(tmp_path, release):
    folder = downloads.conda(f"cudnn={release}", options=["--no-deps"]) / "lib"
    main = folder / f"libcudnn.so.{release[0]}"
    ask = f"import ctypes; c = ctypes.CDLL({str(main)!r}); "
    ask += "print(c.cudnnGetVersion(), c.cudnnGetCudartVersion())"
    number, cuda = map(int, subprocess.check_output(["/usr/bin/python3", "-c", ask]).split())
    # Without the links, the file names no longer give the version away.
    for library in folder.glob(f"libcudnn*.so.{release[0]}"):
        if library == main or "ops_infer" in library.name:
            shutil.copy(library, tmp_path)
    done = subprocess.run(
        [LINUX_BUILD / "cudoctor", "--json"], env={"LD_LIBRARY_PATH": tmp_path}, capture_output=True
    )
    found = next(c for c in Report(done).snapshot["cudnn"] if Path(c["path"]).parent == tmp_path)
    assert found["version"] == f"{number // 1000}.{number % 1000 // 100}.{number % 100}" == release
    assert found["cuda"] == f"{cuda // 1000}.{cuda % 1000 // 10}"


def test_gpu_targets_agree_with_cuobjdump(torch):
    cuobjdump = downloads.conda("cuda-cuobjdump=13.0") / "bin/cuobjdump"
    listing = subprocess.check_output(
        [cuobjdump, "-lelf", torch.site / "torch/lib/libtorch_cuda.so"], text=True
    )
    names = re.findall(r"sm_(\w+)\.cubin", listing)
    common = {name for name in names if names.count(name) > 100}
    assert len(common) > 5 and set(torch.check().framework("torch")["cubins"]) == common


def test_the_lines_work_in_powershell(linux):
    pwsh = downloads.conda("powershell=7.5.4") / "bin/pwsh"
    assert_lines_work(linux, "powershell", [pwsh, "-NoProfile", "-Command"])
