"""The page that `attribute --output` writes."""

import json
import re
from pathlib import Path

import lxml.html
import numpy as np
import pytest

from support.writing import AUTHORS, CHINESE, LATIN, save, write, write_folder
from tbench.attribution.components import principal_components
from tbench.model import Work

ATTRIBUTE = "attribute --known known -c naive-bayes --closed --format json"
PLUGIN = """
from tbench.classifiers.naive_bayes import NaiveBayes

class Mine(NaiveBayes):
    {}
"""


def read_page():
    return lxml.html.fromstring(Path("evidence/attribution.html").read_text())


def words_of(element):
    return " ".join(element.text_content().split())


def shown_text(excerpts):
    return "".join("".join(each.text_content().split()) for one in excerpts for each in one.findall("p[@dir]"))


def test_the_answer_and_its_grounds_come_first_and_names_stay_text(cli):
    write_folder("known", ["Ashdown", "<b>x&y"], train=3, test=0, split=False, words=800)
    files = save("asked.txt", write("Ashdown", "new", 1000)), save("empty.txt", "")
    answers = cli(ATTRIBUTE, "--output", "evidence", *files).json
    page = read_page()
    opening = words_of(page.body).split("The candidates, best first")[0]
    for phrase in ("<b>x&y", "it is empty", "What they assume", "Verdict: Ashdown", "95% interval"):
        assert phrase in opening
    assert not page.findall(".//b") and page.findtext(".//p/code") == "--closed"
    assert "The margin is" in words_of(page) and "The score says" in words_of(page)
    method = words_of(page.get_element_by_id("method-text"))
    assert "Ashdown (3 works)" in method and "naive-bayes" in method and "assumed to be among" in method
    assert json.loads(Path("evidence/attribution.json").read_text()) == answers


@pytest.mark.parametrize("letters", [LATIN, CHINESE], ids=["latin", "chinese"])
def test_the_whole_text_is_shown_by_segment_and_the_plot_leads_to_it(cli, letters):
    write_folder("known", AUTHORS, train=3, test=0, split=False, words=1000, letters=letters)
    first, second = (write(author, "new", 1500, letters) for author in ("Ashdown", "Carmody"))
    text = f"{first}{second[:900]} </div><script>secret</script> \u202bright\u202c {second[900:]}"
    ran = cli(ATTRIBUTE, "--window", "300w", "--step", "150w", "--output", "evidence", save("asked.txt", text))
    page = read_page()
    assert "holds the questioned text" in ran.err and "holds the questioned text" in words_of(page)
    assert "secret" not in Path("evidence/attribution.json").read_text()
    excerpts = page.find_class("excerpt")
    [segments] = [each["segments"] for each in ran.json]
    assert [each["closest"] for each in segments] == ["Ashdown", "Carmody"]
    names = {words_of(each): each.get("data-tags") for each in page.find_class("name")}
    for number, segment in enumerate(segments, 1):
        tag = names[segment["closest"]]
        own = [each for each in excerpts if each.get("data-tags") == tag]
        assert shown_text(own) == "".join(text[slice(*segment["characters"])].split())
        [colour] = re.findall(rf'"{tag}"] {{ --candidate: (#\w+)', page.findtext(".//style"))
        for figure in ("scores-1", f"features-1-{number}", "map"):
            assert colour.lower() in Path(f"evidence/{figure}.svg").read_text()

    links = page.find_class("plot")[0].findall("nav/a")
    assert [each.get("href") for each in links] == [f"#{each.get('id')}" for each in excerpts]
    lefts = [float(re.findall(r"[\d.]+", each.get("style"))[0]) / 100 for each in links]
    svg = Path("evidence/scores-1.svg").read_text()
    [change] = re.findall(r'<path d="M ([\d.]+) [^>]*stroke: #333333', svg)
    place = lefts[[each.get("data-tags") for each in excerpts].index(names["Carmody"])]
    assert place == pytest.approx(float(change) / float(re.findall(r'width="([\d.]+)pt', svg)[0]), abs=1e-4)

    saved = {each.get("download") for each in page.findall(".//a[@download]")}
    assert saved == {path.name for path in Path("evidence").glob("*.[ps][dv][fg]")} and len(saved) == 8


@pytest.mark.parametrize(
    "options", ["-c cosine-delta", "-c naive-bayes --mask 20", "-c naive-bayes --tune smoothing=0.01,30"]
)
def test_the_reasons_are_those_of_the_model_that_gave_the_scores(cli, options):
    write_folder("known", AUTHORS, train=3, test=0, split=False, words=500)
    asked = save("asked.txt", write("Ashdown", "new", 400))
    [answer] = cli(f"attribute --known known {options} --format json --output evidence", asked).json
    text = words_of(read_page())
    assert "the method's own reasons" in text and "not the reasons" not in text
    assert f"which is {answer['ranking'][0]['margin']:+.3f}." in text


@pytest.mark.parametrize("body", ["explain = None", "def explain(self, texts, a, b): raise ValueError('not today')"])
def test_without_reasons_the_words_are_labelled_as_a_description(cli, body):
    write_folder("known", AUTHORS[:2], train=3, test=0, split=False, words=500)
    for path in Path("known/Ashdown").iterdir():
        save(path, path.read_text().replace(";", " whilst"))
    save("mine.py", PLUGIN.format(body))
    asked = save("asked.txt", write("Ashdown", "new", 500).replace(";", " whilst"))
    ran = cli("attribute --known known -c mine.py:Mine --output evidence", asked)
    assert ran.status == 0 and ("not today" in ran.err) == ("raise" in body)
    page = read_page()
    assert "not the reasons" in words_of(page) and "own reasons." not in words_of(page)
    assert "whilst" in words_of(page.find(".//table[@data-name='words']/tbody"))


@pytest.mark.parametrize(("grounds", "tag"), [("", ""), ("--closed", "candidate-1")])
def test_a_text_in_one_hand_is_tinted_only_by_a_verdict(cli, grounds, tag):
    write_folder("known", AUTHORS[:2], train=3, test=0, split=False, words=500)
    cli(f"attribute --known known -c naive-bayes {grounds} --output evidence", save("a.txt", write("Ashdown", "new")))
    assert {each.get("data-tags") for each in read_page().find_class("excerpt")} == {tag}


def test_the_map_puts_a_text_among_its_authors_works():
    works = [Work(f"{name} {n}", name, None, write(name, str(n), 3000)) for name in AUTHORS for n in range(3)]
    found = principal_components(works, [write(name, "new", 1000) for name in AUTHORS])
    centres = np.array([found.works[name].mean(axis=0) for name in AUTHORS])
    assert [np.linalg.norm(centres - place, axis=1).argmin() for place in found.texts] == list(range(len(AUTHORS)))
    samples = np.concatenate([*found.samples.values(), found.texts])
    assert samples.var(axis=0) / found.n_words == pytest.approx(found.variance)
    assert principal_components(works[:2], [works[0].text]) is None


def test_the_page_names_each_file_by_as_much_of_its_path_as_tells_it_apart(cli, tmp_path):
    write_folder("known", AUTHORS, train=2, test=0, split=False)
    absolute = [save(tmp_path / "private" / name, "") for name in ("old/a.txt", "new/a.txt", "new/b.txt")]
    assert cli(ATTRIBUTE, "--output", "evidence", *absolute, save("drafts/c.txt", "")).status == 0
    files = [each["file"] for each in json.loads(Path("evidence/attribution.json").read_text())]
    assert files == ["old/a.txt", "new/a.txt", "b.txt", "drafts/c.txt"]
