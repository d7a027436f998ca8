"""`compare`, against NumPy."""

import functools
import os
import subprocess

import numpy
import pytest

from support import LINUX_BUILD, SANITIZED
from support.outputs import compare_in, npy

TYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"]


@pytest.fixture
def compare(tmp_path):
    return functools.partial(compare_in, tmp_path)


def stored(random, values):
    """In any type, byte order and order."""
    kind = numpy.dtype(random.choice(["<", ">"]) + random.choice(TYPES))
    values = values if kind.kind in "fi" else abs(values)
    return numpy.array(values.astype(kind), order=random.choice(["C", "F"]))


@pytest.mark.parametrize("seed", range(60))
def test_the_figures_are_numpys(compare, seed):
    random = numpy.random.default_rng(seed)
    large = [(700, 3, 650), (3, 70001), (140000,), (33, 17, 9, 41)]
    shape = large[seed % 4] if seed < 16 else tuple(random.integers(1, 7, random.integers(0, 6)))
    truth = numpy.asarray(random.normal(0, 20, shape))
    a, b = stored(random, truth + random.normal(0, 0.3, shape)), stored(random, truth)
    atol, rtol = random.choice([0, 0.5, 200]), random.choice([0, 0.1])
    result = compare(a, b, "--atol", str(atol), "--rtol", str(rtol))

    a, b = numpy.asarray(a, "f8"), numpy.asarray(b, "f8")
    difference = numpy.asarray(abs(a - b))
    defined = (b != 0) | (difference == 0)
    relative = difference[defined] / numpy.where(b != 0, abs(b), 1)[defined]
    worst = numpy.unravel_index(difference.argmax(), shape)
    assert result["passed"] == numpy.allclose(a, b, rtol, atol)
    assert result["beyond"] == (~numpy.isclose(a, b, rtol, atol)).sum()
    assert result["max_abs"] == difference.max()
    assert result["mean_abs"] == pytest.approx(difference.mean(), rel=1e-12)
    assert result["max_rel"] == (relative.max() if relative.size else None)
    assert result["mean_rel"] == (
        pytest.approx(relative.mean(), rel=1e-12) if relative.size else None
    )
    assert result["worst"] == {"name": "a.npy", "index": list(worst), "a": a[worst], "b": b[worst]}


def test_every_half_float_is_read_as_numpy_reads_it(compare):
    halves = numpy.arange(65536, dtype="u2").view("f2")
    numbers = halves[~numpy.isnan(halves)]
    assert compare(numbers, numbers.astype("f8"), "--atol", "0")["passed"]
    assert compare(halves, numpy.zeros(65536))["nans"] == numpy.isnan(halves).sum()


@pytest.mark.parametrize(
    ("error", "options", "passed"),
    [
        (9e-5, [], True),
        (2e-4, [], False),
        (9e-3, ["--precision", "fp16"], True),
        (2e-2, ["--precision", "fp16"], False),
        (2e-2, ["--precision", "fp16", "--atol", "0.1"], True),
        (9e-5, ["--rtol", "1"], False),
    ],
)
def test_presets_and_own_tolerances(compare, error, options, passed):
    assert compare(numpy.array([1, error]), numpy.array([1.0, 0]), *options)["passed"] == passed


def test_a_preset_does_not_make_one_class_of_another(compare):
    a, b = numpy.array([501]), numpy.array([500])
    assert not compare(a, b, "--precision", "fp16")["passed"]
    assert compare(a, b, "--atol", "1")["passed"]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (numpy.array([2**53 + 1]), numpy.array([2**53])),
        (numpy.array([2**64 - 1], "u8"), numpy.array([2**64 - 2], "u8")),
        (numpy.array([2**53 + 1]), numpy.array([2.0**53])),
        (numpy.array([501]), numpy.array([500], "f2")),
        (numpy.array([501, 7], "f4"), numpy.array([500, 7], "f4")),
        (numpy.array([[0.9, 501], [0.8, 3]], "f4"), numpy.array([[0.9, 500], [0.8, 3]], "f4")),
    ],
)
def test_integers_are_exact_in_any_type(compare, a, b):
    result = compare(a, b, "--precision", "fp16")
    assert (result["beyond"], result["max_abs"]) == (1, 1)
    assert result["worst"]["a"] - int(result["worst"]["b"]) == 1
    assert f"{int(a.max())} against {int(b.max())}" in result["findings"][0]["evidence"][0]


def softmax(logits):
    powers = numpy.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


@pytest.mark.parametrize("options", [[], ["--precision", "fp16"]])
@pytest.mark.parametrize("spread", [0.002, 0.05, 1, 5])
@pytest.mark.parametrize("shape", [(1000,), (4, 1000), (2, 50000)])
def test_no_preset_passes_a_dead_output_against_a_softmax(compare, shape, spread, options):
    scores = softmax(numpy.random.default_rng(0).normal(0, spread, shape)).astype("f4")
    for dead in (numpy.zeros_like(scores), numpy.full_like(scores, 1 / shape[-1])):
        # Rounding to fp16 leaves no variety among values this small and close.
        if not options or abs(dead - scores).max() > 2e-7:
            assert not compare(dead, scores, *options)["passed"]
            assert not compare(scores, dead, *options)["passed"]


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_confident_row_does_not_hide_a_dead_one(compare, order):
    scores = softmax(numpy.random.default_rng(0).normal(0, [[9], [0.3]], (2, 1000)))
    result = compare(numpy.array(scores * [[1], [0]], order=order), scores, "--precision", "fp16")
    assert result["beyond"] == 1000
    assert not compare(numpy.zeros(1000), numpy.full(1000, 0.001), "--precision", "fp16")["passed"]


@pytest.mark.parametrize(("precision", "kind"), [("fp16", "f2"), ("fp32", "f4")])
@pytest.mark.parametrize("gain", [0, 0.01, 1, 4])
def test_a_networks_own_rounding_passes(compare, precision, kind, gain):
    random = numpy.random.default_rng(1)
    batch, first = random.normal(0, 1, (16, 128)), random.normal(0, 0.12, (128, 128))
    second = random.normal(0, 0.09 * gain, (128, 1000))

    def outputs(stored):
        """As on a GPU, sums are in fp32 at least, and each layer's result is rounded."""

        def rounded(values):
            return values.astype(stored).astype(numpy.result_type(stored, "f4"))

        hidden = numpy.maximum(rounded(rounded(batch) @ rounded(first)), 0)
        logits = rounded(hidden @ rounded(second))
        layers = {"hidden": hidden, "logits": logits, "scores": softmax(logits)}
        return {f"{name}.npy": values.astype(stored) for name, values in layers.items()}

    assert compare(outputs(kind), outputs("f8"), "--precision", precision)["findings"] == []


def test_nan_fails_on_both_sides_and_equal_infinities_pass(compare):
    holes = numpy.array([[1, numpy.nan], [numpy.nan, 2]])
    result = compare(holes, numpy.asfortranarray(holes), "--atol", "1e9")
    assert (result["passed"], result["nans"], result["max_abs"]) == (False, 2, 0)
    assert "[0, 1]" in result["findings"][0]["evidence"][0]
    ends = numpy.array([numpy.inf, -numpy.inf])
    assert compare(ends, ends)["passed"]
    result = compare(ends, -ends, "--rtol", "1")
    assert (result["beyond"], result["max_abs"]) == (2, None)


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        (numpy.zeros((2, 3)), numpy.zeros((3, 2)), "another shape"),
        (numpy.zeros((1, 3)), numpy.zeros(3), "another shape"),
        (numpy.zeros((0, 3)), numpy.zeros((0, 3)), "nothing to compare"),
        ({}, {"notes.txt": b"x"}, "nothing to compare"),
        ({"x.npy": numpy.ones(1)}, {"x.npy": numpy.ones(1), "y.npy": numpy.ones(1)}, "counterpart"),
    ],
)
def test_what_cannot_be_compared_fails(compare, a, b, words):
    (finding,) = compare(a, b)["findings"]
    assert finding["code"] == "output-mismatch" and words in finding["message"]


def test_raw_numbers_take_the_other_sides_shape(compare):
    values = numpy.arange(6, dtype="f4").reshape(2, 3)
    names = ("a.bin", "b.npy")
    result = compare((values * (values != 4)).tobytes(), numpy.asfortranarray(values), names=names)
    assert (result["worst"]["index"], result["max_abs"]) == ([1, 1], 4)
    assert compare(values.astype("f2").tobytes(), values, "--dtype", "float16", names=names)[
        "passed"
    ]
    assert not compare(values.tobytes()[:-4], values, names=names)["passed"]
    assert not compare(b"", b"", names=("a.f32", "b.f32"))["passed"]


def test_folders_pair_by_name_and_sum_up(compare):
    ones = numpy.ones(4, "f4")
    a = {"x.npy": ones, "deep": {"y.bin": (ones * 3).tobytes()}, "log.txt": b"done"}
    result = compare(a, {"x.npy": ones, "deep": {"y.npy": ones}})
    assert [(f["name"], f["passed"]) for f in result["files"]] == [
        ("deep/y.bin", False),
        ("x.npy", True),
    ]
    assert (result["max_abs"], result["mean_abs"], result["worst"]["name"]) == (2, 1, "deep/y.bin")


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (npy(numpy.ones(100))[:-1], "a.npy", "cut short"),
        (npy(numpy.ones(1)).replace(b"shape", b"shap_"), "a.npy", "damaged"),
        (
            npy(numpy.ones(1)).replace(b"(1,), }" + b" " * 18, b"(9223372036854775807,), }"),
            "a.npy",
            "cut short",
        ),
        (b"\0" * 16, "a.npy", "does not start"),
        (npy(numpy.ones(1, "c8")), "a.npy", "<c8"),
        (npy(numpy.array([{}])), "a.npy", "|O"),
        (npy(numpy.zeros(1, "f4,i4")), "a.npy", "not a float"),
        (b"\0" * 6, "a.bin", "whole number"),
        (b"PK\3\4" + b"\0" * 60, "a.npz", "cut short"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(compare, content, name, words):
    error = compare(content, numpy.ones(1), names=(name, "b.npy"))["error"]
    assert name in error and words in error


@pytest.mark.parametrize(
    "option",
    ["--atol=-1", "--rtol=nan", "--atol=1e-3x", "--precision=int8", "--dtype=f", "--dtype=i8"],
)
def test_a_wrong_value_is_refused(compare, option):
    assert option.split("=")[0] in compare(numpy.ones(1), numpy.ones(1), option)["error"]


@pytest.mark.skipif(SANITIZED, reason="ASan cannot start under a limit on memory")
def test_it_streams_also_between_two_orders(tmp_path):
    for name, fortran in {"a.npy": False, "b.npy": True}.items():
        array = numpy.lib.format.open_memmap(tmp_path / name, "w+", "f4", (5000, 5000), fortran)
        array[4000, 17] = fortran
        array.flush()
    limit = 'ulimit -d 40000; exec "$@"'  # KiB; each file has 100 MB.
    command = ["sh", "-c", limit, "sh", LINUX_BUILD / "cudoctor", "compare", "a.npy", "b.npy"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, env={"PATH": os.defpath}
    )
    assert done.returncode == 1 and "[4000, 17]: 0 against 1" in done.stdout, done.stderr


def test_a_person_sees_the_figures_on_both_systems(machine):
    machine.put(machine.path("project", "显卡.npy"), npy(numpy.array([[1, 2.5]], ">f4")))
    machine.put(machine.path("project", "cpu.npy"), npy(numpy.array([[1, 2]], "f2")))
    lines = machine.cudoctor("compare", "显卡.npy", "cpu.npy").stdout.decode().splitlines()
    assert " ".join(lines[1].split()) == "显卡.npy [1, 2] 0.5 0.25 0.25 0.125 [0, 1]: 2.5 against 2"
    assert (
        "通过" in machine.cudoctor("compare", "cpu.npy", "cpu.npy", "--lang", "zh").stdout.decode()
    )
