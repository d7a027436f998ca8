"""Runs the environment's own pip so that it cannot touch the environment. Python 3.6 and later.

Arguments: a folder with copies of the installed packages' metadata, the scratch prefix that holds
that folder, then pip's own. pip takes the copies for what is installed, so it gets only what is
lacking, and can uninstall only a copy.
"""

import os
import runpy
import subprocess
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from typing import Any, List, Optional


class HiddenPackages:
    """Keeps them importable: pip is among them, and may want a keyring or a proxy's module."""

    def __init__(self, folders: List[str]) -> None:
        self.folders = folders

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> Optional[ModuleSpec]:
        return PathFinder.find_spec(name, self.folders) if path is None else None


def holds_packages(entry: str) -> bool:
    names = os.listdir(entry) if os.path.isdir(entry) else []
    return entry.endswith(".egg") or any(
        name.endswith((".dist-info", ".egg-info", ".egg-link")) for name in names
    )


def bundled_pip() -> List[str]:
    import ensurepip

    folder = os.path.join(os.path.dirname(ensurepip.__file__), "_bundled")
    # Debian and Fedora keep the wheel elsewhere.
    folders = [folder, str(getattr(ensurepip, "_WHEEL_PKG_DIR", ""))]
    return [
        os.path.join(folder, name)
        for folder in filter(os.path.isdir, folders)
        for name in os.listdir(folder)
        if name.startswith("pip-")
    ]


def scratch_python(readable: List[str]) -> str:
    """A Python that can import the environment's packages, and whose own folders are scratch."""
    folder = os.path.join(os.path.dirname(os.path.abspath(__file__)), "builds")
    windows = os.name == "nt"
    if not os.path.isdir(folder):
        if find_spec("venv") is None:  # An embedded Python has none.
            return sys.executable
        import venv

        venv.create(folder, symlinks=not windows)
        library = "Lib" if windows else "lib/python{}.{}".format(*sys.version_info)
        site = os.path.join(folder, library, "site-packages")
        os.makedirs(site, exist_ok=True)
        with open(os.path.join(site, "environment.pth"), "w") as file:
            file.write("import sys; sys.path += {!a}\n".format(readable))
    return os.path.join(folder, "Scripts/python.exe" if windows else "bin/python")


def confine_builds(prefix: str, readable: List[str]) -> None:
    """A setup.py may start a second pip. What that installs then lands in the prefix too."""
    start = subprocess.Popen.__init__

    def confined(self: Any, args: Any, *rest: Any, **options: Any) -> None:
        # With --prefix it is pip itself, fetching the tools for a build.
        if isinstance(args, list) and args[0] == sys.executable and "--prefix" not in args:
            args = [scratch_python(readable), *args[1:]]
            options["env"] = dict(
                options.get("env") or os.environ, PIP_PREFIX=prefix, PIP_IGNORE_INSTALLED="1"
            )
        start(self, args, *rest, **options)

    subprocess.Popen.__init__ = confined  # type: ignore[method-assign]


def main() -> None:
    copies, prefix = sys.argv.pop(1), sys.argv.pop(1)
    hidden = [entry for entry in sys.path if holds_packages(entry)]
    sys.path[:] = [entry for entry in sys.path if entry not in hidden] + [copies]
    sys.meta_path.append(HiddenPackages(hidden))
    if find_spec("pip") is None:
        hidden += bundled_pip()
    confine_builds(prefix, hidden)
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


main()
