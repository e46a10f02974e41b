"""Read a spec with its includes and fact tables: all that can be known of a problem without its texts."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from pydantic import ValidationError

from tbench.data.download import Pin
from tbench.data.specs.schema import READING_KEYS, Defaults, Shared, Source, Spec
from tbench.data.specs.steps import Lookup, Step, TableStep, Use, read_facts
from tbench.data.specs.yaml_reader import Location, Origin, read_yaml
from tbench.errors import TbenchError, suggest
from tbench.model import PRETEXT_OF_FILES, Pretext, Problem, ProblemInfo, PublishedFigure, ReadOptions
from tbench.options import make_read_options

STEP_LIMIT = 200
RECIPE_DEPTH_LIMIT = 5


class PlacedStep(Struct, frozen=True):
    """A step with the place where it was written, so that its errors can name the line."""

    step: Step
    origin: Origin
    location: Location


class SourceFile(Struct, frozen=True):
    """One download or local path, and the fields that its texts start with."""

    source: Source
    folder: Path
    fields: dict[str, str]

    @property
    def pin(self) -> Pin | None:
        """What identifies the download, or None for a file of the user's own."""
        source = self.source
        if not source.sha256:
            return None
        return Pin(source.sha256.lower(), source.size, source.github, source.url, source.wheel)


class SpecFile:
    """A spec that has been read and checked, with its includes merged in and its recipes expanded.

    Attributes:
        spec: The keys of the file, with the defaults that its includes give.
        origin: The file's path, and the line of each value in it.
        files: The files of each source that is used, by the source's name.
        part_steps: The steps of each item of `works`.
        final_steps: The steps that the texts of all those items then go through.
    """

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
        expander = _RecipeExpander(self.spec, self._scopes)
        self.part_steps = [
            expander.expand(part.steps, self.origin, ("works", index, "steps"))
            for index, part in enumerate(self.spec.works)
        ]
        self.final_steps = expander.expand(self.spec.steps, self.origin, ("steps",))
        self._refuse_what_is_unused(expander.used)

    def _refuse_what_is_unused(self, used_recipes: set[str]) -> None:
        has_table_step = any(isinstance(each.step, TableStep) for each in self.steps)
        for key in (option.name for option in READING_KEYS if not self.has_layout and option.name != "skip_class"):
            is_for_step = key in TableStep.model_fields
            if getattr(self.spec, key) and not (is_for_step and has_table_step):
                needs = ("the step `table`, or " if is_for_step else "") + "a source with `layout: true`"
                raise self.origin.error((key,), f"nothing uses `{key}`. It needs {needs}.")
        for key, declared, used in (
            ("sources", self.spec.sources, set(self.files)),
            ("recipes", self.spec.recipes, used_recipes),
        ):
            if unused := [name for name in declared if name not in used]:
                raise self.origin.error((key, unused[0]), f"nothing uses '{unused[0]}'. Use it or remove it.")

    @property
    def info(self) -> ProblemInfo:
        """What the spec tells readers about the problem."""
        spec = self.spec
        sources = (file.source for files in self.files.values() for file in files)
        licences = (f"{source.title}: {source.licence}".removeprefix(": ") for source in sources if source.licence)
        return ProblemInfo(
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

    def outline(self, layout: Problem | None = None) -> Problem:
        """Return the problem without its works. `layout` is what was read of the user's texts as `-p` reads them.

        From format 2, a spec with a layout cuts its texts as `-p` does, except where its `pretext` says otherwise.
        """
        spec = self.spec
        problem = Problem(self.info, (), Pretext(**spec.pretext.model_dump()), None, spec.folds, spec.duplicates)
        problem = problem.with_protocols(spec.protocol)
        problem = replace(problem, task=spec.task.as_task())
        if layout is None or not self.has_layout or self.origin.format == 1:
            return problem
        stated = spec.pretext.model_dump(exclude_unset=True)
        is_cut = "case_size" in stated or stated.get("join") or stated.get("whole_works") is False
        pretext = replace(PRETEXT_OF_FILES if is_cut else layout.pretext, **stated)
        return replace(problem, pretext=pretext, has_own_rows=layout.has_own_rows)

    @property
    def reading(self) -> ReadOptions:
        """The options by which a source with `layout` is read, apart from its encoding."""
        reading = make_read_options({option.name: getattr(self.spec, option.name) for option in READING_KEYS})
        return replace(reading, read_as="0.2") if self.origin.format == 1 else reading

    @property
    def totals(self) -> dict[str, int]:
        """The numbers of classes and of works on each side, as far as the spec states them."""
        totals = Counter(classes=len(self.spec.classes))
        for expected in self.spec.classes.values():
            totals.update(expected.model_dump(exclude_unset=True))
        return {**+totals, **self.spec.totals.model_dump(exclude_unset=True)}

    @property
    def pins(self) -> list[Pin]:
        """The files that the problem downloads."""
        return [pin for files in self.files.values() for file in files if (pin := file.pin)]

    @property
    def is_pinned(self) -> bool:
        """Whether every source is a download with a checksum, so that the texts can't change."""
        return all(file.pin for files in self.files.values() for file in files)

    @property
    def has_layout(self) -> bool:
        """Whether any source is read as `-p` would read it."""
        return any(file.source.layout for files in self.files.values() for file in files)

    @property
    def inputs(self) -> list[Path]:
        """The paths of the spec, its includes and its fact tables."""
        paths = [origin.path for _, origin in self._scopes]
        for scope, origin in self._scopes:
            tables = [source.table for name, source in scope.sources.items() if name in self.files]
            paths += [origin.path.parent / table for table in tables if table]
        paths += [each.origin.path.parent / each.step.table for each in self.steps if isinstance(each.step, Lookup)]
        return paths

    @property
    def local_sources(self) -> list[Path]:
        """The user's own files and folders of texts."""
        return [each.folder / each.source.path for part in self.files.values() for each in part if each.source.path]

    @property
    def steps(self) -> list[PlacedStep]:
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
                return _files_of(name, source, origin.path.parent)
        known = [known for scope, _ in self._scopes for known in scope.sources]
        raise self.origin.error(location, f"unknown source '{name}'. {suggest(name, known)}")


def _files_of(name: str, source: Source, folder: Path) -> list[SourceFile]:
    """Return the files that a source stands for: one, or with `table` one for each row."""
    if source.table:
        return [_listed_file(source, folder, row) for row in read_facts(folder / source.table)]
    return [SourceFile(source, folder, {"name": name})]


def _listed_file(table: Source, folder: Path, row: dict[str, str]) -> SourceFile:
    """Return the file of one row of a table. The columns that are keys of a source pin it, and all become fields."""
    pinning = {key: row[key] for key in ("github", "url", "sha256", "size", "skip", "encoding") if row.get(key)}
    try:
        source = Source.model_validate(table.model_dump(exclude={"table"}, exclude_unset=True) | pinning)
    except ValidationError as error:
        raise TbenchError(f"{folder / str(table.table)}: in the row {pinning}: {error.errors()[0]['msg']}.") from None
    return SourceFile(source, folder, {"name": str(source.github or source.url).rpartition("/")[2], **row})


class _RecipeExpander:
    """Replace each `use` among a spec's steps by the steps of the recipe that it names.

    `scopes` are the spec and then its includes, and the first that has a recipe wins. `used` gathers the names of the
    recipes that were needed.
    """

    def __init__(self, spec: Spec, scopes: list[tuple[Shared, Origin]]) -> None:
        self._spec = spec
        self._recipes = {name: (steps, home) for scope, home in scopes[::-1] for name, steps in scope.recipes.items()}
        self.used: set[str] = set()

    def expand(
        self, steps: list[Step], origin: Origin, location: Location, within: tuple[str, ...] = ()
    ) -> list[PlacedStep]:
        """Return the steps without any `use`. `within` names the recipes that are being expanded already."""
        expanded: list[PlacedStep] = []
        for index, step in enumerate(steps):
            place = (*location, index)
            if isinstance(step, Use):
                expanded += self._recipe(step.recipe, origin, place, within)
            else:
                expanded.append(PlacedStep(self._completed(step), origin, place))
            if len(expanded) > STEP_LIMIT:
                raise origin.error(location, f"these steps come to more than the limit of {STEP_LIMIT}.")
        return expanded

    def _recipe(self, name: str, origin: Origin, place: Location, within: tuple[str, ...]) -> list[PlacedStep]:
        if name not in self._recipes:
            raise origin.error(place, f"unknown recipe '{name}'. {suggest(name, self._recipes)}")
        if name in within:
            raise origin.error(place, f"the recipe '{name}' uses itself.")
        if len(within) >= RECIPE_DEPTH_LIMIT:
            raise origin.error(place, f"recipes use recipes deeper than the limit of {RECIPE_DEPTH_LIMIT} levels.")
        self.used.add(name)
        steps, home = self._recipes[name]
        return self.expand(steps, home, ("recipes", name), (*within, name))

    def _completed(self, step: Step) -> Step:
        """Give a `table` step the spec's `columns`, `no_header`, `delimiter` and `quote`, unless it has its own."""
        if not isinstance(step, TableStep):
            return step
        stated = {key: getattr(step, key) for key in step.model_fields_set}
        shared = {key: getattr(self._spec, key) for key in ("columns", "no_header", "delimiter", "quote")}
        return TableStep(**shared).model_copy(update=stated)


def _with_defaults(spec: Spec, scopes: list[Shared]) -> Spec:
    """Return the spec with the keys of its includes. The first file that gives a key settles it, but notes add up."""
    given = {
        key: getattr(scope, key)
        for scope in reversed(scopes)
        for key in scope.model_fields_set & Defaults.model_fields.keys()
    }
    return spec.model_copy(update={**given, "notes": [note for scope in scopes for note in scope.notes]})
