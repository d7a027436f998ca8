"""`install ARCHIVE` and `undo`: scenario D."""

import io
import tarfile
import zipfile

import pytest

from support import installs
from support.archives import as_bytes, flipped, tar_of, zip_of
from support.binaries import library
from support.repairs import (
    change,
    codes,
    cudnn_entries,
    fingerprint,
    give_a_state_folder,
    packed,
    save_archive,
)


def two_toolkits(machine):
    """Returns their top folders."""
    give_a_state_folder(machine)
    machine.driver()
    installs.paddle(machine, installs.python(machine, "3.7.12"))
    return [machine.paths.dirname(installs.toolkit(machine, v)) for v in ("11.8", "12.1")]


def names_under(machine, folder):
    top = machine.host(folder)
    return {str(path.relative_to(top)) for path in top.rglob("*") if not path.is_dir()}


def tar_with(files, links=(), kind=tarfile.SYMTYPE):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = kind, target
            archive.addfile(entry)
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(as_bytes(data)), 0o755
            archive.addfile(entry, io.BytesIO(as_bytes(data)))
    return content.getvalue()


@pytest.mark.parametrize(
    ("libraries", "imports"), [("bin", "lib"), ("bin", "lib/x64"), ("bin/x64", "lib/x64")]
)
def test_each_windows_layout_ends_where_the_fitting_toolkit_looks(windows, libraries, imports):
    cuda_11, _ = two_toolkits(windows)
    windows.put(windows.join(cuda_11, "LICENSE"), "the toolkit's")
    before, names = (
        fingerprint(windows.host(windows.paths.dirname(cuda_11))),
        names_under(windows, cuda_11),
    )
    archive = save_archive(windows, cudnn_entries(windows, libraries=libraries, imports=imports))
    done = change(windows, "install", archive)
    assert names_under(windows, cuda_11) - names == {
        *(f"bin/{name}" for name in installs.cudnn_files(windows)),
        "lib/x64/cudnn.lib",
        "include/cudnn_version.h",
        "cudnn/LICENSE",
    }
    assert len(done["loaded"]) == 7 and windows.check().findings == []
    assert change(windows, "install", archive)["change"] is None
    change(windows, "undo")
    assert fingerprint(windows.host(windows.paths.dirname(cuda_11))) == before


def test_the_toolkit_of_cuda_13_has_its_dlls_in_x64(windows):
    give_a_state_folder(windows)
    folder = installs.toolkit(windows, "13.0")
    change(windows, "install", save_archive(windows, cudnn_entries(windows, "9.13.0", "13.0")))
    assert windows.host(rf"{folder}\x64\cudnn64_9.dll").exists()


def test_links_are_kept_and_an_older_release_makes_way(linux):
    cuda_11, _ = two_toolkits(linux)

    def archive(version):
        files, links = {}, []
        for name, content in cudnn_entries(linux, version).items():
            stem, is_library, _ = name.partition(".so.8")
            files[f"{stem}.so.{version}" if is_library else name] = content
            if is_library:
                short = stem.split("/")[-1]
                links += [(name, f"{short}.so.{version}"), (f"{stem}.so", f"{short}.so.8")]
        return linux.put(f"/cudnn-{version}.tar.gz", tar_with(files, links))

    empty = fingerprint(linux.host(cuda_11))
    change(linux, "install", archive("8.9.7"))
    first = fingerprint(linux.host(cuda_11))
    change(linux, "install", archive("8.6.0"))
    folder = linux.host(f"{cuda_11}/lib64")
    assert {p.name: str(p.readlink()) for p in folder.glob("libcudnn.*") if p.is_symlink()} == {
        "libcudnn.so": "libcudnn.so.8",
        "libcudnn.so.8": "libcudnn.so.8.6.0",
    }
    assert list(folder.glob("*.8.9.7")) == [] and linux.check().findings == []
    assert "libcudnn.so.8" in change(linux, "undo", "1", status=1)["error"]
    for state in (first, empty):
        change(linux, "undo")
        assert fingerprint(linux.host(cuda_11)) == state


def test_tensorrts_folder_of_targets_and_cutensors_builds_for_each_cuda(linux):
    cuda_11, _ = two_toolkits(linux)
    inner = "targets/x86_64-linux-gnu"
    files = {f"TensorRT-8.6.1.6/{inner}/lib/libnvinfer.so.8": library("libnvinfer.so.8")}
    name = "/TensorRT-8.6.1.6.Linux.x86_64-gnu.cuda-11.8.tar.gz"
    linux.put(name, tar_with(files, [("TensorRT-8.6.1.6/lib", f"{inner}/lib")]))
    builds = {n: library("libcutensor.so.2", prelude=f"int cuda = {n};") for n in (11, 12)}
    files = {f"libcutensor-archive/lib/{n}/libcutensor.so.2": b for n, b in builds.items()}
    linux.put("/libcutensor.tar.xz", tar_of(files, "xz"))
    change(linux, "install", name, "/libcutensor.tar.xz", "--cuda", "11")
    assert linux.host(f"{cuda_11}/lib64/libnvinfer.so.8").is_file()
    assert linux.host(f"{cuda_11}/lib64/libcutensor.so.2").read_bytes() == as_bytes(builds[11])


def test_a_toolkit_that_does_not_fit_is_refused(machine):
    _, cuda_12 = two_toolkits(machine)
    archive = save_archive(machine, cudnn_entries(machine))
    before = fingerprint(machine.host(cuda_12))
    for options in (
        ["--into", cuda_12],
        ["--into", machine.join(cuda_12, "bin")],
        ["--cuda", "12"],
    ):
        done = change(machine, "install", archive, *options, status=1)
        assert codes(done) == ["toolkit-mismatch"] and "11.8" in done["findings"][0]["evidence"][0]
    assert fingerprint(machine.host(cuda_12)) == before


def test_a_folder_of_its_own_keeps_the_layout_and_an_unpacked_archive_serves_too(machine):
    give_a_state_folder(machine)
    entries = cudnn_entries(machine)
    for name, content in entries.items():
        machine.put(machine.path("unpacked", name), content)
    unpacked = machine.path("unpacked", next(iter(entries)).split("/")[0])
    assert codes(change(machine, "install", unpacked, status=1)) == ["toolkit-missing"]
    machine.folder(machine.path("库"))
    for source, name in ((save_archive(machine, entries), "a"), (unpacked, "b")):
        change(machine, "install", source, "--into", machine.path("库", name))
        assert names_under(machine, machine.path("库", name)) == names_under(machine, unpacked)


def test_a_library_that_does_not_load_is_named(windows):
    two_toolkits(windows)
    files = installs.cudnn_files(windows, zlib=True)
    archive = windows.put(
        r"C:\project\c.zip", zip_of({f"cuda/bin/{n}": f for n, f in files.items()})
    )
    (finding,) = change(windows, "install", archive)["findings"]
    assert finding["subject"] == "cudnn_cnn_infer64_8.dll" and "zlibwapi" in finding["evidence"][1]


@pytest.mark.windows
def test_a_damaged_archive_and_one_for_the_other_system_are_refused(machine, request):
    cuda_11, _ = two_toolkits(machine)
    before = fingerprint(machine.host(cuda_11))
    content = packed(machine, cudnn_entries(machine))
    other = request.getfixturevalue("linux" if machine.windows else "windows")
    for bad, code in (
        (content[:-200], "archive-corrupt"),
        (flipped(content, 900), "archive-corrupt"),
        (packed(other, cudnn_entries(other)), "platform-unsupported"),
    ):
        path = machine.put(machine.join(machine.cwd, "cudnn.zip"), bad)
        assert code in codes(change(machine, "install", path, status=1))
    assert fingerprint(machine.host(cuda_11)) == before


@pytest.mark.parametrize(
    "name", ["../out.txt", "cuda/../../out.txt", "..\\out.txt", "/out.txt", "C:\\out.txt", "C:out"]
)
def test_an_entry_that_would_leave_the_folder_is_refused(machine, name):
    state = give_a_state_folder(machine)
    archive = machine.put(
        machine.join(machine.cwd, "a.zip"), zip_of(cudnn_entries(machine) | {name: ""})
    )
    done = change(machine, "install", archive, "--into", machine.join(machine.cwd, "in"), status=1)
    assert name in done["error"]
    assert names_under(machine, machine.cwd) == {"a.zip"} and list(state.iterdir()) == []


@pytest.mark.parametrize("name", ["cuda/bin/nul.txt", "cuda/a.dll:stream", "cuda/a./b"])
def test_a_name_that_windows_takes_for_something_else_is_refused(windows, name):
    give_a_state_folder(windows)
    archive = windows.put(r"C:\project\a.zip", zip_of(cudnn_entries(windows) | {name: ""}))
    assert name in change(windows, "install", archive, "--into", "in", status=1)["error"]


@pytest.mark.parametrize(
    ("links", "kind", "files"),
    [
        ([("top/a", "/etc")], tarfile.SYMTYPE, {}),
        ([("top/a", "../..")], tarfile.SYMTYPE, {}),
        ([("top/a", "..")], tarfile.SYMTYPE, {}),
        ([("top/a", ".")], tarfile.SYMTYPE, {"top/a/b": ""}),
        ([("top/a", "../etc/passwd")], tarfile.LNKTYPE, {}),
        ([("top/a", "")], tarfile.FIFOTYPE, {}),
    ],
)
def test_a_link_that_could_lead_out_is_refused(linux, links, kind, files):
    state = give_a_state_folder(linux)
    files = files | {"top/lib/libcudnn.so.8": installs.cudnn_files(linux)["libcudnn.so.8"]}
    archive = linux.put("/a.tar.gz", tar_with(files, links, kind))
    assert "top/a" in change(linux, "install", archive, "--into", "/in", status=1)["error"]
    assert not linux.host("/in").exists() and list(state.iterdir()) == []


def test_an_archive_past_the_limits_is_refused(linux):
    give_a_state_folder(linux)
    crowded = zip_of(
        cudnn_entries(linux) | {str(n): "" for n in range(200_000)}, zipfile.ZIP_STORED
    )
    huge = io.BytesIO()
    with zipfile.ZipFile(huge, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in cudnn_entries(linux).items():
            archive.writestr(name, as_bytes(content))
        archive.filelist[-1].file_size = 65 << 30
    for content in (crowded, huge.getvalue()):
        done = change(linux, "install", linux.put("/a.zip", content), "--into", "/in", status=1)
        assert "limit" in done["findings"][0]["evidence"][0] and not linux.host("/in").exists()


def test_what_cannot_be_installed_is_bad_usage(machine):
    give_a_state_folder(machine)
    notes = machine.put(machine.join(machine.cwd, "notes.zip"), zip_of({"a.txt": "a"}))
    for arguments in ([], ["absent.zip"], ["cudnn@latest"], [notes], ["cudnn", "--cuda", "x"]):
        assert change(machine, "install", *arguments, status=2)["error"]


def test_nothing_goes_into_windows_own_folders(windows):
    archive = save_archive(windows, cudnn_entries(windows))
    change(windows, "install", archive, "--into", windows.system_libraries, status=2)
