"""Works that share most of their text, such as two editions of a book."""

import json
import random
import textwrap
from pathlib import Path

import pytest

import tbench
from support.writing import AUTHORS, CHINESE, CYRILLIC, LATIN, save, write, write_folder
from tbench.model import Problem, ProblemInfo, Work
from tbench.model_selection.near_copies import find_near_copies

THAI = "".join(map(chr, range(0xE01, 0xE1F)))


def revised(text, share=0.05):
    """Respell a share of the words, change the punctuation and the case, and wrap the lines anew."""
    rng = random.Random(text)
    words = [word + "e" if rng.random() < share else word for word in text.replace(";", "").replace(".", "").split()]
    return textwrap.fill(" ".join(words).upper(), 50)


def pairs_among(**texts):
    """Return the near copies among works whose first letter is their class."""
    works = tuple(Work(name, name[0], None, text) for name, text in texts.items())
    return set(find_near_copies(Problem(ProblemInfo("p"), works)))


def others(**style):
    return {f"{label}{number}": write(label, number, **style) for label in "ab" for number in range(1, 6)}


def exported(cli, options):
    outcome = cli(f"export {options}")
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def stored(folder="results"):
    [path] = Path(folder).rglob("*.json")
    return json.loads(path.read_text())


@pytest.mark.parametrize("letters", [LATIN, CYRILLIC])
def test_an_edition_is_found(letters):
    texts = others(letters=letters)
    assert pairs_among(**texts, a9=revised(texts["a1"])) == {("a1", "a9")}


@pytest.mark.parametrize("letters", [CHINESE, THAI])
def test_an_edition_is_found_in_a_script_without_blanks(letters):
    texts = {name: "".join(text.split()) for name, text in others(letters=letters, words=3000).items()}
    edition = "".join(letters[0] if place % 150 == 0 else each for place, each in enumerate(texts["a1"]))
    assert pairs_among(**texts, a9=textwrap.fill(edition, 13)) == {("a1", "a9")}


def test_a_collection_is_a_copy_of_each_of_its_stories():
    texts = others()
    collection = write("a", "more", words=9000) + revised(texts["a1"]) + texts["a2"]
    assert pairs_among(**texts, a9=collection) == {("a1", "a9"), ("a2", "a9")}


def test_several_editions_are_not_taken_for_boilerplate():
    texts = others()
    editions = {f"a{number}0": revised(texts["a1"] + str(number), 0.02) for number in range(4)}
    assert len(pairs_among(**texts, **editions)) == 10


def test_a_preface_does_not_make_copies():
    texts, preface = others(), write("editor", words=250)
    assert not pairs_among(**texts | {name: preface + texts[name] for name in ("a1", "a2")})


@pytest.mark.parametrize("holders", ["a1 a2 a3 a4 a5", "a1 a2 b1 b2"])
def test_a_licence_that_is_longer_than_the_works_neither_makes_copies_nor_hides_them(holders):
    texts, licence = others(), write("lawyer", words=3000)
    texts |= {name: texts[name] + licence for name in holders.split()}
    assert not pairs_among(**texts)
    assert pairs_among(**texts, a9=revised(write("a", 1)) + licence) == {("a1", "a9")}


def test_a_large_corpus_is_sampled_and_read_in_batches(monkeypatch):
    monkeypatch.setattr("tbench.model_selection.near_copies._UNSAMPLED_CHARACTERS", 100)
    monkeypatch.setattr("tbench.model_selection.near_copies._BATCH_CHARACTERS", 3000)
    texts = others(words=2000)
    assert pairs_among(**texts, b9=revised(texts["b5"])) == {("b5", "b9")}


def test_texts_without_words_are_not_near_copies():
    assert not pairs_among(a1="...", a2="?!", b1="one two")


@pytest.fixture
def editions():
    write_folder("books", train=4, test=0, split=False)
    for author in AUTHORS[:2]:
        for work in range(4):
            save(f"books/{author}/{work}-revised.txt", revised(write(author, work)))


@pytest.mark.parametrize("options", ["", "--seed 1", "--protocol leave-one-out", "--protocol one-held-out"])
def test_editions_share_a_fold(cli, editions, options):
    assert cli(f"run -c markov -p books {options}").status == 0
    tested = stored()["cases"]
    folds = dict(zip(tested["work"], tested["fold"], strict=True))
    assert len(folds) == (4 if "one-held-out" in options else 16)
    assert all(fold == folds[work.replace("-revised", "")] for work, fold in folds.items())


def test_a_result_names_them_and_a_spec_finds_them_too(cli, editions):
    assert "share most of their text" in cli("run -c markov -p books").err
    assert sorted(stored()["near_copies"][0]) == ["Ashdown/0-revised.txt", "Ashdown/0.txt"]
    save("p.yaml", "name: p\nworks: [{from: all}]\nsources: {all: {path: books, layout: true}}")
    cli("run -c markov -p p.yaml").refuses("share most of their text", "--duplicates drop")
    assert len({case["fold"] for case in exported(cli, "p.yaml --duplicates drop")}) == 4


def test_the_key_changes_with_the_folds(editions, monkeypatch):
    tbench.run("markov", "books", folds=4, results="grouped")
    monkeypatch.setattr("tbench.model_selection.prepare.find_near_copies", lambda problem: ())
    tbench.run("markov", "books", folds=4, results="apart")
    assert all(stored("grouped")[field] != stored("apart")[field] for field in ("key", "fingerprint"))


def test_each_rule_applies_to_an_edition_across_a_split(cli, essays):
    save(essays / "train/Ashdown/old.txt", revised(write("Ashdown", 3)))
    for rule, is_trained in ("drop", False), ("keep", True):
        works = {case["work"] for case in exported(cli, f"essays --duplicates {rule}")}
        assert ("train/Ashdown/old.txt" in works) == is_trained
    assert "train/Ashdown/old.txt" not in {case["work"] for case in exported(cli, "essays --dev")}
    cli("run -c markov -p essays --duplicates refuse").refuses("old.txt", "3.txt", "share most of their text")
    cli("run -c markov -p essays --duplicates keep")
    cases = stored()["cases"]
    assert {cases["work"][place] for place in cases["repeated"]} == {"test/Ashdown/3.txt"}


@pytest.mark.parametrize(("options", "is_dropped"), [("", False), ("--columns work=name", True)])
def test_rows_are_near_copies_only_if_they_are_named_works(cli, options, is_dropped):
    rows = [(write("ab"[n % 2], n, words=60), "ab"[n % 2], "train" if n < 6 else "test") for n in range(10)]
    rows.append((revised(rows[-1][0]), "b", "train"))
    lines = (
        {"text": text, "label": label, "split": split, "name": f"n{n}"} for n, (text, label, split) in enumerate(rows)
    )
    save("t.jsonl", "\n".join(map(json.dumps, lines)))
    assert len(exported(cli, f"t.jsonl {options}")) == 11 - is_dropped


def test_attribution_does_not_test_an_edition_against_another(cli, editions):
    for author in AUTHORS[:2]:
        for work in range(4):  # Every work has its own habits, so only a leak could score well.
            save(f"books/{author}/{work}.txt", write(f"{author} {work}"))
            save(f"books/{author}/{work}-revised.txt", revised(write(f"{author} {work}"), 0.02).lower())
    save("q.txt", write("Stranger"))
    [found] = cli("attribute q.txt --known books -c naive-bayes --closed --format json").json
    assert found["cross_validated_accuracy"] < 0.8
