"""The Windows environments, which run under Wine."""

from functools import partial

from bench.stacks import proofs
from bench.stacks.stack import CopiedFrom, CutShort, Delete, Stack, Uninstall, UsersFile

TORCH = "torch==2.7.1"
TORCH_LIBRARIES = ("c10.dll", "torch_cpu.dll", "torch_python.dll")
PADDLE_2 = "paddlepaddle==2.6.2 numpy==1.26.4"
RUNTIME = "onnxruntime==1.20.1"


def case(name, *arguments, **options):
    return Stack(f"windows-{name}", *arguments, windows=True, **options)


in_conda = partial(case, kind="conda")

# fmt: off
BROKEN = [
    case("paddle-then-newer-protobuf", [PADDLE_2, "protobuf==7.37.1"],
         proofs.PADDLE, "protobuf", "Descriptors cannot"),
    case("paddle-without-setuptools", [PADDLE_2],
         proofs.PADDLE, "setuptools", "No module named 'setuptools'", python="3.12"),
    case("older-torchaudio", [TORCH, "torchaudio==2.6.0 --no-deps"],
         "import torchaudio", "torchaudio", "No implementation", must_export=TORCH_LIBRARIES),
    in_conda("newer-torchaudio", [f"{TORCH} torchaudio==2.11.0"],
             "import torchaudio", "torchaudio", "No implementation", must_export=TORCH_LIBRARIES),
    case("torch-has-lost-openmp", [f"{TORCH} numpy", Delete("torch/lib/libiomp5md.dll")],
         "import torch", r"libiomp5md|torch", "WinError 126"),
    case("transformers-then-newer-hub", [f"{TORCH} transformers==4.56.2", "huggingface-hub==2.8.0"],
         proofs.TRANSFORMERS, r"huggingface.hub", "huggingface.hub"),
    case("shapely-for-numpy-1", [f"{RUNTIME} shapely==2.0.1"],
         "import shapely", "shapely", "multiarray|_ARRAY_API"),
    in_conda("scikit-learn-for-numpy-1", [f"{RUNTIME} scikit-learn==1.3.0"],
             "import sklearn", r"scikit.learn|sklearn", "ComplexWarning"),
    case("pycocotools-for-numpy-1", [f"{RUNTIME} pycocotools==2.0.7"],
         "import pycocotools.mask", "pycocotools", "numpy.dtype size changed"),
    case("old-protobuf-code", [f"{RUNTIME} tensorboardX==2.4.1 six"],
         "import tensorboardX", r"tensorboardx|protobuf", "Descriptors cannot"),
    case("pillow-of-another-python", [RUNTIME, CopiedFrom("3.12", "pillow==11.3.0")],
         "import PIL.Image", r"pillow|\bPIL\b", "_imaging"),
    case("opencv-cut-short", [f"{RUNTIME} opencv-python-headless==4.10.0.84",
                              CutShort("cv2/cv2.pyd")],
         proofs.OPENCV, r"opencv|cv2", "DLL load failed"),
    case("requirement-uninstalled", [f"{TORCH} numpy", Uninstall("typing-extensions")],
         "import torch", r"typing.extensions", "No module named 'typing_extensions'"),
    case("users-own-numpy-py", [RUNTIME, UsersFile("numpy.py", "print('arrays')\n")],
         proofs.ONNX_RUNTIME, r"numpy\.py", "numpy", mendable=False),
]

WORKING = [
    case("torch-with-companions", [f"{TORCH} torchvision==0.22.1 torchaudio==2.7.1"],
         "import torchvision, torchaudio"),
    in_conda("transformers", [f"{TORCH} transformers==4.56.2 accelerate"], proofs.TRANSFORMERS),
    case("paddle-2", [PADDLE_2], proofs.PADDLE),
    case("paddle-with-a-broken-pin", [PADDLE_2, "protobuf==3.20.3"], proofs.PADDLE),
    case("all-for-numpy-1", [f"{RUNTIME} numpy==1.26.4 shapely==2.0.1 pycocotools==2.0.7"],
         f"{proofs.ONNX_RUNTIME}; import shapely, pycocotools.mask"),
    case("data-science", [f"{RUNTIME} pandas scikit-learn matplotlib numba pywin32"],
         "import pandas, sklearn.linear_model, matplotlib.figure, numba, win32api", python="3.12"),
    case("two-opencvs", [f"{RUNTIME} opencv-python==4.10.0.84",
                         "opencv-python-headless==4.10.0.84"], proofs.OPENCV),
]
# fmt: on
