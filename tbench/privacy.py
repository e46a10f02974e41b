"""Decide what is private, and hide it: secrets, the folders in absolute paths, and the wording of a failure.

A secret is replaced by a mark such as <hidden-3f2a9c1b>. Different secrets get different marks, so that runs which
differ only in a secret are still told apart.
"""

import ast
import hashlib
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any
from urllib.parse import quote

from tbench.paths import is_existing_path
from tbench.paths import paths_found_in as paths_found_in
from tbench.paths import paths_relative_to as paths_relative_to
from tbench.paths import short_path as short_path
from tbench.paths import short_paths as short_paths

MARK = re.compile(r"<hidden-[0-9a-f]{8}>")

# These are matched against a name's words, in lower case and separated by blanks.
_SECRET_NAME = re.compile(
    r"secret|passw(or)?d|passphrase|credential|\b(o?auth|authori[sz]ation|bearer)\b"
    r"|(token|(\b|api|access|private)keys?|\b(pwd|pass|cookies?))( \d+| id)?$"
)
_ORDINARY_NAME = re.compile(r"\b((bos|eos|unk|sep|pad|cls|mask) token|(sort|text|label|cache|group) keys?)$")
_NO_SECRET = re.compile(r"|none|true|false|-?\d{1,3}|-?\d*\.\d+(e-?\d+)?|\[\]|\(\)|\{\}", re.IGNORECASE)
_SYSTEM_VARIABLE = re.compile(
    r"_|(OLD)?PWD|HOME|PATH|USER(NAME)?|LOGNAME|HOSTNAME|SHELL|LANG(UAGE)?|(COLOR)?TERM|TMPDIR|VIRTUAL_ENV\w*"
    r"|(LC|XDG)_\w+|CONDA_(DEFAULT_ENV|PREFIX)|TBENCH_CACHE"
)
_SHORTEST_SECRET, _SHORTEST_VARIABLE = 4, 8

_QUOTED = r"""b?'(?:[^'\\\n]|\\.)*'?|b?"(?:[^"\\\n]|\\.)*"?"""
_SCHEME = r"(?:(?i:bearer|basic|token) +)?"
_NAMED_VALUE = re.compile(
    rf"""(?:{_QUOTED})(?:(?<= ['"])\s+(?:{_QUOTED}))*"""  # scikit-learn prints a long text in several pieces.
    rf"""|(?:\w*\(|[\[{{])(?:{_QUOTED}|,\n|[^)\]}}\n])*[)\]}}]?"""
    rf"""|{_SCHEME}[^\s'",&)\]}}]+"""
)
# What stands before a value in name=value, 'name': value, --name value and ('name', value).
_NAMING = re.compile(
    r"""(?<![\w-])(?:([\w-]+)\\?['"]? *(?:=|:(?!\w+=)) *|(-[\w-]+) +(?!-)|\(['"]([\w-]+)['"],\s*(?='[^']*'\)))"""
)
_RECOGNISABLE = re.compile(
    r"""(?<=://)[^\s/'"]+(?=@)|(?<=\bBearer )[\w.~+/=-]{8,}|(?:(?<=\s-u )|(?<=\s--user ))[^\s:'"]+:[^\s'"]+"""
    r"|\b(?:sk-[\w-]{20,}|(?:hf|gh[opsu])_[A-Za-z0-9]{30,})"
)

_FAILURE_KIND = re.compile(
    r"\w+(?=:|$)|timed out after \S+ s|its process died \([\w -]+\).*|it ran out of memory|the run was stopped"
    r"|it can't be sent to a worker process|on the cluster"
)

# The secrets that this process has come across, in case a later message quotes one.
_seen: set[str] = set()


def hide(text: str) -> str:
    """Hide every secret in what a user typed or a plugin said, such as an exception's message."""
    return hide_known(_hide_by_content(text))


def hide_known(message: str) -> str:
    """Hide the secrets that are already known. This suits tbench's own messages, in which `key=value` is no secret."""
    return _replace(message, [*_seen, *(value for name, value in _variables() if _is_secret_name(name))])


def hide_parameter(name: str, written: str) -> str:
    """Hide the secrets in a parameter's value, which is given as it is typed or as `repr` prints it."""
    return _hide_whole(written) if _is_secret_name(name) else _hide_by_content(written)


def hide_in_name(name: str) -> str:
    """Hide the secrets in the parameters that follow a classifier's name, as in mine.py:api_key=VALUE."""
    base, colon, parameters = name.partition(":")
    return base + colon + _hide_by_content(parameters) if "=" in parameters else name


def hide_in_data(value: Any, name: str = "") -> Any:
    """Hide the secrets and the folders in data that JSON can hold."""
    if isinstance(value, dict):
        return {key: hide_in_data(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [hide_in_data(item, name) for item in value]
    hidden = short_path(hide_parameter(name, str(value)))
    return value if hidden == str(value) else hidden


def remember(values: Mapping[Any, Any], depth: int = 3) -> None:
    """Note the secrets among an object's attributes or parameters, so that no later message shows them."""
    for name, value in islice(values.items(), 1000):
        if isinstance(value, dict) and depth:
            remember(value, depth - 1)
        elif isinstance(value, str | int) and len(str(value)) < 10_000:
            hide_parameter(str(name), repr(value))
        elif isinstance(value, list | tuple) and depth:
            for item in value[:10]:
                remember({name: item}, depth - 1)


def marks_of_environment(text: str) -> list[str]:
    """Return a mark for each environment variable's value that the text holds."""
    return sorted(set(MARK.findall(_replace(text, (value for _, value in _variables())))))


def restore_from_environment(text: str) -> str:
    """Put back each secret that some environment variable holds. The other marks stay."""
    return MARK.sub(lambda mark: next((v for v in os.environ.values() if _mark(v) == mark[0]), mark[0]), text)


@cache
def _mark(secret: str) -> str:
    """The hash is a slow one, so that guesses at a password are slow to test."""
    hashed = hashlib.pbkdf2_hmac("sha256", secret.encode(errors="backslashreplace"), b"tbench", 100_000)
    return f"<hidden-{hashed.hex()[:8]}>"


def _noted(secret: str) -> str:
    if MARK.fullmatch(secret):
        return secret
    if len(secret) >= _SHORTEST_SECRET:
        _seen.add(secret)
    return _mark(secret)


def _is_secret_name(name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name.rpartition("__")[2])).lower()
    return bool(_SECRET_NAME.search(words)) and not _ORDINARY_NAME.search(words)


def _variables() -> Iterator[tuple[str, str]]:
    """Leave out the system's own variables, and values so short that a parameter may well equal them by chance."""
    for name, value in os.environ.items():
        value = value.strip()
        shortest = _SHORTEST_SECRET if _is_secret_name(name) else _SHORTEST_VARIABLE
        if len(value) >= shortest and not (_NO_SECRET.fullmatch(value) or _SYSTEM_VARIABLE.fullmatch(name)):
            yield name, value


def _hide_whole(written: str) -> str:
    """Keep the quotes, and a word such as Bearer, so that a secret has one mark however it is written."""
    text, quotes = written, ""
    if re.fullmatch(_QUOTED, written):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            text, quotes = os.fsdecode(ast.literal_eval(written)), written[-1]
    else:
        _seen.update(each[1:-1] for each in re.findall(_QUOTED, written) if len(each) - 2 >= _SHORTEST_SECRET)
    if _NO_SECRET.fullmatch(text):
        return written
    secret = re.sub(f"^{_SCHEME}", "", text)
    return quotes + text.removesuffix(secret) + _noted(secret) + quotes


def _hide_by_content(text: str) -> str:
    parts, done = [], 0
    for naming in _NAMING.finditer(text):
        is_secret = naming.start() >= done and _is_secret_name(naming[1] or naming[2] or naming[3])
        if is_secret and (value := _NAMED_VALUE.match(text, naming.end())):
            parts += [text[done : value.start()], _hide_whole(value[0])]
            done = value.end()
    text = _RECOGNISABLE.sub(lambda match: _noted(match[0]), "".join([*parts, text[done:]]))
    return _replace(text, (value for _, value in _variables() if not is_existing_path(value)))


def _replace(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(set(secrets), key=lambda secret: (-len(secret), secret)):
        for spelling in (secret, repr(secret)[1:-1], quote(secret, safe="", errors="backslashreplace")):
            if spelling in text:
                # A short secret may be part of an ordinary word.
                edge = r"(?<!\w){}(?!\w)" if len(secret) < _SHORTEST_VARIABLE else "{}"
                text = re.sub("(?<!<hidden-)" + edge.format(re.escape(spelling)), _mark(secret), text)
    return text


def failure_kind(reason: str) -> str:
    """Return the part of a failure's reason that can't quote a text or a path, such as the exception's class."""
    kind = _FAILURE_KIND.match(reason)
    return kind[0] if kind else "it broke the contract for classifiers"
