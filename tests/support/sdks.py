"""Paddle Inference SDKs with the real layout, around the stand-in in tests/stand_ins/paddle."""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import CACHE, ROOT, installs
from support.archives import as_bytes
from support.binaries import fatbin, library, marker_of

STAND_IN = ROOT / "tests/stand_ins/paddle"
MODELS = ROOT / "tests/fixtures/models"
TARGETS = ("sm_75", "sm_80", "sm_86", "sm_89")
GPU_LINES = """CUDA version: 12.9
CUDNN version: v9.9
"""
TENSORRT_LINES = """WITH_TENSORRT: ON
TensorRT version: v10.5.0.18
"""


def version_text(version="3.2.1", gpu=True, tensorrt=True, compiler="12.2.0"):
    return (
        f"Paddle version: {version}\nGIT COMMIT ID: 0\nWITH_MKL: ON\nWITH_ONEDNN: ON\n"
        f"WITH_GPU: {'ON' if gpu else 'OFF'}\nWITH_ROCM: OFF\n{GPU_LINES if gpu else ''}"
        f"CXX compiler version: {compiler}\n{TENSORRT_LINES if gpu and tensorrt else ''}"
    )


def companions(windows):
    """The other libraries, by their paths. The first two are imported."""
    if windows:
        names = ["common.dll", "mkldnn.dll", "mklml.dll", "libiomp5md.dll"]
    else:
        names = ["libcommon.so", "libdnnl.so.3", "libmklml_intel.so", "libiomp5.so"]
    folders = ["paddle", *(f"third_party/install/{n}" for n in ("onednn", "mklml", "mklml"))]
    return {
        f"{folder}/lib/{name}": library(name, imports=[names[3]] if "mklml" in name else [])
        for folder, name in zip(folders, names, strict=True)
    }


def _compile(windows, folder):
    imported = {Path(p).name: file for p, file in list(companions(windows).items())[:2]}
    markers = [marker_of(name) for name in imported]
    section = ".nv_fatb" if windows else ".nv_fatbin"
    (folder / "rest.cpp").write_text(
        f'extern "C" int {markers[0]}(), {markers[1]}();\n'
        f"int use_imports() {{ return {markers[0]}() + {markers[1]}(); }}\n"
        f'extern const unsigned char code[] __attribute__((section("{section}"))) = '
        f"{{{','.join(map(str, fatbin(TARGETS)))}}};\n"
    )
    for name, file in imported.items():
        shutil.copy(file, folder / name)
    command = ["-std=c++17", "-O1", "-s", "-shared", "-DPADDLE_DLL_INFERENCE", f"-I{STAND_IN}/.."]
    command += [STAND_IN / "paddle_inference.cpp", "rest.cpp", *imported]
    if windows:
        command += ["-static", "-opaddle_inference.dll", "-Wl,--out-implib,paddle_inference.lib"]
    else:
        command += ["-fPIC", "-olibpaddle_inference.so", "-Wl,-soname,libpaddle_inference.so"]
    compiler = "x86_64-w64-mingw32-g++-posix" if windows else "g++"
    subprocess.run([compiler, *command], cwd=folder, check=True)


def _main_library(windows):
    sources = [*sorted(STAND_IN.iterdir()), STAND_IN / "../machine.hpp", Path(__file__)]
    key = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    folder = CACHE / f"libraries/paddle-{windows}-{key}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (Path(scratch) / "made").mkdir()
            _compile(windows, Path(scratch) / "made")
            (Path(scratch) / "made").rename(folder)
    return {f"paddle/lib/{path.name}": path for path in folder.glob("*paddle_inference.*")}


def files(windows, crt="MT_StaticRelease", **build):
    """Text, bytes or a file to copy, by its path in the SDK."""
    content = {
        "version.txt": version_text(**build),
        "CMakeCache.txt": "WITH_AVX:BOOL=ON\n",
        "paddle/include/paddle_inference_api.h": STAND_IN / "paddle_inference_api.h",
        **companions(windows),
        **_main_library(windows),
    }
    if not build.get("gpu", True):
        for name, file in _main_library(windows).items():
            content[name] = file.read_bytes().replace(fatbin(TARGETS), bytes(len(fatbin(TARGETS))))
    if windows and crt:
        directive = f'/FAILIFMISMATCH:"RuntimeLibrary={crt}" /DEFAULTLIB:"libcpmt" '
        content["third_party/install/glog/lib/glog.lib"] = f"!<arch>\n\0\0{directive}\0"
    return content


def place(machine, folder=None, **build):
    folder = folder or machine.path("paddle_inference")
    return installs.place(machine, folder, files(machine.windows, **build))


def write(folder, content):
    """The same on the host."""
    for name, source in content.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(source))
    return folder


def model(machine, name="2.6.2/classifier", folder=None):
    folder = folder or machine.path("export")
    return installs.place(machine, folder, {path.name: path for path in MODELS.glob(f"{name}.*")})


def nvidia_libraries(machine, tensorrt=True, cudnn="9.9.0"):
    """All that the SDK opens by name."""
    content = installs.cudnn_files(machine, cudnn, "12.9") | installs.cublas_files(machine, 12)
    numbers = {"cusolver": 11, "cufft": 11, "cusparse": 12}
    names = [installs.file_name(machine, stem, number) for stem, number in numbers.items()]
    if tensorrt:
        stems = ["nvinfer", "nvinfer_plugin", "nvinfer_builder_resource"]
        names += [f"{stem}_10.dll" if machine.windows else f"lib{stem}.so.10" for stem in stems]
    return content | {name: library(name) for name in names}
