"""What a stored result depends on, where a mistake would serve a stale one."""

from pathlib import Path

import tbench
from support.writing import save
from tbench.results.store import ResultsFolder

SAYS_FILE = '''
from pathlib import Path

class Mine:
    """Names the class that is in a file.

    The file is read at each fit.
    """

    citation = "@misc{mine,}"

    def __init__(self, file="first.txt"):
        self.file = file

    @property
    def depends_on(self):
        return [self.file]

    def fit(self, texts, labels):
        self.label_ = Path(self.file).read_text()

    def predict(self, texts):
        return [self.label_] * len(texts)
'''


def write_plugin():
    for name in "first.txt", "second.txt":
        Path(name).write_text("Ashdown")
    return save("mine.py", SAYS_FILE)


def is_cached(*arguments, **options):
    [row] = tbench.run(*arguments, debug=True, **options)
    assert row["status"] == "ok"
    return row["cached"]


def test_a_file_that_only_a_tuned_value_names_is_in_the_key(essays):
    plugin, tune = str(write_plugin()), "file=first.txt,second.txt"
    assert [is_cached(plugin, "essays", tune=tune) for _ in range(2)] == [False, True]
    Path("second.txt").write_text("Brightwell")
    assert not is_cached(plugin, "essays", tune=tune)


def test_the_official_metric_is_in_the_key_only_where_it_chooses_values(essays):
    def run(metric):
        spec = "name: p\nsources: {texts: {path: essays, layout: true}}\nworks: [{from: texts}]\nmetric: "
        Path("p.yaml").write_text(spec + metric)
        return is_cached("markov", "p.yaml"), is_cached("markov", "p.yaml", tune="order=1,2")

    assert [run("accuracy"), run("macro-f1")] == [(False, False), (True, False)]


def test_a_result_carries_its_classifiers_first_line_and_citation(essays):
    is_cached(str(write_plugin()), "essays")
    [result] = ResultsFolder(Path("results")).read_all()
    info = result.classifier
    assert (info.description, info.citation) == ("Names the class that is in a file.", "@misc{mine,}")
