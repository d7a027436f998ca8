"""Our PEP 440 and PEP 508 give the answers of the `packaging` library, which pip uses."""

import random
import subprocess
from collections import Counter

import pytest
from packaging.markers import UndefinedComparison
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from support import LINUX_BUILD

ROUNDS = 6000


def sometimes(rng, chance, *choices):
    return rng.choice(choices) if rng.random() < chance else ""


def version(rng):
    """The numbers are few, so that two versions often differ only in their endings."""

    def segment(chance, *words):
        mark, number = sometimes(rng, 0.5, *"._-"), sometimes(rng, 0.8, *"012", ".1")
        return sometimes(rng, chance, *(mark + word + number for word in words))

    release = ".".join(rng.choices(["0", "1", "1", "1", "2", "01"], k=rng.randint(1, 3)))
    return (
        sometimes(rng, 0.05, "v", "1!", "0!", "V0!")
        + release
        + segment(0.25, "a", "b", "rc", "c", "alpha", "Beta", "pre", "preview")
        + (segment(0.25, "post", "rev", "r") or sometimes(rng, 0.05, "-1"))
        + segment(0.25, "dev")
        + sometimes(rng, 0.2, "+cu124", "+cpu", "+1", "+01", "+10", "+a.2", "+A-2", "+a_b")
    )


def damaged(rng, text):
    if rng.random() < 0.85:
        return text
    at = rng.randrange(len(text) + 1)
    return text[:at] + sometimes(rng, 0.7, *".+!*,;()[]@'\" a=<") + text[at + rng.randint(0, 1) :]


def specifiers(rng):
    def clause():
        sign = rng.choice(["==", "==", "!=", "<", "<=", ">", ">=", "~=", "==="])
        return sign + sometimes(rng, 0.2, " ") + version(rng) + sometimes(rng, 0.15, ".*")

    return rng.choice([",", ", "]).join(clause() for _ in range(rng.choice([1, 1, 1, 2])))


VALUES = {
    "os_name": ["nt", "posix"],
    "sys_platform": ["win32", "linux", "darwin", "lin"],
    "sys.platform": ["linux"],
    "platform_system": ["Windows", "Linux", "linux"],
    "platform_machine": ["x86_64", "aarch64", "AMD64", "x86_64 AMD64"],
    "platform_python_implementation": ["CPython", "PyPy"],
    "implementation_name": ["cpython"],
    "python_version": ["3.8", "3.10", "3.11", "3", "3.*", "3.9 3.11", "three"],
    "python_full_version": ["3.11.4", "3.11.0rc1", "3.8.*", "3.10"],
    "extra": ["gpu", "And_Cuda", "and-cuda", ""],
}


def marker(rng, depth=0):
    if depth < 3 and rng.random() < 0.35:
        text = marker(rng, depth + 1) + rng.choice([" and ", " or "]) + marker(rng, depth + 1)
        return rng.choice([text, f"({text})"])
    name = rng.choice(list(VALUES))
    sign = rng.choice(["==", "==", "!=", "<", ">=", "<=", ">", "~=", " in ", " not in "])
    quote = rng.choice("'\"")
    sides = [name, quote + rng.choice(VALUES[name]) + quote]
    return (sometimes(rng, 0.5, " ") + sign).join(sides if rng.random() < 0.8 else sides[::-1])


def ask(questions):
    text = "".join("|".join(question) + "\n" for question in questions)
    program = LINUX_BUILD / "tests/answer_dependencies"
    done = subprocess.run([program], input=text, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def assert_agreement(expected, kinds):
    pairs = zip(expected.items(), ask(expected), strict=True)
    assert [(*pair, ours) for pair, ours in pairs if pair[1] != ours][:10] == []
    counts = Counter(answer.split("|")[-1] for answer in expected.values())
    assert all(counts[kind] > 20 for kind in kinds), counts


@pytest.mark.parametrize("seed", range(2))
def test_versions_are_ordered_alike(seed):
    rng, expected = random.Random(seed), {}
    for _ in range(ROUNDS):
        a, b = damaged(rng, version(rng)), version(rng)
        try:
            answer = str((Version(a) > Version(b)) - (Version(a) < Version(b)))
        except InvalidVersion:
            answer = "invalid"
        expected["order", a, b] = answer
    assert_agreement(expected, ["-1", "0", "1", "invalid"])


@pytest.mark.parametrize("seed", range(2))
def test_specifiers_allow_the_same_versions(seed):
    rng, expected = random.Random(seed), {}
    for _ in range(4 * ROUNDS):
        text, candidate = damaged(rng, specifiers(rng)), version(rng)
        try:
            answer = str(SpecifierSet(text).contains(candidate, prereleases=True))
        except InvalidSpecifier:
            answer = "invalid"
        expected["allows", text, candidate] = answer
    assert_agreement(expected, ["True", "False", "invalid"])


def environment(system, python, extra, processor):
    windows = system == "windows"
    machines = {"arm": ["aarch64", "ARM64"], "x64": ["x86_64", "AMD64"]}
    return {
        "os_name": "nt" if windows else "posix",
        "sys_platform": "win32" if windows else "linux",
        "platform_system": system.capitalize(),
        "platform_machine": machines[processor][windows],
        "python_version": python.rpartition(".")[0],
        "python_full_version": python,
        "extra": extra,
    }


@pytest.mark.parametrize("seed", range(2))
def test_dependencies_are_read_alike(seed):
    rng, expected = random.Random(seed), {}
    for _ in range(ROUNDS):
        wanted = specifiers(rng)
        text = damaged(
            rng,
            rng.choice(["torch", "A_b.c", "x"])
            + sometimes(rng, 0.3, "[gpu]", " [a, b-c]", "[]")
            + rng.choice(["", wanted, f" ({wanted})", " @ https://example.org/a.whl;b "])
            + sometimes(rng, 0.8, "; " + marker(rng), ";" + marker(rng)),
        )
        subject = (
            rng.choice(["linux", "windows"]),
            rng.choice(["3.8.10", "3.11.4"]),
            rng.choice(["", "gpu", "and_cuda"]),
            rng.choice(["x64", "arm"]),
        )
        try:
            line = Requirement(text)
            holds = line.marker is None or line.marker.evaluate(environment(*subject))
        except InvalidRequirement:
            expected["line", text, *subject] = "invalid"
        except UndefinedComparison:  # pip stops at such a marker, so no installed package has one.
            continue
        else:
            fields = [canonicalize_name(line.name), line.extras, line.specifier, line.url or ""]
            expected["line", text, *subject] = (*fields, str(holds))

    def read(answer):
        if answer == "invalid":
            return answer
        name, extras, versions, url, holds = answer.split("|")
        return name, set(filter(None, extras.split(","))), SpecifierSet(versions), url, holds

    pairs = zip(expected.items(), map(read, ask(expected)), strict=True)
    assert [(*pair, ours) for pair, ours in pairs if pair[1] != ours][:10] == []
    counts = Counter(answer if answer == "invalid" else answer[-1] for answer in expected.values())
    assert min(counts[kind] for kind in ("True", "False", "invalid")) > 200


@pytest.mark.parametrize(
    ("marker_text", "holds"),
    [
        ('platform_system == "Linux" and platform_machine != "aarch64"', True),
        ('sys_platform == "darwin"', False),
        ('python_version < "3.8"', False),
        ('platform_machine == "aarch64"', False),
    ],
)
def test_a_marker_is_evaluated_and_not_searched_for_words(marker_text, holds):
    [answer] = ask([("line", f"a==1; {marker_text}", "linux", "3.11.4", "", "x64")])
    assert answer == f"a||==1||{holds}"
