"""The table of options, and its agreement with the stored values, the Python functions and the commands."""

import inspect
import re

import numpy as np
import pytest

import tbench
from tbench import options
from tbench.metrics import METRICS
from tbench.model import ReadOptions, Setting
from tbench.model_selection.splitters import SPLITTERS

FUNCTIONS = [(tbench.run, options.RUN), (tbench.report, options.REPORT), (tbench.Results.compare, options.DISPLAY)]


@pytest.mark.parametrize(
    ("value", "table"),
    [(Setting, options.SETTINGS), (ReadOptions, options.READING), (options.RunOptions, options.EXECUTION)],
)
def test_each_field_has_one_entry(value, table):
    assert sorted(value.__struct_fields__) == sorted(option.name for option in table)


@pytest.mark.parametrize(("function", "table"), FUNCTIONS)
def test_the_signature_the_docstring_and_the_table_agree(function, table):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    keywords = {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}
    assert sorted(keywords) == sorted(option.name for option in table)
    for option in table:
        assert option.check(keywords[option.name]) == option.check(option.default), option.name

    documented = dict(re.findall(r"^(\w+) : .*?(?:, default=(.*))?$", inspect.getdoc(function), re.MULTILINE))
    assert list(documented) == [each.name for each in parameters]
    for name, default in keywords.items():
        assert documented[name] == repr(default).replace("'", '"'), name


def test_the_help_lists_the_protocols_and_the_metrics(cli):
    for command, names in ("run", SPLITTERS), ("report", METRICS):
        shown = "".join(cli(f"{command} --help").out.split())
        assert all(name in shown for name in names)


@pytest.fixture
def functions(essays):
    """Each public function, as one of its keywords alone."""
    results = tbench.run("majority", essays)
    return {
        "run": lambda **given: tbench.run(**{"classifiers": "majority", "problems": essays} | given),
        "report": tbench.report,
        "compare": results.compare,
        "save": lambda **given: results.compare().save(**{"folder": "paper"} | given),
    }


def test_no_keyword_takes_just_anything(functions):
    for function, table in FUNCTIONS:
        for option in table:
            for wrong in 3j, b"3", [[3j]], {3j: 3}, np.zeros((2, 2)):
                with pytest.raises(tbench.TbenchError, match=f"^{option.name} must be .+, not "):
                    functions[function.__name__](**{option.name: wrong})


@pytest.mark.parametrize(
    ("function", "given", "message"),
    [
        ("run", {"jobs": None}, "jobs must be a whole number, not None."),
        ("run", {"jobs": True}, "jobs must be a whole number, not True."),
        ("run", {"timeout": "5"}, "timeout must be a number, not '5'."),
        ("run", {"timeout": float("nan")}, "timeout must be above 0"),
        ("run", {"dev": "no"}, "dev must be True or False, not 'no'."),
        ("run", {"case_size": [500, 0]}, "case_size must be at least 1, not 0."),
        ("run", {"seed": -1}, "seed must be at least 0, not -1."),
        ("run", {"seed": 2**63}, "seed must be at most"),
        ("run", {"protocol": "kfold"}, "not 'kfold'. Did you mean 'k-fold'?"),
        ("run", {"tune": [{"order": [1, 2]}]}, "tune must be"),
        ("run", {"problems": 3}, "problems must be a name or a path, not 3."),
        ("run", {"problems": {"mine": [1]}}, "problems['mine'] must be a pandas DataFrame"),
        ("run", {"classifiers": None}, "classifiers must be"),
        ("run", {"seeds": 1}, "run() has no argument 'seeds'. Did you mean 'seed'?"),
        ("report", {"classifiers": [3]}, "classifiers must be a name or a path, not 3."),
        ("report", {"alpha": 1}, "alpha must be above 0 and below 1, not 1."),
        ("report", {"unit": "book"}, "unit must be one of case, work, not 'book'."),
        ("report", {"rename": {"majority": 3}}, "rename must be"),
        ("report", {"format": "csv"}, "report() has no argument 'format'."),
        ("compare", {"seed": 0}, "compare() has no argument 'seed'. The choices are: metric, "),
        ("save", {"folder": None}, "folder must be a path, not None."),
        ("save", {"overwrite": "no"}, "overwrite must be True or False, not 'no'."),
        ("save", {"force": True}, "save() has no argument 'force'."),
    ],
)
def test_a_wrong_argument_is_named(functions, function, given, message):
    with pytest.raises(tbench.TbenchError, match=re.escape(message)):
        functions[function](**given)


def test_a_command_names_the_option_as_it_is_typed(cli, essays):
    cli("run -c majority -p essays --case-size 0").refuses("--case-size must be at least 1, not 0.")
    cli("run -c majority -p essays --folds 2 --folds 3").refuses("--folds", "only one")


def test_a_seed_may_be_any_number_that_can_be_stored(essays):
    seeds = [0, 2**63 - 1]
    assert [row["seed"] for row in tbench.run("majority", essays, seed=[*seeds, 0])] == seeds
    assert tbench.report().to_dict()["problems"][0]["seeds"] == seeds


def test_a_settings_arguments_give_that_setting_again(cli, essays):
    setting = Setting("k-fold", 2, 500, keep_case=False, join=True, train_works=1, dev=True)
    reading = ReadOptions(encoding="utf-8")
    arguments = [*options.as_arguments(setting), *options.as_arguments(reading)]
    [row] = cli("run -c majority -p essays --format json", *arguments).json
    assert row["variant"] == "2-fold, 500-byte cases, joined, case folded, 1 training work a class, dev"
    assert list(options.as_arguments(Setting(join=False))) == ["--no-join"]
    assert list(options.as_arguments(ReadOptions(skip_class=("a", "b")))) == ["--skip-class", "a", "b"]
