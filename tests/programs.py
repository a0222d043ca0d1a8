"""Programs that some tests need and some machines lack."""

import os
import shutil

import pytest
from huggingface_hub import hf_hub_download


def missing(what):
    """Skip the test, or fail it where everything is meant to be installed."""
    if os.environ.get("HUMANINV_TEST_STRICT") == "1":
        pytest.fail(f"{what} is not installed, and HUMANINV_TEST_STRICT=1", pytrace=False)
    pytest.skip(f"{what} is not installed")


def require_program(name, also_in=()):
    """The program's path, from PATH or else from one of these folders."""
    path = os.pathsep.join([*os.get_exec_path(), *map(str, also_in)])
    return shutil.which(name, path=path) or missing(name)


def require_model(name):
    """A Hugging Face model's name, once it is known to be cached or within reach."""
    try:
        hf_hub_download(name, "config.json")
    except OSError:
        missing(f"The model {name}")
    return name
