"""The proofs that are more than an import. Each also holds for the releases that a fix may pick."""

PADDLE = "import paddle; paddle.ones([2]).sum()"
# PaddleX makes this call for every predictor, after it has downloaded a model.
PADDLEOCR = (
    "import paddleocr, cv2, paddle.inference; "
    "paddleocr.__version__ < '3' or paddle.inference.Config().set_optimization_level(3)"
)
PYCLIPPER = "import paddle, pyclipper, paddleocr"
# Without a GPU it loads its library for the CPU, so this asks for the one that a GPU would get.
BITSANDBYTES = (
    "import ctypes; from bitsandbytes import cextension, cuda_specs as s; "
    "specs = s.CUDASpecs((8, 6), s.get_cuda_version_string(), s.get_cuda_version_tuple()); "
    "ctypes.CDLL(cextension.get_cuda_bnb_library_path(specs))"
)
# It only warns when its library does not load. Later releases have none.
XFORMERS = (
    "import pathlib, torch, xformers.ops; "
    "[torch.ops.load_library(file) for file in pathlib.Path(xformers.__path__[0]).glob('_C.*')]"
)
# Its first kernel compiles this module.
TRITON = "from triton.backends.nvidia.driver import CudaUtils; CudaUtils()"
VLLM = "import torch, vllm._C_stable_libtorch; from vllm import LLM"
OPENCV = "import cv2, numpy; cv2.resize(numpy.zeros((4, 4), 'uint8'), (2, 2))"
ONNX_RUNTIME = (
    "import onnxruntime, onnxruntime.datasets as data; "
    "onnxruntime.InferenceSession(data.get_example('sigmoid.onnx'))"
)
TRANSFORMERS = "from transformers import BertModel, BertTokenizerFast"
APPLICATIONS = (
    "import torch; from transformers import BertModel; "
    "from diffusers import StableDiffusionPipeline; from ultralytics import YOLO"
)
