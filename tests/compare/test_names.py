"""Each name that tbench prints is accepted wherever that kind of name is, and tuned results are told apart."""

import json
import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import tbench
from support.writing import save
from tbench.naming import parse_classifier_name, tuning_mark

TUNED = "naive-bayes (tuned over smoothing)"
TUNE = "--tune smoothing=0.01,0.1"


def scores(cli, *arguments):
    [problem] = cli("report --format json", *arguments).json["problems"]
    return problem["scores"]


def test_a_tuned_result_never_hides_behind_the_shipped_one(cli, real_texts):
    [tuned] = cli(f"run -c naive-bayes -p WY {TUNE} --format json").json
    asked = "--baselines", "-p", "WY", "-c", "svm", "naive-bayes"
    shipped = scores(cli, *asked[:-1], "naive-bayes†")["naive-bayes"]
    assert shipped != tuned["balanced_accuracy"]
    shown = scores(cli, *asked)
    assert (list(shown), shown[TUNED]) == (["svm", TUNED], tuned["balanced_accuracy"])
    assert list(scores(cli, *asked, TUNED)) == ["svm", "naive-bayes", TUNED]

    wider = cli("report --baselines --suite tbench96 -c svm naive-bayes --format json").json
    assert (len(wider["covered"]), wider["unranked"]) == (11, [TUNED])

    cli("run -c naive-bayes -p WY")
    assert scores(cli, *asked) == shown | {"naive-bayes": shipped}
    assert list(scores(cli, *asked[:-1], "naive-bayes (untuned)")) == ["svm", "naive-bayes"]


def test_two_grids_are_told_apart(cli, essays):
    cli(f"run -c naive-bayes -p essays {TUNE}")
    cli("run -c naive-bayes -p essays --tune smoothing=1,2")
    names = list(scores(cli, "-c", TUNED))
    assert names == [f"{TUNED} [smoothing=0.01,0.1]", f"{TUNED} [smoothing=1,2]"]
    assert list(scores(cli, "-c", names[1])) == names[1:]
    cli("report --focus naive-bayes").refuses(*names)


def test_every_printed_name_is_accepted(cli, real_texts, essays):
    Path("data").mkdir()
    essays.rename("data/essays")
    runs = [
        "-c markov:smoothing=0.50 majority -p RASSELAS data/essays",
        "-c markov:smoothing=0.5 -p data/essays --whole-works",
        f"-c naive-bayes -p data/essays {TUNE}",
    ]
    printed = [cli(f"run {each}").out for each in runs]
    cases = [case for line in cli("export data/essays").out.splitlines() if (case := json.loads(line))["fold"] == 0]
    save("theirs.csv", "id,predicted\n" + "".join(f"{case['id']},Ashdown\n" for case in cases))
    printed.append(cli("import theirs theirs.csv -p data/essays").out)
    classifiers = {name for text in printed for name in re.findall(r"^(.+) on (?:tbench96|your problems)$", text, re.M)}
    problems = {name for text in printed for name in re.findall(r"^((?:essays|RASSELAS).*?)  ", text, re.M)}
    table = cli("report --baselines -p RASSELAS essays -c svm majority theirs naive-bayes --format csv").out
    classifiers |= set(table.partition("\n")[0].split(",")) - {"problem", "kind", "fidelity"}
    assert {TUNED, "majority (dummy)", "svm†", "theirs‡", "theirs (imported)"} <= classifiers
    assert problems == {"essays", "essays [whole works]", "RASSELAS (null)"}

    for name in classifiers:
        problem = "RASSELAS (null)" if "†" in name else "essays"
        [shown] = scores(cli, "--baselines", "-p", problem, "-c", name)
        assert shown.startswith(name[:3])
        assert "New" in scores(cli, "--baselines", "-p", problem, "--rename", f"{name}=New")
        assert cli("errors --baselines -p", problem, "-c", name).status == 0
        if "dummy" not in name:
            where = "JP" if "†" in name else "essays"
            assert tbench.report(problems=where, baselines=True, focus=name).to_dict()["focus"].startswith(name[:3])
    for name in problems:
        assert list(tbench.report(problems=name).to_frame().index) == [name.removesuffix(" (null)")]
        assert cli("errors -c markov:smoothing=0.5 -p", name).status == 0
    assert cli("errors -c markov:smoothing=0.5 -p essays --whole-works").status == 0


def test_run_takes_the_names_that_say_enough(cli, essays):
    rows = cli(f"run -p essays {TUNE} --format json -c", "majority† (dummy)", TUNED).json
    assert [(row["classifier"], bool(row["chosen"])) for row in rows] == [("majority", False), ("naive-bayes", True)]
    cli("run -p essays -c", TUNED).refuses("--tune smoothing=")
    cli("run -p essays -c markov‡").refuses("imported")
    cli("run -c markov -p", "essays [whole works]").refuses("whole works")
    assert cli("run -c markov --format json -p", "essays (null)").json[0]["problem"] == "essays"


def test_reproduce_marks_a_tuned_trial(cli, essays):
    cli(f"run -c naive-bayes -p essays {TUNE}")
    tbench.report().save("paper")
    assert [check["classifier"] for check in cli("reproduce paper --format json").json] == [TUNED]


@given(
    st.text(min_size=1).filter(lambda name: name[-1] not in "=†‡)"),
    st.lists(st.from_regex("[a-z_]{1,5}", fullmatch=True).filter("and".__ne__), max_size=2),
    st.sampled_from(["", "‡", " (imported)"]),
    st.sampled_from(["", " (dummy)"]),
)
def test_marks_are_read_back_from_any_name(plain, keys, imported, dummy):
    read = parse_classifier_name(plain + tuning_mark(dict.fromkeys(keys).items()) + imported + dummy)
    assert (read.plain, read.tuned_over, read.is_imported) == (
        plain,
        tuple(dict.fromkeys(keys)) or None,
        bool(imported),
    )
