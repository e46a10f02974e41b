"""Tell apart things that have the same name, in as few words as will do."""

from collections.abc import Sequence


def distinguishing_facts(names: Sequence[str], facts: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each name, return those of its facts that are needed to tell it from the others of that name.

    Each name has the same kinds of facts, which are tried in order. Names that no fact tells apart are numbered.
    """
    needed: list[list[str]] = [[] for _ in names]

    def ambiguous_groups() -> list[list[int]]:
        groups: dict[tuple[str, ...], list[int]] = {}
        for index, name in enumerate(names):
            groups.setdefault((name, *needed[index]), []).append(index)
        return [group for group in groups.values() if len(group) > 1]

    for column in zip(*facts, strict=True):
        for group in ambiguous_groups():
            if len({column[index] for index in group}) > 1:
                for index in group:
                    if column[index]:
                        needed[index].append(column[index])
    for group in ambiguous_groups():
        for number, index in enumerate(group, 1):
            needed[index].append(str(number))
    return needed
