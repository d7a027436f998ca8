"""`fix` where it needs no download: scenarios B and D."""

import gzip

import pytest

from support import frameworks, installs
from support.archives import wheel
from support.binaries import library
from support.installs import cudnn_files, place
from support.repairs import change, codes, fingerprint, give_a_state_folder

USER = r"HKCU\Environment"


def paddle_and_toolkit(machine, python="3.7.12"):
    give_a_state_folder(machine)
    machine.driver()
    environment = installs.python(machine, python)
    installs.paddle(machine, environment)
    return environment, installs.toolkit(machine, "11.8")


def assert_mends_and_undoes(machine, *folders):
    folders = [machine.host(folder) for folder in folders]
    before, errors = fingerprint(*folders), machine.check().errors
    done = change(machine, "fix")
    assert errors and done["findings"] == [] and machine.check().findings == []
    assert change(machine, "fix")["steps"] == []
    change(machine, "undo")
    assert fingerprint(*folders) == before and machine.check().errors == errors
    return done


def test_a_copy_on_the_disk_serves_this_environment_only(machine):
    environment, _ = paddle_and_toolkit(machine)
    unpacked = machine.join(machine.cwd, "cudnn 8.6", "bin" if machine.windows else "lib")
    place(machine, unpacked, cudnn_files(machine), True)
    done = assert_mends_and_undoes(machine, environment.prefix)
    assert all(path.startswith(environment.site) for path in done["files"])


def test_an_older_copy_in_the_current_folder_stays_there_and_loses(windows):
    environment, toolkit = paddle_and_toolkit(windows)
    place(windows, toolkit, cudnn_files(windows))
    place(windows, windows.cwd, cudnn_files(windows, "8.2.1", "11.3"))
    done = assert_mends_and_undoes(windows, windows.cwd, environment.prefix)
    assert all(path.startswith(environment.site) for path in done["files"])


@pytest.mark.parametrize("python", ["3.7.12", "3.10.4"])
def test_an_older_copy_in_system32_stays_there_and_loses(windows, python):
    environment, toolkit = paddle_and_toolkit(windows, python)
    place(windows, toolkit, cudnn_files(windows))
    place(windows, windows.system_libraries, cudnn_files(windows, "8.2.1", "11.3"))
    done = assert_mends_and_undoes(windows, environment.prefix)
    assert all(path.startswith(environment.site) for path in done["files"])


def test_an_older_copy_earlier_on_the_search_path_loses(machine):
    environment, toolkit = paddle_and_toolkit(machine)
    place(machine, toolkit, cudnn_files(machine), True)
    older = place(machine, machine.path("older"), cudnn_files(machine, "8.2.1", "11.3"), True)
    machine.library_path.insert(0, older)
    done = assert_mends_and_undoes(machine, older, environment.prefix)
    assert all(path.startswith(environment.site) for path in done["files"])


def test_a_framework_gets_its_own_cudnn_back_from_ld_library_path(linux):
    give_a_state_folder(linux)
    linux.driver()
    environment = installs.python(linux)
    frameworks.tensorflow(linux, environment)
    frameworks.cuda_12_wheels(linux, environment)
    linux.library_path = [place(linux, "/older", cudnn_files(linux, "9.0.0", "12.3"))]
    assert_mends_and_undoes(linux, environment.prefix)


def test_variables_are_mended_for_the_user(windows):
    _, toolkit = installs.healthy_paddle(windows)
    give_a_state_folder(windows)
    for name, value in {"CUDA_VISIABLEDEVICE": "0", "CUDA_PATH": r"C:\gone"}.items():
        windows.registry(USER, name, value)
    saved = windows.wine.run("reg", "query", USER).stdout
    assert len(windows.check().warnings) == 2
    assert windows.text().count("cudoctor fix repairs this.") == 2
    assert change(windows, "fix")["findings"] == []
    now = windows.wine.run("reg", "query", USER).stdout.decode()
    assert "VISIABLE" not in now and windows.paths.dirname(toolkit) in now
    assert change(windows, "fix")["steps"] == []
    change(windows, "undo")
    assert windows.wine.run("reg", "query", USER).stdout == saved


def test_a_variable_of_this_terminal_only_is_left_to_the_user(machine):
    installs.healthy_paddle(machine)
    give_a_state_folder(machine)
    machine.env["CUDA_VISIBLE_DEVICES"] = "1"
    done = change(machine, "fix", status=1)
    assert done["steps"] == []
    for text in (machine.text(), machine.text("--all", "-v")):
        assert done["findings"][0]["fix"][0]["line"] in text
        assert "    cudoctor fix" not in text and "cudoctor fix repairs" not in text


def test_the_driver_gets_instructions_and_no_change(machine):
    installs.healthy_paddle(machine)
    state = give_a_state_folder(machine)
    machine.env |= {"STAND_IN_VERSION": "391.35", "STAND_IN_LEVEL": "9010"}
    done = change(machine, "fix", status=1)
    assert codes(done)[0] == "driver-too-old" and "driver" in done["findings"][0]["fix"][0]["text"]
    assert list(state.iterdir()) == []


def test_only_damaged_entries_leave_pips_cache(machine):
    installs.healthy_paddle(machine)
    give_a_state_folder(machine)
    cache = machine.env["PIP_CACHE_DIR"] = machine.path("pip cache")
    sound = wheel("a-1.0-py3-none-any.whl", {"a.py": "a = 1\n" * 100})
    for name, body in {"sound": sound, "short": sound[:-50], "page": gzip.compress(b"<a>")}.items():
        machine.put(machine.join(cache, f"http-v2/a/{name}.body"), body)
    assert change(machine, "fix")["files"] == [machine.join(cache, "http-v2/a/short.body")]
    assert machine.ask("inspect", "--pip-cache")[0] == 0


@pytest.mark.parametrize("options", [[], ["--dry-run"], ["--dry-run", "--yes"]])
def test_without_a_terminal_or_yes_nothing_changes(machine, options):
    environment, _ = paddle_and_toolkit(machine)
    place(machine, machine.join(machine.cwd, "cudnn/bin"), cudnn_files(machine), True)
    folders = machine.host(environment.prefix), machine.host(machine.path("state"))
    before = fingerprint(*folders)
    done = machine.cudoctor("fix", *options)
    assert done.returncode == 1 and b"start-up hook" in done.stdout
    assert fingerprint(*folders) == before


@pytest.mark.parametrize(
    ("answer", "mended"), [("n", False), ("", False), ("y", True), ("是", True)]
)
def test_at_a_terminal_it_asks_first(host, answer, mended):
    environment, _ = paddle_and_toolkit(host)
    place(host, host.join(host.cwd, "cudnn/lib"), cudnn_files(host), True)
    before = fingerprint(host.host(environment.prefix))
    assert "[y/N]" in host.run_on_terminal(host.binary, "fix", typed=f"{answer}\n")
    assert (fingerprint(host.host(environment.prefix)) != before) == mended
    assert (host.check().errors == []) == mended


@pytest.mark.parametrize(
    ("language", "answer", "mended"), [("en", "n", False), ("zh", "y", True), ("zh", "是", True)]
)
def test_a_windows_console_asks_first(windows, language, answer, mended):
    paddle_and_toolkit(windows)
    place(windows, windows.join(windows.cwd, "cudnn/bin"), cudnn_files(windows))
    assert "[y/N]" in windows.run_on_terminal(
        windows.binary, "fix", "--lang", language, answer=answer
    )
    assert (windows.check().errors == []) == mended


def test_zlibwapi_is_taken_from_a_copy_on_the_disk(windows):
    environment, toolkit = paddle_and_toolkit(windows)
    place(windows, toolkit, cudnn_files(windows, zlib=True))
    windows.put(r"C:\project\cudnn-zlib\zlibwapi.dll", library("zlibwapi.dll"))
    assert_mends_and_undoes(windows, environment.prefix)


def test_tensorrt_is_taken_from_an_unpacked_archive(machine):
    give_a_state_folder(machine)
    machine.driver()
    environment = installs.python(machine)
    frameworks.tensorrt(machine, environment, libraries=None)
    place(
        machine,
        machine.join(machine.cwd, "TensorRT-10.9.0.34/lib"),
        frameworks.nvinfer(machine, "10.9.0.34"),
    )
    assert_mends_and_undoes(machine, environment.prefix)
