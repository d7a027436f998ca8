"""Bundles of programs that use NVIDIA's real libraries. The loaders' traces say what they took."""

import re
import shutil
import subprocess

import pytest

from support import LINUX_BUILD, downloads, real_windows, schema
from support.real_linux import linux_site

USES_CUDNN = r"""
#include <stdio.h>
#include <stddef.h>
size_t cudnnGetVersion(void);
int cudnnCreateTensorDescriptor(void**), cudnnCreateConvolutionDescriptor(void**);
int cudnnCreateRNNDescriptor(void**);
int main(void) {
    void* made;
    int errors = cudnnCreateTensorDescriptor(&made) + cudnnCreateConvolutionDescriptor(&made);
    errors += cudnnCreateRNNDescriptor(&made);
    printf("cuDNN %d, errors %d\n", (int)cudnnGetVersion(), errors);
    return 0;
}
"""
USES_NVRTC = r"""
int nvrtcCreateProgram(void**, const char*, const char*, int, void*, void*);
int nvrtcCompileProgram(void*, int, void*);
int main(void) {
    void* program;
    nvrtcCreateProgram(&program, "__global__ void k(float* p) { *p = sinf(*p); }", 0, 0, 0, 0);
    return nvrtcCompileProgram(program, 0, 0);
}
"""
NVIDIAS = r"(?i)(?:lib)?(?:cudnn|cublas|nvrtc|nvinfer)[^/\\]*$"


def compile_c(compiler, source, program, *inputs):
    command = [compiler, "-xc", "-", "-xnone", *inputs, "-o", program]
    subprocess.run([*command, "-Wl,--allow-shlib-undefined"], input=source, text=True, check=True)
    return program


def folders_of(*wheels):
    return [next(linux_site(wheel).glob("nvidia/*/lib")) for wheel in wheels]


def bundle(program, folder, *sources):
    command = [LINUX_BUILD / "cudoctor", "bundle", program, "-o", folder, "--json"]
    done = subprocess.run(
        [*command, *(f"--from={s}" for s in sources)], capture_output=True, env={}
    )
    return schema.read(done)


def traced(program, **environment):
    done = subprocess.run(
        [program], env={"LD_DEBUG": "libs"} | environment, capture_output=True, text=True
    )
    started = re.findall(r"calling init: (.*)", done.stderr)
    return done, [path for path in started if re.search(NVIDIAS, path)]


def test_cudnn_on_linux_comes_from_the_bundle_whatever_the_site_has(tmp_path):
    folders = folders_of(*(downloads.CUDA_12[name] for name in ("cudnn", "cublas", "nvrtc")))
    program = compile_c("gcc", USES_CUDNN, tmp_path / "app", folders[0] / "libcudnn.so.9")
    made = bundle(program, tmp_path / "交付", *folders)
    assert made["findings"] == []
    wanted = {path.name for path in folders[0].glob("*.so.9")} | {
        "libcublasLt.so.12",
        "libnvrtc.so.12",
        "libnvrtc-builtins.so.12.9",
    }
    assert {file["path"] for file in made["files"]} == wanted | {"app", "app.bin"}
    assert (made["manifest"]["minimum_driver"], made["manifest"]["gpus"][0]["from"]) == (
        "525.60.13",
        "5.0",
    )
    for environment in ({}, {"LD_LIBRARY_PATH": folders[0]}):
        done, loaded = traced(tmp_path / "交付/app", **environment)
        assert done.stdout == "cuDNN 91002, errors 0\n"
        assert len(loaded) >= 5 and all(path.startswith(f"{tmp_path}/交付/") for path in loaded), (
            loaded
        )


def test_nvrtc_compiles_only_with_its_builtins(tmp_path):
    (folder,) = folders_of(downloads.CUDA_12["nvrtc"])
    program = compile_c("gcc", USES_NVRTC, tmp_path / "app", folder / "libnvrtc.so.12")
    assert bundle(program, tmp_path / "dist", folder)["findings"] == []
    assert traced(tmp_path / "dist/app")[0].returncode == 0
    (tmp_path / "dist/libnvrtc-builtins.so.12.9").unlink()
    assert traced(tmp_path / "dist/app")[0].returncode != 0


def test_tensorrt_takes_its_builders_resource(tmp_path):
    folder = linux_site("tensorrt==8.6.0", python="3.10") / "tensorrt"
    source = "int getInferLibVersion(void); int main(void) { return getInferLibVersion() != 8600; }"
    made = bundle(
        compile_c("gcc", source, tmp_path / "app", folder / "libnvinfer.so.8"),
        tmp_path / "dist",
        folder,
    )
    assert "libnvinfer_builder_resource.so.8.6.0" in {file["path"] for file in made["files"]}
    assert traced(tmp_path / "dist/app")[0].returncode == 0


def test_cudnn_and_the_vc_runtime_on_windows_come_from_the_bundle(windows, tmp_path):
    folders = real_windows.nvidia_folders(windows, *real_windows.NVIDIA)
    runtime = (
        downloads.conda("python=3.11", "pip", "vc14_runtime", platform="win-64") / "msvcp140.dll"
    )
    for path in runtime.parent.glob("[mv][sc][vr][cu]*140*.dll"):
        windows.put(rf"C:\redist\{path.name}", path)
    source = USES_CUDNN + "unsigned _Thrd_id(void); unsigned (*cpp_runtime)(void) = _Thrd_id;"
    inputs = [windows.host(rf"{folders[0]}\cudnn64_8.dll"), runtime]
    program = windows.put(
        r"C:\build\app.exe",
        compile_c("x86_64-w64-mingw32-gcc-posix", source, tmp_path / "app.exe", *inputs),
    )
    windows.folder(r"C:\dist")
    status, made = windows.ask(
        "bundle", program, "-o", r"C:\dist", *(f"--from={f}" for f in [*folders, r"C:\redist"])
    )
    assert (status, made["findings"]) == (0, [])
    names = {file["path"].lower() for file in made["files"]}
    assert {
        "cudnn_adv_train64_8.dll",
        "cublaslt64_11.dll",
        "msvcp140.dll",
        "vcruntime140.dll",
    } < names
    shutil.rmtree(windows.host(r"C:\nvidia wheels"))
    windows.library_path = []
    windows.env["WINEDEBUG"] = "-all,+loaddll"
    done = windows.run(r"C:\dist\app.exe")
    loaded = [
        p for p in re.findall(r'Loaded L"(.*?)"', done.stderr.decode()) if re.search(NVIDIAS, p)
    ]
    assert done.stdout.split() == [b"cuDNN", b"8905,", b"errors", b"0"]
    assert len(loaded) >= 4 and all(path.startswith(r"C:\\dist\\") for path in loaded), loaded


@pytest.mark.parametrize(
    ("code", "gpus"),
    [
        ("-arch=sm_86", [("8.6", "8.9", False), ("9.0", None, True)]),
        ("-gencode=arch=compute_75,code=sm_75", [("7.5", "7.9", False)]),
        ("-gencode=arch=compute_80,code=compute_80", [("8.0", None, True)]),
    ],
)
def test_a_program_of_nvccs_tells_its_cuda_and_its_gpus(tmp_path, code, gpus):
    (tmp_path / "k.cu").write_text("__global__ void k() {} int main() { k<<<1, 1>>>(); }")
    subprocess.run(["nvcc", code, "k.cu", "-o", "k"], cwd=tmp_path, check=True)
    release = re.search(
        r"release (\d+)", subprocess.check_output(["nvcc", "--version"], text=True)
    )[1]
    manifest = bundle(tmp_path / "k", tmp_path / "dist")["manifest"]
    assert manifest["cuda"].split(".")[0] == release
    assert [tuple(entry.values()) for entry in manifest["gpus"]] == gpus
