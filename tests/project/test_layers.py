"""The rules of ARCHITECTURE.md on who may include what."""

import re
from collections import Counter

from support import ROOT

# Each folder may include the folders listed for it, and whatever those may include.
USES = {
    "base": [],
    "os": ["base"],
    "formats": ["base"],
    "tables": ["formats"],
    "loader": ["os", "tables"],
    "model": ["tables"],
    "collect": ["loader", "model"],
    "solver": ["model"],
    "fixes": ["solver"],
    "rules": ["fixes"],
    "render": ["model"],
    "apply": ["collect", "rules"],
    "deploy": ["apply"],
    "cli": ["deploy", "render"],
}
# These headers hold plain data or pure text functions that one other folder needs.
EXCEPTIONS = {
    "formats": ["tables/packages.hpp"],
    "model": ["loader/trace.hpp"],
    "render": ["solver/plan.hpp", "solver/pins.hpp"],
    "apply": ["render/shell/activation.hpp", "render/shell/command_line.hpp"],
}
HEAVY = r"nlohmann/|re2/|toml\+\+/|CLI/|fmt/|filesystem|regex|iostream|windows\.h"
TOUCHES_THE_OS = r"(sys/.*|unistd|fcntl|dlfcn|windows|stdio)\.h|filesystem|fstream|iostream|cstdio"


def includes():
    for path in (ROOT / "src").rglob("*.[ch]pp"):
        for name in re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.MULTILINE):
            yield path.relative_to(ROOT / "src"), name


def reachable_from(folder):
    return {folder}.union(*map(reachable_from, USES[folder]))


def test_the_architecture_lists_every_folder():
    assert sorted(path.name for path in (ROOT / "src").iterdir()) == sorted(USES)
    listed = re.findall(r"(?m)^\| `src/(\w+)/`", (ROOT / "ARCHITECTURE.md").read_text())
    assert listed == list(USES)


def test_includes_follow_the_graph():
    outside = {
        (path.parts[0], name)
        for path, name in includes()
        if name.split("/")[0] in USES.keys() - reachable_from(path.parts[0])
    }
    assert outside == {(folder, name) for folder, names in EXCEPTIONS.items() for name in names}


def test_only_os_touches_the_system():
    users = {path.parts[0] for path, name in includes() if re.fullmatch(TOUCHES_THE_OS, name)}
    assert users == {"os"}


def test_only_the_commands_whose_job_it_is_can_write():
    users = {path for path, name in includes() if re.match("os/editor|apply/", name)}
    commands = {path.stem for path in users if path.parts[0] not in ("os", "apply")}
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
    assert headers == {"os/windows/win32.hpp", "model/json/snapshot_json.hpp"}


def test_no_two_headers_define_a_type_of_one_name():
    """All share one namespace, and the linker would silently mix the two."""
    pattern = r"^(?:struct|class|enum class) (\w+)[^;\n]*\{"
    headers = (path.read_text() for path in (ROOT / "src").rglob("*.hpp"))
    names = Counter(name for text in headers for name in re.findall(pattern, text, re.MULTILINE))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_no_thread_is_detached():
    # Under MinGW 10 it is a race, too rare for a test to hit: see os/silent_folders.cpp.
    sources = (ROOT / "src").rglob("*.[ch]pp")
    assert [path for path in sources if re.search(r"\bdetach\(", path.read_text())] == []
