"""Record what was understood of a user's files, and tell it in one line, so that a wrong guess is seen at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tbench.data.layouts.listing import entries
from tbench.data.layouts.parts import SpareCells
from tbench.errors import counted, first_few, listed
from tbench.model import Split, Work
from tbench.terminal import one_line

BESIDE_THE_DATA = "beside the data"
_MOST_NAMED = 20
_NAMED_IN_METHODS = ("class", "split", "kind")
_SPLIT_ADJECTIVES: dict[Split, str] = {"train": "training", "dev": "dev", "test": "test", "aside": "set-aside"}


class ReadSummary:
    """What the readers have learnt about one source. They add to it as they go.

    `root` is the path that the user gave, and `data_path` is where the data was found, which may be a folder or two
    below. `layout` is the name of that folder's layout. `codes` gives the name of each numbered class, `merged` the
    other spellings of a class, and `places` the first row of a table that has each label. `notices` and `cautions` are
    sentences for the user, and the cautions are also stored with every result. `has_rows` says that the texts are a
    table's rows, and not files, and `names_works` that a column gives their works. If none does, and the user has not
    said that there is none, `spare_cells` holds the columns that might. `listed_files` are those that a table of
    paths names. `corrections` are as in `Problem`.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.data_path = root
        self.layout = ""
        self.has_rows = False
        self.names_works = False
        self.spare_cells: list[SpareCells] = []
        self.codes: dict[str, str] = {}
        self.merged: dict[str, list[str]] = {}
        self.places: dict[str, str] = {}
        self.listed_files: list[Path] = []
        self.notices: list[str] = []
        self.cautions: list[str] = []
        self.corrections: dict[str, None] = {}
        self._description: list[str] = []
        self._left_out: dict[tuple[str, str], list[str]] = {}

    def describe(self, phrase: str) -> None:
        """Add a phrase, such as "a folder a class", to the description of how the source was read."""
        if phrase not in self._description:
            self._description.append(phrase)

    def leave_out(self, noun: str, reason: str, name: str) -> None:
        """Record that something is not used. The noun and the reason make a phrase, as "row" and "with no text" do."""
        self._left_out.setdefault((noun, reason), []).append(name)

    def leave_out_path(self, path: Path, reason: str) -> None:
        """Record that a file or a folder is not used."""
        self.leave_out("folder" if path.is_dir() else "file", reason, self.name_of(path))

    def leave_out_others(self, folder: Path, used: Iterable[Path]) -> None:
        """Record that nothing in the folder is used but these paths."""
        wanted = set(used)
        for path in entries(folder):
            if path not in wanted:
                self.leave_out_path(path, BESIDE_THE_DATA)

    def name_of(self, path: Path) -> str:
        """Return a path as messages show it, which is relative to the root if it lies below that."""
        return (path.relative_to(self.root) if self.root in path.parents else path).as_posix()

    def left_out(self) -> str:
        """Return a sentence that lists what was left out, or an empty string if nothing was."""
        phrases = [
            f"{counted(len(names), noun)} {reason} ({first_few(names, _MOST_NAMED)})"
            for (noun, reason), names in self._left_out.items()
        ]
        return f"Left out {'; '.join(phrases)}." if phrases else ""

    def preparation(self, works: Sequence[Work]) -> tuple[str, ...]:
        """Return sentences for a report's methods on what was merged and left out. They name no file and no row."""
        phrases = []
        for (noun, reason), names in self._left_out.items():
            named = f" ({first_few(names, _MOST_NAMED)})" if noun in _NAMED_IN_METHODS else ""
            phrases.append(f"{counted(len(names), noun)} {reason.partition(', which --')[0]}{named}")
        sentences = [self.merged_spellings().replace("Merged", "We merged", 1)] if self.merged else []
        if phrases:
            sentences.append(f"We left out {'; '.join(phrases)}.")
        if aside := {work.name for work in works if work.split == "aside"}:
            sentences.append(f"We set aside {counted(len(aside), 'work')}, neither trained on nor scored.")
        return tuple(sentences)

    def merged_spellings(self) -> str:
        """Return a sentence that lists the spellings that were taken for one class, or an empty string if none were."""
        phrases = [f"{first_few([*map(repr, others)])} into {name!r}" for name, others in sorted(self.merged.items())]
        more = f"; and the spellings of {len(phrases) - _MOST_NAMED:,} more" if len(phrases) > _MOST_NAMED else ""
        return f"Merged the labels {'; '.join(phrases[:_MOST_NAMED])}{more}." if phrases else ""

    def line(self, works: Sequence[Work]) -> str:
        """Return the line that tells how the source was read, which classes and works it has, and what was left out."""
        labels = sorted({work.label for work in works if work.split != "aside"})
        shown = [f"'{label[:40]}'" if "," in label else label[:40] for label in labels]
        classes = f"{counted(len(labels), 'class')} ({first_few(shown)})"
        description = ", ".join(self._description) + (f" (--layout {self.layout})" if self.layout else "")
        changes = f"{self.merged_spellings()} {self.left_out()}"
        return one_line(f"Read {self.data_path} as {description}: {classes}; {_split_sizes(works)}. {changes}")


def _split_sizes(works: Sequence[Work]) -> str:
    """Return a phrase such as "8 training and 4 test works". The rows of one work count once."""
    sizes = Counter(split for _, split in {(work.name, work.split) for work in works})
    rows = f" in {counted(len(works), 'row')}" if len(works) > sizes.total() else ""
    if None in sizes:
        return f"{counted(sizes[None], 'work')}{rows}, with no split"
    parts = listed(f"{sizes[split]:,} {word}" for split, word in _SPLIT_ADJECTIVES.items() if sizes[split])
    return f"{parts} works{rows}"
