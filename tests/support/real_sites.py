"""Fills a real environment from cached folders, which is much quicker than pip."""

import json
import shutil
from importlib.metadata import distributions

from packaging.utils import canonicalize_name

from support import downloads


def remove_package(name, prefix, site):
    """As its installer would, so that no two releases of it lie over each other."""
    for record in prefix.glob(f"conda-meta/{name}-[0-9]*.json"):
        files = json.loads(record.read_text())["files"]
        for top in {file.partition("site-packages/")[2].split("/")[0] for file in files} - {""}:
            if (site / top).is_dir():
                shutil.rmtree(site / top)
            (site / top).unlink(missing_ok=True)
        record.unlink()
    for installed in list(distributions(name=name, path=[str(site)])):
        files = [file for file in installed.files if ".." not in file.parts]
        for file in files:
            (site / file).unlink(missing_ok=True)
        shutil.rmtree(next(site / f.parent for f in files if f.name == "METADATA"))


def add_packages(cached, prefix, site):
    for package in distributions(path=[str(cached)]):
        remove_package(canonicalize_name(package.name), prefix, site)
    downloads.clone(cached, site)
