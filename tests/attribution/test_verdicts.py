"""Rankings, verdicts, abstentions, and the accuracy that is stated."""

import sys

import pytest

from support.commands import in_new_process
from support.plugins import plugin
from support.writing import AUTHORS, CHINESE, CYRILLIC, GREEK, LATIN, save, write, write_folder

ATTRIBUTE = "attribute --known known -c naive-bayes --format json"


@pytest.fixture(autouse=True)
def _known(_apart_from_the_world):
    write_folder("known", AUTHORS, train=6, test=0, split=False, words=800)


def test_each_file_goes_to_its_author_with_margins_and_the_methods_accuracy(cli):
    files = [save(f"{author}.txt", write(author, "new", 800)) for author in AUTHORS]
    answers = cli("attribute --known known --format json", *files).json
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
        (write("Stranger", words=800), "far worse"),
        (write("Ashdown", letters=GREEK), "few of its words"),
    ],
    ids=["empty", "tiny", "PDF", "stranger", "Greek"],
)
def test_it_abstains_with_the_reason(cli, text, reason):
    [answer] = cli(ATTRIBUTE, save("asked.txt", text)).json
    assert answer["verdict"] is None and reason in answer["reason"]


def test_closed_never_abstains_on_fit(cli):
    stranger, empty = cli(ATTRIBUTE, "--closed", save("a.txt", write("Stranger", words=800)), save("b.txt", "")).json
    assert stranger["verdict"] in AUTHORS
    assert (empty["verdict"], empty["accuracy_at_length"]) == (None, None)


@pytest.mark.parametrize("letters", [LATIN, CYRILLIC, CHINESE], ids=["latin", "cyrillic", "chinese"])
def test_two_works_a_candidate_are_enough_to_reject_other_authors_in_any_script(cli, letters):
    write_folder("few", AUTHORS, train=2, test=0, split=False, words=3000, letters=letters)
    authors = [*AUTHORS, *(f"Stranger{number}" for number in range(6))]
    files = [save(f"{author}.txt", write(author, "new", 3000, letters)) for author in authors]
    verdicts = [each["verdict"] for each in cli("attribute --known few -c naive-bayes --format json", *files).json]
    assert verdicts[:3] == list(AUTHORS)
    assert verdicts[3:].count(None) >= 5


def test_a_candidate_with_fewer_works_than_the_rest_is_not_rejected(cli):
    write_folder("known", ["Dunmore"], train=2, test=0, split=False, words=800)
    files = [save(f"{work}.txt", write("Dunmore", f"new {work}", 800)) for work in range(5)]
    assert {each["verdict"] for each in cli(ATTRIBUTE, *files).json} == {"Dunmore"}


@pytest.mark.parametrize(("words", "options"), [(100, ""), (200, ""), (200, "--whole-works"), (600, "")])
def test_the_stated_accuracy_is_that_of_new_texts_of_the_length(cli, words, options):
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
    right = sum(answer["verdict"] == author for answer, author in zip(answers, authors, strict=True)) / len(authors)
    assert answers[0]["accuracy_at_length"] == pytest.approx(right, abs=0.1)
    assert answers[0]["cross_validated_accuracy"] > right + 0.1 or words == 600


def test_a_classifier_without_scores_votes(cli):
    constant = plugin(predict="guesses = ['Carmody'] * len(texts)")
    [answer] = cli("attribute --known known --format json -c", constant, save("a.txt", write("Carmody", "new"))).json
    assert answer["ranking"][0] == {"candidate": "Carmody", "score": 1, "margin": 1, "share": 1}
    assert answer["cross_validated_accuracy"] == pytest.approx(1 / 3)


def test_a_tie_is_no_verdict(cli):
    greek = save("greek.txt", write("Ashdown", letters=GREEK))
    [answer] = cli("attribute --known known -c markov --closed --format json", greek).json
    assert answer["verdict"] is None and "alike" in answer["reason"]


def test_the_terminals_output_needs_neither_plots_nor_templates():
    arguments = ["attribute", "--known", "known", "-c", "markov", "--window", "1000"]
    command = [sys.executable, "-X", "importtime", "-m", "tbench"]
    outcome = in_new_process(*arguments, save("asked.txt", write("Ashdown", "new")), command=command)
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in outcome.err.splitlines()}
    assert outcome.status == 0 and "numpy" in imported
    assert not imported & {"matplotlib", "jinja2"}


def test_a_missing_file_is_named(cli):
    cli(ATTRIBUTE, "absent.txt").refuses("absent.txt: no such file")
