"""The variables that the terminals of both systems have."""

import os

from bench.stacks import bytecode
from bench.stacks.stack import SCRATCH
from support import downloads

CERTIFICATES = ("PIP_CERT", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
INDEX = ("PIP_INDEX_URL", "PIP_DEFAULT_TIMEOUT", "UV_DEFAULT_INDEX", "https_proxy", "HTTPS_PROXY")
STATE = SCRATCH / "state"


def shared_variables(stack, prefix, online, spell):
    """`spell` writes a path of the host as the terminal's system does."""
    variables = {"CUDOCTOR_HOME": spell(STATE), "COLUMNS": "400"}
    if stack.gpu:
        variables |= {"STAND_IN_VERSION": "595.71.05", "STAND_IN_LEVEL": "13020"}
        variables |= {"STAND_IN_GPUS": stack.gpu}
    if not online:
        return variables | {"PYTHONPYCACHEPREFIX": spell(bytecode.cache_for(stack, prefix))}
    variables |= {name: spell(os.environ[name]) for name in CERTIFICATES if name in os.environ}
    variables |= {name: os.environ[name] for name in INDEX if name in os.environ}
    return variables | {
        "PIP_CACHE_DIR": spell(downloads.STORE / "pip-cache"),
        "UV_CACHE_DIR": spell(downloads.STORE / "uv-cache"),
    }
