"""A spec file with its includes: everything about a problem that can be known without its texts."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tbench.errors import suggest
from tbench.model import Card, Pretext, PublishedFigure
from tbench.sources.store import Pin
from tbench.specs.expansion import Expander, PlacedStep
from tbench.specs.schema import Defaults, Shared, Spec
from tbench.specs.sources import SourceFile, files_of
from tbench.specs.steps.choosing import Lookup
from tbench.specs.steps.tables import Table
from tbench.specs.yaml_reader import Location, Origin, read_yaml


class SpecFile:
    def __init__(self, path: Path) -> None:
        self.spec, self.origin = read_yaml(path, Spec)
        self._scopes: list[tuple[Shared, Origin]] = [(self.spec, self.origin)]
        for index, name in enumerate(self.spec.include):
            if not (path.parent / name).is_file():
                raise self.origin.error(("include", index), f"there is no file {path.parent / name}.")
            self._scopes.append(read_yaml(path.parent / name, Shared))
        self.spec = _with_defaults(self.spec, [scope for scope, _ in self._scopes])
        self.files = {
            name: self._source_files(name, ("works", index, "from"))
            for index, part in enumerate(self.spec.works)
            for name in filter(None, [*part.sources, part.labels])
        }
        expander = Expander(self.spec, self._scopes)
        self.part_steps = [
            expander.expand(part.steps, self.origin, ("works", index, "steps"))
            for index, part in enumerate(self.spec.works)
        ]
        self.final_steps = expander.expand(self.spec.steps, self.origin, ("steps",))
        self._refuse_what_is_unused(expander.used)

    def _refuse_what_is_unused(self, used_recipes: set[str]) -> None:
        if not self.has_layout and not any(isinstance(each.step, Table) for each in self._steps):
            for key in ("columns", "no_header"):
                if getattr(self.spec, key):
                    message = f"nothing uses `{key}`. It needs the step `table`, or a source with `layout: true`."
                    raise self.origin.error((key,), message)
        for key, declared, used in (
            ("sources", self.spec.sources, set(self.files)),
            ("recipes", self.spec.recipes, used_recipes),
        ):
            if unused := [name for name in declared if name not in used]:
                raise self.origin.error((key, unused[0]), f"nothing uses '{unused[0]}'. Use it or remove it.")

    @property
    def card(self) -> Card:
        spec = self.spec
        sources = (file.source for files in self.files.values() for file in files)
        licences = (f"{source.title}: {source.licence}".removeprefix(": ") for source in sources if source.licence)
        return Card(
            name=spec.name,
            title=spec.title,
            kind=spec.kind,
            fidelity=spec.fidelity,
            original=spec.original,
            texts=spec.texts,
            notes=tuple(spec.notes),
            licences=tuple(dict.fromkeys(licences)),
            citation=spec.citation,
            family=spec.family,
            metric=spec.metric or "",
            published=tuple(self._published_figures()),
            cautions=tuple(spec.cautions),
        )

    @property
    def pretext(self) -> Pretext:
        return Pretext(**self.spec.pretext.model_dump())

    @property
    def totals(self) -> dict[str, int]:
        """The numbers of classes and of works on each side, as far as the spec states them."""
        totals = Counter(classes=len(self.spec.classes))
        for expected in self.spec.classes.values():
            totals.update(expected.model_dump(exclude_unset=True))
        return {**+totals, **self.spec.totals.model_dump(exclude_unset=True)}

    @property
    def pins(self) -> list[Pin]:
        return [pin for files in self.files.values() for file in files if (pin := file.pin)]

    @property
    def is_pinned(self) -> bool:
        return all(file.pin for files in self.files.values() for file in files)

    @property
    def has_layout(self) -> bool:
        return any(file.source.layout for files in self.files.values() for file in files)

    @property
    def inputs(self) -> list[Path]:
        """The spec, its includes and its fact tables."""
        paths = [origin.path for _, origin in self._scopes]
        for scope, origin in self._scopes:
            tables = [source.table for name, source in scope.sources.items() if name in self.files]
            paths += [origin.path.parent / table for table in tables if table]
        paths += [each.origin.path.parent / each.step.table for each in self._steps if isinstance(each.step, Lookup)]
        return paths

    @property
    def local_sources(self) -> list[Path]:
        """The user's own files and folders of texts."""
        return [each.folder / each.source.path for part in self.files.values() for each in part if each.source.path]

    @property
    def _steps(self) -> list[PlacedStep]:
        return [step for steps in (*self.part_steps, self.final_steps) for step in steps]

    def _published_figures(self) -> Iterator[PublishedFigure]:
        for index, paper in enumerate(self.spec.published):
            if not (metric := paper.metric or self.spec.metric):
                raise self.origin.error(("published", index), "say what these scores measure, with `metric`.")
            for system, percent in paper.scores.items():
                score = round(percent / 100, 10)
                yield PublishedFigure(system, metric, score, paper.source, paper.same_protocol, paper.difference)

    def _source_files(self, name: str, location: Location) -> list[SourceFile]:
        for scope, origin in self._scopes:
            if source := scope.sources.get(name):
                return files_of(name, source, origin.path.parent)
        known = [known for scope, _ in self._scopes for known in scope.sources]
        raise self.origin.error(location, f"unknown source '{name}'. {suggest(name, known)}")


def _with_defaults(spec: Spec, scopes: list[Shared]) -> Spec:
    """The first file that gives a key settles it."""
    given = {
        key: getattr(scope, key)
        for scope in reversed(scopes)
        for key in scope.model_fields_set & Defaults.model_fields.keys()
    }
    return spec.model_copy(update={**given, "notes": [note for scope in scopes for note in scope.notes]})
