import functools
import subprocess

import pytest

pytest.register_assert_rewrite("support")

from support import SANITIZED, packages, projects  # noqa: E402
from support.host_machine import HostMachine  # noqa: E402
from support.machines import LinuxMachine, WindowsMachine  # noqa: E402
from support.mirror import Mirror  # noqa: E402
from support.wine import Wine  # noqa: E402


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    if SANITIZED:
        pytest.skip("only the Linux build has sanitizers")
    prefix = Wine(tmp_path_factory.mktemp("wine"))
    yield prefix
    prefix.stop()


@pytest.fixture
def windows(wine):
    machine = WindowsMachine(wine)
    yield machine
    machine.clean_up()


@pytest.fixture
def linux(tmp_path):
    return LinuxMachine(tmp_path / "root")


@pytest.fixture(params=["windows", "linux"])
def machine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def host(tmp_path):
    return HostMachine(tmp_path)


@pytest.fixture(scope="session")
def venv_template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run(["/usr/bin/python3", "-m", "venv", folder], check=True)
    return folder


@pytest.fixture
def mirror():
    server = Mirror()
    yield server
    server.close()


@pytest.fixture(scope="session")
def built_for(tmp_path_factory):
    """The build folder of a generated project, for Windows or not."""
    return functools.cache(
        lambda windows: projects.build_on_stand_in(tmp_path_factory.mktemp("built"), windows)
    )


@pytest.fixture
def project(machine, built_for):
    return projects.set_up(machine, built_for(machine.windows))


@pytest.fixture(scope="session")
def packaged(tmp_path_factory):
    if SANITIZED:
        pytest.skip("the packages are made of the release builds")
    return packages.make(tmp_path_factory.mktemp("packages"))
