"""The rules of ARCHITECTURE.md on who may include what."""

import re
from collections import Counter

from support import ROOT

LAYERS = [
    "base",
    "host",
    "formats",
    "knowledge",
    "loader",
    "model",
    "survey",
    "deep",
    "logs",
    "inspect",
    "solver",
    "rules",
    "render",
    "repair",
    "deploy",
    "cli",
]
HEAVY = r"nlohmann/|re2/|toml\+\+/|CLI/|fmt/|filesystem|regex|iostream|windows\.h"
TOUCHES_THE_OS = r"(sys/.*|unistd|fcntl|dlfcn|windows|stdio)\.h|filesystem|fstream|iostream|cstdio"


def includes():
    for path in (ROOT / "src").rglob("*.[ch]pp"):
        for name in re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.MULTILINE):
            yield path.relative_to(ROOT / "src"), name


def test_every_folder_is_a_layer():
    assert sorted(path.name for path in (ROOT / "src").iterdir()) == sorted(LAYERS)
    assert (
        re.findall(r"^\| `src/(\w+)/`", (ROOT / "ARCHITECTURE.md").read_text(), re.MULTILINE)
        == LAYERS
    )


def test_a_layer_includes_only_those_before_it():
    ours = [(path, name.split("/")[0]) for path, name in includes() if name.split("/")[0] in LAYERS]
    assert len(ours) > 100
    assert [
        (path, layer) for path, layer in ours if LAYERS.index(layer) > LAYERS.index(path.parts[0])
    ] == []


def test_only_the_host_touches_the_system():
    assert {path.parts[0] for path, name in includes() if re.fullmatch(TOUCHES_THE_OS, name)} == {
        "host"
    }


def test_rules_do_no_io():
    pure = ("model", "solver", "rules", "render")
    reads = r"host/|survey/|deep/|logs/|inspect/|loader/(?!trace)"
    assert [
        (path, name) for path, name in includes() if path.parts[0] in pure and re.match(reads, name)
    ] == []


def test_only_the_commands_whose_job_it_is_can_write():
    users = {path for path, name in includes() if re.match("host/editor|repair/", name)}
    commands = {path.stem for path in users if path.parts[0] not in ("host", "repair")}
    assert commands == {
        "report",
        "change",
        "fix",
        "install",
        "use",
        "undo",
        "folder_draft",
        "new",
        "bundle",
        "create",
    }


def test_heavy_headers_stay_out_of_shared_ones():
    headers = {
        str(path) for path, name in includes() if path.suffix == ".hpp" and re.match(HEAVY, name)
    }
    assert headers == {"host/windows/win32.hpp", "model/snapshot_json.hpp"}


def test_no_two_headers_define_a_type_of_one_name():
    """All share one namespace, and the linker would silently mix the two."""
    pattern = r"^(?:struct|class|enum class) (\w+)[^;\n]*\{"
    headers = (path.read_text() for path in (ROOT / "src").rglob("*.hpp"))
    names = Counter(name for text in headers for name in re.findall(pattern, text, re.MULTILINE))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_no_thread_is_detached():
    # Under MinGW 10 it is a race, too rare for a test to hit: see host/silent_folders.cpp.
    sources = (ROOT / "src").rglob("*.[ch]pp")
    assert [path for path in sources if re.search(r"\bdetach\(", path.read_text())] == []
