import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def cases():
    """The folder of inputs with known answers, which lives beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "cases"
    if not folder.is_dir():
        pytest.skip("../shared/cases is absent")
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds a program that a test needs. Without it the test skips, except in CI, which installs them all."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            (pytest.fail if os.environ.get("BETAHAT_REQUIRE_PROGRAMS") else pytest.skip)(f"{name} is not installed")
        return path

    return find
