import unicodedata
from itertools import zip_longest
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.writing import save, write_folder
from tbench.classifiers.shared.words import split_words
from tbench.model import Pretext, Work
from tbench.pretext import normalise, segment, word_pattern

LINES = st.lists(st.text("abé語 ", min_size=1, max_size=12).map(str.strip).filter(bool), min_size=1, max_size=12)
WORKS = st.lists(st.tuples(st.sampled_from("xy"), LINES), min_size=1, max_size=6).map(
    lambda drawn: [Work(f"w{n}", label, "train", "\n".join(lines)) for n, (label, lines) in enumerate(drawn)]
)
SETTINGS = st.builds(Pretext, case_size=st.integers(1, 60), join=st.booleans())


@pytest.mark.parametrize(
    ("raw", "tidy"),
    [
        ("“It’s ﬁne”", '"it\'s fine"'),
        ("a — b – c---d -- e", "a--b--c--d--e"),
        ("soft\u00adly\u2060 \ufeffso", "softly so"),
        (" a \t b\r\n\r\n\nc\rd ", "a b\nc\nd"),
        ("STRAẞE", "strasse"),
    ],
)
def test_the_typesetter_is_removed(raw, tidy):
    assert normalise(raw, Pretext()) == tidy


def test_case_can_be_kept():
    assert normalise("Ab Cd", Pretext(keep_case=True)) == "Ab Cd"


@given(st.lists(st.text("ab-", min_size=1, max_size=90).map("a{}a".format), min_size=1, max_size=30))
def test_wrapping_breaks_only_at_blanks(words):
    text = " ".join(words)
    wrapped = normalise(text, Pretext())
    assert wrapped.replace("\n", " ") == normalise(text, Pretext(wrap=False))
    assert all(len(line) <= 72 or " " not in line for line in wrapped.split("\n"))


@given(WORKS, SETTINGS)
def test_kept_and_dropped_make_up_the_input(works, settings):
    cases, dropped = segment(works, settings)
    assert sum(len(case.text.encode()) + 1 for case in cases) + dropped == sum(len(w.text.encode()) + 1 for w in works)


@given(WORKS, SETTINGS)
def test_cases_follow_the_text_and_end_where_the_rule_says(works, settings):
    runs = {}
    for work in works:
        runs.setdefault(work.label if settings.join else work.name, []).extend(work.text.split("\n"))
    expected = []
    for lines in runs.values():
        whole, block = [], ""
        for line in lines:
            block += line + " "
            if len(block.encode()) >= settings.case_size:
                whole, block = [*whole, block[:-1]], ""
        expected += whole or [block[:-1]]
    assert [case.text for case in segment(works, settings)[0]] == expected


def test_a_case_belongs_to_the_work_that_gave_it_most():
    works = [Work("short", "x", None, "aa"), Work("long", "x", None, "bbbbbbbb")]
    [case], _ = segment(works, Pretext(case_size=10, join=True))
    assert (case.text, case.work) == ("aa bbbbbbbb", "long")


def test_whole_works_are_not_cut():
    [case], dropped = segment([Work("w", "x", None, "a\n" * 999 + "b")], Pretext(whole_works=True))
    assert (case.text, dropped) == ("a " * 999 + "b", 0)


@given(WORKS, st.integers(1, 8), st.booleans())
def test_a_case_of_words_has_that_many_and_ends_at_the_last(works, words, join):
    cases, _ = segment(works, Pretext(case_size=f"{words}w", join=join))
    runs = {}
    for work in works:
        runs.setdefault(work.label if join else work.name, []).extend(split_words(work.text))
    expected = [run[at : at + words] for run in runs.values() for at in range(0, max(len(run) - words + 1, 1), words)]
    assert [split_words(case.text) for case in cases] == expected
    assert all(case.text == case.text.strip() for case in cases)


def test_the_sign_after_a_cases_last_word_begins_the_next():
    cases, _ = segment([Work("w", "x", None, "One, two. Three\nfour five")], Pretext(case_size="2w"))
    assert [case.text for case in cases] == ["One, two", ". Three four"]


def test_words_are_those_of_the_built_in_classifiers():
    signs = (chr(code) for code in range(0x110000) if unicodedata.category(chr(code)) not in ("Cn", "Co", "Cs"))
    text = " ".join(f"{sign}a{sign}語{sign}" for sign in signs)
    ours, theirs = word_pattern().findall(text), split_words(text)
    assert next((pair for pair in zip_longest(ours, theirs) if pair[0] != pair[1]), None) is None


def test_sizes_in_words_are_stored_named_and_drawn_apart_from_sizes_in_bytes(cli):
    write_folder("essays")
    assert cli("run -c markov -p essays --case-size 50w 100w 300 600").status == 0
    shown = cli("report --details --output report")
    assert "essays [50-word cases]" in shown.out and "essays [300-byte cases]" in shown.out
    assert {path.stem for path in Path("report").rglob("curve-*.svg")} == {"curve-case-size", "curve-case-words"}


@pytest.mark.parametrize(("size", "message"), [("0w", "at least 1"), ("5kb", "as in 500w"), ("w", "as in 500w")])
def test_a_size_that_is_none_is_refused(cli, size, message):
    cli("run -c markov -p FEDS --case-size", size).refuses("--case-size", message)


def test_a_spec_may_give_the_size_in_words(cli):
    write_folder("essays")
    spec = "format: 2\nname: short\npretext: {case_size: %s}\nsources: {all: {path: essays, layout: true}}\n"
    spec += "works: [{from: all}]\ntotals: {classes: 2, works: 10}"
    assert cli("show --format json", save("short.yaml", spec % "100w")).json["classes"][0]["train_cases"] == 12
    cli("show", save("short.yaml", spec % "100 words")).refuses("case_size", "as in 500w")
