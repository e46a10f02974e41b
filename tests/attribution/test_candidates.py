"""What is learned from, and how it is cut."""

import json
import shutil
import textwrap
from pathlib import Path

import pytest

from support.writing import AUTHORS, save, write, write_folder

ATTRIBUTE = "attribute --known known --closed --format json"
SPY = """
import json

class Spy:
    def fit(self, texts, labels, groups):
        with open("fits.jsonl", "a") as log:
            print(json.dumps({"works": sorted(set(groups)), "longest": max(map(len, texts))}), file=log)
        self.label = min(labels)
        return self

    def predict(self, texts):
        return [self.label] * len(texts)
"""


@pytest.fixture(autouse=True)
def _known(_apart_from_the_world):
    write_folder("known", AUTHORS, train=3, test=0, split=False, words=800)
    save("asked.txt", write("Ashdown", "new", 800))


def candidates(answer):
    return sorted(each["candidate"] for each in answer["ranking"])


def spied(cli, *arguments):
    outcome = cli("attribute --format json --closed --debug -c", save("spy.py", SPY), *arguments)
    assert outcome.status == 0, outcome.err
    return outcome, [json.loads(line) for line in Path("fits.jsonl").read_text().splitlines()]


KNOWN = write("Ashdown", 0, 800)
COPIES = {
    "itself": KNOWN,
    "rewrapped": textwrap.fill(KNOWN.upper().replace(";", ","), 30),
    "excerpt": KNOWN[1000:2000],
    "longer": write("Ashdown", "preface", 2000) + KNOWN,
}


@pytest.mark.parametrize("copy", COPIES)
def test_no_fit_sees_a_copy_and_its_author_stays_a_candidate(cli, copy):
    outcome, fits = spied(cli, "--known", "known", save("copy.txt", COPIES[copy]))
    assert "Ashdown/0.txt" in outcome.err
    assert not any("Ashdown/0.txt" in fit["works"] for fit in fits)
    assert (candidates(outcome.json[0]), len(fits[-1]["works"])) == (list(AUTHORS), 8)


@pytest.mark.parametrize(("folder", "files"), [("unknown", 2), ("Questioned", 2), ("DISPUTED", 2), ("letters", 1)])
def test_a_folder_of_questioned_texts_is_no_candidate(cli, folder, files):
    paths = [save(f"known/{folder}/{number}.txt", write("Ashdown", f"new {number}", 800)) for number in range(files)]
    outcome = cli(ATTRIBUTE, "-c", "naive-bayes", paths[0])
    assert f"'{folder}' is no candidate" in outcome.err
    assert (outcome.json[0]["verdict"], candidates(outcome.json[0])) == ("Ashdown", list(AUTHORS))


def test_one_candidate_is_refused_without_impostors(cli):
    shutil.rmtree("known/Carmody")
    cli(ATTRIBUTE, *Path("known/Brightwell").iterdir()).refuses(
        "at least two candidates", "only 'Ashdown'", "--impostors"
    )


@pytest.mark.parametrize(("lone", "caution"), [(AUTHORS[:1], "could not be held out"), (AUTHORS, "too high")])
def test_a_candidate_with_one_work_is_allowed_with_a_caution(cli, lone, caution):
    for author in lone:
        shutil.rmtree(f"known/{author}")
        save(f"known/{author}/book.txt", write(author, words=2400))
    [answer] = cli(ATTRIBUTE, "-c", "naive-bayes", "asked.txt").json
    assert answer["verdict"] == "Ashdown"
    assert "only one known work by Ashdown" in answer["cautions"][0] and caution in answer["cautions"][0]


@pytest.mark.parametrize(
    ("pretext", "options", "least", "most"),
    [
        ("{}", [], 999, 1100),
        ("{case_size: 2000}", [], 2000, 2100),
        ("{whole_works: true}", [], 4000, 6000),
        ("{whole_works: true}", ["--case-size", 300], 300, 400),
    ],
)
def test_cases_are_cut_as_the_spec_and_the_options_say(cli, pretext, options, least, most):
    works = ", ".join(f"{{from: {author}, label: {author}}}" for author in AUTHORS)
    sources = ", ".join(f"{author}: {{path: known/{author}}}" for author in AUTHORS)
    classes = ", ".join(f"{author}: {{works: 3}}" for author in AUTHORS)
    spec = f"name: hands\npretext: {pretext}\nclasses: {{{classes}}}\nworks: [{works}]\nsources: {{{sources}}}"
    _, fits = spied(cli, "--known", save("hands.yaml", spec), *options, "asked.txt")
    assert all(least <= fit["longest"] <= most for fit in fits)


@pytest.mark.parametrize(
    ("options", "works"),
    [("--folds 2", [4, 5, 9]), ("--protocol leave-one-out", [8] * 9 + [9]), ("--train-works 1", [3] * 4)],
)
def test_the_protocol_is_the_users(cli, options, works):
    _, fits = spied(cli, "--known", "known", *options.split(), "asked.txt")
    assert [len(fit["works"]) for fit in fits] == works


def test_a_table_is_read_with_runs_options_and_a_method_is_tuned(cli):
    rows = [f"{author}\t{' '.join(write(author, work).split())}" for author in AUTHORS for work in range(4)]
    save("rows.tsv", "\n".join(rows))
    options = "--no-header --columns text=2,label=1 --tune order=1,2 --protocol leave-one-out --skip-class Carmody"
    [answer] = cli(f"attribute --known rows.tsv -c markov-smoothed --closed --format json {options} asked.txt").json
    assert (answer["verdict"], candidates(answer)) == ("Ashdown", list(AUTHORS[:2]))


def test_with_closed_the_disputed_federalist_papers_go_to_madison(cli, real_texts):
    works = map(json.loads, cli("export federalist --works").out.splitlines())
    files = [save(f"{n}.txt", work["text"]) for n, work in enumerate(works) if work["label"] == "disputed"]
    answers = cli("attribute --known federalist --closed --folds 2 --format json", *files).json
    assert [answer["verdict"] for answer in answers] == ["madison"] * 12
