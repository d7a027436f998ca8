"""The forms in which `compare` takes outputs: raw numbers, .npz, text, and folders of them."""

import csv
import functools
import io
import json

import numpy
import pytest

from support.archives import flipped, zip_of
from support.outputs import compare_in, npy, saved

SCORES = numpy.array([[0.5, 0.25, -1.125], [2.5e-05, 1234.5, 3]])
IDS, OTHER_IDS = numpy.array([285, 281, 17, 999]), numpy.array([1, 2, 3, 4])


@pytest.fixture
def compare(tmp_path):
    return functools.partial(compare_in, tmp_path)


def test_a_raw_files_type_is_never_guessed(compare):
    error = compare(IDS.tobytes(), OTHER_IDS.tobytes(), names=("a.bin", "b.bin"))["error"]
    assert "a.bin" in error and "--dtype" in error
    assert "--dtype" in compare(IDS.tobytes(), "285 281 17 999", names=("a.bin", "b.txt"))["error"]


def test_equal_raw_files_need_no_type(compare):
    result = compare(IDS.tobytes(), IDS.tobytes(), names=("a.bin", "b.bin"))
    assert result["passed"] and result["files"][0]["a"]["dtype"] == "uint8"
    assert not compare(b"", b"", names=("a.bin", "b.bin"))["passed"]


@pytest.mark.parametrize("kind", ["float16", "float32", "float64"])
def test_equal_raw_files_do_not_pass_with_a_nan(compare, kind):
    raw = numpy.append(numpy.zeros(200_000), numpy.nan).astype(kind).tobytes()
    assert "--dtype" in compare(raw, raw, names=("a.bin", "b.bin"))["error"]


@pytest.mark.parametrize(
    ("names", "kind", "options"),
    [
        (("a.bin", "b.npy"), "int32", []),
        (("a.bin", "b.I64"), "int64", []),
        (("a.f16", "b.fp16"), "float16", []),
        (("a.uint16", "b.raw"), "uint16", []),
        (("a.bin", "b.bin"), "int16", ["--dtype", "int16"]),
        (("a.f32", "b.f32"), "float32", ["--dtype", "int16"]),
    ],
)
def test_the_other_side_the_ending_or_dtype_tells_it(compare, names, kind, options):
    b = OTHER_IDS.astype(kind)
    b = npy(b) if names[1].endswith("npy") else b.tobytes()
    result = compare(IDS.astype(kind).tobytes(), b, *options, names=names)
    assert (result["files"][0]["a"]["dtype"], result["beyond"], result["max_abs"]) == (kind, 4, 995)


def test_bfloat16_is_the_upper_half_of_a_float32(compare):
    values = numpy.array([1.5, -0.15625, 3 * 2.0**100], "f4")
    halves = values.view("u2")[1::2].tobytes()
    assert compare(halves, values, "--atol", "0", names=("a.bf16", "b.npy"))["passed"]


@pytest.mark.parametrize("save", [numpy.savez, numpy.savez_compressed])
def test_an_npz_is_compared_by_the_names_of_its_arrays(compare, save):
    large = numpy.random.default_rng(0).normal(size=(700, 600))
    a = saved(save, large=numpy.asfortranarray(large), ids=IDS, extra=IDS)
    result = compare(a, saved(save, ids=OTHER_IDS, large=large), names=("a.npz", "b.npz"))
    assert {file["name"]: (file["passed"], file["elements"]) for file in result["files"]} == {
        "a.npz/extra": (False, 0),
        "a.npz/ids": (False, 4),
        "a.npz/large": (True, large.size),
    }
    mixed = ("a.npz", "b.npy")
    assert compare(saved(save, SCORES), SCORES, names=mixed)["passed"]
    assert "single array" in compare(a, SCORES, names=mixed)["error"]
    damaged = flipped(whole := saved(save, large), len(whole) // 2)
    assert "damaged" in compare(damaged, large, names=mixed)["error"]
    assert "data.pkl" in compare(zip_of({"data.pkl": "x"}), large, names=("a.pt", "b.npy"))["error"]


def spreadsheet(delimiter, decimal=".", **options):
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, **options)
    writer.writerows([["Results, run A"], [], ["得分", "top 1", "x"]])
    writer.writerows([str(value).replace(".", decimal) for value in row] for row in SCORES)
    return file.getvalue()


TEXTS = {
    "savetxt": saved(numpy.savetxt, SCORES, header="made by 3 layers"),
    "one-column": saved(numpy.savetxt, SCORES.ravel()),
    "csv": spreadsheet(","),
    "bom": spreadsheet(",").encode("utf-8-sig"),
    "utf-16": spreadsheet("\t").encode("utf-16"),
    "gbk": spreadsheet(",").encode("gbk"),
    "semicolons": "sep=;\r\n" + spreadsheet(";", ",") + ";;\r\n",
    "quoted-commas": spreadsheet(",", ",", quoting=csv.QUOTE_ALL),
    "pandas": ",0,1,2\n0,0.5,0.25,-1.125\n1,2.5e-05,1234.5,3.0\n",
    "print": numpy.array2string(SCORES, max_line_width=30),
    "print-rows": "\n".join(map(str, SCORES)),
    "repr": repr(SCORES.astype("g")).replace("longdouble", "float64"),
    "scalars": str(list(SCORES.ravel())),
    "torch": "tensor([[0.5, 0.25, -1.125],\n  [2.5e-05, 1234.5, 3.]], device='cuda:0')",
    "json": json.dumps(SCORES.tolist(), indent=1),
}


@pytest.mark.parametrize("form", TEXTS)
def test_a_text_is_read_value_for_value(compare, form):
    result = compare(TEXTS[form], SCORES, "--atol", "0", names=("a.txt", "b.npy"))
    assert (result.get("passed"), result.get("elements")) == (True, 6), result


def test_a_text_is_known_by_its_content_and_keeps_its_shape(compare):
    names = ("a.dat", "b.npy")
    assert compare(TEXTS["csv"], SCORES.reshape(1, 2, 3), names=names)["passed"]
    assert not compare(TEXTS["csv"], SCORES.reshape(3, 2), names=names)["passed"]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("9007199254740993", "9007199254740992"),
        ("id,score\n9007199254740993,0.5\n", "id,score\n9007199254740992,0.5\n"),
        ("501,0.5\n7,0.25\n", "500,0.5\n7,0.25\n"),
        ("5.01e+02\n", "5.00e+02\n"),
    ],
)
def test_integers_in_a_text_are_exact(compare, a, b):
    result = compare(a, b, "--precision", "fp16", names=("a.csv", "b.csv"))
    assert (result["beyond"], result["max_abs"]) == (1, 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,234;5\n2,500;6\n", '"1,234" on line 1'),
        ("0,5;1.234\n", '"0,5" on line 1'),
        ("0,5\n0,05\n", '"0,05" on line 2'),
        ("score\n0,5\n", '"0,5" on line 2'),
        ("1,2\r\n\r\n3\r\n4,5", "line 3"),
        ("1,,2\n", "line 1"),
        ("cat.jpg,0.9\n", '"cat.jpg"'),
        ("0.5x\n0.5\n", '"0.5x"'),
        ("1\nerror\n2\n", 'line 2 has "error"'),
        ("1" * 30, "1" * 30),
        (str(numpy.arange(2000)), "left out in printing"),
        ("[[1 2]\n [3]]", "line 2"),
        ("[[1 2] [3 4]", "brackets"),
        ("done\n", "without a row of numbers"),
    ],
)
def test_an_unclear_text_is_refused_with_its_line(compare, text, words):
    error = compare(text, text, names=("a.txt", "b.txt"))["error"]
    assert "a.txt" in error and words in error


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("scores.csv", "0.5\n", "0.9\n"),
        ("ids.i32", b"\1\0\0\0", b"\2\0\0\0"),
        ("output_0", b"\1\0\0\0", b"\2\0\0\0"),
        ("words.txt", "cat\n", "dog\n"),
        ("result.json", '{"class": 1}', '{"class": 2}'),
    ],
)
def test_no_file_that_differs_lets_a_folder_pass(compare, name, a, b):
    result = compare({"x.npy": IDS, name: a}, {"x.npy": IDS, name: b})
    assert name in (result.get("error") or result["findings"][0]["subject"])


def test_what_a_folder_holds_besides_outputs_is_named(compare, linux):
    common = {"x.npy": IDS, "labels.txt": "cat\n"}
    result = compare(common | {"run.log": "3 ms", ".DS_Store": b"\0"}, common | {"run.log": "9 ms"})
    assert (result["passed"], result["skipped"]) == (True, [".DS_Store", "labels.txt", "run.log"])
    linux.put("/out/x.npy", npy(IDS))
    linux.put("/out/run.log")
    assert b"run.log" in linux.cudoctor("compare", "/out", "/out").stdout
