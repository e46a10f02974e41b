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
from tbench.data.specs.recipes import apply_steps, read_download
from tbench.data.specs.schema import ByteRange
from tbench.data.specs.spec import SourceFile, SpecFile
from tbench.data.specs.steps import Excerpt
from tbench.errors import TbenchError

END_BYTES = 8000  # The bytes at each end of a plain text, which hold what `between` looks for.
TRIES = 300


def cut_points(data: bytes, is_xml: bool) -> list[int]:
    """Return offsets such that what lies between any two can be left out.

    In XML, the same elements are open at all of them.
    """
    if not is_xml:
        return [match.end() for match in re.compile(b"\n").finditer(data, END_BYTES, len(data) - END_BYTES)]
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
    """One source file, with the excerpt that the recipe takes from the whole of it.

    A window, from the cut point numbered `left` to that numbered `right`, is what is read besides the file's ends.
    """

    def __init__(self, spec: SpecFile, file: SourceFile, data: bytes) -> None:
        self.file, self.data = file, data
        [steps] = spec.part_steps
        place, self.excerpt = next((n, each.step) for n, each in enumerate(steps) if isinstance(each.step, Excerpt))
        self.cleaning = steps[:place]
        self.wanted = self.excerpt.edit(self.body([]))
        self.cut_points = cut_points(data, file.fields["github"].endswith(".xml"))

    def body(self, skip: list[ByteRange]) -> str:
        """Return the cleaned text that the file gives without these ranges."""
        [piece] = apply_steps(self.cleaning, [read_download(self.file, self.data, skip)])
        return piece.text

    def outside(self, left: int, right: int) -> list[ByteRange]:
        """Return the two ranges that a window leaves unread."""
        return [(self.cut_points[0], self.cut_points[left]), (self.cut_points[right], self.cut_points[-1])]

    def contains_excerpt(self, left: int, right: int) -> bool:
        """Return whether the wanted excerpt is in the text that a window gives."""
        try:
            return self.wanted in self.body(self.outside(left, right))
        except TbenchError:  # Too little is left for a step to find anything.
            return False

    def has_more_before(self, left: int, right: int) -> bool:
        """Return whether more of a window's text comes before the wanted excerpt than after it."""
        before, _, after = self.body(self.outside(left, right)).partition(self.wanted)
        return len(before.encode()) > len(after.encode())

    def window(self) -> tuple[int, int]:
        """Return a narrow window that contains the wanted excerpt."""
        middle, last, half_width = len(self.data) // 2, len(self.cut_points) - 1, self.excerpt.size // 2
        left = right = min(bisect_left(self.cut_points, middle), last)
        while (left, right) != (0, last) and not self.contains_excerpt(left, right):
            half_width = half_width * 5 // 4
            left = min(bisect_left(self.cut_points, middle - half_width), last)
            right = min(bisect_left(self.cut_points, middle + half_width), last)
        return left, right

    def skip(self) -> list[ByteRange]:
        """Return the ranges to leave unread, or none if no window gives the same excerpt.

        The window is widened at one end, by bisection and then a cut point at a time, until the excerpt is its middle.
        """
        if not self.cut_points:
            return []
        (left, right), last = self.window(), len(self.cut_points) - 1
        if self.has_more_before(left, right):
            right += first_true(last - right, lambda more: not self.has_more_before(left, right + more))
        else:
            left -= first_true(left, lambda more: self.has_more_before(left - more, right))
        for _ in range(TRIES):
            if self.excerpt.edit(self.body(self.outside(left, right))) == self.wanted:
                return self.outside(left, right)
            if self.has_more_before(left, right):
                right = min(right + 1, last)
            else:
                left = max(left - 1, 0)
        return []


def first_true(limit: int, test: Callable[[int], bool]) -> int:
    """Return the least number that passes, or else the limit. Small numbers are cheapest, and are tried first."""
    bound = 1
    while bound < limit and not test(bound):
        bound *= 2
    return bisect_left(range(min(bound, limit)), True, lo=min(bound // 2, limit), key=test)


def rewrite_table(spec: SpecFile) -> None:
    """Write the spec's table of sources again, with a new `skip` column."""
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
