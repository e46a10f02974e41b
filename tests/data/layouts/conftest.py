import pytest

from support.layouts import Export


@pytest.fixture
def export(cli):
    """Export a path's works, with reading options as a user types them."""

    def run(path="set", options=""):
        outcome = cli(f"export '{path}' --works {options}")
        return Export(outcome.status, outcome.out, outcome.err)

    return run
