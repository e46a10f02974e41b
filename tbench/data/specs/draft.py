"""Write a spec for a folder or a table of texts, as `tbench new problem` does."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from tbench.data.layouts.registry import read_problem
from tbench.data.specs.schema import READING_KEYS
from tbench.data.specs.yaml_reader import FORMAT
from tbench.errors import TbenchError
from tbench.model import Duplicates, ReadOptions
from tbench.paths import relative_path

_HEADING = """\
# Also allowed: title, kind, texts, notes, protocol, pretext, and steps that clean the texts. See docs/spec-format.md.
# The counts of works are checked on each reading. Remove them if the texts will change.
"""


def draft_spec(path: Path, name: str, spec_folder: Path, reading: ReadOptions, duplicates: Duplicates | None) -> str:
    """Return the text of a spec that reads the path as `-p` does, and so gives the same cases and folds."""
    problem = read_problem(path, name, reading)
    classes: dict[str, Counter[str]] = {}
    for label, split, _ in dict.fromkeys((work.label, work.split, work.name) for work in problem.scored_works):
        classes.setdefault(label, Counter())[split or "works"] += 1
    if len(classes) < 2:
        raise TbenchError(f"{path}: a problem needs at least two classes, and this has {len(classes)}.")
    relative = relative_path(path.resolve(), spec_folder.resolve())
    spec = {
        "format": FORMAT,
        "name": name,
        "sources": {"texts": _stated({"path": relative, "layout": True, "encoding": reading.encoding})},
        "works": [{"from": "texts"}],
        **_stated({option.name: getattr(reading, option.name) for option in READING_KEYS}),
        "duplicates": duplicates or problem.duplicates,
        "classes": {label: dict(classes[label]) for label in sorted(classes)},
    }
    return _HEADING + yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _stated(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if value}
