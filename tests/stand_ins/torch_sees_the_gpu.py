"""A sitecustomize for the benchmark. The real CUDA runtime cannot start on the stand-in driver, so
a peer that asks PyTorch for the GPU would be misled. With this, PyTorch answers as it would."""

import importlib.machinery
import os
import sys
from types import SimpleNamespace


def visible_gpus():
    gpus = os.environ["STAND_IN_GPUS"].split(";")
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES")
    return [gpus[int(chosen)]] if chosen else gpus


def answer_for_the_runtime(cuda):
    checks = [cuda._check_capability, cuda._check_cubins]

    def get_device_properties(device=None):
        while checks:  # PyTorch warns of an unfit GPU when it first touches one.
            checks.pop()()
        name, capability = visible_gpus()[device or 0].split("=")
        major, minor = map(int, capability.split("."))
        return SimpleNamespace(name=name, major=major, minor=minor, total_memory=12 << 30)

    cuda.is_available = lambda: True
    cuda.device_count = lambda: len(visible_gpus())
    cuda.get_device_properties = get_device_properties


class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != "torch":
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path, target)
        if spec:
            execute = spec.loader.exec_module

            def execute_and_amend(module):
                execute(module)
                answer_for_the_runtime(module.cuda)

            spec.loader.exec_module = execute_and_amend
        return spec


sys.meta_path.insert(0, Finder)
