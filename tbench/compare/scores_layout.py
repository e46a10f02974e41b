"""Find which cells of a table are scores, and of which classifier on which problem.

A long table has a row for each score. A wide one has a row for each problem and a column for each classifier, or the
other way round. The headings say which it is. Where they leave a doubt, or suggest that some numbers are not scores,
an error offers the options that settle it. Whatever is left out is named in a notice.
"""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.data.layouts.cells import CellTable, Row
from tbench.data.layouts.columns import NO_COLUMN
from tbench.errors import TbenchError, first_few
from tbench.naming import in_nfc
from tbench.terminal import notify

ROLES = ("problem", "classifier", "score")
_FACTS = ("kind", "fidelity", "family", "metric")
NUMBER = re.compile(r"([+\-−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,2})?)\s*(%?)")
MISSING = re.compile(r"|nan|#?n/?a|n\.a\.|<na>|none|null|missing|failed|[-–—]+", re.IGNORECASE)

# What a heading may mean. Each pattern must match all that `_words` leaves of it.
_PROBLEM = r"(problem|data ?set|data|task|corpus|benchmark)s?( ?(name|id))?"
_CLASSIFIER = r"(classifier|clf|model|method|algorithm|algo|system|estimator|learner|approach)s?( ?(name|id))?"
_SEED = r"(seed|fold|random state)( ?id)?"
_RUN = rf"{_SEED}|(run|repeat|repetition|rep|resample|split|trial|iteration)( ?id)?"
_NUMBERED_RUN = rf"({_RUN}) ?\d+( test score)?"
_ROW_NUMBER = r"|#|no|id|index|unnamed 0"
_METRIC = (
    r"((macro|micro|weighted|balanced|roc|train|test) )?(accuracy|acc|precision|recall|f1|auc|mcc|kappa|error|loss)"
    r"( (score|rate|macro|micro|weighted))?"
)
_SUMMARY = (
    r"(mean|average|avg|median|total|sum|overall)( (rank|score|accuracy|acc|f1|error)s?)?"
    r"|total ((fit|predict|cpu) )?seconds|peak megabytes"
)
_NOT_A_SCORE = (
    r"(.* )?(std|stdev|stddev|sd|stderr|sem|deviation|std dev|variance|rank|size|params|parameters|memory|usage"
    r"|dimensions?|time|runtime|seconds|secs?|ms|latency|cost|price|count|epochs|year|average|wins)"
    r"|(std|sd|num|number of|#) .*|(n|no|max) (of )?\w+s|.+ (se|ci|var)"
    r"|n|#|id|index|score|features|classes|instances|samples|examples|tokens|length|support|p value"
)


class WrittenScore(Struct, frozen=True):
    """One score as it was written. Its `run` tells it from others of the same classifier on the same problem."""

    problem: str
    classifier: str
    run: tuple[str, ...]
    text: str
    heading: str
    place: str
    facts: dict[str, str]


class ScoreLayout:
    """Gives each column of a table its role. `given` has the columns that `--columns` named."""

    def __init__(self, table: CellTable, given: dict[str, str]) -> None:
        self.given, self.origin = given, table.origin
        self.is_stated = "score" in given or is_own_report(table)
        self.free = [at for at in range(table.width) if table.header[at] or any(table.cells_at(at))]
        # A note has one cell. It is set aside before the columns are judged by what they hold.
        self.all_rows = table.rows
        self.table = replace(table, rows=[row for row in table.rows if sum(map(bool, row.cells)) > 1] or table.rows)

    def scores(self) -> list[WrittenScore]:
        """Return every cell that stands for a score, with its problem and its classifier."""
        problem, classifier, chosen = (self._take_given(role) for role in ROLES)
        if len(problem) > 1 or len(classifier) > 1:
            raise TbenchError("--columns takes one column for the problems, and one for the classifiers.")
        classifier = classifier or self._take(self._worded(self._headed(_CLASSIFIER))[:1])
        if "problem" not in self.given:
            problem = self._take_problem(classifier)
        if problem and not classifier:
            classifier = self._take_second_names(problem)
        if problem and classifier:
            return self._long(problem[0], classifier[0], chosen)
        return self._wide([*problem, *classifier], chosen, bool(classifier))

    def _take_problem(self, classifier: list[int]) -> list[int]:
        """Return the column that names the problems, if there is one."""
        headed = self._headed(_PROBLEM)
        if found := self._worded(headed) or [at for at in headed if at == 0 or self._is_whole(at)]:
            return self._take(found[:1])
        if classifier:
            return self._take_second_names(classifier)
        worded = [at for at in self._worded(self.free) if at == 0 or self.table.header[at].lower() not in _FACTS]
        if len(worded) == 2 and all(self._repeats([at]) for at in worded) and not self._headed(_RUN):
            a, b = ([at] for at in worded)
            raise TbenchError(
                f"{self.origin}: has a row for each score, but doesn't say which column names the problems. "
                f"Give {self._offer(problem=a, classifier=b)}, or {self._offer(problem=b, classifier=a)}"
            )
        first = self.free[:1]
        if worded or (first and reads_as(self.table.header[first[0]], rf"{_ROW_NUMBER}|name")):
            return self._take(worded[:1] or first)
        if first and self._is_whole(first[0]) and not self._repeats(first):
            raise TbenchError(
                f"{self.origin}: the whole numbers under '{self.table.header[first[0]]}' may be scores, or the names "
                f"of problems. For names give {self._offer(problem=first)}, and for scores {self._offer(problem=[])}"
            )
        return []

    def _take_second_names(self, first: list[int]) -> list[int]:
        """If the names in one column repeat, and just one other column of words tells those rows apart, return it."""
        candidates = [at for at in self._worded(self.free) if not reads_as(self.table.header[at], _RUN)]
        others = [at for at in candidates if self.table.header[at].lower() not in _FACTS]
        is_second = len(others) == 1 and self._distinct(first) < self._distinct([*first, *others])
        return self._take(others) if is_second else []

    def _take_runs(self, names: list[int]) -> list[int]:
        """Return the columns that tell repeated runs apart. One such as `REP` that need not do so is a classifier."""
        runs = self._take(self._headed(_SEED))
        for at in self._headed(_RUN):
            values = set(self.table.cells_at(at))
            if len(values) > 1 and (sides := sorted(each for each in values if reads_as(each, "train|training|dev"))):
                raise TbenchError(
                    f"{self.origin}: '{self.table.header[at]}' mixes the scores of several splits. "
                    f"Leave out all but one, as with --skip {shell.join(sides)}"
                )
            is_needed = self._distinct([*names, *runs]) < self._distinct([*names, *runs, at])
            if (names and is_needed) or self._worded([at]) or (len(values) == 1 and self._is_whole(at)):
                runs += self._take([at])
        return runs

    def _long(self, problem: int, classifier: int, chosen: list[int]) -> list[WrittenScore]:
        table, runs = self.table, self._take_runs([problem, classifier])
        facts = self._take_facts()
        numeric = [at for at in self.free if not self._worded([at]) and not reads_as(table.header[at], _ROW_NUMBER)]
        likely = self._headed("score") or [at for at in numeric if not reads_as(table.header[at], _NOT_A_SCORE)]
        measures = chosen or self._take(likely or numeric)
        if len(measures) != 1:
            offers = " or ".join(self._offer(score=[at]) for at in measures[:10])
            raise TbenchError(
                f"{self.origin}: a table with a row for each score needs one column of numbers. "
                + (f"Say which to compare, with {offers}" if measures else table.listing())
            )
        roles = zip(ROLES, (problem, classifier, *measures), strict=True)
        read_as = ", ".join(f"{role}s from '{table.header[at]}'" for role, at in roles)
        notify(f"Read {self.origin} as a row for each score, with {read_as}.")
        self._name_unused([*runs, *self.free])
        return [
            self._written(row, measures[0], row.cells[problem], row.cells[classifier], runs, _facts_of(row, facts))
            for row in self._score_rows([problem, classifier], measures)
        ]

    def _wide(self, names: list[int], chosen: list[int], rows_are_classifiers: bool) -> list[WrittenScore]:
        table, runs = self.table, self._take_runs(names)
        facts = self._take_facts()
        unused = self._take([at for at in self._headed(_ROW_NUMBER) if self._is_whole(at)])
        remarks = [at for at in self._worded(self.free) if not re.search(r"\d", "".join(table.cells_at(at)))]
        unused += [] if self.is_stated else self._take(remarks)
        if rows_are_classifiers:  # No problem is called Mean, but a classifier may be.
            notify(f"Read {self.origin} as a row for each classifier and a column for each problem.")
            unused += self._take(self._headed(_SUMMARY))
        elif not names:
            notify(f"{self.origin}: no column names the problems, so each row is one.")
        columns = chosen or self._take(self.free)
        rows = self._score_rows(names, columns)
        fact_rows = [row for row in rows if rows_are_classifiers and row.cells[names[0]].lower() in _FACTS]
        rows = [row for row in rows if row not in fact_rows]
        row_names = [row.cells[names[0]] if names else f"problem {n}" for n, row in enumerate(rows, 1)]
        refuse_repeats((table.header[at] for at in columns), "columns", self.origin)
        if not runs:
            advice = "If the table has a row for each score, give --columns problem=A,classifier=B,score=C."
            refuse_repeats(row_names, "rows", self.origin, advice)
        if not self.is_stated:
            self._check_names(columns, row_names, rows)
        self._name_unused([*runs, *unused, *self.free])

        scores = []
        for name, row in zip(row_names, rows, strict=True):
            for at in columns:
                pair, stated = (name, table.header[at]), _facts_of(row, facts)
                if rows_are_classifiers:
                    pair = pair[::-1]
                    stated |= {each.cells[names[0]].lower(): each.cells[at] for each in fact_rows}
                scores.append(self._written(row, at, *pair, runs, stated))
        return scores

    def _check_names(self, columns: list[int], row_names: list[str], rows: list[Row]) -> None:
        """Raise an error if a wide table's names suggest that some numbers are not scores of rival classifiers."""
        headings = [self.table.header[at] for at in columns]
        if_scores = f"If they are, give {self._offer(score=columns)}"
        counts_up = headings in ([str(n) for n in range(first, first + len(headings))] for first in (0, 1))
        runs = headings if counts_up else [each for each in headings if reads_as(each, _NUMBERED_RUN)]
        if len(runs) > 1:
            raise TbenchError(
                f"{self.origin}: the columns {first_few(runs)} seem to be runs of one classifier, such as its folds, "
                "which can't be ranked. Make one table of all classifiers, with the columns problem, classifier, fold "
                f"and score. They may instead be different classifiers or problems. {if_scores}"
            )
        if len(metrics := [at for at in columns if reads_as(self.table.header[at], _METRIC)]) > 1:
            offers = " or ".join(self._offer(score=[at]) for at in metrics)
            raise TbenchError(f"{self.origin}: its columns are different metrics. Say which to compare, with {offers}")
        filled = {at: [row.cells[at] for row in rows if not MISSING.fullmatch(row.cells[at])] for at in columns}
        wordy = [at for at, cells in filled.items() if len(cells) > 1 and not any(map(_is_numeric, cells))]
        doubtful = [
            heading
            for at, heading in zip(columns, headings, strict=True)
            if at in wordy or reads_as(heading, f"{_NOT_A_SCORE}|{_SUMMARY}")
        ]
        doubtful += [name for name in dict.fromkeys(row_names) if reads_as(name, _NOT_A_SCORE)]
        if doubtful:
            advice = "Leave" if wordy else f"{if_scores} and otherwise leave"
            raise TbenchError(
                f"{self.origin}: these don't seem to be scores: {first_few(doubtful, 20)}. "
                f"{advice} them out with --skip {shell.join(doubtful)}"
            )

    def _score_rows(self, names: list[int], columns: list[int]) -> list[Row]:
        """Return the rows that hold scores, and name the others, which are notes or sum up the rest."""
        rows = []
        for row in self.all_rows:
            own = [row.cells[at] for at in names]
            is_note = names and sum(map(bool, row.cells)) <= 1 and not any(row.cells[at] for at in columns)
            if is_note or any(reads_as(name, _SUMMARY) for name in own):
                name = " ".join(filter(None, own or row.cells))
                notify(f"{self.table.where(row)}: not using '{name}', which is a summary or a note.")
            elif not all(own):
                heading = self.table.heading(names[own.index("")])
                raise TbenchError(f"{self.table.where(row)}: the row has no name in the column '{heading}'.")
            else:
                rows.append(row)
        return rows

    def _written(
        self, row: Row, at: int, problem: str, classifier: str, runs: list[int], facts: dict[str, str]
    ) -> WrittenScore:
        run = tuple(row.cells[each] for each in runs)
        return WrittenScore(
            problem, classifier, run, row.cells[at], self.table.header[at], self.table.where(row), facts
        )

    def _name_unused(self, columns: list[int]) -> None:
        if headings := [self.table.header[at] or "the row numbers" for at in columns]:
            notify(f"{self.origin}: these columns are not compared: {first_few(headings, 30)}.")

    def _offer(self, **roles: list[int]) -> str:
        """Return the option that gives these roles their columns, and keeps the roles that were given."""

        def spelt(at: int) -> str:
            heading = self.table.header[at]
            is_plain = re.fullmatch(r"[^+,=]+", heading) and heading.lower() != NO_COLUMN
            return heading if is_plain else str(at + 1)

        columns = self.given | {role: "+".join(map(spelt, places)) or NO_COLUMN for role, places in roles.items()}
        return "--columns " + shell.quote(",".join(f"{role}={column}" for role, column in columns.items()))

    # Each column has one role, so those that are taken are no longer `free`.

    def _take(self, columns: list[int]) -> list[int]:
        self.free = [at for at in self.free if at not in columns]
        return columns

    def _take_given(self, role: str) -> list[int]:
        column = self.given.get(role)
        if column is None or (role == "problem" and column.lower() == NO_COLUMN):
            return []
        if not set(columns := self.table.indices(in_nfc(column))) <= set(self.free):
            raise TbenchError(f"--columns: '{column}' is skipped, or has two roles.")
        return self._take(columns)

    def _take_facts(self) -> dict[str, int]:
        return {_words(self.table.header[at]): at for at in self._take(self._headed("|".join(_FACTS)))}

    def _headed(self, pattern: str) -> list[int]:
        return [at for at in self.free if reads_as(self.table.header[at], pattern)]

    def _worded(self, columns: Iterable[int]) -> list[int]:
        """Return the columns in which most cells are words. A single word is a slip, and is reported as one."""
        filled = {at: [cell for cell in self.table.cells_at(at) if not MISSING.fullmatch(cell)] for at in columns}
        return [at for at, cells in filled.items() if 2 * sum(not _is_numeric(each) for each in cells) > len(cells)]

    def _is_whole(self, at: int) -> bool:
        return all(cell.isdecimal() or reads_as(cell, _SUMMARY) for cell in self.table.cells_at(at))

    def _distinct(self, columns: list[int]) -> int:
        return len({tuple(row.cells[at] for at in columns) for row in self.table.rows})

    def _repeats(self, columns: list[int]) -> bool:
        return self._distinct(columns) < len(self.table.rows)


def _facts_of(row: Row, facts: dict[str, int]) -> dict[str, str]:
    return {fact: row.cells[at] for fact, at in facts.items()}


def _words(name: str) -> str:
    """Return a name's words in lower case, without any remark in brackets: `Train_time (s)` gives `train time`."""
    return " ".join(re.findall(r"[^\W_]+|[#↓]", re.sub(r"(?<=.)[(\[].*", "", name).lower()))


def reads_as(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, _words(name)))


def _is_numeric(cell: str) -> bool:
    """Return whether the cell is a number, or starts with one as `0.91 ± 0.02` and `0.91*` do."""
    return bool(NUMBER.fullmatch(cell) or re.match(r"\d+[.,]\d+\W", cell))


def refuse_repeats(names: Iterable[str], what: str, origin: object, advice: str = "") -> None:
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise TbenchError(f"{origin}: two {what} are called '{repeated[0]}'. Rename or remove one. {advice}".strip())


def is_own_report(table: CellTable) -> bool:
    """Return whether `report` wrote the table, in which case any name may be a classifier's or a problem's."""
    names = [row.cells[0] for row in table.rows] if table.header[0] == "problem" else list(table.header)
    return names[-2:] == ["mean", "mean rank"]
