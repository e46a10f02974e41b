"""What people share, a results folder or a report, holds no secret, no private sentence and no private folder."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import tbench
from support.plugins import plugin
from support.writing import save, write, write_folder

SECRET = "zq81-Planted-77xk"
SENTENCE = "the patient was seen on tuesday"
FOLDER = "confidential client"

LLM = """
import os
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline

class Llm(BaseEstimator):
    def __init__(self, api_key=None, extra=None, token_pattern="[a-z/]+", analyzer="char", max_tokens=4096, lang="en"):
        self.api_key, self.extra, self.token_pattern = api_key, extra, token_pattern
        self.analyzer, self.max_tokens, self.lang = analyzer, max_tokens, lang

    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))
        {fit}
        return self

    def predict(self, texts):
        return [self.classes_[str(self.extra).endswith("2")]] * len(texts)

classifier = {made}
"""
PROGRAM = """
import json, sys
train, test, output = sys.argv[-3:]
open(output, "w").write((json.loads(open(train).readline())["label"] + "\\n") * len(open(test).readlines()))
"""


def llm(made="Llm()", fit="", path="llm.py"):
    return save(path, LLM.format(made=made, fit=fit))


def contents(*folders):
    files = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    assert files
    return {str(path): f"{path}\n{path.read_bytes().decode(errors='replace')}" for path in files}


def holders(text, *folders):
    """The files that hold the text in their contents or their names."""
    return [name for name, held in contents(*folders).items() if text in held]


def publish(cli, *arguments):
    """Run and report, and return all that was printed."""
    outcomes = [cli("run -p essays --format json", *arguments), cli("report --output paper")]
    assert [each.status for each in outcomes] == [0, 0], outcomes
    return "".join(each.out + each.err for each in outcomes)


@pytest.mark.parametrize(
    "made",
    [
        "Llm(api_key=os.environ['PLAIN'])",
        "make_pipeline(Llm(extra='word ' * 135 + os.environ['PLAIN'] + ' word' * 135))",
        "Llm(extra='Prefix ' + os.environ['PLAIN'])",
    ],
)
def test_text_from_the_environment_is_hidden_and_reproduced(cli, essays, monkeypatch, made):
    monkeypatch.setenv("PLAIN", SECRET)
    llm(made)
    assert "Planted" not in publish(cli, "-c", "llm.py") + cli("show llm.py --format json").out
    assert holders("Planted", "results", "paper") == []
    assert [(each["status"], each["changes"]) for each in cli("reproduce paper --format json").json] == [("same", [])]


@pytest.mark.parametrize(
    "parameters",
    [
        {"api_key": SECRET},
        {"accessToken": SECRET.encode()},
        {"auth": ("me", SECRET)},
        {"headers": {"Authorization": f"Bearer {SECRET}"}},
        {"headers": [("X-Api-Key", SECRET)]},
        {"options": {"inner": {"password": f"it's {SECRET}"}}},
        {"url": f"https://me:{SECRET}@example.invalid/v1"},
        {"url": f"https://example.invalid/v1?model=a&key={SECRET}"},
        {"url": f"https://example.invalid/weights?expires=1&sig={SECRET}"},
        {"api_key_backup": SECRET},
        {"jwt": SECRET},
    ],
)
def test_a_parameter_that_is_named_like_a_secret_is_hidden_at_any_depth(essays, parameters):
    from sklearn.dummy import DummyClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    step = FunctionTransformer(inv_kw_args=parameters)
    results = tbench.run(make_pipeline(step, DummyClassifier()), essays)
    assert "Planted" not in results.compare().render("html")
    assert holders("Planted", "results") == [] != holders("<hidden-", "results")


def test_ordinary_parameters_are_shown(cli, essays, monkeypatch):
    for name, value in {"A": "en", "B": "char", "MAX_TOKENS": "4096", "USE_AUTH": "1"}.items():
        monkeypatch.setenv(name, value)
    llm()
    shown = cli("show llm.py --format json").json["parameters"]
    expected = {"token_pattern": "'[a-z/]+'", "analyzer": "'char'", "max_tokens": "4096", "lang": "'en'"}
    assert shown == {"api_key": "None", "extra": "None", **expected}


@pytest.mark.parametrize(
    ("variable", "value", "made", "shown"),
    [
        ("PROFILE", "balanced", "Llm(extra='balanced')", "'balanced'"),
        ("STAGE", "transformer", "Llm(extra='columntransformer')", "'columntransformer'"),
        ("SLURM_JOB_NAME", "second-try", "Llm(extra='second-try')", "'second-try'"),
        ("UNUSED", "", "Llm(extra={'oov_token': '<OOV>'})", "{'oov_token': '<OOV>'}"),
        ("UNUSED", "", "Llm(extra={'api_key_env': 'MY_KEY'})", "{'api_key_env': 'MY_KEY'}"),
    ],
)
def test_a_value_that_only_resembles_a_secret_is_shown(cli, monkeypatch, variable, value, made, shown):
    monkeypatch.setenv(variable, value)
    assert cli("show --format json", llm(made)).json["parameters"]["extra"] == shown


@pytest.mark.parametrize(
    ("variable", "value", "made"),
    [
        ("PLAIN", "swordfish", "Llm(extra='user_' + os.environ['PLAIN'])"),
        ("PLAIN", SECRET, f"Llm(extra=os.environ.get('PLAIN', {SECRET!r}))"),
        ("PASSWORD", "mackerel", "Llm(extra=os.environ.get('PASSWORD', 'mackerel'))"),
        ("LC_SENT_BY_SSH", SECRET, "Llm(extra=os.environ['LC_SENT_BY_SSH'])"),
    ],
)
def test_a_variable_that_only_resembles_an_ordinary_one_is_hidden(cli, monkeypatch, variable, value, made):
    monkeypatch.setenv(variable, value)
    shown = cli("show --format json", llm(made)).json["parameters"]["extra"]
    assert value not in shown and "<hidden-" in shown


def test_a_built_ins_default_is_shown_whatever_the_environment_holds(cli, monkeypatch):
    monkeypatch.setenv("MODEL", "FacebookAI/roberta-base")
    assert cli("show transformer --format json").json["parameters"]["model"] == "'FacebookAI/roberta-base'"


def test_a_password_that_is_a_common_word_does_not_garble_messages(cli, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "file")
    cli("attribute --known absent absent.txt").refuses("no such file")


def test_a_run_without_secrets_makes_no_slow_hash(cli, essays, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", SECRET + "-unused")
    monkeypatch.delattr("hashlib.pbkdf2_hmac")
    assert cli("run -c markov -p essays --debug").status == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", f"llm.py:api_key={SECRET}"],
        ["-c", "llm.py", "--tune", f"api_key={SECRET},{SECRET}"],
        ["-c", f"command:run={shlex.quote(sys.executable)} program.py --api-key {SECRET}"],
    ],
)
def test_a_typed_secret_is_not_stored_and_reproduce_says_how_to_give_it(cli, essays, monkeypatch, arguments):
    llm(fit=f"assert self.api_key[::-1] == {SECRET[::-1]!r}")
    save("program.py", PROGRAM)
    assert "Planted" not in publish(cli, *arguments)
    assert holders("Planted", "results", "paper") == []
    assert cli("report", *arguments[:2]).status == 0
    outcome = cli("reproduce paper")
    assert outcome.status == 1 and "Put that secret in an environment variable" in outcome.out
    monkeypatch.setenv("ANY", f"{SECRET}\n")  # As when it is read from a file.
    outcome = cli("reproduce paper")
    assert outcome.status == 0 and "Planted" not in outcome.out + outcome.err


def test_runs_that_differ_in_a_hidden_value_are_told_apart(cli, essays, monkeypatch):
    llm("Llm(extra=os.environ['PLAIN'])")
    cached = []
    for ending in "122":
        monkeypatch.setenv("PLAIN", SECRET + ending)
        cached += [row["cached"] for row in cli("run -c llm.py -p essays --format json").json]
    assert cached == [False, False, True]
    assert cli("run -c llm.py:api_key=first-key llm.py:api_key=second-key -p essays --results typed").status == 0
    assert len(cli("report --results typed --format json").json["classifiers"]) == 2


def test_no_message_quotes_a_secret(cli, essays):
    llm(f"Llm(api_key={SECRET!r})", fit="raise PermissionError(f'{self.api_key} was refused')")
    for line in ("run -c llm.py -p essays --format json", "check llm.py"):
        outcome = cli(line)
        assert "was refused" in outcome.out + outcome.err and "Planted" not in outcome.out + outcome.err
    assert holders("Planted", "results", "cache") == []
    for mistake in ("-c llm.py:token={0},token={0}", "-c markov --tune token={0},", "-c llm.py,token={0}"):
        outcome = cli("run -p essays " + mistake.format("other-Planted-key"))
        assert outcome.status == 2 and "Planted" not in outcome.err


def test_a_key_that_an_earlier_release_stored_is_hidden_and_its_file_is_named(cli, essays):
    llm()
    cli("run -c llm.py:api_key=placeholder -p essays")
    [path] = Path("results").rglob("*.json")
    path.write_text(re.sub(r"<hidden-\w+>", SECRET, path.read_text()).replace('"format":3', '"format":2'))
    outcome = cli("report --output paper")
    assert outcome.status == 0 and f"{path} holds a secret" in outcome.err
    assert "Planted" not in outcome.out + outcome.err and holders("Planted", "paper") == []


def test_a_failure_is_shared_by_its_kind_alone(cli, essays):
    plugin(fit=f"raise ValueError('could not convert {SENTENCE}')")
    outcome = cli("run -c mine.py markov -p essays --format json")
    traceback = Path(json.loads(outcome.out)[0]["traceback"])
    assert SENTENCE in outcome.err and str(traceback) in outcome.err
    assert traceback.is_relative_to(Path("cache").resolve()) and SENTENCE in traceback.read_text()
    assert cli("report --format json").json["problems"][0]["failed"] == {"mine.py": "ValueError"}
    cli("report --output paper")
    tbench.run(["mine.py", "markov"], essays).compare().save("notebook")
    assert holders("patient", "results", "paper", "notebook") == []


def test_a_failure_that_an_earlier_release_stored_is_reported_by_kind_and_moved_by_a_run(cli, essays):
    shutil.copytree(Path(__file__).parent / "formats/2/results", "results")
    outcome = cli("report --output paper")
    assert ".failure.txt holds a traceback" in outcome.err
    assert holders("ValueError: a sample", "paper") == [] != holders("ValueError", "paper")
    cli("run -c markov -p essays")
    assert holders("ValueError: a sample", "results") == [] != holders("ValueError: a sample", "cache")
    assert "failed on trees: ValueError." in cli("report").out


def test_a_report_has_as_much_of_a_path_as_tells_files_apart(cli, essays, tmp_path):
    words = "\n".join([*dict.fromkeys(write("Ashdown").lower().split()[:30]), *(f"absent{n}" for n in range(90))])
    lists = [save(tmp_path / FOLDER / name / "words.txt", words) for name in ("old", "new")]
    names = [f"burrows-delta:word_list={path}" for path in lists]
    publish(cli, "-c", *names)
    shown = {each["name"] for each in json.loads(Path("paper/report.json").read_text())["classifiers"]}
    assert shown == {"burrows-delta:word_list=old/words.txt", "burrows-delta:word_list=new/words.txt"}
    assert holders("confidential", "paper") == ["paper/experiment.yaml"]
    assert holders(tmp_path.name, "results", "paper") == []
    assert cli("report --format json -c", names[0]).json["classifiers"][0]["name"].endswith("=words.txt")
    assert [each["status"] for each in cli("reproduce paper --format json").json] == ["same", "same"]


def test_no_command_writes_what_is_private(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAIN", SECRET)
    private = tmp_path / FOLDER
    corpus = write_folder(private / "essays", train=4)
    for path in corpus.rglob("*.txt"):
        path.write_text(f"{SENTENCE} {path.read_text()}")
    good = llm(f"Llm(api_key=os.environ['PLAIN'], extra={str(private / 'weights.bin')!r})", path=private / "llm.py")
    quoting = plugin(private / "quoting.py", fit="raise ValueError(os.environ['PLAIN'] + ' '.join(texts))")
    missing = plugin(private / "missing.py", fit=f"open({str(private / 'absent.bin')!r})")
    program = "command:run=" + shlex.join([sys.executable, str(save(private / "program.py", PROGRAM)), SECRET])
    questioned = save(private / "letter.txt", write("Ashdown", 9))
    where = ["-p", corpus, "--results", tmp_path / "results"]

    outcomes = [cli("run -c markov", good, quoting, missing, program, *where)]
    cases = next(row["cases"] for row in cli("run -c markov --format json", *where).json)
    outcomes.append(cli("import theirs --as-published", save(private / "answers.txt", "Ashdown\n" * cases), *where))
    outcomes.append(cli("report --details --output paper", *where))
    outcomes.append(cli("report --output again --scores", shutil.copy("paper/scores.csv", private)))
    outcomes.append(cli("attribute --output page -c", program, "--known", corpus, questioned))
    tbench.run([good, quoting, program], corpus).compare().save("notebook")
    save(corpus / "train/Ashdown/new.txt", write("Ashdown", 20))
    outcomes.append(cli("run -c markov", *where))
    outcomes.append(cli("report --allow-stale --output stale", *where))
    assert [each.status for each in outcomes] == [1, 0, 0, 0, 0, 0, 0], outcomes
    assert "To renew" in outcomes[-1].err and not any("Planted" in each.out + each.err for each in outcomes)

    for name, held in contents("results", "paper", "again", "page", "notebook", "stale").items():
        if name.startswith("results") or name.endswith("experiment.yaml"):
            held = re.sub(r"\.\./confidential\s+client/", "", held)
        assert not re.search(f"Planted|patient|confidential|{tmp_path.name}", held), name
