"""Play through the study of docs/study.md: an author has the method as a file, and a co-author has it installed."""

import json
import re
import shutil
from pathlib import Path

import pytest
from sklearn.metrics import precision_recall_fscore_support

from support import ROOT
from support.commands import stored_cases
from support.packages import install, shell
from support.writing import save, write_folder

GUIDE = (ROOT / "docs/study.md").read_text("utf-8")
[METHOD] = re.findall(r"^# classifiers/clipped\.py\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)
BOTH = "--results results ../coauthor/results"


def test_two_authors_take_a_method_from_its_design_to_the_referees_questions(cli, monkeypatch):
    for name in ("seen", "first", "second"):
        write_folder(f"suite/{name}", [f"{name}-a", f"{name}-b"], split=name != "seen")
    save("suite/suite.yaml", "dev: [seen]")
    save("author/classifiers/clipped.py", METHOD)
    shutil.copytree("suite", "author/suite")
    shutil.copytree("suite", "coauthor/suite")
    files = {"clipped_words/__init__.py": b"", "clipped_words/clipped.py": METHOD.replace("\n", "\r\n").encode()}
    install("site", files, {"clipped": "clipped_words.clipped:classifier"})
    site = Path("site").resolve()
    coauthor = shell(Path("coauthor").resolve(), site)
    monkeypatch.chdir("author")

    # The design sees only the development problem.
    full, ablated = cli("run -c clipped clipped:classifier__clip=0 --suite suite --dev --format json").json
    assert (full["problem"], ablated["problem"]) == ("seen", "seen")
    assert full["accuracy"] > 0.9 and ablated["accuracy"] < 0.6
    assert cli("report --dev --format json").json["covered"] == ["seen"]

    # The two share the runs, and their results fill one column, whether the folders are named or copied together.
    assert cli("run -c clipped markov -p suite/first").status == 0
    assert coauthor("run -c clipped markov -p suite/second").status == 0
    assert cli("run -c markov -p suite/seen").status == 0
    paper = cli(f"report {BOTH} -c clipped markov --equivalence 5 --times --details --output paper --format json").json
    assert sorted(paper["covered"]) == ["first", "second", "seen"]
    shutil.copytree("results", "merged")
    shutil.copytree("../coauthor/results", "merged", dirs_exist_ok=True)
    merged = cli("report --results merged -c clipped markov --format json").json
    assert merged["classifiers"] == paper["classifiers"]
    methods = Path("paper/methods.md").read_text().replace("\\", "")
    appendix = Path("paper/appendix.md").read_text().replace("\\", "")
    assert "clipped-words 1.2.0" in methods and "classifier=Clipped, " in appendix and "classifier__clip=20" in appendix

    # The referees ask about equivalence, cost and classes.
    assert paper["equivalence"] and all(
        {each["a"], each["b"]} == {"clipped", "markov"} for each in paper["equivalence"]
    )
    assert len(paper["cost"]) == 2 and all(each["fit_seconds"] > 0 for each in paper["cost"])
    assert "clipped" in Path("paper/cost.tex").read_text() and list(Path("paper").glob("confusion*.pdf"))
    cases = stored_cases("../coauthor/results")["second", "clipped"]
    expected = precision_recall_fscore_support(cases["label"], cases["predicted"], zero_division=0)
    by_class = [each for each in paper["by_class"] if (each["problem"], each["classifier"]) == ("second", "clipped")]
    for name, values in zip(("precision", "recall", "f1", "support"), expected, strict=True):
        assert [each[name] for each in by_class] == pytest.approx(list(values))

    # The package is no clash with the author's file, and a reader who has neither is told what to install.
    assert shell(site=site)("reproduce paper").status == 0
    shutil.rmtree("classifiers")
    checks = json.loads(cli("reproduce paper --format json").out)
    [check] = (each for each in checks if (each["problem"], each["classifier"]) == ("second", "clipped"))
    assert check["status"] == "failed" and "pip install clipped-words==1.2.0" in check["changes"][-1]
