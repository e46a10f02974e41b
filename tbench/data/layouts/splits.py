"""Recognise the training, dev and test splits in the names of folders, files and cells, however they are spelt."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar

from tbench.errors import TbenchError, first_few
from tbench.model import Split

SPLIT_WORDS: dict[str, Split] = {
    **dict.fromkeys(("training", "train"), "train"),
    **dict.fromkeys(("development", "devel", "dev", "validation", "validate", "valid", "val", "eval"), "dev"),
    **dict.fromkeys(("testing", "test"), "test"),
}
_ORDER: tuple[Split, ...] = ("train", "dev", "test")
_STYLO_FOLDERS = {"primary_set": "train", "reference_set": "train", "secondary_set": "test"}
_SHARD_NUMBER = re.compile(r"\d+-of-\d+(-[0-9a-f]{8,})?|(?<![a-z])(part|shard)[-_]?\d+")

_Key = TypeVar("_Key")


def choose_splits(names: Collection[str], origin: object) -> dict[str, Split]:
    """Return the names that are the splits of one data set, each with its split, in the order of the splits.

    Several names have the same split only if they are its shards. The result is empty unless one is for training.
    Raise an error if the names could make more than one data set.
    """
    named = {name: split for name in names if (split := split_named(name))}
    without_shards = {(split, tuple(words_of(name))) for name, split in named.items()}
    is_unambiguous = len(without_shards) == len(set(named.values()))
    if is_unambiguous and _is_complete(named):
        return in_split_order(named)

    # Group the names that differ only in their split, as `news_train` and `news_test` do.
    groups: dict[tuple[str, ...], dict[str, Split]] = {}
    for name in names:
        for split, other_words in _possible_splits(name):
            groups.setdefault(other_words, {})[name] = split
    complete = {other_words: group for other_words, group in groups.items() if _is_complete(group)}
    if () in complete or len(complete) == 1:  # Plain `train` and `test` come before any longer names.
        return in_split_order(complete[min(complete)])
    if not complete and "train" not in named.values():
        return {}
    if not complete and is_unambiguous:
        return named
    candidates = sorted({*named, *(name for group in complete.values() for name in group)})
    raise TbenchError(
        f"{origin}: can't tell which of these make one data set: {first_few(candidates, 12)}. "
        "Put one for each split in a folder of their own."
    )


def split_named(name: str) -> Split | None:
    """Return the split that is one of the name's words, as in `C50train` and `Test Set` but not in `contest`."""
    found = {SPLIT_WORDS[word] for word in words_of(name) if word in SPLIT_WORDS}
    return found.pop() if len(found) == 1 else None


def is_only_a_split(name: str) -> bool:
    """Return whether the name gives a split and nothing else, as `train` and `Test Set` do."""
    words = [word for word in words_of(name) if word not in ("set", "data", "split")]
    return len(words) == 1 and words[0] in SPLIT_WORDS


def without_split_word(name: str) -> str:
    """Return the name without the split that starts or ends it, as `ham` for `ham_train` and for `Test Set - ham`."""
    word = rf"({'|'.join(SPLIT_WORDS)})([\W_]?(set|data))?"
    return (
        re.sub(rf"[ _.-]*{word}$|^{word}[ _.-]*", "", name, count=1, flags=re.IGNORECASE) if split_named(name) else name
    )


def may_name_a_split(name: str) -> bool:
    """Return whether one of the name's words starts or ends with a split, as in `paperstest` but also in `contest`."""
    return any(_possible_splits(name))


def words_of(name: str) -> list[str]:
    """Return a name's words and numbers in lower case, without the number of a shard."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _STYLO_FOLDERS.get(name.lower(), name)).lower()
    spaced = _SHARD_NUMBER.sub(" ", spaced)
    spaced = re.sub(r"(?<!data)(sets?|data)(?![a-z])", r" \1", spaced)  # `trainset` is two words.
    return re.findall(r"[^\W\d_]+|\d+", spaced)


def in_split_order(splits: Mapping[_Key, Split]) -> dict[_Key, Split]:
    """Return the mapping with its training items first, then the dev items and then the test items."""
    return dict(sorted(splits.items(), key=lambda item: _ORDER.index(item[1])))


def _possible_splits(name: str) -> Iterator[tuple[Split, tuple[str, ...]]]:
    """Yield each split that starts or ends a word of the name, with the words that remain without it."""
    words = words_of(name)
    for index, word in enumerate(words):
        for spelling, split in SPLIT_WORDS.items():
            if word.startswith(spelling) or word.endswith(spelling):
                remainder = word.removeprefix(spelling) if word.startswith(spelling) else word.removesuffix(spelling)
                yield split, tuple(filter(None, [*words[:index], remainder, *words[index + 1 :]]))
                break


def _is_complete(splits: Mapping[str, Split]) -> bool:
    return "train" in splits.values() and len(set(splits.values())) > 1
