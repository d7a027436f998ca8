"""The import path of several Pythons, and editable installs by the real build back ends."""

import os

import pytest

from support import downloads
from support.interpreters import PATH_FILES, assert_agrees, bare_venv, put_torch

SETUPTOOLS = '[tool.setuptools]\npackages = ["torch"]\npackage-dir = {torch = "src/torch"}'
HATCH = '[tool.hatch.build]\npackages = ["src/torch"]\ndev-mode-exact = '
BACK_ENDS = [
    ("setuptools", "setuptools.build_meta", ""),
    ("setuptools", "setuptools.build_meta", SETUPTOOLS),
    ("hatchling", "hatchling.build", HATCH + "true"),
    ("hatchling", "hatchling.build", HATCH + "false"),
    ("scikit-build-core", "scikit_build_core.build", ""),
    ("uv_build", "uv_build", ""),
]


@pytest.mark.parametrize("version", ["3.8", "3.13"])
@pytest.mark.parametrize("form", PATH_FILES)
def test_a_path_file(host, version, form):
    environment = bare_venv(host, f"{downloads.conda(f'python={version}', 'pip')}/bin/python")
    name, content = PATH_FILES[form](put_torch(host, host.path("源码")))
    host.put(f"{environment.site}/{name}", content)
    assert_agrees(host, environment.python)


@pytest.mark.parametrize(("package", "back_end", "settings"), BACK_ENDS)
def test_an_editable_install(host, venv_template, package, back_end, settings):
    environment = host.venv(venv_template, "venv")
    sources = host.path("sources")
    put_torch(host, f"{sources}/src")
    host.put(
        f"{sources}/pyproject.toml",
        f'[build-system]\nrequires = ["{package}"]\nbuild-backend = "{back_end}"\n'
        f'[project]\nname = "torch"\nversion = "2.6.0"\n{settings}\n',
    )
    host.put(
        f"{sources}/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.15)\nproject(torch NONE)\n"
        "install(FILES CMakeLists.txt DESTINATION torch/share)\n",
    )
    offline, host.env = host.env, dict(os.environ)
    done = host.run(environment.python, "-m", "pip", "install", "-e", sources, timeout=600)
    assert done.returncode == 0, done.stderr
    host.env = offline
    torch = assert_agrees(host, environment.python).framework("torch")
    assert (torch["package"], torch["device"]) == ("torch", "cpu") and torch["source_path"]
