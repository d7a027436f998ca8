"""Exports the tests' small models with the installed Paddle, and notes what Paddle says of each.

Run it once with Paddle 2.6 and once with Paddle 3: python tools/export_models.py FOLDER
"""

import json
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import paddle
from paddle.static import InputSpec


class Classifier(paddle.nn.Layer):  # type: ignore[misc]
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.convolution = paddle.nn.Conv2D(3, 4, 3)
        self.norm = paddle.nn.BatchNorm2D(4)
        self.linear = paddle.nn.Linear(4, classes)

    def forward(self, image: Any) -> Any:
        features = paddle.nn.functional.relu(self.norm(self.convolution(image)))
        return paddle.nn.functional.softmax(self.linear(features.mean(axis=[2, 3])))


class Tagger(paddle.nn.Layer):  # type: ignore[misc]
    """Two inputs out of alphabetical order, two outputs, integers, and a branch."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = paddle.nn.Embedding(10, 6)
        self.linear = paddle.nn.Linear(6, 3)

    def forward(self, tokens: Any, bias: Any) -> Any:
        scores = self.linear(self.embedding(tokens))
        if bias.sum() > 0:  # noqa: SIM108
            scores = scores + bias
        else:
            scores = paddle.tanh(scores)
        return scores, scores.argmax(axis=-1)


def is_pir(program: Any) -> bool:
    return not hasattr(program, "desc")


def operators(program: Any) -> Iterator[str]:
    def within(block: Any) -> Iterator[str]:
        for operator in block.ops:
            yield operator.name().removeprefix("pd_op.")
            for inner in operator.blocks():
                yield from within(inner)

    if is_pir(program):
        yield from within(program.global_block())
    else:
        yield from (operator.type for block in program.blocks for operator in block.ops)


def describe(prefix: str) -> dict[str, Any]:
    """What Paddle itself reads from the files."""

    def tensor(name: str, value: Any) -> dict[str, Any]:
        kind = paddle.base.data_feeder.convert_dtype(value.dtype)
        return {"name": name, "type": kind, "shape": list(value.shape)}

    paddle.enable_static()
    program, names, outputs = paddle.static.load_inference_model(prefix, paddle.static.Executor())
    block = program.global_block()
    if is_pir(program):
        fed = {op.attrs().get("name"): op for op in block.ops if op.name() == "pd_op.data"}
        inputs = [tensor(name, fed[name].result(0)) for name in names]
        fetched = [op.attrs()["name"] for op in block.ops if op.name() == "pd_op.fetch"]
    else:
        inputs = [tensor(name, block.var(name)) for name in names]
        fetched = [output.name for output in outputs]
    paddle.disable_static()
    return {
        "inputs": inputs,
        "outputs": [tensor(name, value) for name, value in zip(fetched, outputs, strict=True)],
        "operators": dict(sorted(Counter(operators(program)).items())),
    }


def export(folder: Path) -> None:
    image = [InputSpec([None, 3, None, None], "float32", "image")]
    text = [InputSpec([None, None], "int64", "tokens"), InputSpec([3], "float32", "bias")]
    paddle.seed(7)
    # Paddle 2 would write the paths of this machine into each operator.
    traceback.extract_stack = lambda *_, **__: traceback.StackSummary()
    for name, layer, inputs in (
        ("classifier", Classifier(5), image),
        ("wider", Classifier(8), image),
        ("tagger", Tagger(), text),
    ):
        layer.eval()
        paddle.jit.save(paddle.jit.to_static(layer, inputs, full_graph=True), str(folder / name))
        (folder / f"{name}.pdiparams.info").unlink(missing_ok=True)
    said = {name: describe(str(folder / name)) for name in ("classifier", "tagger")}
    (folder / "paddle-says.txt").write_text(json.dumps(said) + "\n")
    paddle.save(Classifier(5).state_dict(), str(folder / "checkpoint.pdparams"))


if __name__ == "__main__":
    export(Path(sys.argv[1]) / paddle.__version__)
