"""The rules that import-linter can't see."""

import re

from support import ROOT
from tbench.data import catalogue
from tbench.data.catalogue import built_in_suites


def without_examples(source):
    """An example in a docstring may name a problem."""
    return re.sub(r'^ *>>> .*?(?=""")', "", source, flags=re.MULTILINE | re.DOTALL)


def files_that_match(pattern, *folders):
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert paths
    return [path.name for path in paths if re.search(pattern, without_examples(path.read_text("utf-8")))]


def test_the_harness_imports_no_built_in_classifier():
    assert files_that_match(r"(from|import) tbench\.classifiers|from tbench import .*classifiers", "tbench") == []


def test_no_python_file_knows_a_problems_name():
    plain_words = {"sentiment"}
    names = "|".join({entry.name for entry in catalogue.built_in().values()} - plain_words)
    assert files_that_match(rf"\b({names})\b", "tbench", "classifiers") == []


def test_no_python_file_knows_a_suites_name():
    plain_words = {"authors", "transfer"}
    names = "|".join(built_in_suites().keys() - plain_words)
    assert files_that_match(rf"""["']({names})["']""", "tbench", "classifiers") == []
