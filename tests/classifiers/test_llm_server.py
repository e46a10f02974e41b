"""Run `llm` against a real server, which `make test-llm` installs.

Its model rarely obeys, so this tests the protocol, the cache and the replies that are no answer, and not accuracy.
"""

import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support.commands import TBENCH, in_new_process, wait_until

pytestmark = pytest.mark.skipif(not os.environ.get("TBENCH_TEST_SERVER"), reason="`make test-llm` runs a real server")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RUN = ["run", "-c", f"llm:model={MODEL}", "-p", "trec", "--test-works", "50", "--format", "json"]


@pytest.fixture
def server(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL, "--host", "127.0.0.1"]

    def is_up():
        assert process.poll() is None, "the server has ended"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([*serve, "--port", str(port)], start_new_session=True) as process:
        try:
            wait_until(is_up, 600)
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)  # The model runs in a child process.


def test_a_run_that_is_killed_halfway_asks_only_for_the_rest(real_texts, server, monkeypatch):
    Path("cache").mkdir()
    Path("cache/sources").symlink_to(real_texts / "sources")
    monkeypatch.setenv("TBENCH_CACHE", str(Path("cache").resolve()))

    def kept():
        return {path: path.stat().st_mtime_ns for path in Path("cache").glob("replies/*/[!.]*")}

    with subprocess.Popen([*TBENCH, *RUN]) as first:
        try:
            wait_until(lambda: len(kept()) >= 25 or first.poll() is not None, 1200)
        finally:
            first.kill()
    before = kept()
    second = in_new_process(*RUN)
    print(second.err)
    [row] = second.json
    assert 25 <= len(before) < 50 == row["cases"] == len(kept())
    assert before.items() <= kept().items()
    assert re.search(rf"sent {50 - len(before)} requests, and used [\d,]+ input", second.err)
    assert f"reported the model {MODEL}" in second.err
    assert row["unanswered"] == sum(map(int, re.findall(r"in (\d+) cases? the reply", second.err)))
