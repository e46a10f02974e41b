"""What the built-in specs say of themselves, and where that is shown."""

import re
import runpy

import pytest

from support import ROOT
from tbench.data import catalogue
from tbench.plugins import registry
from tbench.plugins.fingerprints import identify

ENTRIES = catalogue.built_in()


@pytest.mark.parametrize("name", ENTRIES)
def test_a_problem_has_terms_and_citations_that_any_style_can_print(name):
    info = ENTRIES[name].info
    assert info.title and info.kind and info.texts
    assert info.licences or not ENTRIES[name].spec_file().pins
    entries = info.citation.split("@")[1:]
    assert entries and info.citation.isascii()
    for entry in entries:
        assert {"author", "title", "year"} <= set(re.findall(r"(\w+) = \{", entry))
        assert entry.count("{") == entry.count("}")


def test_problems_that_share_texts_are_a_family():
    families = {}
    for entry in ENTRIES.values():
        families.setdefault(entry.info.family, set()).add(entry.name)
    del families[""]
    pairs = [{f"aaac-{letter}" for letter in pair} for pair in ("ab", "de", "ij")]
    assert list(families.values()) == [
        {"FEDS", "federalist"},
        {"EZRA", "WY"},
        *pairs,
        {"gutenberg45", "genres-en"},
        {"sst2", "mr", "subj"},
    ]


def test_the_pages_of_problems_are_what_the_specs_give():
    pages = runpy.run_path(ROOT / "scripts/catalogue.py")["pages"]()
    assert pages == {path: path.read_text("utf-8") for path in (ROOT / "docs").resolve().glob("problems*.md")}


def test_list_gives_suites_first_and_their_problems_on_request(cli):
    plain, one = cli("list").out, cli("list nlp").out
    assert re.search(r"^authors +20 ", plain, re.MULTILINE) and "novels-en" not in plain
    assert re.search(r"^tweet-irony .* f1:irony ", one, re.MULTILINE) and "FEDS" not in one
    assert cli("list --suite nlp").out == one
    assert [each["name"].lower() for each in cli("list --format json").json["problems"]] == list(ENTRIES)
    cli("list nlq").refuses("Did you mean 'nlp'?")
    cli("show nlp").refuses("tbench list nlp")


def test_list_describes_each_built_in_as_its_results_do(cli):
    for listed in cli("list --format json").json["classifiers"]:
        info = identify(registry.resolve(listed["name"])).info
        assert listed["description"] == (f"Dummy: {info.description}" if info.dummy else info.description)


def test_show_gives_published_figures_and_sizes_without_the_texts(cli):
    shown = " ".join(cli("show trec").out.split())
    assert "by accuracy: CNN-rand 91.2%" in shown and "train=5452, test=500" in shown
    assert "both sides of the split" in " ".join(cli("show jojo").out.split())
