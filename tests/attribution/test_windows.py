"""Verdicts along a text, and the page that shows them."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from support.writing import AUTHORS, CHINESE, LATIN, save, write, write_folder

ATTRIBUTE = "attribute --known known -c naive-bayes --format json"


def splice(*authors, letters=LATIN):
    parts = [write(author, "new", 2000, letters) for author in authors]
    return save("spliced.txt", "".join(parts)), len(parts[0].encode())


@pytest.mark.parametrize("letters", [LATIN, CHINESE], ids=["latin", "chinese"])
@pytest.mark.parametrize(("second", "verdict"), [("Carmody", "Carmody"), ("Stranger", None)])
def test_the_verdict_changes_where_the_author_does(cli, letters, second, verdict):
    write_folder("known", AUTHORS, train=4, test=0, split=False, words=1500, letters=letters)
    path, joint = splice("Ashdown", second, letters=letters)
    windows = cli(ATTRIBUTE, "--window", 3000, path).json[0]["windows"]
    assert (windows[0]["start"], windows[-1]["end"]) == (0, path.stat().st_size)
    assert all(one["end"] == other["start"] for one, other in pairwise(windows))
    assert {each["verdict"] for each in windows if each["end"] <= joint} == {"Ashdown"}
    assert {each["verdict"] for each in windows if each["start"] >= joint} == {verdict}


def test_a_window_too_small_for_a_verdict_is_refused(cli):
    cli(ATTRIBUTE, "--window", 100, "absent.txt").refuses("--window must be at least 500")


def test_the_page_shows_the_evidence_and_keeps_names_as_text(cli):
    write_folder("known", ["Ashdown", "<b>x&y"], train=3, test=0, split=False, words=800)
    for path in Path("known/Ashdown").iterdir():
        save(path, path.read_text().replace(";", " whilst"))
    files = save("asked.txt", write("Ashdown", "new", 1000).replace(";", " whilst")), save("empty.txt", "")
    answers = cli(ATTRIBUTE, "--output", "evidence", *files).json
    page = Path("evidence/attribution.html").read_text()
    for phrase in (
        "Verdict: Ashdown",
        "95% interval",
        "whilst",
        "not the reasons",
        "<img",
        "it is empty",
        "&lt;b&gt;x",
    ):
        assert phrase in page
    assert "<b>x" not in page
    assert "Ashdown" in Path("evidence/scores-1.svg").read_text()
    assert json.loads(Path("evidence/attribution.json").read_text()) == answers


def test_the_page_names_each_file_by_as_much_of_its_path_as_tells_it_apart(cli, tmp_path):
    write_folder("known", AUTHORS, train=2, test=0, split=False)
    absolute = [save(tmp_path / "private" / name, "") for name in ("old/a.txt", "new/a.txt", "new/b.txt")]
    assert cli(ATTRIBUTE, "--output", "evidence", *absolute, save("drafts/c.txt", "")).status == 0
    files = [each["file"] for each in json.loads(Path("evidence/attribution.json").read_text())]
    assert files == ["old/a.txt", "new/a.txt", "b.txt", "drafts/c.txt"]
