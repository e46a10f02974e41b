"""Verdicts against impostors, for several candidates and for one."""

import json
import shutil
from pathlib import Path

import pytest

from support.writing import AUTHORS, CHINESE, GREEK, LATIN, save, write, write_folder
from tbench.attribution.impostors import MIN_IMPOSTORS
from tbench.attribution.suggestions import suggest_impostors
from tbench.model import Work

ATTRIBUTE = "attribute --known known --impostors others -c naive-bayes"
OTHERS = [f"Other{number}" for number in range(12)]


def write_corpus(candidates=AUTHORS, others=OTHERS, **style):
    write_folder("known", candidates, train=2, test=0, split=False, words=1000, **style)
    write_folder("others", others, train=2, test=0, split=False, words=1000, **style)


def ask(cli, *authors, options="", **style):
    files = [save(f"{number}.txt", write(author, f"new {number}", **style)) for number, author in enumerate(authors)]
    return cli(f"{ATTRIBUTE} --format json {options}", *files)


@pytest.mark.parametrize("letters", [LATIN, CHINESE], ids=["latin", "chinese"])
@pytest.mark.parametrize("candidates", [AUTHORS, AUTHORS[:1]], ids=["three", "one"])
def test_candidates_are_named_and_few_strangers_are(cli, candidates, letters):
    write_corpus(candidates, letters=letters)
    answers = ask(cli, *candidates, *(f"Stranger{number}" for number in range(30)), letters=letters).json
    own, strangers = answers[: len(candidates)], answers[len(candidates) :]
    assert [answer["verdict"] for answer in own] == list(candidates)
    assert sum(answer["verdict"] is not None for answer in strangers) <= 7
    test = own[0]["verification"]
    assert test["score"] > test["threshold"] and test["impostors"] == len(OTHERS)
    assert test["false_acceptance"] <= 0.1 and test["false_rejection"] < 0.3


@pytest.mark.parametrize("known", ["known", "known/Ashdown", "pair --skip-class Brightwell"])
def test_one_candidate_is_verified_with_both_rates_of_error(cli, known):
    write_corpus(AUTHORS[:1])
    write_folder("pair", train=2, test=0, split=False, words=1000)
    shown = cli(f"attribute --known {known} --impostors others --output page", save("a.txt", write("Ashdown", "new")))
    assert shown.out.startswith("a.txt: Ashdown")
    for text in (" ".join(shown.out.split()), Path("page/attribution.html").read_text()):
        assert "false acceptance" in text and "false rejection" in text


def test_too_few_impostors_give_no_verdict_and_say_how_many_are_needed(cli):
    write_corpus(others=OTHERS[:3])
    [answer] = ask(cli, "Ashdown").json
    assert (answer["verdict"], answer["ranking"][0]["candidate"]) == (None, "Ashdown")
    assert "at least 9 impostors" in answer["reason"] and "6 more authors" in answer["reason"]


@pytest.mark.parametrize("candidates", [AUTHORS, AUTHORS[:1]], ids=["three", "one"])
def test_unlike_impostors_give_no_verdict(cli, candidates):
    write_corpus(candidates)
    write_folder("others", OTHERS, train=2, test=0, split=False, words=1000, letters=LATIN[::-1])
    for answer in ask(cli, "Ashdown", "Stranger").json:
        assert answer["verdict"] is None and "unlike" in answer["reason"]


def test_a_text_in_another_language_gets_no_verdict(cli):
    write_corpus()
    [answer] = ask(cli, "Ashdown", letters=GREEK).json
    assert answer["verdict"] is None and "another language" in answer["reason"]


def test_a_candidate_under_any_name_and_a_copy_of_the_text_are_no_impostors(cli):
    write_corpus()
    save("others/ashdown, Ann/late.txt", write("Ashdown", "late", 1000))
    save("others/A Lady/late.txt", write("Brightwell", "late", 1000))
    shutil.copy("known/Brightwell/0.txt", "others/A Lady/early.txt")
    save("others/Anon/copy.txt", write("Ashdown", "new 0").upper())
    outcome = ask(cli, "Ashdown", "Brightwell")
    assert [answer["verdict"] for answer in outcome.json] == ["Ashdown", "Brightwell"]
    assert outcome.json[0]["verification"]["impostors"] == len(OTHERS)
    assert "A Lady, ashdown, Ann" in outcome.err and "Anon/copy.txt" in outcome.err


@pytest.mark.parametrize(("options", "message"), [("--closed", "only one"), ("--window 1000", "at least two")])
def test_options_that_dont_go_with_verification_are_refused(cli, options, message):
    write_corpus(AUTHORS[:1])
    ask(cli, "Ashdown", options=options).refuses(message)


def test_one_of_jays_papers_gets_no_verdict_and_an_offer_of_impostors(cli, real_texts):
    jay = next(
        work for work in map(json.loads, cli("export federalist --works").out.splitlines()) if work["label"] == "jay"
    )
    command = "attribute --known federalist -c naive-bayes --format json"
    [alone] = cli(command, save("jay.txt", jay["text"])).json
    assert alone["verdict"] is None and alone["suggested_impostors"] == ["novels-en"]


@pytest.mark.parametrize(
    "name", ["novels-en", "novels-fr", "novels-de", "drama-ru", "prose-ja", "prose-ar", "novels-es"]
)
def test_a_problem_is_offered_for_its_own_language_if_it_has_enough_authors(cli, real_texts, name):
    rows = map(json.loads, cli("export --works", name).out.splitlines())
    works = [Work("", row["label"], None, row["text"]) for row in rows]
    has_enough = len({work.label for work in works}) >= MIN_IMPOSTORS
    assert suggest_impostors(works[:4], "mine") == ([name] if has_enough else [])
