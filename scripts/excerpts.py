"""Work out the `skip` column of the tables of sources that the given specs use.

An excerpt comes from the middle of a cleaned book, so most of the file matters only for its length. This finds a
stretch on each side that can go unread, and keeps the pair only if the recipe then gives the very same work. Run it
after changing any step that comes before `excerpt`.
"""

import re
import sys
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat

from tbench.data.download import DownloadCache
from tbench.data.specs.recipes import read_download, through
from tbench.data.specs.schema import SourceFile, Stretch
from tbench.data.specs.spec import SpecFile
from tbench.data.specs.steps import Excerpt
from tbench.errors import TbenchError

ENDS = 8000  # The bytes at each end of a plain text, which hold what `between` looks for.
TRIES = 300


def cuts(data: bytes, is_xml: bool) -> list[int]:
    """Places such that what lies between any two can go. In XML, the same elements are open at all of them."""
    if not is_xml:
        return [match.end() for match in re.compile(b"\n").finditer(data, ENDS, len(data) - ENDS)]
    places: dict[tuple[str, ...], list[int]] = {}
    tags: list[str] = []
    parser = expat.ParserCreate()

    def opened(tag: str, _: object) -> None:
        if "body" in tags and tag in ("p", "l", "sp") and "sp" not in tags:
            places.setdefault(tuple(tags), []).append(parser.CurrentByteIndex)
        tags.append(tag)

    parser.StartElementHandler, parser.EndElementHandler = opened, lambda _: tags.pop()
    parser.Parse(data, True)
    return max(places.values(), key=lambda found: found[-1] - found[0], default=[])


class Book:
    """A window, from the cut numbered `left` to the cut numbered `right`, is what is read besides the file's ends."""

    def __init__(self, spec: SpecFile, file: SourceFile, data: bytes) -> None:
        self.file, self.data = file, data
        [steps] = spec.part_steps
        place, self.excerpt = next((n, each.step) for n, each in enumerate(steps) if isinstance(each.step, Excerpt))
        self.cleaning = steps[:place]
        self.wanted = self.excerpt.edit(self.body([]))
        self.cuts = cuts(data, file.fields["github"].endswith(".xml"))

    def body(self, skip: list[Stretch]) -> str:
        [piece] = through(self.cleaning, [read_download(self.file, self.data, skip)])
        return piece.text

    def around(self, left: int, right: int) -> list[Stretch]:
        return [(self.cuts[0], self.cuts[left]), (self.cuts[right], self.cuts[-1])]

    def holds(self, left: int, right: int) -> bool:
        try:
            return self.wanted in self.body(self.around(left, right))
        except TbenchError:  # Too little is left for a step to find anything.
            return False

    def leans_late(self, left: int, right: int) -> bool:
        """Whether more comes before the wanted excerpt than after it."""
        before, _, after = self.body(self.around(left, right)).partition(self.wanted)
        return len(before.encode()) > len(after.encode())

    def window(self) -> tuple[int, int]:
        """A narrow one that holds the wanted excerpt."""
        middle, last, reach = len(self.data) // 2, len(self.cuts) - 1, self.excerpt.size // 2
        left = right = min(bisect_left(self.cuts, middle), last)
        while (left, right) != (0, last) and not self.holds(left, right):
            reach = reach * 5 // 4
            left = min(bisect_left(self.cuts, middle - reach), last)
            right = min(bisect_left(self.cuts, middle + reach), last)
        return left, right

    def skip(self) -> list[Stretch]:
        """Widen the window at one end, by bisection and then a cut at a time, until the excerpt is at its centre."""
        if not self.cuts:
            return []
        (left, right), last = self.window(), len(self.cuts) - 1
        if self.leans_late(left, right):
            right += first_true(last - right, lambda more: not self.leans_late(left, right + more))
        else:
            left -= first_true(left, lambda more: self.leans_late(left - more, right))
        for _ in range(TRIES):
            if self.excerpt.edit(self.body(self.around(left, right))) == self.wanted:
                return self.around(left, right)
            if self.leans_late(left, right):
                right = min(right + 1, last)
            else:
                left = max(left - 1, 0)
        return []


def first_true(limit: int, test: Callable[[int], bool]) -> int:
    """The least number that passes, or else the limit. Small numbers are the cheapest to try, so they come first."""
    bound = 1
    while bound < limit and not test(bound):
        bound *= 2
    return bisect_left(range(min(bound, limit)), True, lo=min(bound // 2, limit), key=test)


def rewrite_table(spec: SpecFile) -> None:
    [(name, files)] = spec.files.items()
    rows = []
    for file in files:
        assert file.pin
        skip = Book(spec, file, DownloadCache().read(file.pin)).skip()
        rows.append({**file.fields, "skip": " ".join(f"{start}-{end}" for start, end in skip if start < end)})
    lines = ["\t".join(cells) + "\n" for cells in (rows[0], *(row.values() for row in rows))]
    (files[0].folder / str(spec.spec.sources[name].table)).write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    for path in sys.argv[1:]:
        rewrite_table(SpecFile(Path(path)))
