"""The keys that a problem's YAML spec may have, with their types and checks. docs/spec-format.md explains them."""

import codecs
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Self, get_args

from msgspec.structs import replace
from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, create_model, model_validator

from tbench import metrics, options
from tbench.data.specs.steps import Columns, OneOrMore, Steps
from tbench.data.specs.yaml_reader import Strict
from tbench.errors import TbenchError, suggest
from tbench.model import Duplicates, Fidelity, Kind, Size, Split, Task
from tbench.model_selection.splitters import SPLITTERS

ByteRange = tuple[int, int]
_NOT_META = ("text", "name", "work", "label", "split")


def _codec(name: str) -> str:
    try:
        codecs.lookup(name)
    except LookupError:
        raise ValueError(f"'{name}' is not an encoding; try one such as utf-8 or cp1252") from None
    return name


def _byte_ranges(given: Any) -> list[ByteRange]:
    """Parse the value of `skip` into pairs of a start and an end."""
    if not isinstance(given, str) or not re.fullmatch(r"(?:[0-9]{1,12}-[0-9]{1,12}(?: +|$))+", given):
        raise ValueError("give stretches of bytes, such as `100-2000 5000-9000`")
    edges = [int(edge) for edge in re.findall("[0-9]+", given)]
    if edges != sorted(edges):
        raise ValueError("the stretches must be in order, and must not overlap")
    return list(zip(edges[::2], edges[1::2], strict=True))


def _one_of(choices: Iterable[str], given: Any) -> Any:
    if given not in tuple(choices):
        raise ValueError(f"'{given}' is not allowed. {suggest(str(given), choices)}")
    return given


def _choice(literal: Any) -> BeforeValidator:
    """Return a validator for the values of a Literal type, whose error suggests the nearest."""
    return BeforeValidator(lambda given: _one_of(get_args(literal), given))


def _classes(given: Any) -> Any:
    """Give empty counts to a class that is named without any, in a list or as a bare key."""
    if isinstance(given, list) and all(isinstance(label, str) for label in given):
        return {label: {} for label in given}
    return {label: counts or {} for label, counts in given.items()} if isinstance(given, dict) else given


def _metric(name: str) -> str:
    if not metrics.is_metric(name):
        raise ValueError(f"'{name}' is not a metric. {suggest(name, metrics.choices())}")
    return name


def _meta_field(name: str) -> str:
    if name in _NOT_META:
        raise ValueError(f"every work has its '{name}', so `meta` can't have one. Name another field")
    return name


Encoding = Annotated[str, AfterValidator(_codec)]
Metric = Annotated[str, AfterValidator(_metric)]


class Source(Strict):
    """Where texts come from. All but a `path` of the user's own are pinned by checksum.

    With `layout`, the path is read as `-p` reads it.
    """

    github: str | None = Field(None, pattern=r"^[^/]+/[^/]+/[0-9a-f]{40}/.+$")
    url: str | None = Field(None, pattern=r"^https?://[^/]")
    wheel: str | None = Field(None, pattern=r"^\w[\w.-]*==[\w.]+$")
    table: str | None = None
    path: str | None = None
    layout: bool = False
    sha256: str | None = Field(None, pattern=r"^[0-9a-fA-F]{64}$")
    size: NonNegativeInt | None = None
    skip: Annotated[tuple[ByteRange, ...], BeforeValidator(_byte_ranges)] = ()
    members: str | None = None
    encoding: Encoding | None = None
    encodings: dict[str, Encoding] = Field(default_factory=dict)
    title: str = ""
    licence: str = ""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if sum(place is not None for place in (self.github, self.url, self.wheel, self.table, self.path)) != 1:
            raise ValueError("give one of `github`, `url`, `wheel`, `table` and `path`")
        if bool(self.github or self.url or self.wheel) != bool(self.sha256):
            raise ValueError("`sha256` is needed with `github`, `url` and `wheel`, and not allowed otherwise")
        if self.size is not None and not self.sha256:
            raise ValueError("`size` goes with `sha256`")
        if self.layout and not self.path:
            raise ValueError("`layout` goes with `path`. For a table that is downloaded, use the step `table`")
        if self.skip and not (self.github or self.url):
            raise ValueError("`skip` goes with `github` or `url`")
        if bool(self.wheel) != bool(self.members) or (self.encodings and not self.wheel):
            raise ValueError("a `wheel` needs `members`, and only a wheel has `members` or `encodings`")
        return self


class Part(Strict):
    """Some of a problem's works, and how to get them from their sources. `labels` is a source with a label a line."""

    sources: OneOrMore[str] = Field(alias="from", min_length=1)
    label: str | None = None
    labels: str | None = None
    split: Annotated[Split, _choice(Split)] | None = None
    steps: Steps = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_one_way_to_labels(self) -> Self:
        if self.label and self.labels:
            raise ValueError("give `label` or `labels`, not both")
        return self


class ExpectedWorks(Strict):
    """How many works there are on some sides of the split. `works` counts those on no side that is stated."""

    train: NonNegativeInt | None = None
    dev: NonNegativeInt | None = None
    test: NonNegativeInt | None = None
    works: NonNegativeInt | None = None


class Totals(ExpectedWorks):
    """The counts of works over all classes, and the number of classes."""

    classes: int | None = Field(default=None, ge=2)


class Publication(Strict):
    """The scores in percent that one source gives, by system. `difference` is how its protocol departs from ours."""

    source: str = Field(min_length=1)
    scores: dict[str, Annotated[float, Field(ge=0, le=100)]] = Field(min_length=1)
    metric: Metric | None = None
    same_protocol: bool = True
    difference: str = ""


class TaskDescription(Strict):
    """The fields of `Task`, as a spec or the file of `--task` gives them."""

    description: str = ""
    classes: dict[str, str] = Field(default_factory=dict)

    def as_task(self) -> Task:
        """Return the task, with each description on one line."""
        classes = {label: " ".join(text.split()) for label, text in self.classes.items()}
        return Task(" ".join(self.description.split()), classes)


def _checked_by(option: options.Option) -> Callable[[Any], Any]:
    """Return a validator that checks a key's value as the table of options does."""

    def check(given: Any) -> Any:
        try:
            return option.check(given, called="it")
        except TbenchError as error:
            raise ValueError(str(error)) from None

    return check


_CASE_SIZE = next(replace(option, several=False) for option in options.SETTINGS if option.name == "case_size")


class PretextSettings(Strict):
    """The fields of `Pretext`, as a spec gives them."""

    case_size: Annotated[Size, BeforeValidator(_checked_by(_CASE_SIZE))] = 999
    keep_case: bool = False
    wrap: bool = True
    join: bool = False
    whole_works: bool = False
    normalise: bool = True

    @model_validator(mode="after")
    def _all_have_effect(self) -> Self:
        if self.whole_works and (self.join or "case_size" in self.model_fields_set):
            raise ValueError("`whole_works` are neither cut nor joined, so drop `case_size` and `join`")
        if not self.normalise and (self.wrap or not self.keep_case):
            raise ValueError("without `normalise` a text stays as it is, so add `keep_case: true` and `wrap: false`")
        return self


def _reading_field(option: options.Option) -> tuple[Any, Any]:
    """Return the type and the default of a reading option's key. The table of options checks its value."""
    kind = bool if option.kind is options.FLAG else OneOrMore[str] if option.several else str
    return Annotated[kind, AfterValidator(_checked_by(option))], () if option.several else option.default


# A source gives its own encoding, and its path stands where --texts would.
READING_KEYS = [option for option in options.READING if option.name not in ("encoding", "texts")]

if TYPE_CHECKING:
    _Reading = Strict
else:
    _Reading = create_model("_Reading", __base__=Strict, **{each.name: _reading_field(each) for each in READING_KEYS})


class Defaults(_Reading):
    """What a spec takes from the files that it includes, unless it says otherwise. Each reading option is a key."""

    kind: Annotated[Kind, _choice(Kind)] | None = None
    texts: str = ""
    citation: str = ""
    metric: Metric | None = None
    task: TaskDescription = TaskDescription()
    columns: Columns | None = None
    no_header: bool = False
    skip_class: OneOrMore[str] = Field(default_factory=list)
    pretext: PretextSettings = PretextSettings()
    protocol: OneOrMore[Annotated[str, BeforeValidator(lambda given: _one_of(SPLITTERS, given))]] = Field(
        default_factory=list
    )
    folds: int | None = Field(None, ge=2)
    duplicates: Annotated[Duplicates, _choice(Duplicates)] = "refuse"


class Shared(Defaults):
    """What several specs can `include`. Its notes follow their own."""

    notes: OneOrMore[str] = Field(default_factory=list)
    sources: dict[str, Source] = Field(default_factory=dict)
    recipes: dict[str, Annotated[Steps, Field(min_length=1)]] = Field(default_factory=dict)


class Spec(Shared):
    """A problem's own file."""

    name: str = Field(min_length=1)
    title: str = ""
    fidelity: Annotated[Fidelity, _choice(Fidelity)] | None = None
    original: str = ""
    family: str = ""
    cautions: OneOrMore[str] = Field(default_factory=list)
    published: list[Publication] = Field(default_factory=list)
    include: OneOrMore[str] = Field(default_factory=list)
    classes: Annotated[dict[str, ExpectedWorks], BeforeValidator(_classes)] = Field(default_factory=dict, min_length=2)
    totals: Totals = Totals()
    codes: dict[str, str] = Field(default_factory=dict)
    meta: OneOrMore[Annotated[str, AfterValidator(_meta_field)]] = Field(default_factory=list)
    works: list[Part] = Field(default_factory=list)
    steps: Steps = Field(default_factory=list)
