"""The start-up hook under the real Python, pip and loader, and as `check` sees it."""

from pathlib import Path

import pytest

from support import installs
from support.binaries import library
from support.indexes import from_an_ide, pip, publish
from support.installs import place
from support.repairs import change, give_a_state_folder

# As Paddle 2 does, the extension asks for the name without a version.
PROBE = """
#include <dlfcn.h>
long probe(void) {
    void* cudnn = dlopen("libcudnn.so", RTLD_NOW);
    long (*version)(void) = cudnn ? dlsym(cudnn, "cudnnGetVersion") : 0;
    return version ? version() : 0;
}"""


def cudnn_files(machine, version="8.6.0", cuda="11.8"):
    """With a main library that states its version when it is called, as the real one does."""
    files = installs.cudnn_files(machine, version, cuda)
    if not machine.windows:
        major, minor, patch = installs.numbers(version)
        number = {"cudnnGetVersion": major * 1000 + minor * 100 + patch}
        files["libcudnn.so.8"] = library("libcudnn.so.8", returns=number, runpath="$ORIGIN")
    return files


def install_paddle(host, venv, version, cuda):
    files = {
        "paddle/__init__.py": (
            "import ctypes\ncudnn = ctypes.CDLL(__path__[0] + '/base/libpaddle.so').probe()"
        ),
        "paddle/base/libpaddle.so": library(
            "libpaddle.so", prelude=PROBE, runpath="$ORIGIN/../libs/"
        ),
        "paddle/libs/README": "",
        "paddle/version/__init__.py": (
            f"full_version = '{version}'\ncuda_version = '{cuda}'\ncudnn_version = '8.6.0'\n"
        ),
    }
    wheel = publish(host, "paddlepaddle-gpu", version, files, folder=cuda)
    pip(host, venv, "install", "--force-reinstall", wheel)


def loaded_cudnn(host, venv):
    return int(host.run(venv.python, "-Bc", "import paddle; print(paddle.cudnn)").stdout)


def predicted_cudnn(host):
    return host.check().loads("paddle")["libcudnn.so"]


@pytest.fixture
def hooked(host, venv):
    """An older cuDNN is on LD_LIBRARY_PATH, and the hook loads the one in the project instead."""
    install_paddle(host, venv, "2.6.2", "11.8")
    older = place(host, host.path("older"), cudnn_files(host, "8.2.1", "11.3"), True)
    host.library_path += [older, installs.toolkit(host, "11.8", on_path=False)]
    place(host, host.join(host.cwd, "cudnn/lib"), cudnn_files(host), True)
    assert loaded_cudnn(host, venv) == 8201
    change(host, "fix")
    return older


def test_it_serves_a_name_without_a_version_and_changes_no_variable(host, venv, hooked):
    assert loaded_cudnn(host, venv) == 8600 and "/project/cudnn/" in predicted_cudnn(host)
    assert from_an_ide(host, venv, "import paddle; print(paddle.cudnn)").stdout == b"8600\n"
    assert not Path(host.path("state/variables.sh")).exists()


@pytest.mark.parametrize(
    ("version", "cuda", "holds"),
    [("2.6.2", "11.8", True), ("2.6.3", "11.8", False), ("2.6.2", "11.7", False)],
)
def test_it_stands_down_for_another_build(host, venv, hooked, version, cuda, holds):
    install_paddle(host, venv, version, cuda)
    assert loaded_cudnn(host, venv) == (8600 if holds else 8201)
    assert predicted_cudnn(host).startswith(hooked) != holds
    change(host, "fix")
    assert loaded_cudnn(host, venv) == 8600


def test_an_uninstalled_framework_is_gone(host, venv, hooked):
    pip(host, venv, "uninstall", "-y", "paddlepaddle-gpu")
    assert b"No module named 'paddle'" in from_an_ide(host, venv, "import paddle").stderr
    change(host, "undo")
    assert list(Path(venv.site).rglob("*cudoctor*")) == []


def test_a_list_of_format_1_still_counts_and_is_named_and_renewed(host, venv, hooked):
    names = ["libcudnn.so.8", "libcudnn_ops_infer.so.8"]
    rows = "".join(f"preload\tpaddle\t{hooked}/{name}\n" for name in names)
    host.put(f"{venv.site}/_cudoctor_hook.txt", "format\t1\t\n" + rows)
    host.library_path[1] = host.join(host.cwd, "cudnn/lib")
    maps = host.run(venv.python, "-Bc", "import paddle; print(open('/proc/self/maps').read())")
    assert f"{hooked}/libcudnn_ops_infer" in maps.stdout.decode()
    assert "start-up hook" in host.check().evidence("library-version-mismatch")
    change(host, "fix")
    assert hooked not in Path(venv.site, "_cudoctor_hook.txt").read_text()


def test_it_counts_in_any_site_that_python_reads(host, venv, hooked):
    other = Path(venv.site).with_name("other-packages")
    other.mkdir()
    for path in Path(venv.site).glob("_cudoctor_*"):
        path.rename(other / path.name)
    hook_list = other / "_cudoctor_hook.txt"
    rows = hook_list.read_text().splitlines(keepends=True)
    hook_list.write_text("".join(row for row in rows if not row.startswith("while")))
    assert loaded_cudnn(host, venv) == 8201 and predicted_cudnn(host).startswith(hooked)
    host.put(f"{venv.site}/other.pth", f"import site; site.addsitedir('{other}')\n")
    assert loaded_cudnn(host, venv) == 8600 and "/project/cudnn/" in predicted_cudnn(host)


def test_on_windows_its_folders_go_with_the_framework(windows):
    give_a_state_folder(windows)
    windows.driver()
    environment = installs.python(windows, "3.10.4")
    installs.paddle(windows, environment)
    installs.toolkit(windows, "11.8")
    place(windows, windows.join(windows.cwd, "cudnn/bin"), cudnn_files(windows))
    change(windows, "fix")
    assert windows.check().errors == []
    installs.paddle(windows, environment, cuda="11.7")
    assert ("library-missing", "cudnn64_8.dll") in windows.check().errors
