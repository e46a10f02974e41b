"""tbench beside what a researcher would write with scikit-learn, on the real texts. The peer goes first."""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from support.commands import TBENCH
from support.writing import save
from tbench.classifiers.markov import Markov
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.model_selection.prepare import normalised_problem

PEERS = Path(__file__).with_name("peers")
SIDES = pytest.mark.parametrize("side", ["peer", "tbench"])
FASTER = {"time": 1 / 3, "memory": 1}
AGAINST_THE_SVM = [
    ("trec", "peer", {}),
    ("trec", "ensemble", {"time": 2, "megabytes": 700}),
    ("banking77", "peer", {}),
    ("banking77", "ensemble", {"time": 4, "megabytes": 1000}),
    ("r8", "peer", {}),
    ("r8", "svm", FASTER),
    ("r8", "ensemble", {"time": 2, "megabytes": 700}),
    ("30 MB", "peer", {}),
    ("30 MB", "svm", FASTER),
]


@pytest.fixture
def exports(cli, real_texts):
    return [
        save(f"{each.name}.jsonl", cli("export --with-labels", each.name).out)
        for each in catalogue.select(["tbench96"], [])
    ]


@pytest.fixture
def slow(benchmark):
    return lambda: benchmark.disabled and pytest.skip("it is slow, and a quicker benchmark runs the same code")


def run(classifier, problem):
    return [*TBENCH, "run", "-c", classifier, "-p", problem, "--force", "--format", "json"]


def write_books(folder, authors=5, size=6_000_000):
    """The first books of the authors with most text, to `size` characters each. The last fifth is the test split."""
    books, sizes = normalised_problem(catalogue.find("gutenberg45"), DownloadCache()).works, Counter()
    for book in books:
        sizes[book.label] += len(book.text)
    for author, _ in sizes.most_common(authors):
        left = size
        for number, book in enumerate(book for book in books if book.label == author):
            if left > 0:
                save(Path(folder, "train" if left > size / 5 else "test", author, f"{number}.txt"), book.text[:left])
            left -= len(book.text)


@SIDES
def test_the_whole_command(measure, exports, side):
    group = "markov on Tbench96, whole command"
    if side == "peer":
        output = measure(group, [sys.executable, PEERS / "bigram_bayes.py", *exports], rounds=3)
    else:
        output = measure(group, [*TBENCH, "run", "-c", "markov", "--force"], rounds=9, time=1 / 10)
    assert all(path.stem in output for path in exports) and "unavailable" not in output


@SIDES
def test_the_counting_kernel(measure, exports, side):
    texts = [json.loads(line)["text"] for path in exports for line in path.read_bytes().splitlines()]
    chain, vectorizer = Markov().fit(["a"], ["a"]), CountVectorizer(analyzer="char", ngram_range=(2, 2))
    if side == "peer":
        counts = measure("markov's counting", lambda: vectorizer.fit_transform(texts), rounds=3)
    else:
        counts = measure("markov's counting", lambda: chain.count(texts).counts, rounds=9, time=1 / 50)
    assert counts.sum() > 0.9 * sum(map(len, texts))


@pytest.mark.parametrize("side", ["peer", "from source files", "from prepared works"])
def test_gutenberg(measure, own_cache, slow, side):
    def forget():
        shutil.rmtree(own_cache / "prepared", ignore_errors=True)

    if side == "peer":
        slow()
        files = [file for each in catalogue.find("gutenberg45").spec_file().files.values() for file in each]
        books = [[str(DownloadCache().path(file.pin)), file.source.encoding, file.fields["label"]] for file in files]
        command = [sys.executable, PEERS / "leave_one_out.py", save("books.json", json.dumps(books))]
        correct = int(measure("gutenberg45", command, rounds=1))
    else:
        if is_prepared := side == "from prepared works":
            slow()
            normalised_problem(catalogue.find("gutenberg45"), DownloadCache())
        command, name = run("markov", "gutenberg45"), f"markov on gutenberg45, {side}"
        output = measure("gutenberg45", command, 3, None if is_prepared else forget, name=name, time=1 / 10, memory=1)
        correct = json.loads(output)[0]["correct"]
    assert correct == pytest.approx(281, abs=5)


@pytest.mark.parametrize(
    ("problem", "side", "target"), AGAINST_THE_SVM, ids=[f"{problem}-{side}" for problem, side, _ in AGAINST_THE_SVM]
)
def test_against_the_svm(measure, real_texts, cli, slow, problem, side, target):
    if problem != "trec":
        slow()
    if problem == "30 MB":
        write_books(problem)
    cases = save("cases.jsonl", cli("export --with-labels", problem).out)
    if side == "peer":
        accuracy = float(measure(problem, [sys.executable, PEERS / "char_svm.py", cases], rounds=1))
    else:
        output = measure(problem, run(side, problem), rounds=1, name=f"{side} on {problem}", **target)
        accuracy = json.loads(output)[0]["accuracy"]
    assert accuracy > 0.8
