import doctest
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import tbench
from support.plugins import plugin
from support.writing import write_folder


def test_the_public_names():
    assert dir(tbench) == ["Comparison", "Results", "TbenchError", "__version__", "report", "run"]
    assert all(getattr(tbench, name) for name in dir(tbench))


@pytest.mark.parametrize("jobs", [1, 2])
def test_live_objects_and_names_give_a_frame_and_a_comparison(essays, jobs):
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC())
    results = tbench.run({"mine": pipeline, "chain": "markov"}, essays, results=None, jobs=jobs)
    frame = results.to_frame()
    assert list(frame.classifier) == ["mine", "chain"] and list(frame.accuracy) == [1, 1]
    assert results.compare().to_frame().loc["essays", "mine"] == 1
    assert "<table" in results._repr_html_() and "<table" in results.compare()._repr_html_()
    assert not hasattr(pipeline, "classes_") and not Path("results").exists()


def test_the_examples_in_the_docstrings_run():
    documented = tbench.run, tbench.Results, tbench.Results.compare, tbench.report
    examples = doctest.DocTestParser().get_doctest("\n".join(each.__doc__ for each in documented), {}, "api", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 10 and not failed


def test_python_and_the_command_line_agree(cli, essays):
    tbench.run("markov", "essays")
    assert list(tbench.run("markov", "essays")) == cli("run -c markov -p essays --format json").json
    assert tbench.report().to_dict() == cli("report --format json").json


def test_a_mistake_is_a_tbench_error(essays):
    with pytest.raises(tbench.TbenchError, match="needs the methods fit and predict"):
        tbench.run(object(), essays)


def test_numpy_values_and_numbers_for_names_give_results_that_open(essays):
    tbench.run({1: "letters"}, essays, folds=np.int64(2), fold_case=1, whole_works=np.True_, dev=1)
    assert tbench.report().to_frame().index[0] == "essays [2-fold, whole works, case folded, dev]"
    assert len(tbench.run((name for name in ["letters", "majority"]), essays)) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"folds": "3"}, "whole number"),
        ({"skip_class": np.int64(0)}, "no class '0'"),
        ({"tune": {"order": [Path("a")]}}, "must be numbers, text"),
        ({"problems": [pd.DataFrame()]}, "needs a name"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(essays, arguments, cause):
    with pytest.raises(tbench.TbenchError, match=cause):
        tbench.run("markov", **{"problems": essays} | arguments)


def test_an_alias_shows_the_parameters_that_it_last_stood_for(essays):
    for order in (1, 2, 1):
        [row] = tbench.run({"chain": f"markov:order={order}"}, essays)
    assert row["cached"]
    stored = [json.loads(path.read_bytes()) for path in Path("results").rglob("*.json")]
    assert max(stored, key=lambda result: result["created"])["classifier"]["parameters"]["order"] == "1"
    assert list(tbench.report().to_frame()) == ["chain"]


def test_a_link_to_a_file_of_another_name_is_found_again(cli, essays):
    cli("new problem essays")
    Path("essays.yaml").rename("blob")
    Path("essays.yaml").symlink_to("blob")
    assert len(tbench.run("letters", "essays.yaml").predictions()) == 8


def test_paths_and_reasons_that_are_not_utf_8_are_stored(monkeypatch):
    folder = Path(os.fsdecode(b"caf\xe9"))
    write_folder(folder / "essays")
    plugin(folder / "mine.py", predict="raise ValueError(chr(0xDCE9))")
    assert [row["status"] for row in tbench.run(["letters", folder / "mine.py"], folder / "essays")] == ["ok", "failed"]
    monkeypatch.chdir(folder)
    assert [row["cached"] for _ in range(2) for row in tbench.run("letters", "essays")] == [False, True]
    assert tbench.report(problems="essays").to_frame().loc["essays", "letters"] == 1


def test_two_tasks_on_one_frame_keep_their_own_rows():
    frame = pd.DataFrame({"text": list("abcdefgh"), "label": list("aaaabbbb"), "other": list("xyxyxyxy")})
    tbench.run("majority", {"made": frame})
    tbench.run("majority", {"made": frame}, columns={"label": "other"})
    assert sorted(tbench.report().to_frame().index) == ["made", "made [label=other]"]
