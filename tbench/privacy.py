"""Keep secrets, and the texts that a failure may quote, out of results, reports and messages.

A value is a secret if it is named like one, if it has the form of a credential, or if an environment variable holds it.
It is replaced by a mark such as <hidden-3f2a9c1b>. Different secrets get different marks, so that runs which differ
only in a secret are still told apart.
"""

import ast
import hashlib
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice
from typing import Any
from urllib.parse import quote

from tbench.paths import is_existing_path, short_path

MARK = re.compile(r"<hidden-[0-9a-f]{8}>")

# Names. Each is split into lower-case words, so that apiKey, API_KEY and api-key are all "api key".

_WORD_OF_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SECRET_NAME = re.compile(
    r"""
      secret | passw(or)?d | passphrase | credential                # These count anywhere,
    | \b (o?auth | authori[sz]ation | bearer | jwt) \b              # these as whole words, unlike "author",
    | (token | (\b|api|access|private) keys? | \b(pwd|pass|cookies?))
      (\ \d+ | \ id)? $                                             # and these at the end, unlike "token pattern".
    | \b api\ ?key \b (?!.* \b(env|var|variable|name|file|path)$)   # "api key backup" is one. "api key env" is not.
    """,
    re.VERBOSE,
)
_ORDINARY_NAME = re.compile(
    r"""
      \b (bos|eos|unk|oov|sep|pad|cls|mask|max) \ token $           # A tokenizer's special tokens, and a length.
    | \b (sort|text|label|cache|group) \ keys? $
    """,
    re.VERBOSE,
)
# The system, the desktop or a scheduler sets these. A parameter may well hold the same word, such as a job's name.
_SYSTEM_VARIABLE = re.compile(
    r"""
      _ | (OLD)?PWD | HOME | PATH | TMPDIR | USER(NAME)? | LOGNAME | HOSTNAME | SHELL | EDITOR | VISUAL
    | LANG(UAGE)? | LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)
    | (COLOR)?TERM | TERM_PROGRAM | DESKTOP_SESSION | XDG_\w*(HOME|DIRS?|DESKTOP|TYPE|CLASS)
    | VIRTUAL_ENV(_PROMPT)? | CONDA_(DEFAULT_ENV|PREFIX) | TBENCH_CACHE
    | (SLURM_|PBS_|LSB_)?JOB_?NAME | SLURM_JOB_(PARTITION|QOS) | GITHUB_(JOB|WORKFLOW|EVENT_NAME|REF_NAME)
    | USERPROFILE | HOME(DRIVE|PATH|SHARE) | (LOCAL)?APPDATA | TE?MP | ONEDRIVE\w* | PUBLIC | ALLUSERSPROFILE
    | (COMPUTER|SESSION)NAME | USERDOMAIN\w* | LOGONSERVER | OS | PROCESSOR_\w+ | PATHEXT | COMSPEC | PSMODULEPATH
    | SYSTEM(DRIVE|ROOT) | WINDIR | (COMMON)?PROGRAM(DATA|FILES\S*|W6432)
    """,
    re.VERBOSE,
)

# Values.

_NEVER_SECRET = re.compile(
    r"""
      | none | true | false | \[\] | \(\) | \{\}                    # Nothing at all, a constant, an empty collection,
    | -?\d{1,3} | -?\d*\.\d+ (e-?\d+)?                              # a small whole number, or a fraction.
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A shorter value would often match by chance. The first length is for a value that is named like a secret.
_SHORTEST_SECRET, _SHORTEST_VARIABLE = 4, 8
_PLAIN_WORD = re.compile(r"[a-z]{1,15}")

# A string as Python writes it. The closing quote may be missing, in a message that was cut short.
_QUOTED = r"""(?: b?' (?:[^'\\\n]|\\.)* '? | b?" (?:[^"\\\n]|\\.)* "? )"""
_SCHEME = r"(?: (?i:bearer|basic|token) \ + )?"
_NAME_BEFORE_VALUE = re.compile(
    r"""
    (?<![\w-])
    (?: ([\w-]+) \\?['"]? \ * (?: = | :(?!\w+=) ) \ *               # name=value or 'name': value, but not name:a=b
      | (-[\w-]+) \ + (?!-)                                         # --name value
      | \( ['"] ([\w-]+) ['"] ,\s* (?='[^']*'\))                    # ('name', 'value')
    )
    """,
    re.VERBOSE,
)
_VALUE = re.compile(
    rf"""
      {_QUOTED} (?: (?<=\ ['"]) \s+ {_QUOTED} )*                    # A string, which scikit-learn may print in pieces.
    | (?: \w*\( | [\[{{] ) (?: {_QUOTED} | ,\n | [^)\]}}\n] )* [)\]}}]?     # A call or a collection.
    | {_SCHEME} [^\s'",&)\]}}]+                                     # A bare word.
    """,
    re.VERBOSE,
)
_CREDENTIAL = re.compile(
    r"""
      (?<=://) [^\s/'"]+ (?=@)                                      # https://user:password@host
    | (?: (?<=[?&]sig=) | (?<=[?&-]Signature=) ) [^\s'"&]{8,}       # A signed address.
    | (?<=\bBearer\ ) [\w.~+/=-]{8,}
    | (?: (?<=\s-u\ ) | (?<=\s--user\ ) ) [^\s:'"]+ : [^\s'"]+      # curl -u user:password
    | \b (?: sk-[\w-]{20,} | (?:hf|gh[opsu])_[A-Za-z0-9]{30,} )     # The keys of OpenAI, Hugging Face and GitHub.
    """,
    re.VERBOSE,
)

_FAILURE_KIND = re.compile(
    r"\w+(?=:|$)"  # This is an exception's class. The rest are the runner's own words.
    r"|timed out after \S+ s"
    r"|its process died \([\w -]+\).*"
    r"|it ran out of memory"
    r"|the run was stopped"
    r"|it can't be sent to a worker process"
    r"|on the cluster"
)

# The secrets that this process has come across, in case a later message quotes one.
_seen_secrets: set[str] = set()
# Values that are written in a classifier's code, and so did not come from a variable that happens to hold them too.
_literals: set[str] = set()


def hide(text: str) -> str:
    """Hide every secret in what a user typed or a plugin said, such as an exception's message."""
    return _replace(_find_and_hide(text), _known_secrets())


def hide_known(message: str) -> str:
    """Hide the secrets that are already known. This suits tbench's own messages, in which `key=value` is no secret.

    A short word is left alone. If a password is "test", hiding that word in "12 test works" would only give it away.
    """
    secrets = (each for each in _known_secrets() if len(each) >= _SHORTEST_VARIABLE or not _PLAIN_WORD.fullmatch(each))
    return _replace(message, secrets)


def hide_parameter(name: str, written: str) -> str:
    """Hide the secrets in a parameter's value, which is given as it is typed or as `repr` prints it."""
    if _NEVER_SECRET.fullmatch(written):
        return written
    return _hide_whole(written) if _is_secret_name(name) else _find_and_hide(written)


def hide_in_name(name: str) -> str:
    """Hide the secrets in the parameters that follow a classifier's name, as in mine.py:api_key=VALUE."""
    base, colon, parameters = name.partition(":")
    return base + colon + _find_and_hide(parameters) if "=" in parameters else name


def hide_in_data(value: Any, name: str = "") -> Any:
    """Hide the secrets and the folders in data that JSON can hold."""
    if isinstance(value, dict):
        return {key: hide_in_data(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [hide_in_data(item, name) for item in value]
    hidden = short_path(hide_parameter(name, str(value)))
    return value if hidden == str(value) else hidden


def remember(values: Mapping[Any, Any], depth: int = 3) -> None:
    """Note the secrets among an object's attributes or parameters, so that no later message shows them.

    The limits keep this quick for an object that holds a vocabulary or a corpus.
    """
    for name, value in islice(values.items(), 1000):
        if name in ("__builtins__", "__doc__"):
            continue
        if isinstance(value, dict) and depth:
            remember(value, depth - 1)
        elif isinstance(value, str | int) and len(str(value)) < 10_000:
            hide_parameter(str(name), repr(value))
        elif isinstance(value, list | tuple) and depth:
            for item in value[:10]:
                remember({name: item}, depth - 1)


def remember_defaults(defaults: Iterable[object]) -> None:
    """Note a built-in's default values, which are shown even if an environment variable holds one too."""
    _literals.update(each for each in defaults if isinstance(each, str))


def remember_words(source: str) -> None:
    """Note the words that a plugin's source quotes, such as "balanced", which are then shown like defaults.

    Only plain words count, since any other string there may be a copy of a secret.
    """
    _literals.update(re.findall(rf"""['"]({_PLAIN_WORD.pattern})(?=['"])""", source))


def marks_of_environment(text: str) -> list[str]:
    """Return a mark for each environment variable's value that the text holds."""
    return sorted(set(MARK.findall(_hide_environment(text, include_paths=True)))) if text else []


def marks_of_variables(names: Iterable[str]) -> dict[str, str]:
    """Return a mark for the value of each of these environment variables that is set, unless the system sets it."""
    chosen = sorted(name for name in os.environ.keys() & names if not _SYSTEM_VARIABLE.fullmatch(name))
    return {name: _mark(os.environ[name]) for name in chosen}


def secret_hider() -> Callable[[str], str]:
    """Return a function that hides the secrets that are known now. It is quick enough for a vocabulary's words."""
    secrets = _known_secrets()
    return lambda text: _replace(text, secrets) if any(secret in text for secret in secrets) else text


def restore_from_environment(text: str) -> str:
    """Put back each secret that some environment variable holds. The other marks stay."""
    values = dict.fromkeys(each for value in os.environ.values() for each in (value, value.strip()))
    return MARK.sub(lambda mark: next((value for value in values if _mark(value) == mark[0]), mark[0]), text)


def variable_behind(mark: str) -> str | None:
    """Return the name of an environment variable that holds the secret with this mark, if there is one."""
    candidates = {name: value for name, value in os.environ.items() if any(value in each for each in _environment())}
    return next((name for name, value in candidates.items() if name.isidentifier() and _mark(value) == mark), None)


def failure_kind(reason: str) -> str:
    """Return the part of a failure's reason that can't quote a text or a path, such as the exception's class."""
    kind = _FAILURE_KIND.match(reason)
    return kind[0] if kind else "it broke the contract for classifiers"


def _find_and_hide(text: str) -> str:
    """Hide the secrets that can be told from the text itself, by their names or forms, and then the environment's."""
    parts, done = [], 0
    for name in _NAME_BEFORE_VALUE.finditer(text):
        is_secret = name.start() >= done and _is_secret_name(name[1] or name[2] or name[3])
        if is_secret and (value := _VALUE.match(text, name.end())):
            parts += [text[done : value.start()], _hide_whole(value[0])]
            done = value.end()
    text = _CREDENTIAL.sub(lambda match: _note_and_mark(match[0]), "".join([*parts, text[done:]]))
    return _hide_environment(text, include_paths=False)  # A path is shortened instead.


def _hide_whole(written: str) -> str:
    """Hide a whole value. Its quotes and a word such as Bearer stay, so that it has one mark however it is written."""
    text, quotes = written, ""
    if re.fullmatch(_QUOTED, written, re.VERBOSE):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            text, quotes = os.fsdecode(ast.literal_eval(written)), written[-1]
    else:
        strings = (each[1:-1] for each in re.findall(_QUOTED, written, re.VERBOSE))
        _seen_secrets.update(each for each in strings if len(each) >= _SHORTEST_SECRET)
    if _NEVER_SECRET.fullmatch(text):
        return written
    secret = re.sub(f"^{_SCHEME}", "", text, flags=re.VERBOSE)
    return quotes + text.removesuffix(secret) + _note_and_mark(secret) + quotes


def _hide_environment(text: str, include_paths: bool) -> str:
    """Hide the value of each environment variable, whatever its name."""
    secret, other = _environment()
    values = [*secret, *(value for value in other if value not in _literals)]
    present = [value for value in values if any(spelling in text for spelling in _spellings(value))]
    # The word "transformer" in some variable is not the source of the step "columntransformer".
    words = {value for value in present if value not in secret and _PLAIN_WORD.fullmatch(value)}
    return _replace(text, (value for value in present if include_paths or not is_existing_path(value)), words)


def _replace(text: str, secrets: Iterable[str], whole_words: Iterable[str] = ()) -> str:
    """Replace these secrets by their marks, longest first. A short one is replaced only where it is a whole word."""
    for secret in sorted(set(secrets), key=lambda secret: (-len(secret), secret)):
        for spelling in _spellings(secret):
            if spelling not in text:
                continue
            pattern = re.escape(spelling)
            if len(secret) < _SHORTEST_VARIABLE:
                pattern = rf"(?<!\w){pattern}(?!\w)"
            elif secret in whole_words:
                pattern = rf"(?<![a-z]){pattern}(?![a-z])"
            pattern = f"(?<!<hidden-){pattern}"
            if re.search(pattern, text):  # Making the mark is slow.
                text = re.sub(pattern, _mark(secret), text)
    return text


@cache
def _spellings(secret: str) -> tuple[str, ...]:
    """Return a secret as it is, as `repr` escapes it, and as an address does."""
    return tuple(dict.fromkeys((secret, repr(secret)[1:-1], quote(secret, safe="", errors="backslashreplace"))))


def _note_and_mark(secret: str) -> str:
    if MARK.fullmatch(secret):
        return secret
    if len(secret) >= _SHORTEST_SECRET:
        _seen_secrets.add(secret)
    return _mark(secret)


@cache
def _mark(secret: str) -> str:
    """Return a secret's mark. The hash is a slow one, so that guesses at a password are slow to test."""
    hashed = hashlib.pbkdf2_hmac("sha256", secret.encode(errors="backslashreplace"), b"tbench", 100_000)
    return f"<hidden-{hashed.hex()[:8]}>"


@lru_cache(maxsize=1024)
def _is_secret_name(name: str) -> bool:
    own_name = name.rpartition("__")[2]  # In a pipeline, the name of the step comes first.
    words = " ".join(_WORD_OF_NAME.findall(own_name)).lower()
    return bool(_SECRET_NAME.search(words)) and not _ORDINARY_NAME.search(words)


def _known_secrets() -> set[str]:
    return _seen_secrets | _environment()[0]


def _environment() -> tuple[set[str], set[str]]:
    """Return the values of the variables that are named like secrets, and those of the others that may be secrets."""
    return _sort_variables(tuple(os.environ.items()))


@lru_cache(maxsize=1)
def _sort_variables(variables: tuple[tuple[str, str], ...]) -> tuple[set[str], set[str]]:
    secret, other = set(), set()
    for name, value in variables:
        value = value.strip()
        if len(value) < _SHORTEST_SECRET or _NEVER_SECRET.fullmatch(value) or _SYSTEM_VARIABLE.fullmatch(name):
            continue
        if _is_secret_name(name):
            secret.add(value)
        elif len(value) >= _SHORTEST_VARIABLE:
            other.add(value)
    return secret, other
