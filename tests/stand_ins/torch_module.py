"""Stands in for torch/__init__.py. STAND_IN_TORCH says what goes wrong, and where."""

import ctypes
import os
import sys
import time
from types import SimpleNamespace

import numpy

__version__ = "2.6.0+cu124"
FAULT = os.environ.get("STAND_IN_TORCH", "")


def misbehave(stage):
    if f"{stage} raises" == FAULT:
        raise RuntimeError("CUDNN_STATUS_NOT_SUPPORTED \x1b[31m 失败")
    if f"{stage} crashes" == FAULT:
        print("Could not load library", file=sys.stderr, flush=True)
        os.abort()
    if f"{stage} exits" == FAULT:
        os._exit(0)
    if f"{stage} hangs" == FAULT:
        time.sleep(60)


def ask_driver(name, *arguments):
    return getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments)


def device_count():
    count = ctypes.c_int()
    if ask_driver("cuInit", 0) == 0:
        ask_driver("cuDeviceGetCount", ctypes.byref(count))
    return count.value


def get_device_properties(device):
    name, major, minor = ctypes.create_string_buffer(99), ctypes.c_int(), ctypes.c_int()
    ask_driver("cuDeviceGetName", name, 99, device)
    ask_driver("cuDeviceGetAttribute", ctypes.byref(major), 75, device)
    ask_driver("cuDeviceGetAttribute", ctypes.byref(minor), 76, device)
    return SimpleNamespace(name=name.value.decode(), major=major.value, minor=minor.value)


def tensor(values, device):
    context = ctypes.byref(ctypes.c_void_p())
    if device != "cpu" and (
        not device_count() or ask_driver("cuDevicePrimaryCtxRetain", context, 0)
    ):
        raise RuntimeError("CUDA-capable device(s) is/are busy or unavailable")
    return numpy.array(values), device


def conv2d(image, weights):
    (image, device), (weights, _) = image, weights
    misbehave(device)
    windows = numpy.lib.stride_tricks.sliding_window_view(image, weights.shape[2:], axis=(2, 3))
    result = numpy.einsum("ncyxij,kcij->nkyx", windows, weights)
    result[0, -1, -1, -1] += {f"{device} is off": 0.5, f"{device} is NaN": numpy.nan}.get(FAULT, 0)
    return result


cuda = SimpleNamespace(device_count=device_count, get_device_properties=get_device_properties)
nn = SimpleNamespace(functional=SimpleNamespace(conv2d=conv2d))
misbehave("import")
if "STAND_IN_PRELOAD" in os.environ:
    ctypes.CDLL(os.environ["STAND_IN_PRELOAD"])
ctypes.CDLL(os.path.join(__path__[0], "_C.cpython-311-x86_64-linux-gnu.so"))  # noqa: F821, PTH118
