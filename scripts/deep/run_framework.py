"""A step of `cudoctor check --deep`, run by the user's own Python, which may be 3.6.

Arguments: import, cpu or gpu, then a framework and its module; or package, then a package and its
modules with commas between them. It prints as src/collect/probe.hpp says.
"""

import os
import sys

# `python -c` would import from the current folder.
sys.path[:] = [entry for entry in sys.path if entry]

import ctypes
import importlib
import importlib.util
import traceback
from typing import Any, Callable, Dict, List

CHANNELS, SIZE, KERNEL = 8, 16, 3


def say(key: str, value: object = "") -> None:
    os.write(1, f"\n{key}\t{value}\n".encode("utf-8", "replace"))


def loaded_files() -> List[str]:
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        modules, size = (ctypes.c_void_p * 4096)(), ctypes.c_ulong()
        process = ctypes.c_void_p(-1)
        kernel.K32EnumProcessModules(process, modules, ctypes.sizeof(modules), ctypes.byref(size))
        path = ctypes.create_unicode_buffer(32768)
        return [
            path.value
            for module in modules
            if module and kernel.GetModuleFileNameW(ctypes.c_void_p(module), path, len(path))
        ]
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        return sorted({line[line.index("/") :].rstrip("\n") for line in maps if ".so" in line})


def eighths(numpy: Any, *shape: int) -> Any:
    """From -1 to 1. They multiply and add without rounding, even in half precision.

    Not from numpy.random, whose import crashes after that of Paddle 2.6 in some Pythons.
    """
    scattered = numpy.arange(numpy.prod(shape)) ** 2 % 1009 % 17
    return ((scattered - 8) / 8).astype("float32").reshape(shape)


def by_windows(arrays: Any, image: Any, weights: Any) -> Any:
    """The convolution as one matrix product, in NumPy or in CuPy."""
    side = SIZE - KERNEL + 1
    shifts = [(row, column) for row in range(KERNEL) for column in range(KERNEL)]
    windows = arrays.stack([image[0, :, r : r + side, c : c + side] for r, c in shifts], axis=1)
    product = arrays.dot(weights.reshape(CHANNELS, -1), windows.reshape(-1, side * side))
    return product.reshape(1, CHANNELS, side, side)


def in_paddle(paddle: Any, image: Any, weights: Any, gpu: bool) -> Any:
    paddle.set_device("gpu:0" if gpu else "cpu")
    return paddle.nn.functional.conv2d(paddle.to_tensor(image), paddle.to_tensor(weights)).numpy()


def in_torch(torch: Any, image: Any, weights: Any, gpu: bool) -> Any:
    # Through lists, since PyTorch works without a NumPy that suits it.
    tensors = [torch.tensor(x.tolist(), device="cuda" if gpu else "cpu") for x in (image, weights)]
    return torch.nn.functional.conv2d(*tensors).tolist()


def in_tensorflow(tf: Any, image: Any, weights: Any, gpu: bool) -> Any:
    if gpu and not tf.config.list_physical_devices("GPU"):
        raise RuntimeError("tf.config.list_physical_devices('GPU') is empty")
    tf.config.set_soft_device_placement(False)
    with tf.device("/GPU:0" if gpu else "/CPU:0"):
        result = tf.nn.conv2d(
            image.transpose(0, 2, 3, 1), weights.transpose(2, 3, 1, 0), 1, "VALID"
        )
    return result.numpy().transpose(0, 3, 1, 2)


def onnx_model() -> bytes:
    """One Conv node, in Protocol Buffers; the numbers are those of onnx.proto."""

    def field(number: int, *parts: bytes) -> bytes:
        content = b"".join(parts)
        return bytes([number << 3 | 2, len(content)]) + content

    def floats(role: int, name: bytes) -> bytes:
        return field(role, field(1, name), field(2, field(1, b"\x08\x01")))

    node = field(1, field(1, b"x"), field(1, b"w"), field(2, b"y"), field(4, b"Conv"))
    graph = field(7, node, field(2, b"g"), floats(11, b"x"), floats(11, b"w"), floats(12, b"y"))
    ir_version_7, opset_12 = b"\x08\x07", field(8, b"\x10\x0c")
    return ir_version_7 + graph + opset_12


def in_onnxruntime(runtime: Any, image: Any, weights: Any, gpu: bool) -> Any:
    provider = "CUDAExecutionProvider" if gpu else "CPUExecutionProvider"
    session = runtime.InferenceSession(onnx_model(), providers=[provider])
    session.disable_fallback()
    if provider not in session.get_providers():
        raise RuntimeError(f"the session fell back to {session.get_providers()}")
    return session.run(None, {"x": image, "w": weights})[0]


def in_jax(jax: Any, image: Any, weights: Any, gpu: bool) -> Any:
    device = jax.devices("gpu" if gpu else "cpu")[0]
    return jax.lax.conv(*jax.device_put((image, weights), device), (1, 1), "VALID")


def in_cupy(cupy: Any, image: Any, weights: Any, gpu: bool) -> Any:
    if not gpu:
        return by_windows(importlib.import_module("numpy"), image, weights)
    return by_windows(cupy, cupy.asarray(image), cupy.asarray(weights)).get()


CONVOLUTIONS: Dict[str, Callable[[Any, Any, Any, bool], Any]] = {
    "paddle": in_paddle,
    "torch": in_torch,
    "tensorflow": in_tensorflow,
    "onnxruntime": in_onnxruntime,
    "jax": in_jax,
    "cupy": in_cupy,
}


def convolve(name: str, module: Any, devices: List[str]) -> None:
    graph_mode_only = name in ("paddle", "tensorflow") and module.__version__.startswith("1.")
    if name not in CONVOLUTIONS or graph_mode_only or not importlib.util.find_spec("numpy"):
        say("no-test")
        return
    numpy = importlib.import_module("numpy")
    image = eighths(numpy, 1, CHANNELS, SIZE, SIZE)
    weights = eighths(numpy, CHANNELS, CHANNELS, KERNEL, KERNEL)
    expected = by_windows(numpy, image.astype("float64"), weights.astype("float64"))
    for device in devices:
        say("step", f"conv2d ({device})")
        result = numpy.asarray(CONVOLUTIONS[name](module, image, weights, device == "gpu"))
        comparable = result.shape == expected.shape and numpy.isfinite(result).all()
        say(f"{device}-error", abs(result - expected).max() if comparable else "inf")


def describe(error: BaseException) -> List[str]:
    """The first error of a chain, where the last one was raised, and the last one's text."""
    chain = [error]
    while len(chain) < 8 and (chain[-1].__cause__ or chain[-1].__context__):
        chain.append(chain[-1].__cause__ or chain[-1].__context__ or error)
    frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename[0] != "<"]
    lines = traceback.format_exception_only(type(chain[-1]), chain[-1]) if len(chain) > 1 else []
    lines += [f'File "{frame.filename}", line {frame.lineno}\n' for frame in frames[-1:]]
    return "".join(lines + traceback.format_exception_only(type(error), error)).splitlines()


def main(action: str, name: str, module_names: str) -> None:
    # These two would take nearly all of the GPU's memory.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if sys.platform == "win32":
        no_dialog_boxes = 0x8003
        ctypes.WinDLL("kernel32").SetErrorMode(no_dialog_boxes)
    else:
        limits = importlib.import_module("resource")
        limits.setrlimit(limits.RLIMIT_CORE, (0, 0))
    try:
        del sys.argv[1:]  # Some packages parse the arguments when they are imported.
        for module_name in module_names.split(","):
            say("step", f"import {module_name}")
            module = importlib.import_module(module_name)
            # Python takes a folder that has lost its __init__.py for an empty package.
            if action == "import" and not getattr(module, "__file__", None):
                raise ImportError(f"{module_name} has no __init__.py")
        if action == "import":
            say("version", getattr(module, "__version__", ""))
        elif action != "package":
            convolve(name, module, ["cpu", "gpu"] if action == "gpu" else ["cpu"])
    except BaseException as error:
        for line in describe(error):
            if any(character.isalnum() for character in line):
                say("failure", line)
    for path in loaded_files():
        say("loaded", path)
    say("done")
    os._exit(0)


main(*sys.argv[1:])
