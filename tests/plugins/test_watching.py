"""The user's files that a classifier reads decide whether its result is reused, and whether it is stale."""

import importlib
import json
import sys
from pathlib import Path

import pytest

import tbench
from support.plugins import plugin
from support.writing import save, write_folder
from tbench.plugins import inputs

pytestmark = pytest.mark.usefixtures("essays")

READ = "Path('lists/answer.txt').read_text()"
ANSWER = "guesses = [{} or None] * len(texts)"


def run(classifier="mine.py", problem="essays", **options):
    [row] = tbench.run(classifier, problem, **options)
    assert row["status"] == "ok", row["reason"]
    return row["accuracy"], row["cached"]


def stale():
    return {each["problem"]: each["reason"] for each in tbench.report(allow_stale=True).to_dict()["stale"]}


@pytest.mark.parametrize(
    ("parts", "options"),
    [
        ({"before": f"from pathlib import Path\nWORD = {READ}", "predict": ANSWER.format("WORD")}, {}),
        ({"fit": f"self.word = {READ}", "predict": ANSWER.format("self.word")}, {"jobs": 2}),
        ({"predict": ANSWER.format(READ)}, {"debug": True}),
        ({"predict": ANSWER.format(f"(self.shift or {READ}) and None")}, {"tune": "shift=1,0", "accuracy": 0}),
    ],
    ids=["import", "fit", "predict", "tuning"],
)
def test_an_edit_to_a_file_that_it_reads_counts(parts, options):
    plugin(**parts)
    options = dict(options)
    accuracy = options.pop("accuracy", 0.5)
    save("lists/answer.txt", "Ashdown")
    assert [run(**options), run(**options), stale()] == [(accuracy, False), (accuracy, True), {}]
    save("lists/answer.txt", "")
    assert [stale(), run(**options), stale()] == [{"essays": "answer.txt has changed"}, (0, False), {}]


def test_a_file_that_is_read_once_and_remembered_counts_for_every_problem():
    write_folder("more")
    plugin(before=f"import functools\nword = functools.cache(lambda: {READ})", predict=ANSWER.format("word()"))
    save("lists/answer.txt", "Ashdown")
    tbench.run("mine.py", ["essays", "more"])
    save("lists/answer.txt", "")
    assert list(stale()) == ["essays", "more"]


def test_a_file_that_a_live_object_reads_through_a_library_counts(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    plugin("live_reader.py", before="import numpy", predict=ANSWER.format("numpy.loadtxt('answer.txt', str).item()"))
    live = importlib.import_module("live_reader").Mine()
    assert [save("answer.txt", name) and run(live)[1] for name in ("Ashdown", "Ashdown", "Brightwell")] == [0, 1, 0]


@pytest.mark.parametrize(
    "look",
    [
        "Path('lists/extra.txt').exists()",
        "os.path.isfile('lists/extra.txt')",
        "with __import__('contextlib').suppress(OSError): open('lists/extra.txt').close()",
        "os.listdir('lists')",
        "list(Path().glob('*/*.txt'))",
        "__import__('glob').glob('lists/*.txt')",
    ],
)
def test_a_file_that_it_looked_for_counts_once_it_appears(look):
    plugin(fit=look)
    Path("lists").mkdir()
    run(debug=True)
    save("notes.txt", "")
    assert run(debug=True)[1] and not stale()
    assert "extra" not in next(Path("results").rglob("*.json")).read_text()
    save("lists/extra.txt", "")
    assert stale() and not run(debug=True)[1]


def test_a_module_that_it_imports_by_name_counts():
    plugin(fit="__import__('late' + '_helper')")
    assert [save("late_helper.py", source) and run()[1] for source in ("a = 1", "a = 1", "a = 2")] == [0, 1, 0]


def test_its_own_cache_the_texts_and_the_files_of_libraries_do_not_count():
    write_folder("more")
    cache = "Path('cache.txt').exists() and Path('cache.txt').read_text() or Path('cache.txt').write_text('1')"
    plugin(
        fit=f"{cache}; import decimal, tabulate; open('essays/train/Ashdown/0.txt').close(); open(os.devnull).close()"
    )
    run()
    [stored] = Path("results").rglob("*.json")
    assert {each["kind"] for each in json.loads(stored.read_text())["reads"]} == {"written", "working folder"}
    run(problem="more")
    save("cache.txt", "2")
    assert not stale() and run()[1]


def test_copies_of_a_plugin_that_read_different_files_are_different_classifiers():
    for folder, answer in (("A", "Ashdown"), ("B", "")):
        plugin(f"{folder}/mine.py", predict=ANSWER.format("Path(__file__).with_name('answer.txt').read_text()"))
        save(f"{folder}/answer.txt", answer)
    assert [run("A/mine.py"), run("B/mine.py")] == [(0.5, False), (0, False)]
    assert tbench.report().to_frame().loc["essays"].tolist() == [0.5, 0]


def test_a_large_file_is_read_once_for_all_its_results(monkeypatch):
    plugin(fit="open('weights').close()")
    Path("weights").write_bytes(bytes(2_000_000))
    tbench.run("mine.py", "essays", seed=[0, 1, 2])
    read, file_digest = [], inputs.hashlib.file_digest
    monkeypatch.setattr(
        inputs.hashlib, "file_digest", lambda file, kind: read.append(file.name) or file_digest(file, kind)
    )
    assert all(row["cached"] for row in tbench.run("mine.py", "essays", seed=[0, 1, 2])) and not stale()
    assert read.count(str(Path("weights").absolute())) == 1


@pytest.mark.parametrize(
    "built",
    [
        "\nclassifier = Mine(int(os.environ['N']))",
        "\ndef classifier(): return Mine(int(os.environ['N']))",
        "\nN = os.environ['N'] == '1'",
    ],
)
def test_a_parameter_from_the_environment_enters_the_key(monkeypatch, built):
    plugin(more=built)
    assert [monkeypatch.setenv("N", value) or run()[1] for value in "121"] == [False, False, True]


def test_a_program_is_reused_only_if_it_says_what_it_reads():
    source = (
        "import sys; open(sys.argv[3], 'w').write((open('lib/answer').read() + '\\n') * len(list(open(sys.argv[2]))))"
    )
    command = f"run={sys.executable} -S {save('program.py', source)}"
    save("lib/answer", "Ashdown")
    assert [run(f"command:{command}", results="other") for _ in range(2)] == [(0.5, False), (0.5, False)]
    for declared in ("lib", "."):
        assert [run(f"command:depends_on={declared},{command}")[1] for _ in range(2)] == [False, True]
    save("lib/answer", "")
    assert stale() and run(f"command:depends_on=lib,{command}") == (0, False)
