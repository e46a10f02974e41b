import re
import sys
from pathlib import Path

from support import ROOT
from support.writing import write_folder
from tbench.classifiers.shared import tags


def tables(outcome):
    return {table["name"]: table["rows"] for table in outcome.json}


def test_without_texts_the_dna_example_runs_and_the_rest_says_why_not(cli):
    dna = tables(cli("replicate --format json"))["dna"]
    assert [row["ours"] for row in dna] == ["17 5 17 14", "7 3 1 8", "20 6 8 17", "10 5 24 17"]
    assert cli("replicate").out.count("Not run") == 4


def test_cave_of_shadows_runs_on_a_users_folder(cli):
    write_folder("cave", ("Allingham", "Innes"), train=7, test=3, words=1500)
    samples = tables(cli("replicate --texts cave --format json"))["samples"]
    assert [(row["ours"], row["agreement"]) for row in samples[:2]] == [("14 of 14", "same"), ("6 of 6", "differs")]
    assert cli("run -c markov -p cave-of-shadows --texts cave --format json").json[0]["cases"] == 6


def test_the_report_is_what_the_real_texts_give_but_for_the_tags_if_spacy_is_missing(cli, real_texts, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    tags._load.cache_clear()
    printed = cli("replicate --format markdown --output out").out
    report, shipped = (Path(folder, "replication.md").read_text("utf-8") for folder in ("out", ROOT / "reports"))
    assert "| Verdicts on the disputed papers | 12 to madison | 12 to madison | same |" in report
    assert "| Rank 0 | 288 | 281 | differs |" in report
    (replicated, proposed), (shipped_replicated, shipped_proposed) = (
        each.split("## The paper's proposals") for each in (report, shipped)
    )
    assert replicated == shipped_replicated
    assert "The chain over tags is left out: tokens=pos needs spacy" in proposed
    rows, shipped_rows = (re.findall(r"^\|.*", each.replace("**", ""), re.M) for each in (proposed, shipped_proposed))
    shipped_rows = [row for row in shipped_rows if not row.startswith("| Tags |")]
    assert [full[: len(row)] for row, full in zip(rows, shipped_rows, strict=True)] == rows
    assert "![" not in printed
    figures = re.findall(r"!\[.*\]\((.*)\)", report)
    assert sorted(figures) == sorted(path.name for path in Path("out").glob("*.svg"))
    assert figures == ["transitions-letters.svg", "transitions-function-words.svg"]
