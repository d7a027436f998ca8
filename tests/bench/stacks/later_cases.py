"""Environments of both systems with less common packages, which the rules were not written for."""

from bench.stacks.linux_cases import RUNTIME, TORCH_8, TORCH_14, on_gpu
from bench.stacks.stack import Stack
from bench.stacks.windows_cases import RUNTIME as WINDOWS_RUNTIME
from bench.stacks.windows_cases import case

# fmt: off
BROKEN = [
    on_gpu("later-torchtext", [f"{TORCH_8} torchtext==0.18.0"],
           "import torchtext", "torchtext", "undefined symbol|Could not load", mendable=False),
    Stack("later-astropy", [f"{RUNTIME} astropy==5.3.4", "numpy==2.2.6"],
          "import astropy.table", "astropy|numpy"),
    Stack("later-textstat", [f"{RUNTIME} textstat==0.7.3", "setuptools==84.2.1"],
          "import textstat", "textstat|pkg_resources"),
    on_gpu("later-deepfilternet", [f"{TORCH_14} torchaudio==2.11.1 deepfilternet==0.5.6"],
           "import df", "deepfilternet|torchaudio"),
    on_gpu("later-autoawq",
           [f"{TORCH_8} autoawq==0.2.6 --no-deps",
            f"{TORCH_8} transformers==5.27.1 accelerate datasets zstandard"],
           "import awq", "autoawq|transformers"),
    on_gpu("later-speechbrain", [f"{TORCH_14} speechbrain==1.0.3"],
           "import speechbrain", "speechbrain|torchaudio"),
    Stack("later-paddlenlp", ["paddlepaddle==2.6.2 paddlenlp==2.8.1 numpy==1.26.4"],
          "import paddlenlp", "paddlenlp|aistudio"),
    Stack("later-flax", ["flax==0.7.5 jax"],
          "import flax", "flax|jax"),
    case("later-pmdarima", [f"{WINDOWS_RUNTIME} pmdarima==2.0.4"],
         "import pmdarima", "pmdarima"),
    case("later-yellowbrick", [f"{WINDOWS_RUNTIME} yellowbrick==1.5"],
         "import yellowbrick", "distutils", python="3.12"),
]
WORKING = [
    on_gpu("later-vision-libraries",
           [f"{TORCH_8} torch-geometric monai segmentation-models-pytorch"],
           "import torch_geometric, monai, segmentation_models_pytorch"),
    Stack("later-document-libraries", [f"{RUNTIME} rapidocr pdfplumber pytesseract"],
          "import rapidocr, pdfplumber, pytesseract"),
    Stack("later-jax-libraries", ["flax optax equinox"],
          "import flax, optax, equinox"),
    on_gpu("later-speech-libraries", [f"{TORCH_8} torchaudio==2.8.0 sherpa-onnx silero-vad"],
           "import sherpa_onnx, silero_vad"),
    case("later-table-libraries", [f"{WINDOWS_RUNTIME} tables cvxpy numexpr"],
         "import tables, cvxpy, numexpr"),
]
# fmt: on
