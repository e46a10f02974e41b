"""Requests that are sent side by side hide the time that a server takes."""

import time

import pytest

import tbench
from support.chat import chat_server
from support.writing import save

pytest.importorskip("openai", reason="it needs the extra llm")


@pytest.mark.parametrize("concurrency", [1, 8])
def test_concurrency(measure, full_size, concurrency):
    n_cases = full_size(320)
    save("rows.csv", "\n".join(["label,text", *(f"{'ab'[row % 2]},Row {row}" for row in range(n_cases))]))

    def run():
        return tbench.run(f"llm:model=tiny,concurrency={concurrency}", "rows.csv", results=None, force=True)

    with chat_server(lambda request: time.sleep(0.1) or "a") as server:
        target = {"time": 1 / 6} if concurrency > 1 else {}
        name = f"llm, concurrency={concurrency}, 100 ms a reply"
        tbench.run("llm:model=tiny", "rows.csv", results=None, test_works=2)  # The imports are no part of either side.
        server.requests.clear()
        [row] = measure("llm", run, rounds=1, name=name, **target)
    assert len(server.requests) == row["cases"] == n_cases
