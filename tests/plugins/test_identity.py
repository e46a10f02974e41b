"""What makes a stored result stale."""

from pathlib import Path

import pytest

import tbench
from support.plugins import SOUND, plugin
from support.writing import save


@pytest.fixture
def is_cached(cli, essays):
    return lambda *more: cli("run -p essays --format json -c", *more).json[0]["cached"]


@pytest.mark.parametrize("edited", ["mine.py", "helper.py", "deeper/late.py", "essays/train/Ashdown/0.txt"])
def test_an_edit_gives_a_fresh_run(is_cached, edited):
    plugin(before="import helper")
    save("helper.py", "def later():\n    import deeper.late\n")
    save("deeper/late.py", "")
    assert [is_cached("mine.py"), is_cached("mine.py")] == [False, True]
    save(edited, "#" + "\n" * edited.endswith(".py") + Path(edited).read_text())
    assert not is_cached("mine.py")


@pytest.mark.parametrize("change", [["markov:order=2"], ["markov", "--seed", "1"], ["markov", "--force"]])
def test_a_parameter_a_seed_or_force_gives_a_fresh_run(is_cached, change):
    assert [is_cached("markov"), is_cached(*change), is_cached("markov")] == [False, False, True]


def test_another_version_of_a_library_gives_a_fresh_run(is_cached, monkeypatch):
    is_cached("markov")
    monkeypatch.setattr("tbench.runner.trial.library_version", lambda name: "99")
    assert not is_cached("markov")


def test_a_failure_is_never_served(cli, essays):
    plugin(fit="assert Path('ready').exists()")
    assert cli("run -p essays -c mine.py").status == 1
    Path("ready").touch()
    assert cli("run -p essays -c mine.py").status == 0


def test_a_live_pipeline_is_keyed_by_its_parameters(essays):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    runs = (tbench.run(make_pipeline(CountVectorizer(), MultinomialNB(alpha=a)), "essays") for a in (1, 1, 2))
    assert [row["cached"] for [row] in runs] == [False, True, False]


def test_a_classifier_without_a_source_file_always_runs_afresh(essays):
    cell = {"__name__": "notebook"}
    exec(SOUND.format(fit="", predict="", more=""), cell)
    runs = (tbench.run(cell["Mine"](), "essays") for _ in range(2))
    assert [(row["status"], row["cached"]) for [row] in runs] == [("ok", False)] * 2
