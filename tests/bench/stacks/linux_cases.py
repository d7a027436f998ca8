"""The Linux environments. They share two of PyPI's builds of torch, and one of conda-forge's."""

from functools import partial

from bench.stacks import proofs
from bench.stacks.stack import RTX_3090, CopiedFrom, Delete, Stack, Uninstall, UsersFile

TORCH_8 = "torch==2.8.0"
TORCH_14 = "torch==2.14.0"
PADDLE_2 = "paddlepaddle==2.6.2"
PADDLEOCR_3 = "paddlepaddle==3.3.1 paddleocr==3.7.0"
RUNTIME = "onnxruntime==1.23.2"
NO_GL = ("/usr/lib/x86_64-linux-gnu/libGL.so*",)
NO_FFMPEG = ("/usr/lib/x86_64-linux-gnu/libav*",)
NO_COMPILER = ("/usr/bin/*cc", "/usr/bin/clang*")

on_gpu = partial(Stack, gpu=RTX_3090)
# Its build for CUDA would take 10 GB more.
on_conda_torch = partial(Stack, kind="conda", conda=("pytorch=2.10.0=cpu_generic_py311*",))

APPLICATIONS = on_gpu(
    "applications",
    [f"{TORCH_14} transformers==5.27.1 diffusers==0.43.0 ultralytics==8.4.190"],
    proofs.APPLICATIONS,
)
VLLM = on_gpu("vllm", ["vllm==0.36.0"], proofs.VLLM, links_driver=True)

# fmt: off
BROKEN = [
    on_gpu("paddleocr-3-on-paddle-2", ["paddlepaddle-gpu==2.6.2 paddleocr==3.7.0"],
           proofs.PADDLEOCR, r"paddleocr|paddlex", "set_optimization_level"),
    Stack("paddle-without-setuptools", [PADDLE_2],
          proofs.PADDLE, "setuptools", "No module named 'setuptools'", kind="uv"),
    Stack("tensorflow-then-onnx", ["tensorflow-cpu==2.10.1 numpy==1.26.4", "onnx==1.23.2"],
          "import tensorflow", "protobuf", "Descriptors cannot", python="3.10"),
    Stack("paddleocr-2-on-numpy-2", [f"{PADDLE_2} paddleocr==2.7.3 numpy==2.2.6"],
          "import paddleocr", r"opencv|cv2|imgaug|numpy", "multiarray|sctypes"),
    Stack("paddleocr-without-libgl", [PADDLEOCR_3],
          proofs.PADDLEOCR, r"libGL|opencv|cv2", "libGL.so.1", hidden=NO_GL),
    Stack("pyclipper-after-paddle-2", [f"{PADDLE_2} paddleocr==2.10.0 pyclipper==1.4.0"],
          proofs.PYCLIPPER, "pyclipper", "Segmentation fault|inflateReset2|zlib|decompress"),
    Stack("paddle-on-numpy-2-4", ["paddlepaddle==3.3.1 numpy==2.4.6"],
          "import paddle; int(paddle.ones([1]))", "numpy", "0-dimensional"),
    on_gpu("torchaudio-for-cuda-13", [f"{TORCH_8} torchaudio==2.11.0"],
           "import torchaudio", "torchaudio", "libcudart.so.13|_torchaudio"),
    on_conda_torch("pips-torchaudio-on-condas-torch", ["torchaudio==2.10.0 --no-deps"],
                   "import torchaudio", "torchaudio", "torchaudio", mendable=False),
    on_conda_torch("condas-torch-half-removed", [Delete("torch/*.py")],
                   "import torch; torch.__version__", "torch", "__version__", mendable=False),
    on_gpu("xformers-then-newer-torch", [f"{TORCH_8} xformers==0.0.32.post2", TORCH_14],
           proofs.XFORMERS, "xformers", r"undefined symbol|xformers/_C"),
    on_gpu("vllm-then-older-torch", ["vllm==0.36.0", TORCH_8],
           proofs.VLLM, "vllm", "libcudart.so.13|undefined symbol", links_driver=True),
    on_gpu("sgl-kernel-for-another-torch", [f"{TORCH_8} sgl-kernel==0.3.21"],
           "import sgl_kernel", "sgl.kernel", "undefined symbol", links_driver=True),
    on_gpu("torchcodec-without-ffmpeg", [f"{TORCH_8} torchcodec==0.7.0"],
           "import torchcodec.decoders", r"torchcodec|ffmpeg", "libav", mendable=False,
           hidden=NO_FFMPEG),
    on_gpu("bitsandbytes-without-cuda-13", [f"{TORCH_14} packaging bitsandbytes==0.47.0"],
           proofs.BITSANDBYTES, "bitsandbytes", "libbitsandbytes_cuda130"),
    on_gpu("triton-without-a-compiler", [f"{TORCH_8} triton==3.4.0"],
           proofs.TRITON, "triton", "C compiler", mendable=False, hidden=NO_COMPILER,
           links_driver=True),
    on_gpu("faster-whisper-without-requests",
           ["faster-whisper==1.1.0 ctranslate2==4.5.0 nvidia-cudnn-cu12==9.10.2.21 "
            "nvidia-cublas-cu12==12.8.4.1"],
           "import faster_whisper", "requests", "No module named 'requests'"),
    on_gpu("tensorrt-without-its-front",
           ["tensorrt-lean-cu12-bindings==10.16.1.11 tensorrt-lean-cu12-libs==10.16.1.11 "
            "--no-build"],
           "import tensorrt_lean", "tensorrt", "No module named 'tensorrt_lean'"),
    on_gpu("diffusers-on-a-newer-hub", [f"{TORCH_8} diffusers==0.27.2"],
           "import diffusers", r"diffusers|huggingface.hub", "cannot import name"),
    on_gpu("sentence-transformers-on-a-newer-hub",
           [f"{TORCH_8} sentence-transformers==2.2.2"],
           "import sentence_transformers", r"sentence.transformers|huggingface.hub",
           "cached_download"),
    on_gpu("transformers-then-newer-tokenizers",
           [f"{TORCH_8} transformers==4.44.2", "tokenizers==0.21.4"],
           proofs.TRANSFORMERS, "tokenizers", "tokenizers>=0.19,<0.20 is required"),
    on_gpu("peft-on-an-older-transformers", [f"{TORCH_8} transformers==4.40.2 peft==0.17.1"],
           "import peft", r"peft|transformers", "cannot import name"),
    on_gpu("basicsr-on-a-newer-torchvision", [f"{TORCH_8} torchvision==0.23.0 basicsr==1.4.2"],
           "import basicsr", "basicsr|functional_tensor", "functional_tensor", mendable=False),
    on_gpu("pyannote-on-a-newer-torchaudio", [f"{TORCH_14} pyannote.audio==3.3.2"],
           "import pyannote.audio", r"pyannote|torchaudio", "torchaudio' has no attribute"),
    on_gpu("torchvision-then-newer-torch", [f"{TORCH_8} torchvision==0.23.0", TORCH_14],
           "import torchvision", "torchvision", "torchvision::nms", kind="uv"),
    on_gpu("users-own-torch-py", [f"{TORCH_8} numpy", UsersFile("torch.py", "import torch\n")],
           "import torch; torch.ones(1)", r"torch\.py", "no attribute 'ones'", mendable=False),
    Stack("numba-then-newer-numpy", [f"{RUNTIME} numba==0.60.0", "numpy==2.3.5"],
          "import numba", "numba", "Numba needs NumPy"),
    Stack("pandas-for-numpy-1", [f"{RUNTIME} pandas==2.0.3"],
          "import pandas", "pandas", "numpy.dtype size changed", kind="conda"),
    Stack("librosa-without-pkg-resources", [f"{RUNTIME} librosa==0.9.2", "setuptools==84.2.1"],
          "import librosa", r"pkg_resources|setuptools", "No module named 'pkg_resources'"),
    Stack("gputil-without-distutils", [f"{RUNTIME} gputil==1.4.0"],
          "import GPUtil", "distutils", "No module named 'distutils'", python="3.12"),
    Stack("site-of-another-python", [CopiedFrom("3.11", f"{RUNTIME} numpy==2.2.6")],
          proofs.ONNX_RUNTIME, r"numpy|onnxruntime", "pybind11_state", python="3.12"),
    Stack("one-opencv-uninstalled",
          [f"{RUNTIME} opencv-python==4.10.0.84", "opencv-python-headless==4.10.0.84",
           Uninstall("opencv-python")],
          proofs.OPENCV, r"opencv|cv2", "cv2"),
    Stack("scipy-has-lost-openblas", [f"{RUNTIME} scikit-learn", Delete("scipy.libs/*openblas*")],
          "import sklearn.linear_model", r"scipy", "openblas"),
]

WORKING = [
    APPLICATIONS,
    VLLM,
    Stack("paddleocr-3", [PADDLEOCR_3], proofs.PADDLEOCR),
    Stack("paddleocr-3-beside-a-gtx-960", [PADDLEOCR_3], proofs.PADDLEOCR,
          gpu="NVIDIA GeForce GTX 960=5.2"),
    on_conda_torch("condas-torch", [], "import torch; torch.ones(2).numpy()"),
    on_gpu("torch-with-add-ons",
           [f"{TORCH_8} torchvision torchaudio==2.8.0 xformers==0.0.32.post2 bitsandbytes==0.47.0 "
            "xgboost==3.0.5 spconv-cu126==2.3.8 numba-cuda"],
           f"{proofs.XFORMERS}; {proofs.BITSANDBYTES}; "
           "import torchvision, torchaudio, xgboost, spconv.pytorch, numba.cuda"),
    on_gpu("torch-then-older-torch", [f"{TORCH_14} numpy", TORCH_8],
           "import torch; assert torch.backends.cudnn.version()"),
    on_gpu("torch-then-newer-torch", [f"{TORCH_8} numpy", TORCH_14],
           "import torch; assert torch.backends.cudnn.version()"),
    on_gpu("triton-with-a-compiler", [f"{TORCH_8} triton==3.4.0"], proofs.TRITON,
           links_driver=True),
    on_gpu("torch-without-a-compiler", [f"{TORCH_14} torchaudio==2.11.1"],
           "import torchaudio", kind="uv", hidden=NO_COMPILER),
    on_gpu("torch-with-broken-pins",
           [f"{TORCH_8} transformers==4.56.2 datasets==3.6.0", "fsspec==2026.9.0 sympy==1.13.1"],
           f"{proofs.TRANSFORMERS}; import datasets"),
    on_gpu("torch-with-optional-back-ends",
           [f"{TORCH_8} lightning einops ipython tensorboard timm"],
           "import lightning, einops.layers.torch, IPython, timm, torch.utils.tensorboard"),
    Stack("paddle-2-on-protobuf-7", [f"{PADDLE_2} protobuf==7.37.1 numpy==1.26.4"], proofs.PADDLE),
    Stack("headless-opencv-without-libgl", [f"{RUNTIME} opencv-python-headless matplotlib"],
          f"{proofs.OPENCV}; import matplotlib.pyplot", hidden=NO_GL),
    Stack("two-opencvs", [f"{RUNTIME} opencv-python==4.10.0.84",
                          "opencv-python-headless==4.10.0.84"], proofs.OPENCV),
    Stack("all-for-numpy-1",
          ["onnxruntime==1.17.3 numpy==1.26.4 pandas==2.0.3 scikit-learn==1.3.0 numba==0.60.0"],
          f"{proofs.ONNX_RUNTIME}; import pandas, sklearn.linear_model, numba", kind="uv"),
    Stack("pips-packages-on-condas-numpy", [f"{RUNTIME} scikit-image"],
          f"{proofs.ONNX_RUNTIME}; import scipy.linalg, skimage.transform",
          kind="conda", conda=("numpy=2.2.6", "scipy=1.15.2")),
]
# fmt: on
