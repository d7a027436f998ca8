"""Scenario E from nothing: `install paddle-sdk`, `new`, and `fix` on the project."""

import hashlib
import re
from pathlib import Path

import pytest

from support import installs, projects, sdks
from support.archives import flipped, tar_of, wheel
from support.binaries import library
from support.machines import RTX_4090
from support.repairs import change, codes, fingerprint, give_a_state_folder

FOLDER = "paddle-sdk-3.2.1-cuda12.9"


@pytest.fixture
def sdk_path(host, mirror):
    """The SDK's path on the mirror, which is that of the address that `plan` gives."""
    give_a_state_folder(host)
    host.driver("580.95", "13.0", [RTX_4090])
    path = re.search(r"https://[^/]+(\S+)", host.cudoctor("plan", "paddle-sdk").stdout.decode())[1]
    files = {f"paddle_inference/{name}": content for name, content in sdks.files(False).items()}
    mirror.files[path] = tar_of(files, "gz")
    return path


def download(host, mirror, *arguments, status=0):
    return change(
        host, *arguments, "--mirror", mirror.url, "--download-timeout", "1", status=status
    )


def publish_libraries(host, mirror):
    def publish(folder, release, key, files, variant=None):
        top = f"{key}-linux-x86_64-{release}_{variant}-archive"
        # NVIDIA's archives have the names without a version too.
        files |= {name.split(".so")[0] + ".so": file for name, file in files.items()}
        content = tar_of({f"{top}/lib/{name}": file for name, file in files.items()}, "xz")
        mirror.publish(
            folder, release, key, release, "linux-x86_64", {variant: (f"{top}.tar.xz", content)}
        )

    publish("cudnn/redist", "9.9.0", "cudnn", installs.cudnn_files(host, "9.9.0", "12.9"), "cuda12")
    publish("cuda/redist", "12.9.1", "libcublas", installs.cublas_files(host, 12))
    for stem, number in {"cusolver": 11, "cufft": 11, "cusparse": 12}.items():
        name = f"lib{stem}.so.{number}"
        publish("cuda/redist", "12.9.1", f"lib{stem}", {name: library(name)})
    for release in ("10.5.0", "10.16.1.11"):
        name = f"tensorrt_cu12_libs-{release}-py2.py3-none-manylinux_2_17_x86_64.whl"
        files = {
            f"tensorrt_libs/{n}": library(n)
            for n in ("libnvinfer.so.10", "libnvinfer_plugin.so.10")
        }
        mirror.offer_wheel("tensorrt-cu12-libs", name, wheel(name, files))


def test_the_commands_of_the_plan_lead_to_a_project_that_has_its_libraries(host, mirror, sdk_path):
    status, plan = host.ask("plan", "paddle-sdk")
    install, new, fix = (step["command"][1:] for step in plan["steps"] if step["command"])
    assert status == 0 and "No wheel" not in str(plan)
    download(host, mirror, *install)
    assert host.cudoctor(*new[:-1], sdks.model(host)).returncode == 0
    projects.edit(Path(host.cwd, "demo/settings.ini"), enabled="true")
    publish_libraries(host, mirror)
    before = fingerprint(host.path("home"))
    assert host.ask("check", "demo")[0] == 1

    done = download(host, mirror, *fix)
    assert not [f for f in done["findings"] if f["severity"] == "error"]
    kept = Path(host.path("home/nvidia-libraries"))
    assert (kept / "tensorrt10.5-cuda12/lib/libnvinfer.so").is_file()
    in_a_new_terminal = host.run("bash", "-lc", f"{host.binary} check demo")
    assert in_a_new_terminal.returncode == 0, in_a_new_terminal.stdout
    change(host, "undo")
    assert fingerprint(host.path("home")) == before


@pytest.mark.parametrize("answers_head", [True, False])
def test_the_download_is_resumed_and_can_be_undone(host, mirror, sdk_path, answers_head):
    mirror.faults, mirror.answers_head = ["drop"], answers_head
    done = download(host, mirror, "install", "paddle-sdk")
    assert "licence" in done["steps"][0]["text"] and "no SHA-256" in done["steps"][-1]["text"]
    assert mirror.offsets[1] > 0 and Path(host.cwd, FOLDER, "version.txt").is_file()
    assert "not empty" in download(host, mirror, "install", "paddle-sdk", status=2)["error"]
    change(host, "undo")
    assert not Path(host.cwd, FOLDER).exists()


def test_a_damaged_archive_is_neither_installed_nor_kept(host, mirror, sdk_path):
    whole = mirror.files[sdk_path]
    mirror.files[sdk_path] = flipped(whole, len(whole) // 2)
    assert "archive-corrupt" in codes(download(host, mirror, "install", "paddle-sdk", status=1))
    assert not Path(host.cwd, FOLDER).exists()
    mirror.files[sdk_path] = whole
    download(host, mirror, "install", "paddle-sdk")


def test_a_hash_beside_the_archive_is_held_against_it(host, mirror, sdk_path):
    mirror.files[f"{sdk_path}.sha256"] = hashlib.sha256(b"other").hexdigest().encode() + b"  x\n"
    assert codes(download(host, mirror, "install", "paddle-sdk", status=1)) == ["download-failed"]
    mirror.files[f"{sdk_path}.sha256"] = hashlib.sha256(mirror.files[sdk_path]).hexdigest().encode()
    download(host, mirror, "install", "paddle-sdk")


def test_an_older_driver_gets_another_build(host, mirror, sdk_path):
    host.driver("470.82.01", "11.4")
    failure = download(host, mirror, "install", "paddle-sdk", status=1)["findings"][0]
    assert "cuda11.8" in failure["evidence"][0]
