"""`install NAME@VERSION`, with the real curl and a mirror on the loopback address."""

import json
from pathlib import Path

import pytest

from support import installs
from support.archives import tar_of
from support.binaries import library
from support.repairs import archive_name, change, codes, cudnn_entries, give_a_state_folder, packed


def publish_cudnn(host, mirror, version, cudas=("11.8", "12.1"), folder="cudnn/redist", **options):
    archives = {}
    for cuda in cudas:
        entries = cudnn_entries(host, version, cuda)
        archives[f"cuda{cuda[:2]}"] = archive_name(host, entries), packed(host, entries)
    mirror.publish(folder, version, "cudnn", f"{version}.163", "linux-x86_64", archives, **options)


def publish_cublas(host, mirror, folder="cuda/redist"):
    for release, major in (("11.8.0", 11), ("12.1.1", 12)):
        files = {f"top/lib/{n}": f for n, f in installs.cublas_files(host, major).items()}
        archive = f"libcublas-linux-x86_64-{major}.1-archive.tar.xz", tar_of(files, "xz")
        mirror.publish(
            folder,
            release,
            "libcublas",
            f"{major}.1",
            "linux-x86_64",
            {None: archive},
        )


def install(host, mirror, *arguments, status=0):
    give_a_state_folder(host)
    options = ["--mirror", mirror.url, "--download-timeout", "1", "--into", host.path("库")]
    return change(host, "install", *arguments, *options, status=status)


def installed(host):
    (cudnn,) = host.ask("inspect", host.path("库"), "--os", "linux")[1]["files"]
    return cudnn["version"], cudnn["cuda"]


@pytest.mark.parametrize(
    ("name", "cuda", "expected"),
    [
        ("cudnn@8.9", "11", ("8.9.7", "11.8")),
        ("cudnn@8.9.5", "12", ("8.9.5", "12.1")),
        ("cuDNN", "12", ("9.1.1", "12.1")),
        ("cudnn", "11", ("8.9.7", "11.8")),
    ],
)
@pytest.mark.parametrize("index", [True, False])
def test_the_newest_release_that_matches_is_taken(host, mirror, name, cuda, expected, index):
    for version in ("8.6.0", "8.9.5", "8.9.7"):
        publish_cudnn(host, mirror, version, index=index)
    publish_cudnn(host, mirror, "9.1.1", ["12.1"], index=index)
    install(host, mirror, name, "--cuda", cuda)
    assert installed(host) == expected and len(mirror.offsets) == 1
    assert list(Path(host.path("state")).glob("downloads/*")) == []


def test_the_toolkit_says_which_cuda_and_which_release_of_cublas(host, mirror):
    host.put(host.path("库/version.json"), json.dumps({"cuda": {"version": "11.8.0"}}))
    publish_cudnn(host, mirror, "8.9.7", folder="compute/cudnn/redist")
    publish_cublas(host, mirror, "compute/cuda/redist")
    done = install(host, mirror, "cudnn@8", "cublas")
    assert "cuda11" in done["steps"][1]["text"]
    assert {"libcudnn.so.8", "libcublas.so.11"} < {
        p.name for p in Path(host.path("库/lib64")).iterdir()
    }


def test_the_licence_is_named_before_any_archive_is_asked_for(host, mirror):
    publish_cudnn(host, mirror, "8.9.7")
    done = host.cudoctor("install", "cudnn", "--into", "here", "--mirror", mirror.url)
    first = done.stdout.decode().splitlines()[1]
    assert "cuDNN Software License Agreement" in first and "/cudnn/LICENSE.txt" in first
    assert done.returncode == 1 and mirror.offsets == []


@pytest.mark.parametrize(
    ("faults", "resumes"),
    [
        (["drop"] * 6, True),
        (["stall"], True),
        (["busy", "busy"], False),
        (["corrupt"], False),
        (["drop", "no-ranges"], False),
    ],
)
def test_a_poor_connection_is_overcome(host, mirror, faults, resumes):
    publish_cudnn(host, mirror, "8.9.7")
    mirror.faults = list(faults)
    install(host, mirror, "cudnn", "--cuda", "11")
    assert installed(host) == ("8.9.7", "11.8")
    assert len(mirror.offsets) == len(faults) + 1 and (mirror.offsets[-1] > 0) == resumes


def test_the_next_run_goes_on_where_one_gave_up(host, mirror):
    publish_cudnn(host, mirror, "8.9.7")
    mirror.faults = ["drop", *["busy"] * 4]
    done = install(host, mirror, "cudnn", status=1)
    assert codes(done) == ["download-failed"] and "503" in done["findings"][0]["evidence"][0]
    assert not Path(host.path("库")).exists()
    install(host, mirror, "cudnn")
    assert mirror.offsets[-1] == mirror.offsets[1] > 0


def test_a_wrong_hash_installs_nothing(host, mirror):
    publish_cudnn(host, mirror, "8.9.7")
    mirror.faults = ["corrupt"] * 2
    done = install(host, mirror, "cudnn", status=1)
    assert "SHA-256" in done["findings"][0]["evidence"][0] and not Path(host.path("库")).exists()


def test_a_release_that_is_not_there(host, mirror):
    publish_cudnn(host, mirror, "8.9.7", ["11.8"])
    for arguments in (["cudnn@7"], ["cudnn@8.9", "--cuda", "12"]):
        assert codes(install(host, mirror, *arguments, status=1)) == ["download-failed"]


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"{", b"<html>"), (b'"cudnn/linux', b'"../linux'), (b'"sha256": "', b'"sha256": "../')],
)
def test_a_manifest_that_cannot_be_trusted(host, mirror, old, new):
    publish_cudnn(host, mirror, "8.9.7")
    path = "/cudnn/redist/redistrib_8.9.7.json"
    mirror.files[path] = mirror.files[path].replace(old, new)
    assert path in install(host, mirror, "cudnn", status=1)["error"] and mirror.offsets == []


def test_without_curl(linux, mirror):
    assert "curl" in install(linux, mirror, "cudnn", status=1)["error"]


def test_fix_gives_a_native_program_its_cudnn(host, mirror):
    give_a_state_folder(host)
    host.driver()
    publish_cudnn(host, mirror, "8.9.7")
    publish_cublas(host, mirror)
    runtime = {"libcudart.so.11.0": library("libcudart.so.11.0")}
    host.library_path.append(installs.place(host, host.path("runtime"), runtime))
    program = host.put(
        host.path("libapp.so"), library("libapp.so", imports=[*runtime, "libcudnn.so.8"])
    )
    assert ("library-missing", "libcudnn.so.8") in host.check(program).errors
    change(host, "fix", program, "--mirror", mirror.url)
    assert host.run("bash", "-ic", f"{host.binary} check {program}").returncode == 0


V100 = "Tesla V100-SXM2-16GB=7.0"


def test_the_release_is_chosen_for_the_gpu_before_the_download(host, mirror):
    for version in ("9.10.2", "9.28.1"):
        publish_cudnn(host, mirror, version, ["12.1", "13.0"])
    host.driver("580.95", "13.0", [V100])
    assert codes(install(host, mirror, "cudnn@9.28", status=1)) == ["gpu-too-old"]
    assert mirror.offsets == []
    install(host, mirror, "cudnn")
    assert installed(host) == ("9.10.2", "12.1") and len(mirror.offsets) == 1


def test_pip_is_asked_for_what_the_gpu_and_the_framework_can_use(host, venv):
    def asked():
        return str(host.ask("install", "cudnn", "--pip", "--dry-run")[1]["steps"])

    host.driver("580.95", "13.0", [V100])
    assert "nvidia-cudnn-cu12<9.11" in asked()
    installs.paddle(host, venv)
    assert "nvidia-cudnn-cu11==8.*" in asked()


def test_an_unreachable_list_of_revoked_certificates_stops_no_download(host, mirror):
    publish_cudnn(host, mirror, "8.9.7")
    curl = host.put(
        host.path("bin", "curl"),
        """#!/bin/sh
        case "$*" in *--ssl-revoke-best-effort*) exec /usr/bin/curl "$@" ;; esac
        echo "curl: (35) schannel: next InitializeSecurityContext failed: (0x80092013)" >&2
        printf 000; exit 35""",
    )
    host.host(curl).chmod(0o755)
    host.add_command_folder(host.path("bin"))
    install(host, mirror, "cudnn@8", "--cuda", "11")
    assert installed(host) == ("8.9.7", "11.8")
