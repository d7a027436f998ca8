"""The tables in data/ name their sources and hang together."""

import itertools
import re
import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from support import ROOT

FILES = {path.name: tomllib.loads(path.read_text()) for path in (ROOT / "data").glob("*.toml")}


def version(text):
    assert re.fullmatch(r"\d+(\.\d+)*", text), text
    return tuple(map(int, text.split(".")))


@pytest.mark.parametrize(
    "name", sorted(set(FILES) - {"codes.toml", "mcp-tools.toml", "page-words.toml", "schema.toml"})
)
def test_every_table_names_its_source(name):
    file = FILES[name]
    tables = (
        [file] if "source" in file else [v for v in file.values() if isinstance(v, dict | list)]
    )
    if name == "addons.toml":
        tables = [file["addon"], *file["cxx_abi"].values(), *file["makers"].values()]
    assert tables
    for table in tables:
        assert all(row.get("source") for row in (table if isinstance(table, list) else [table])), (
            table
        )


@pytest.mark.parametrize(
    ("file", "table", "key"),
    [
        ("cuda.toml", "levels", "cuda"),
        ("cuda.toml", "levels", "linux"),
        ("cuda.toml", "levels", "windows"),
        ("cuda.toml", "generations", "from"),
        ("libraries.toml", "cudnn_floors", "from"),
    ],
)
def test_rows_that_are_read_in_order_ascend(file, table, key):
    values = [version(row[key]) for row in FILES[file][table]["rows"]]
    assert values == sorted(set(values))


def test_what_the_frameworks_load_and_default_to_is_well_formed():
    stems = {stem for row in FILES["libraries.toml"]["component"] for stem in row["stems"]}
    for framework in FILES["frameworks.toml"].values():
        assert {row["stem"] for row in framework.get("loads", [])} <= stems
        releases = [version(row["from"]) for row in framework.get("defaults", [])]
        assert releases == sorted(set(releases))


def test_pci_ranges_are_sorted_and_disjoint():
    for one, following in itertools.pairwise(FILES["gpu-pci.toml"]["ranges"]):
        assert one["first"] <= one["last"] < following["first"]


def test_wheels_belong_to_components():
    ids = {row["id"] for row in FILES["libraries.toml"]["component"]}
    for wheel in FILES["libraries.toml"]["wheels"]["rows"]:
        assert {wheel["component"], *wheel.get("brings", [])} <= ids
        assert wheel.get("os") in (None, "linux", "windows")


def test_builds_are_complete():
    known = {"product", "package", "os", "source", "unconfirmed", "needs_fix", "no_ptx", "tensorrt"}
    known |= {"from", "to", "releases", "versions", "python", "glibc"}
    known |= {"cuda", "cudnn", "cubins", "gpus", "needs", "requires", "pins"}
    known |= {"local", "extra", "options", "url"}
    known |= {"anchor_cuda", "apart", "paired", "makers", "compiled", "extra_wheels"}
    products = {product["id"] for product in FILES["builds.toml"]["product"]}
    components = {row["id"] for row in FILES["libraries.toml"]["component"]} | {"toolkit"}
    for build in FILES["builds.toml"]["build"]:
        assert set(build) <= known and build["product"] in products, build
        assert ("from" in build) != ("versions" in build) or "makers" in build, build
        assert {"from", "python", "url", "makers"} & set(build), build
        assert set(build.get("needs", [])) <= components, build
        assert "cudnn" in build or "cudnn" not in build.get("needs", []), build
        if "local" in build:
            assert build["options"][1].endswith("/" + build["local"])
            assert build["local"] in ("cpu", "cu" + build.get("cuda", "").replace(".", ""))


def releases_of(build):
    first, last = version(build["from"]), version(build.get("to", "999"))
    for release in FILES["releases.toml"]["packages"][build.get("releases", [build["package"]])[0]]:
        number = version(release["version"].split(".post")[0])
        same_system = build.get("os", release["os"]) == release["os"]
        if same_system and first <= number and number[: len(last)] <= last:
            yield release


def test_every_build_has_releases_and_every_gpu_build_its_architectures():
    for build in FILES["builds.toml"]["build"]:
        releases = list(releases_of(build)) if "from" in build else [{}]
        assert releases, build
        for release in releases if "cuda" in build else []:
            assert "cubins" in build | release or "gpus" in build, (build, release)


def test_add_ons_name_makers_that_exist_and_a_wheel_has_its_release():
    makers = FILES["addons.toml"]["makers"]
    named = {addon["makers"] for addon in FILES["addons.toml"]["addon"] if "makers" in addon}
    assert named == set(makers)
    for table in makers.values():
        assert len({"wheel", "links", "index"} & set(table)) == 1, table
        for row in table["rows"] if "wheel" in table else []:
            assert {"version", "python", "cuda"} <= set(row), row


@pytest.mark.parametrize("package", ["torchaudio", "torchvision", "xformers", "vllm"])
def test_the_pairs_agree_with_the_wheels_own_pins(package):
    (addon,) = (row for row in FILES["addons.toml"]["addon"] if row["package"] == package)
    for release in FILES["releases.toml"]["packages"][package]:
        for pin in (r[7:] for r in release.get("requires", []) if r.startswith("torch==")):
            pair = next(p for p in addon["pairs"] if pin in SpecifierSet(p["anchor"]))
            assert release["version"] in SpecifierSet(pair["releases"]), release
