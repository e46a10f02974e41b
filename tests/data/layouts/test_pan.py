import json
from pathlib import Path

import pytest

from support.writing import save, write

CANDIDATES = ["candidate00001", "candidate00002"]
ANSWERS = {"unknown00001.txt": CANDIDATES[1], "unknown00002.txt": "<UNK>", "unknown00003.txt": CANDIDATES[0]}


def save_problem(folder="set", candidates=CANDIDATES, answers=ANSWERS, unknown="unknown", is_earlier=False):
    for name in CANDIDATES:
        for number in (1, 2):
            save(f"{folder}/{name}/known0000{number}.txt", write(name, number))
    for number, (name, author) in enumerate(ANSWERS.items(), 3):
        save(f"{folder}/unknown/{name}", write(author, number))
    file, folder_key, truth_key = (
        ("meta-file", "folder", "ground-truth") if is_earlier else ("problem-info", "unknown-folder", "ground_truth")
    )
    authors = [{"author-name": name} for name in candidates]
    save(f"{folder}/{file}.json", json.dumps({folder_key: unknown, "candidate-authors": authors, "language": "EN"}))
    truth = [{"unknown-text": name, "true-author": author} for name, author in answers.items()]
    save(f"{folder}/ground-truth.json", json.dumps({truth_key: truth}))


@pytest.mark.parametrize("is_earlier", [False, True])
def test_the_ground_truth_labels_the_test_works(export, cli, is_earlier):
    save_problem(is_earlier=is_earlier)
    save("set/unknown/stray.txt", "It has no answer.")
    read_back = export()
    assert read_back.labels_and_splits == [
        *((name, "train") for name in CANDIDATES for _ in "12"),
        *((CANDIDATES[1], "test"), ("<UNK>", "aside"), (CANDIDATES[0], "test")),
    ]
    assert all(part in read_back.notices for part in ("--layout pan", "1 set-aside", "stray.txt"))
    assert cli("run -c majority -p set --whole-works --format json").json[0]["correct"] == 1
    [caution] = json.loads(next(Path("results").rglob("*.json")).read_bytes())["problem"]["cautions"]
    assert "1 test work by none of the candidates" in caution


def test_without_the_ground_truth_the_candidates_are_run_in_folds(export):
    save_problem()
    Path("set/ground-truth.json").unlink()
    assert export().labels_and_splits == [(name, None) for name in CANDIDATES for _ in "12"]


def test_a_collection_is_a_suite(export, cli):
    names = ["problem00001", "problem00002"]
    for name in names:
        save_problem(f"set/{name}")
    save("set/collection-info.json", json.dumps([{"problem-name": name, "language": "en"} for name in names]))
    export().refuses_with("is a suite of 2 problems.*--suite set")
    outcome = cli("run -c majority --suite set --format json")
    assert [row["problem"] for row in outcome.json] == names
    assert "collection-info" not in outcome.err


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"candidates": [*CANDIDATES, "../other"]}, "problem-info.json: names '../other', which is not in"),
        ({"unknown": "../other"}, "problem-info.json: names '../other', which is not in"),
        ({"answers": {"../../other/1.txt": CANDIDATES[0]}}, "ground-truth.json: names '../../other/1.txt'"),
        ({"candidates": [*CANDIDATES, "link"]}, "a link out of the problem's folder"),
        ({"candidates": [*CANDIDATES, "unknown"]}, "both a candidate and the folder of unknown texts"),
        ({"answers": {"unknown00001.txt": "candidate3"}}, "'candidate3', the author of unknown00001.txt, is no"),
        ({"answers": {}}, "ground-truth.json: has no answers"),
        ({"candidates": [1]}, r"problem-info.json: .*candidate-authors\[0\]"),
    ],
)
def test_a_faulty_problem_is_refused(export, changes, message):
    save_problem(**changes)
    save("other/1.txt", "It lies outside the problem.")
    Path("set/link").symlink_to("../other")
    export().refuses_with(message)
    assert "--layout" not in export().err
