"""Get pretrained models from Hugging Face. The libraries that run them are extras, and are imported only when used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into an error that gives the install command.

    Importing late, inside this, lets a classifier be listed and shown without its extra.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{extra} needs {error.name}. Install the extra from tbench's checkout: pip install '.[{extra}]'"
        ) from None


def is_offline() -> bool:
    """Return whether TBENCH_OFFLINE forbids downloads."""
    return os.environ.get("TBENCH_OFFLINE", "").lower() not in ("", "0", "false", "no")


def model_file(repository: str, name: str, revision: str | None) -> Path:
    """Return the file's path in Hugging Face's cache, downloading it if need be. Its folder is named for the commit."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name, revision=revision, local_files_only=is_offline()))
    except (OSError, ValueError) as error:
        cause = "it is not in the cache, and TBENCH_OFFLINE is set" if is_offline() else str(error).partition("\n")[0]
        raise OSError(f"'{repository}' is not a folder, and can't be had from Hugging Face: {cause}") from error
