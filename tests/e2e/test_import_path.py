"""The import path and editable installs, against Debian's Python and its setuptools."""

from pathlib import Path

import pytest

from support.interpreters import PATH_FILES, assert_agrees, bare_venv, put_torch

WRITE_FINDER = """
import sys
from setuptools.command.editable_wheel import _finder_template
print(_finder_template("finder", {"torch": sys.argv[1]}, {}))
"""


@pytest.mark.parametrize("form", PATH_FILES)
def test_a_path_file(host, form):
    environment = bare_venv(host)
    name, content = PATH_FILES[form](put_torch(host, host.path("源码")))
    host.put(f"{environment.site}/{name}", content)
    assert_agrees(host, environment.python)


@pytest.mark.parametrize("flag", ["", "0", "1"])
def test_a_venv_without_the_key_sees_the_users_packages(host, flag):
    environment = bare_venv(host)
    put_torch(host, environment.site.replace(environment.prefix, host.path("home/.local")))
    host.put(f"{environment.prefix}/pyvenv.cfg", "home = /usr/bin\n")
    host.env["PYTHONNOUSERSITE"] = flag
    assert bool(assert_agrees(host, environment.python).unchecked) == (flag == "1")


def test_python_home_moves_the_installation(host):
    environment = bare_venv(host)
    host.put(f"{environment.prefix}/pyvenv.cfg", "home = /usr/bin\n")
    host.env["PYTHONHOME"] = "/usr"
    assert_agrees(host, environment.python)
    host.env["PYTHONHOME"] = host.path("project")
    assert host.run(environment.python, "-c", "").returncode != 0
    report = host.check(environment.python)
    assert report.errors == [("python-broken", "PYTHONHOME")]
    assert host.check(environment.prefix).errors == [], "the activation script unsets it"
    host.follow(report.steps("python-broken"))
    assert host.run(environment.python, "-c", "").returncode == 0


def test_a_path_file_in_utf_16_stops_python(host):
    environment = bare_venv(host)
    path = host.put(f"{environment.site}/a.pth", "/opt\n".encode("utf-16"))
    assert host.run(environment.python, "-c", "").returncode != 0
    assert host.check(environment.python).errors == [("python-broken", path)]


@pytest.fixture
def environment(host, venv_template):
    """From Python 3.12 on, a venv has no setuptools. The distribution keeps a wheel of it."""
    made = host.venv(venv_template)
    install = ["install", "--no-index", "--find-links=/usr/share/python-wheels", "setuptools"]
    assert host.run(made.python, "-m", "pip", *install).returncode == 0
    return made


def test_setuptools_finder_comes_after_the_import_path(host, environment):
    sources = put_torch(host, host.path("it's 源码"))
    finder = host.run(environment.python, "-c", WRITE_FINDER, f"{sources}/torch").stdout
    host.put(f"{environment.site}/finder.py", finder)
    host.put(f"{environment.site}/finder.pth", "import finder; finder.install()")
    assert assert_agrees(host, environment.python).framework("torch")["device"] == "cpu"
    host.folder(f"{environment.site}/torch")
    assert assert_agrees(host, environment.python).unchecked
    put_torch(host, environment.site)
    assert assert_agrees(host, environment.python).framework("torch")["source_path"] is None


def test_setup_py_develop(host, environment):
    put_torch(host, host.cwd)
    setup = "import setuptools; setuptools.setup(name='torch', version='2.6.0', packages=['torch'])"
    host.put(f"{host.cwd}/setup.py", setup)
    assert host.run(environment.python, "setup.py", "develop").returncode == 0
    host.cwd = host.path("home")
    assert Path(environment.site, "torch.egg-link").exists()
    report = assert_agrees(host, environment.python)
    assert report.framework("torch")["package"] == "torch"
    assert ("torch", "2.6.0") in [
        (p["name"], p["version"]) for p in report.snapshot["python"]["packages"]
    ]
