"""`inspect` on models that real Paddle exported (tools/export_models.py), and on SDKs."""

import json
import random

import pytest

from support import archives, installs, sdks
from support.binaries import library
from support.sdks import MODELS

GRAPHS = {"2.6.2": "pdmodel", "3.2.1": "json"}


def inspect(machine, *items):
    status, result = machine.ask("inspect", *items)
    problems = [
        (f["severity"], f["code"]) for f in result["findings"] if f["code"] != "driver-missing"
    ]
    return status, result.get("files"), problems, json.dumps(result, ensure_ascii=False)


@pytest.mark.parametrize("name", ["classifier", "tagger"])
@pytest.mark.parametrize("release", GRAPHS)
def test_the_readers_agree_with_paddle(machine, release, name):
    said = json.loads((MODELS / release / "paddle-says.txt").read_text())[name]
    status, (model,), problems, _ = inspect(machine, sdks.model(machine, f"{release}/{name}"))
    assert (status, problems, model["kind"]) == (0, [], "model")
    assert model["operators"] == said["operators"]
    for side in ("inputs", "outputs"):
        assert [list(t.values()) for t in model[side]] == [list(t.values()) for t in said[side]]


@pytest.mark.parametrize("typed", ["tagger", "tagger.json", "tagger.pdiparams"])
def test_either_file_or_their_prefix_names_the_model(linux, typed):
    folder = sdks.model(linux, "3.2.1/tagger")
    _, (model,), problems, _ = inspect(linux, f"{folder}/{typed}")
    assert (model["path"], model["weights_path"], problems) == (
        "/export/tagger.json",
        "/export/tagger.pdiparams",
        [],
    )


@pytest.mark.parametrize("release", GRAPHS)
@pytest.mark.parametrize(
    ("other", "words"), [("wider", "[4, 8]"), ("tagger", "8 weights, and the file 3")]
)
def test_weights_of_another_model_are_noticed(linux, release, other, words):
    graph = f"{sdks.model(linux, f'{release}/classifier')}/classifier.{GRAPHS[release]}"
    weights = f"{sdks.model(linux, f'{release}/{other}', '/other')}/{other}.pdiparams"
    status, _, problems, said = inspect(linux, graph, weights)
    assert (status, problems) == (1, [("error", "model-files-wrong")]) and words in said
    linux.put("/export/classifier.pdiparams", linux.host(weights))
    assert inspect(linux, "/export")[2] == problems


@pytest.mark.parametrize("name", ["best.pdparams", "inference.pdiparams", "inference.pdmodel"])
def test_a_checkpoint_is_known_by_its_content_and_never_unpickled(linux, name):
    for content in (
        MODELS / "3.2.1/checkpoint.pdparams",
        b"\x80\x02cos\nmkdir\n(S'/unpickled'\ntR.",
    ):
        status, (file,), _, said = inspect(linux, linux.put(f"/train/{name}", content))
        assert (status, file["kind"]) == (1, "checkpoint") and "paddle.jit.save" in said
    assert not linux.host("/unpickled").exists()


def test_checkpoints_and_other_json_beside_a_model_are_no_finding(linux):
    folder = sdks.model(linux)
    linux.put(f"{folder}/classifier.pdparams", MODELS / "2.6.2/checkpoint.pdparams")
    linux.put(f"{folder}/classifier.pdiparams.info", b"\x80\x04}.")
    linux.put(f"{folder}/classifier.json", '{"labels": []}')
    status, files, problems, _ = inspect(linux, folder)
    assert (status, len(files), problems) == (0, 1, [])


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("2.6.2/classifier.pdmodel", lambda b: b[:-900], "cut short"),
        ("3.2.1/classifier.json", lambda b: b[:-900], "cut short"),
        ("3.2.1/classifier.json", lambda b: b.decode().encode("utf-16"), "another format"),
        ("3.2.1/classifier.json", lambda b: b"<html><title>404 Not Found</title>", "404 Not Found"),
        ("2.6.2/classifier.pdiparams", lambda b: b[:-1], "cut short"),
        ("2.6.2/classifier.pdiparams", lambda b: b"", "and the file 0"),
        (
            "2.6.2/classifier.pdiparams",
            lambda b: b"version https://git-lfs.github.com/spec/v1\n",
            "git lfs pull",
        ),
    ],
)
def test_damage_is_named(linux, name, damage, words):
    folder = sdks.model(linux, name.rsplit(".", 1)[0])
    linux.put(f"{folder}/{name.split('/')[1]}", damage((MODELS / name).read_bytes()))
    status, _, problems, said = inspect(linux, folder)
    assert (status, problems) == (1, [("error", "model-files-wrong")]) and words in said


def test_a_pir_graph_may_be_reformatted_as_paddle_allows(linux):
    path = f"{sdks.model(linux, '3.2.1/tagger')}/tagger.json"
    before = inspect(linux, path)[1][0]
    text = json.dumps(json.loads(linux.host(path).read_text()), indent=2).replace("\n", "\r\n")
    after = inspect(linux, linux.put(path, text.encode("utf-8-sig")))[1][0]
    assert after | {"size": 0} == before | {"size": 0}


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("2.6.2/classifier.pdmodel", "json"),
        ("3.2.1/classifier.json", "pdmodel"),
        ("3.2.1/classifier.json", "JSON"),
    ],
)
def test_the_other_formats_ending_gets_a_rename_that_cures_it(linux, source, wrong):
    linux.put(f"/export/m.{wrong}", MODELS / source)
    linux.put("/export/m.pdiparams", (MODELS / source).with_suffix(".pdiparams"))
    status, result = linux.ask("inspect", "/export")
    assert status == 1
    linux.follow(result["findings"][0]["fix"])
    assert inspect(linux, "/export")[::2] == (0, [])


def test_a_chinese_path_matters_on_windows_only(machine):
    _, _, problems, _ = inspect(machine, sdks.model(machine, folder=machine.path("模型")))
    assert problems == ([("warning", "non-ascii-path")] if machine.windows else [])


@pytest.mark.parametrize(
    "name", ["2.6.2/tagger.pdmodel", "3.2.1/tagger.json", "3.2.1/tagger.pdiparams"]
)
def test_mutated_files_never_crash_it(linux, name):
    seeded = random.Random(name)
    original = (MODELS / name).read_bytes()
    for number in range(150):
        content = bytearray(original)
        for _ in range(3):
            content[seeded.randrange(len(content))] = seeded.choice(b'\0\xff\x7f\x80[{"9')
        sdks.model(linux, name.rsplit(".", 1)[0], f"/many/{number}")
        linux.put(f"/many/{number}/{name.split('/')[1]}", bytes(content))
    status, files, _, _ = inspect(linux, "/many")
    assert status == 1 and len(files) == 150


def test_a_pir_model_does_not_go_with_an_sdk_of_paddle_2(linux):
    items = sdks.place(linux, version="2.6.2", gpu=False), sdks.model(linux, "3.2.1/classifier")
    assert inspect(linux, *items)[2] == [("error", "model-files-wrong")]


@pytest.mark.parametrize("ending", ["", "zip", "tar.gz"])
@pytest.mark.parametrize(
    ("stated", "crt"), [("MT_StaticRelease", "MT"), ("MD_DynamicRelease", "MD")]
)
def test_an_sdks_true_build(linux, ending, stated, crt):
    files = {f"top/{name}": content for name, content in sdks.files(True, crt=stated).items()}
    path = (
        linux.put(f"/sdk.{ending}", archives.pack(files, ending))
        if ending
        else installs.place(linux, "/sdk", files)
    )
    _, (sdk,), _, _ = inspect(linux, path, "--os", "windows")
    assert (sdk["kind"], sdk["crt"], sdk["cuda"], sdk["cubins"]) == (
        "sdk",
        crt,
        "12.9",
        ["75", "80", "86", "89"],
    )
    assert sdk["needs"][:3] == ["cudnn64_9.dll", "cublas64_12.dll", "cublasLt64_12.dll"]
    assert sdk["needs"][-2:] == ["nvinfer_10.dll", "nvinfer_plugin_10.dll"]


@pytest.mark.parametrize(
    ("imports", "crt"), [([], "MT"), (["MSVCP140.dll"], "MD"), (["MSVCP140D.dll"], "MDd")]
)
def test_without_static_libraries_the_dlls_imports_tell(linux, imports, crt):
    dll = {"paddle/lib/paddle_inference.dll": library("paddle_inference.dll", imports=imports)}
    installs.place(linux, "/sdk", sdks.files(True, crt=None, gpu=False) | dll)
    _, (sdk,), _, _ = inspect(linux, "/sdk", "--os", "windows")
    assert (sdk["crt"], sdk["needs"]) == (crt, imports)


def test_an_sdk_that_lacks_a_library_of_its_own_is_incomplete(machine):
    folder = sdks.place(machine, gpu=False)
    machine.driver()
    assert inspect(machine, folder)[0] == 0
    machine.remove(machine.join(folder, next(iter(sdks.companions(machine.windows)))))
    assert ("error", "package-incomplete") in inspect(machine, folder)[2]
