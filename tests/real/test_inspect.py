"""`inspect` on real wheels, against cuobjdump, the unpacked files and Python's zipfile."""

import re
import shutil
import subprocess
import sys
import time

import pytest

from support import LINUX_BUILD, downloads
from support.archives import Inspection

CUDNN = downloads.CUDA_12["cudnn"]


def inspect(*arguments):
    command = [LINUX_BUILD / "cudoctor", "inspect", "--json", "--os", "linux", *arguments]
    return Inspection(subprocess.run(command, capture_output=True))


def wheel_of(requirement):
    downloads.download(requirement, system="linux", python="3.11")
    name, version = requirement.replace("-", "_").split("==")
    return next(downloads.WHEELS.glob(f"{name}-{version}-*linux*.whl"))


def site_of(requirement):
    return downloads.site(requirement, system="linux", dependencies=False)


def code_by_name(libraries):
    return {
        library["path"].split("/")[-1]: (library["cubins"], library["ptx"]) for library in libraries
    }


@pytest.mark.parametrize(
    ("requirement", "product", "cuda"),
    [
        (CUDNN, "cudnn", "12"),
        ("nvidia-cudnn-cu11==8.9.6.50", "cudnn", "11"),
        ("onnxruntime-gpu==1.23.2", "onnxruntime", "12"),
        ("tensorrt-lean-cu12-libs==10.16.1.11", "tensorrt", "12"),
    ],
)
def test_a_real_wheel_raises_no_alarm(requirement, product, cuda):
    flags = ["--gpu-cc", "8.6", "--driver", "575", "--python-version", "3.11"]
    report = inspect(wheel_of(requirement), *flags)
    assert report.findings == [] and report.file["cuda"].startswith(cuda)
    assert report.facts("product", "integrity", "fits") == [product, "intact", True]


def test_targets_inside_a_wheel_agree_with_cuobjdump():
    cuobjdump = downloads.conda("cuda-cuobjdump=13.0") / "bin/cuobjdump"
    found = code_by_name(inspect(wheel_of(CUDNN)).file["libraries"])
    for name in ("libcudnn_ops.so.9", "libcudnn_adv.so.9"):
        path = site_of(CUDNN) / "nvidia/cudnn/lib" / name
        listing = subprocess.check_output([cuobjdump, "-lelf", "-lptx", path], text=True)
        listed = [set(re.findall(rf"sm_(\w+)\.{kind}", listing)) for kind in ("cubin", "ptx")]
        assert listed[0] and list(map(set, found[name])) == listed


def test_zip_tar_and_folder_tell_the_same(tmp_path):
    folder = site_of(CUDNN) / "nvidia/cudnn"
    archive = tmp_path / "cudnn.tar"
    subprocess.run(["tar", "-cf", archive, "-C", folder, "."], check=True)
    files = inspect(wheel_of(CUDNN), archive, folder).files
    archive.unlink()
    told = [(code_by_name(file["libraries"]), file["cuda"], file["version"][:6]) for file in files]
    assert told == [told[0]] * 3 and told[0][1:] == ("12.9", "9.10.2")


def test_it_beats_zipfile_in_64_mb():
    wheel = wheel_of(CUDNN)

    def seconds(*command):
        start = time.perf_counter()
        subprocess.run([*command, wheel], check=True, capture_output=True)
        return time.perf_counter() - start

    theirs = seconds(sys.executable, "-m", "zipfile", "-t")
    limited = ["prlimit", f"--data={64 << 20}", LINUX_BUILD / "cudoctor"]
    assert seconds(*limited, "inspect", "--os", "linux") < theirs


@pytest.mark.parametrize(
    ("requirement", "library", "loads"),
    [
        ("torchaudio==2.11.1", "torchaudio/lib/libtorchaudio.so", True),
        ("torchaudio==2.8.0", "torchaudio/lib/libtorchaudio.so", False),
        ("xformers==0.0.35", "xformers/_C.so", False),
        ("xformers==0.0.29.post1", "xformers/_C.so", False),
    ],
)
def test_an_add_on_fits_if_the_real_torch_loads_it(requirement, library, loads, tmp_path):
    options = ["download", "-q", "--no-deps", f"--dest={tmp_path}", requirement]
    downloads.pip(*options, system="linux", python="3.11")
    (wheel,) = tmp_path.glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "unpacked", "zip")
    base = downloads.conda("python=3.11", "pip") / "bin/python"
    subprocess.run([base, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    torch = downloads.site("torch==2.16.0", system="linux")
    (tmp_path / "venv/lib/python3.11/site-packages/torch.pth").write_text(str(torch))

    code = "import sys, torch; torch.ops.load_library(sys.argv[1])"
    real = [tmp_path / "venv/bin/python", "-B", "-c", code, tmp_path / "unpacked" / library]
    assert (subprocess.run(real, capture_output=True).returncode == 0) == loads
    report = inspect(wheel, "--for", tmp_path / "venv")
    assert report.errors == ([] if loads else [("extension-mismatch", wheel.name)])
