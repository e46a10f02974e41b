import shutil
from pathlib import Path

import pytest

from support.writing import save


def test_a_second_run_reads_no_source(cli, pinned, mirror):
    first = cli("export trees.yaml")
    shutil.rmtree("cache/sources")
    mirror.files.clear()
    assert cli("export trees.yaml").out == first.out != ""


@pytest.mark.parametrize("place", [0, 40, -1])
def test_a_damaged_cache_is_named_and_made_again(cli, pinned, place):
    first = cli("export trees.yaml")
    [path] = Path("cache/prepared").iterdir()
    data = bytearray(path.read_bytes())
    data[place] ^= 1
    path.write_bytes(data)
    again = cli("export trees.yaml")
    assert again.out == first.out
    assert path.name in again.err
    assert cli("export trees.yaml").err == ""


def test_an_edit_to_an_included_file_is_seen(cli, pinned):
    save(pinned, pinned.read_text().replace("steps: [", "include: more.yaml\nsteps: [{use: mine}, "))
    exports = set()
    for letter in "ab":
        save("more.yaml", f"recipes: {{mine: [{{delete: {letter}}}]}}")
        exports.add(cli("export trees.yaml").out)
    assert len(exports - {""}) == 2
