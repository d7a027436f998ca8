"""The rules of ARCHITECTURE.md on who may include what."""

import re
import tomllib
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
    "fit": ["model"],
    "solver": ["fit"],
    "fixes": ["solver"],
    "rules": ["fixes"],
    "render": ["model"],
    "apply": ["collect", "rules"],
    "deploy": ["apply"],
    "api": ["deploy", "render"],
    "ui": ["api"],
    "mcp": ["api"],
    "cli": ["ui", "mcp"],
}
# These headers hold plain data or pure text functions that one other folder needs.
EXCEPTIONS = {
    "model": ["loader/trace.hpp"],
    "render": ["solver/plan.hpp"],
    "apply": ["render/shell/activation.hpp", "render/shell/command_line.hpp"],
}
HEAVY = r"cpp-httplib/|nlohmann/|re2/|toml\+\+/|CLI/|fmt/|filesystem|regex|iostream|windows\.h"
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
    others = {str(path.with_suffix("")) for path in users if path.parts[0] not in ("os", "apply")}
    assert others == {
        "api/report",
        "api/change",
        "api/create",
        "deploy/folder_draft",
        "deploy/project/new",
        "deploy/bundle/bundle",
    }


def test_only_the_command_line_prints():
    printers = {path for path, text in sources_in("") if re.search(r"write_\w+\(Stream", text)}
    # A probe is a child process, and its output is its answer.
    assert {path for path in printers if not re.match("os/|cli/", path)} == {"collect/probe.cpp"}


def test_the_command_line_and_the_page_get_their_verdicts_from_the_api():
    used = {name.split("/")[0] for path, name in includes() if path.parts[0] in ("cli", "ui")}
    assert used.isdisjoint({"fit", "solver", "fixes", "rules", "apply"})


def sources_in(*folders):
    for folder in folders:
        for path in (ROOT / "src" / folder).rglob("*.[ch]pp"):
            yield str(path.relative_to(ROOT / "src")), re.sub(r"//.*", "", path.read_text())


def test_no_rule_names_a_framework():
    frameworks = tomllib.loads((ROOT / "data/frameworks.toml").read_text())
    libraries = tomllib.loads((ROOT / "data/libraries.toml").read_text())
    # NVIDIA's libraries have rules of their own, also where Python bindings bear their name.
    names = frameworks.keys() - {component["id"] for component in libraries["component"]}
    word = re.compile(rf'(?<!Message\()"({"|".join(names)})[^" ]*"', re.IGNORECASE)
    named = {
        path: found
        for path, text in sources_in("fit", "solver", "fixes", "rules")
        if (found := word.findall(text)) and not path.startswith("rules/deployment/")
    }
    assert "torch" in names and named == {}


def test_nothing_keeps_changing_state_for_the_whole_process():
    variable = re.compile(r"(?m)^\s+(static|thread_local) (?!const|auto\* const)[^(=;]*[=;]")
    holders = {path for path, text in sources_in("") if variable.search(text)}
    # These are the tables of --data, which are set before any command, threads that hang, and
    # open converters.
    assert holders == {"base/data.cpp", "os/silent_folders.cpp", "os/linux/text_encoding.cpp"}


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
