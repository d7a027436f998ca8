"""docs/reference/limits.md promises a quick refusal past a limit, and no long wait within it."""

import json
import os
import struct
import time

import pytest

from support import OPTIMISED, ROOT, installs
from support.archives import inspect
from support.binaries import library

REPORT = json.loads((ROOT / "tests/fixtures/report-v1.json").read_text())
PAST_THE_LIMITS = "past the limits on size, count and nesting"
PAST_JSON_LIMITS = {
    "deep": lambda: "[" * 100_000 + "]" * 100_000,
    "wide": lambda: json.dumps(dict.fromkeys(map(str, range(500_000)), 0)),
}


@pytest.fixture(autouse=True)
def quickly():
    """Far above what these take, and far below what they took without the limits."""
    start = os.times()
    yield
    assert os.times().children_user - start.children_user < (20 if OPTIMISED else 100)


def refusal(machine, *arguments):
    status, answer = machine.ask(*arguments)
    assert status != 0
    return answer["error"]


def elf_that_needs(offsets, strings):
    """Each offset into `strings` names a library."""
    table = 176 + 16 * (len(offsets) + 2)
    size = table + len(strings)
    header = b"\x7fELF\2\1\1" + struct.pack("<9xHHI8xQ14xHH6x", 3, 62, 1, 64, 56, 2)
    segments = struct.pack("<I4xQ16xQ16x", 1, 0, size)
    segments += struct.pack("<I4xQ16xQ16x", 2, 176, table - 176)
    entries = [(5, table), *((1, offset) for offset in offsets), (0, 0)]
    return header + segments + b"".join(struct.pack("<QQ", *entry) for entry in entries) + strings


def elf_with_imports(count):
    names = b"".join(b"lib%05d.so\0" % number for number in range(count))
    return elf_that_needs(range(0, len(names), 12), names)


def test_a_library_may_have_4096_imports(linux):
    report = linux.check(linux.put("/lib/most.so", elf_with_imports(4096)))
    assert len(report.framework("native")["libraries"]) == 1 + 4096
    assert len(report.errors) == 100 and "3996 more" in report.findings[-1]["evidence"][-1]


@pytest.mark.parametrize(
    "content",
    [
        lambda: elf_with_imports(4097),
        lambda: elf_that_needs([0], b"a" * 70_000 + b"\0"),
        lambda: elf_that_needs(range(4000), b"a" * 60_000 + b"\0"),
    ],
    ids=["imports", "one long name", "all names in one"],
)
def test_a_library_past_the_limits(linux, content):
    path = linux.put("/lib/odd.so", content())
    assert PAST_THE_LIMITS in refusal(linux, "check", path)
    assert inspect(linux, path).file["integrity"] == "unchecked"


def test_a_dll_with_too_many_sections(machine):
    content = bytearray(library("odd.dll").read_bytes())
    struct.pack_into("<H", content, struct.unpack_from("<I", content, 0x3C)[0] + 6, 60_000)
    file = inspect(machine, machine.put(machine.path("odd.dll"), bytes(content))).file
    assert [fault["kind"] for fault in file["faults"]] == ["over-limit"]


@pytest.mark.parametrize("shape", PAST_JSON_LIMITS)
def test_stored_json_past_the_limits(machine, shape):
    odd = '{"odd": ' + PAST_JSON_LIMITS[shape]() + ", "
    report = machine.put(machine.path("r.json"), odd + json.dumps(REPORT)[1:])
    assert PAST_THE_LIMITS in refusal(machine, "check", report)

    machine.put(machine.path("dist", "cudoctor-bundle.json"), odd + '"bundle_version": 1}')
    assert PAST_THE_LIMITS in refusal(machine, "check", machine.path("dist"))

    machine.env["CUDOCTOR_HOME"] = machine.path("state")
    machine.put(machine.path("state/journal/1/finished.json"), odd + '"journal_version": 1}')
    assert PAST_THE_LIMITS in refusal(machine, "undo", "--list")

    graph = (ROOT / "tests/fixtures/models/3.2.1/classifier.json").read_text()
    model = machine.put(machine.path("m.json"), graph.rstrip()[:-1] + "," + odd[1:-2] + "}")
    assert inspect(machine, model).notes == [("file-unreadable", "m.json")]


def test_brackets_and_colons_in_a_text_are_no_nesting(linux):
    text = json.dumps({"comment": '\\"[{:' * 5000} | REPORT)
    assert linux.check(linux.put("/r.json", text)).findings


def report_with(key, items):
    return json.dumps(REPORT | {"snapshot": REPORT["snapshot"] | {key: items}})


@pytest.mark.parametrize("key", ["gpus", "toolkits", "libraries", "frameworks", "unreadable"])
def test_a_report_with_endless_lists(linux, key):
    path = linux.put("/r.json", report_with(key, [{}] * 1_000_000))
    assert f"snapshot.{key}" in refusal(linux, "check", path)


@pytest.mark.parametrize("number", ["1e300", "-1e30", "18446744073709551615"])
def test_a_report_with_an_impossible_number(linux, number):
    text = report_with("gpus", [{"memory_mib": "NUMBER"}]).replace('"NUMBER"', number)
    assert "snapshot.gpus[0].memory_mib" in refusal(linux, "check", linux.put("/r.json", text))


def test_dead_network_folders_cost_five_seconds_and_change_no_finding(machine, kill_mount):
    machine.driver()
    installs.healthy_paddle(machine)
    shares = [machine.path("net", server) for server in ("one", "two", "three")]
    entries = [machine.join(share, "cuda", "bin") for share in shares]
    for share, entry in zip(shares, entries, strict=True):
        machine.folder(share)
        kill_mount(machine.host(share))
        machine.add_command_folder(entry)
    if machine.windows:  # Where the loader does not get to: Wine starts us.
        machine.library_path = machine.library_path[3:] + entries
    machine.env["CUDA_PATH"] = machine.join(shares[0], "cuda")
    start = time.monotonic()
    report = machine.check()
    assert 5 < time.monotonic() - start < 14
    assert report.errors == report.warnings == [] and report.framework("paddle")
    # CUDA_PATH stands for the entry that lies in it.
    assert {subject for _, subject in report.notes} == {machine.env["CUDA_PATH"], *entries[1:]}
    assert "did not answer in 5 seconds" in report.finding("file-unreadable")["message"]
    assert "did not answer" in refusal(machine, "check", machine.join(shares[1], "env"))
