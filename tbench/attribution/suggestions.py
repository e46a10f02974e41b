"""Find the built-in problems that could serve as impostors, without downloading any.

A suite's `_impostors.tsv` lists its problems that have enough authors, each with the commonest words of its language.
"""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tbench.attribution.questioned import evenly_spaced
from tbench.data import catalogue
from tbench.model import Work
from tbench.pretext import word_pattern

_WORKS, _CHARACTERS_A_WORK = 50, 4000
# The works are in a problem's language if this share of its words are among their commonest.
_COMMONEST, _SHARE = 60, 0.75


def suggest_impostors(known: Sequence[Work], known_name: str) -> list[str]:
    """Return the built-in problems in the language of the known works, other than the one that those came from."""
    sample = " ".join(known[index].text[:_CHARACTERS_A_WORK] for index in evenly_spaced(len(known), _WORKS))
    commonest = {word for word, _ in Counter(word_pattern().findall(sample.casefold())).most_common(_COMMONEST)}
    names = []
    for suite in catalogue.built_in_suites().values():
        if (table := Path(suite.folder, "_impostors.tsv")).exists():
            for row in csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t"):
                words = row["words"].split()
                if row["problem"] != known_name and len(commonest.intersection(words)) >= _SHARE * len(words):
                    names.append(row["problem"])
    return names
