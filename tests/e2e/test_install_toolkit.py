"""`install cuda` and `which nvcc`. The manifests have NVIDIA's form, and the parts are mocks."""

import io
import json
import tarfile
from pathlib import Path

import pytest

from support import indexes, installs
from support.archives import as_bytes
from support.binaries import library
from support.machines import GTX_1060
from support.repairs import (
    change,
    codes,
    cudnn_entries,
    fingerprint,
    give_a_state_folder,
    save_archive,
)

NVCC = "#!/bin/sh\necho 'Cuda compilation tools, release {0}, V{0}.93'\n"


def archive(top, files):
    """A name that ends in .so is a link to the file that its content names."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=0) as tar:
        for name, content in (files | {"LICENSE": top}).items():
            entry = tarfile.TarInfo(f"{top}/{name}")
            entry.mode = 0o755 if name.startswith("bin/") else 0o644
            if name.endswith(".so"):
                entry.type, entry.linkname = tarfile.SYMTYPE, content
            else:
                entry.size = len(as_bytes(content))
            tar.addfile(entry, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def publish(mirror, release, without=()):
    cuda, runtime = release.rpartition(".")[0], f"libcudart.so.{release[:2]}"
    parts = {
        "cuda_nvcc": {
            "bin/nvcc": NVCC.format(cuda),
            "include/crt/host_config.h": "#if __GNUC__ > 99",
        },
        "cuda_cudart": {f"lib/{runtime}": library(runtime), "lib/libcudart.so": runtime},
        "cccl" if cuda >= "13.3" else "cuda_cccl": {"include/nv/target": ""},
        "libcublas": {"include/cublas_v2.h": ""},
        "nsight_compute": {"bin/ncu": ""},
    }
    for key in parts.keys() - set(without):
        top = f"{key}-linux-x86_64-{cuda}.93-archive"
        content = {None: (f"{top}.tar.xz", archive(top, parts[key]))}
        mirror.publish("cuda/redist", release, key, f"{cuda}.93", "linux-x86_64", content)


@pytest.fixture
def install(host, mirror):
    give_a_state_folder(host)
    # The machine that runs the tests may have a toolkit in /usr/local/cuda.
    host.env["CUDA_HOME"] = host.path("old toolkit")
    host.put(host.path("old toolkit/bin/nvcc"))
    host.put(host.path("old toolkit/version.txt"), "CUDA Version 10.2.89")
    for release in ("12.4.1", "12.8.0", "12.8.2", "13.5.0"):
        publish(mirror, release)

    def run(*arguments, status=0):
        options = ["--mirror", mirror.url, "--download-timeout", "1"]
        return change(host, "install", *arguments, *options, status=status)

    return run


@pytest.mark.parametrize("cuda", ["12.8", "13.5"])
def test_the_parts_make_one_toolkit_that_use_knows_and_undo_removes(host, install, cuda):
    folder = Path(host.path("工具 kit"))
    done = install(f"cuda@{cuda}", "--into", folder)
    assert "Accept the licence" in done["steps"][0]["text"]
    assert done["loaded"] == [{"path": f"{folder}/bin/nvcc", "version": f"{cuda}.93"}]
    for name in (
        "lib64/libcudart.so",
        "include/nv/target",
        "include/cublas_v2.h",
        "licenses/cuda_nvcc/LICENSE",
    ):
        assert (folder / name).is_file()
    assert not (folder / "bin/ncu").exists()
    assert {
        "path": str(folder),
        "version": cuda,
        "origin": "default-folder",
    } in host.check().snapshot["toolkits"]
    assert f"release {cuda}".encode() in host.cudoctor("use", cuda, "--", "nvcc").stdout
    assert "already" in str(install(f"cuda@{cuda}", "--into", folder)["notes"])
    change(host, "undo")
    assert not folder.exists() and str(folder) not in str(host.check().snapshot["toolkits"])


def test_it_cures_the_mismatch_for_that_environment_alone(host, venv, install):
    installs.torch(host, venv)
    installs.package(host, venv, "deepspeed", "0.16.0")
    before = fingerprint(venv.prefix)
    (step,) = host.check().steps("toolkit-mismatch")
    assert step["command"] == ["cudoctor", "install", "cuda@12.4", "--for", venv.python]
    assert host.ask("which", "nvcc")[1]["findings"][0]["code"] == "toolkit-mismatch"
    install("cuda")
    folder = host.path("home/nvidia-libraries/cuda-12.4")
    assert host.check().findings == []
    seen = host.run(venv.python, "-B", "-c", "import os; print(os.environ['CUDA_HOME'])").stdout
    assert seen.decode().strip() == folder
    status, answer = host.ask("which", "nvcc")
    assert (status, answer["path"], answer["findings"]) == (0, f"{folder}/bin/nvcc", [])
    change(host, "undo")
    assert fingerprint(venv.prefix) == before


def test_without_a_framework_the_driver_and_the_gpu_decide(host, mirror, install):
    publish(mirror, "12.9.1")
    host.driver("580.95", "13.0", [GTX_1060])
    assert install("cuda")["loaded"][0]["version"] == "12.9.93"
    assert "gpu-too-old" in codes(install("cuda@13.5"))


def test_a_failed_download_leaves_no_half_toolkit_and_is_resumed(host, mirror, install):
    mirror.faults = [None, None, *["corrupt"] * 2]
    assert codes(install("cuda@12.8", status=1)) == ["download-failed"]
    assert not Path(host.path("home/nvidia-libraries")).exists()
    mirror.offsets, mirror.faults = [], ["drop"]
    install("cuda@12.8")
    assert len(mirror.offsets) == 3 and mirror.offsets[1] > 0


def test_a_release_without_nvcc_is_passed_over(mirror, install):
    publish(mirror, "12.8.3", without=["cuda_nvcc"])
    assert "CUDA 12.8.2" in install("cuda@12.8")["steps"][1]["text"]


def test_the_space_is_checked_before_the_download(mirror, install):
    manifest = json.loads(mirror.files["/cuda/redist/redistrib_13.5.0.json"])
    manifest["libcublas"]["linux-x86_64"]["size"] = str(10**16)
    mirror.files["/cuda/redist/redistrib_13.5.0.json"] = json.dumps(manifest).encode()
    assert "free" in install("cuda@13.5", status=1)["error"]
    assert mirror.offsets == []


def test_cudnn_goes_into_the_new_toolkit(host, install):
    install("cuda@12.8", save_archive(host, cudnn_entries(host, "9.1.1", "12.1")))
    assert Path(host.path("home/nvidia-libraries/cuda-12.8/lib64/libcudnn.so.9")).is_file()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["cuda@12.8", "--pip"], "only from CUDA 13.0"),
        (["cuda@10.2"], "only from CUDA 11.4"),
        (["cuda@twelve"], "version of numbers"),
        (["cuda"], "which CUDA"),
        (["cuda@12.8", "--into", "../old toolkit"], "another CUDA toolkit"),
    ],
)
def test_what_cannot_work_is_refused(install, arguments, said):
    assert said in install(*arguments, status=2)["error"]


def test_wheels_make_a_toolkit_and_change_no_package(host, venv):
    files = {
        "nvidia/cu13/bin/nvcc": "",
        "nvidia/cu13/lib/libcudart.so.13": library("libcudart.so.13"),
    }
    indexes.publish(host, "nvidia_cuda_nvcc", "13.0.88", files)
    indexes.publish(host, "cuda_toolkit", "13.0.2", {}, ["nvidia-cuda-nvcc==13.0.88"])
    before = indexes.releases(venv)
    done = change(host, "install", "cuda@13.0", "--pip")
    assert Path(host.path("home/nvidia-libraries/cuda-13.0/lib64/libcudart.so")).is_file()
    assert indexes.releases(venv) == before
    assert "run-failed" in codes(done), "this nvcc is an empty file"


def test_which_lists_each_nvcc_on_path(machine):
    status, answer = machine.ask("which", "nvcc")
    assert (status, codes(answer)) == (1, ["toolkit-missing"])
    roots = [
        machine.paths.dirname(installs.toolkit(machine, v, on_path=False)) for v in ("11.8", "12.4")
    ]
    assert machine.ask("which", "nvcc")[1]["findings"][0]["fix"][0]["command"][:2] == [
        "cudoctor",
        "use",
    ]
    for root in roots:
        machine.add_command_folder(machine.join(root, "bin"))
    status, answer = machine.ask("which", "nvcc")
    assert status == 0 and answer["path"].startswith(roots[1])
    assert [(c["cuda"], c["verdict"]) for c in answer["candidates"]] == [
        ("12.4", "chosen"),
        ("11.8", "shadowed"),
    ]
    assert "(CUDA 12.4) runs" in machine.cudoctor("which", "nvcc").stdout.decode()
