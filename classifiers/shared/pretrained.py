"""Get pretrained models from Hugging Face. The libraries that run them are extras, and are imported only when used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import platformdirs


class Pretrained:
    """What the built-ins share whose `model` is a name on Hugging Face or a folder.

    Attributes:
        extra: The extra that installs the libraries.
        default_model: The default `model`, and the commit that it is fixed at.
    """

    model: str
    revision: str | None
    extra: ClassVar[str]
    default_model: ClassVar[tuple[str, str]]
    pretrained = True  # Reports then caution that the model may have seen the test texts.

    @property
    def depends_on(self) -> list[str]:
        """The model's folder, if it has one, so that a change to it renews the results."""
        return [self.model] if self._folder else []

    @property
    def resolved_parameters(self) -> dict[str, str]:
        """The commit that the revision stands for, so that a model that is updated gives a fresh run."""
        if self._folder:
            return {}
        name, commit = self.default_model
        if self.model == name and self.revision in (None, commit):
            return {"revision": commit}
        with needs_extra(self.extra):
            return {"revision": model_file(self.model, "config.json", self.revision).parent.name}

    @property
    def _folder(self) -> Path | None:
        path = Path(self.model).expanduser()
        return path if path.is_dir() else None

    def _locate_model(self) -> tuple[str, str | None]:
        """Return the model's folder and None, or its name and its commit."""
        return str(self._folder or self.model), self.resolved_parameters.get("revision")

    def _check_model(self) -> None:
        if not (isinstance(self.model, str) and self.model):
            raise ValueError(f"model must be a name or a folder, not {self.model!r}")
        if not isinstance(self.revision, str | None):
            raise ValueError(f"revision must be text, not {self.revision!r}. Put it in quotes")
        if self.revision and self._folder:
            raise ValueError(f"revision is for a model on Hugging Face, and {self.model} is a folder")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into an error that gives the install command.

    Importing late, inside this, lets a classifier be listed and shown without its extra.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        raise ImportError(
            f'{extra} needs {error.name}. Install the extra from tbench\'s checkout: pip install ".[{extra}]"'
        ) from None


def is_offline() -> bool:
    """Return whether TBENCH_OFFLINE forbids downloads."""
    return os.environ.get("TBENCH_OFFLINE", "").lower() not in ("", "0", "false", "no")


def cache_folder() -> Path:
    """Return tbench's cache. A built-in imports nothing of the harness, and so finds the folder for itself."""
    return Path(os.environ.get("TBENCH_CACHE") or platformdirs.user_cache_path("tbench")).expanduser()


def model_file(repository: str, name: str, revision: str | None) -> Path:
    """Return the file's path in Hugging Face's cache, downloading it if need be. Its folder is named for the commit."""
    from huggingface_hub import hf_hub_download

    with _downloading(repository):
        return Path(hf_hub_download(repository, name, revision=revision, local_files_only=is_offline()))


def model_folder(repository: str, patterns: list[str], revision: str) -> Path:
    """Return the commit's folder in Hugging Face's cache, with those of its files that match the patterns."""
    from huggingface_hub import snapshot_download

    with _downloading(repository):
        return Path(
            snapshot_download(repository, revision=revision, allow_patterns=patterns, local_files_only=is_offline())
        )


@contextmanager
def _downloading(repository: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = "it is not in the cache, and TBENCH_OFFLINE is set" if is_offline() else str(error).partition("\n")[0]
        raise OSError(f"'{repository}' is not a folder, and can't be had from Hugging Face: {cause}") from error
