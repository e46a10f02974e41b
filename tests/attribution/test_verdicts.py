"""Rankings, the grounds for a verdict, and the confidence and accuracy that are stated."""

import sys
from pathlib import Path
from statistics import fmean

import pytest

from support.commands import in_new_process
from support.plugins import plugin
from support.writing import AUTHORS, GREEK, save, write, write_folder

ATTRIBUTE = "attribute --known known -c naive-bayes --closed --format json"


@pytest.fixture(autouse=True)
def _known(_apart_from_the_world):
    write_folder("known", AUTHORS, train=6, test=0, split=False, words=800)


def test_each_file_goes_to_its_author_with_margins_and_the_methods_accuracy(cli):
    files = [save(f"{author}.txt", write(author, "new", 800)) for author in AUTHORS]
    answers = cli("attribute --known known --closed --format json", *files).json
    assert [answer["verdict"] for answer in answers] == list(AUTHORS)
    first, second, last = answers[0]["ranking"]
    assert first["margin"] == pytest.approx(first["score"] - second["score"]) and last["margin"] is None
    assert answers[0]["cross_validated_accuracy"] == answers[0]["accuracy_at_length"] == 1
    low, high = answers[0]["interval_at_length"]
    assert 0.5 < low < 0.9 and high == 1


def test_the_text_gives_the_accuracy_at_the_files_length(cli):
    shown = cli("attribute --known known -c naive-bayes", save("asked.txt", write("Ashdown", "new"))).out
    assert "At this length, 2," in shown and "100.0% of the 18 known works" in shown


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "empty"),
        ("A short note.", "too short"),
        (b"%PDF-1.4", "not plain text"),
    ],
    ids=["empty", "tiny", "PDF"],
)
def test_it_abstains_with_the_reason(cli, text, reason):
    [answer] = cli(ATTRIBUTE, save("asked.txt", text)).json
    assert answer["verdict"] is None and reason in answer["reason"]
    assert (answer["ranking"], answer["confidence"], answer["accuracy_at_length"]) == ([], None, None)


def test_candidates_alone_give_a_ranking_and_no_verdict(cli):
    command = "attribute --known known -c naive-bayes --skip-class Carmody"
    path = save("asked.txt", write("Ashdown", "new"))
    [answer] = cli(command, "--format", "json", path).json
    assert (answer["verdict"], answer["ranking"][0]["candidate"], answer["suggested_impostors"]) == (
        None,
        "Ashdown",
        [],
    )
    assert "--closed" in answer["reason"] and "--impostors" in answer["reason"]
    headline, _, rest = cli(command, path).out.partition("\n")
    assert "no verdict" in headline and "Ashdown is closer" in headline and "doesn't show that either" in headline
    assert "--closed" in rest and "--impostors" in rest


def test_a_built_in_problem_in_the_texts_language_is_offered_as_impostors(cli):
    for path in Path("known").rglob("*.txt"):
        save(path, path.read_text().replace(";", " und die der zu den das nicht sich"))
    shown = cli("attribute --known known -c naive-bayes", save("asked.txt", write("Ashdown", "new"))).out
    assert "--impostors novels-de" in " ".join(shown.split()) and "novels-en" not in shown


def test_a_near_tie_is_too_close_to_call_and_a_clear_lead_is_not(cli):
    clear = save("clear.txt", write("Ashdown", "new", 800))
    lines = [write(AUTHORS[line % 2], f"line {line}", 10) for line in range(160)]
    blends = [save(f"{shift}.txt", "".join(lines[shift:][:120])) for shift in range(0, 40, 4)]
    first, *others = cli(ATTRIBUTE, clear, *blends).json
    nearest = min(others, key=lambda answer: answer["ranking"][0]["margin"])
    assert (first["verdict"], first["too_close"]) == ("Ashdown", False) and first["confidence"] > 0.9
    assert (nearest["verdict"], nearest["too_close"]) == (None, True) and nearest["confidence"] < 0.6
    shown = cli("attribute --known known -c naive-bayes --closed", nearest["file"]).out
    assert "too close to call" in shown.splitlines()[0] and "At this length" not in shown


@pytest.mark.parametrize(("works", "is_lower_bound"), [(2, True), (6, False)])
def test_with_few_known_works_the_accuracy_is_worded_as_a_lower_bound(cli, works, is_lower_bound):
    write_folder("few", AUTHORS, train=works, test=0, split=False)
    arguments = "attribute --known few -c naive-bayes --closed", save("asked.txt", write("Ashdown", "new"))
    assert cli(*arguments, "--format", "json").json[0]["accuracy_is_lower_bound"] == is_lower_bound
    assert ("lower bound" in " ".join(cli(*arguments).out.split())) == is_lower_bound


@pytest.mark.parametrize(("words", "options"), [(100, ""), (200, ""), (200, "--whole-works"), (600, "")])
def test_the_stated_accuracy_and_confidence_are_those_of_new_texts_of_the_length(cli, words, options):
    """The candidates differ only in a fifth of their lines, so that short texts are hard."""

    def blend(author, work, words):
        lines = (write(author if line % 5 == 0 else "All", (author, work, line), 10) for line in range(words // 10))
        return "".join(lines)

    for author in AUTHORS:
        for work in range(10):
            save(f"close/{author}/{work}.txt", blend(author, work, 2000))
    authors = [AUTHORS[number % 3] for number in range(150)]
    files = [save(f"{number}.txt", blend(author, f"new {number}", words)) for number, author in enumerate(authors)]
    answers = cli(f"attribute --known close -c naive-bayes --closed --format json {options}", *files).json
    are_right = [answer["ranking"][0]["candidate"] == author for answer, author in zip(answers, authors, strict=True)]
    right = fmean(are_right)
    assert answers[0]["accuracy_at_length"] == pytest.approx(right, abs=0.1)
    assert answers[0]["cross_validated_accuracy"] > right + 0.1 or words == 600
    assert fmean(answer["confidence"] for answer in answers) == pytest.approx(right, abs=0.1)
    by_confidence = sorted(zip((answer["confidence"] for answer in answers), are_right, strict=True))
    assert sum(each for _, each in by_confidence[:50]) < sum(each for _, each in by_confidence[-50:])


def test_a_classifier_without_scores_votes(cli):
    constant = plugin(predict="guesses = ['Carmody'] * len(texts)")
    [answer] = cli("attribute --known known --format json -c", constant, save("a.txt", write("Carmody", "new"))).json
    assert answer["ranking"][0] == {"candidate": "Carmody", "score": 1, "margin": 1, "share": 1}
    assert answer["cross_validated_accuracy"] == pytest.approx(1 / 3)


def test_a_tie_is_no_verdict(cli):
    greek = save("greek.txt", write("Ashdown", letters=GREEK))
    [answer] = cli("attribute --known known -c markov --closed --format json", greek).json
    assert answer["verdict"] is None and "too close to call" in answer["reason"]


def test_the_terminals_output_needs_neither_plots_nor_templates():
    arguments = ["attribute", "--known", "known", "-c", "markov", "--window", "1000"]
    command = [sys.executable, "-X", "importtime", "-m", "tbench"]
    outcome = in_new_process(*arguments, save("asked.txt", write("Ashdown", "new")), command=command)
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in outcome.err.splitlines()}
    assert outcome.status == 0 and "numpy" in imported
    assert not imported & {"matplotlib", "jinja2"}


def test_a_missing_file_is_named(cli):
    cli(ATTRIBUTE, "absent.txt").refuses("absent.txt: no such file")
