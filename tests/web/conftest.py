import re
import subprocess
import sys

import pytest

from betahat.web.app import create_app


class InProcess:
    """Stands in for the workers, where a test is about the pages."""

    slow = builds = None

    def run(self, job, theme=""):
        return job()

    def run_in(self, lane, job):
        return job()


@pytest.fixture(scope="session")
def client():
    return create_app(InProcess(), own_names={"localhost"}).test_client()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of the real command."""
    folder = tmp_path_factory.mktemp("server")
    command = [sys.executable, "-m", "betahat", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+/", process.stderr.readline())[0]
        finally:
            process.terminate()
        assert process.stderr.read() == ""  # nothing is logged
    assert not list(folder.iterdir())
