import shutil
from pathlib import Path

import pytest

from support import ROOT
from support.commands import in_new_process
from support.writing import save
from tbench.model_selection import cache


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


def test_the_cached_suites_are_the_same_and_may_be_damaged():
    Path("cache/prepared").mkdir(parents=True)
    first = in_new_process("show", "--format=json", "jojo").json
    assert in_new_process("show", "--format=json", "jojo").json == first
    [path] = Path("cache/suites").iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    assert in_new_process("show", "--format=json", "jojo").json == first


def test_an_edit_to_an_included_file_is_seen(cli, pinned):
    save(pinned, pinned.read_text().replace("steps: [", "include: more.yaml\nsteps: [{use: mine}, "))
    exports = set()
    for letter in "ab":
        save("more.yaml", f"recipes: {{mine: [{{delete: {letter}}}]}}")
        exports.add(cli("export trees.yaml").out)
    assert len(exports - {""}) == 2


def test_an_edit_to_any_code_that_prepares_works_is_seen(pinned, tmp_path, monkeypatch, request):
    """The cache is pointed at a copy of the source, and each module that preparing can import is edited there."""
    grimp = pytest.importorskip("grimp", reason="it comes with import-linter")
    copy = shutil.copytree(ROOT / "tbench", tmp_path / "copy", ignore=shutil.ignore_patterns("*.xz", "*.pyc"))
    monkeypatch.setattr(cache, "__file__", str(copy / "model_selection/cache.py"))
    request.addfinalizer(cache._code_digest.cache_clear)

    def cache_file():
        cache._code_digest.cache_clear()
        return cache.CachedProblem(pinned).path

    start = "tbench.model_selection.prepare"
    modules = {start, *grimp.build_graph("tbench", cache_dir=None).find_upstream_modules(start)}
    assert {"tbench.pretext", "tbench.data.specs.steps", "tbench.data.layouts.markup"} <= modules
    for module in modules:
        path, before = copy.joinpath(*module.split(".")[1:]), cache_file()
        with (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).open("a") as file:
            file.write("# An edit.")
        assert cache_file() != before, module
    shutil.rmtree(copy)
    with pytest.raises(RuntimeError, match="source files"):
        cache_file()
