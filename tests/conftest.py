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


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """The command line, in an empty folder: it gives the exit status, standard output and standard error."""
    from betahat.cli import main

    monkeypatch.chdir(tmp_path)

    def command(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return command
