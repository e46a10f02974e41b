"""Write a command's output without destroying a user's files.

tbench replaces only what it wrote itself, nobody has edited, and it can make again. `--overwrite` lifts that rule, but
nothing lets a command replace its own input. An output folder holds a hidden manifest, which lists the name and SHA-256
digest of each file that each command wrote there.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec

from tbench.errors import TbenchError, first_few
from tbench.files import write_together, write_whole
from tbench.hashing import checksum
from tbench.terminal import notify

MANIFEST = ".tbench-output.json"
_MOST_NAMED = 40

_Manifest = dict[str, dict[str, str]]
"""Each command's files, as a digest for each name."""


def write_output(
    folder: Path, command: str, files: Mapping[str, bytes], *, inputs: Collection[Path] = (), overwrite: bool = False
) -> None:
    """Write all of a command's files into the folder, or none, and remove those that it no longer writes."""
    if folder.exists() and not folder.is_dir():
        raise TbenchError(f"--output must be a folder, and {folder} is a file.")
    manifest = _read_manifest(folder)
    earlier = manifest.get(command, {})
    digests = {name: checksum(data) for name, data in files.items()}
    changed = [name for name in files if _digest(folder / name) != digests[name]]
    check_replaceable(
        [folder / name for name in changed],
        precious=[folder / name for name in changed if not _is_unedited(folder / name, earlier.get(name))],
        reason="tbench has no record of writing what is there now",
        inputs=inputs,
        overwrite=overwrite,
    )

    leftovers = [name for name in earlier if name not in files and os.path.lexists(folder / name)]
    input_names = {path.name for path in _among([folder / name for name in (*files, *leftovers)], inputs)}
    edited = [name for name in leftovers if not _is_unedited(folder / name, earlier[name])]
    kept = {name: earlier[name] for name in leftovers if name in edited or name in input_names}
    # An input that happens to hold the very bytes of an output is still the user's.
    written = {name: digest for name, digest in digests.items() if name not in input_names or name in earlier}
    manifest[command] = kept | written
    listing = msgspec.json.format(msgspec.json.encode(manifest, order="sorted")) + b"\n"
    write_together({folder / name: files[name] for name in changed} | {folder / MANIFEST: listing})
    for name in leftovers:
        if name not in kept:
            (folder / name).unlink(missing_ok=True)
    if edited:
        notify(f"Kept {first_few(edited)} in {folder}: edited since an earlier {command}, and no part of this one.")


def check_replaceable(
    paths: Iterable[Path], *, precious: Collection[Path], reason: str, inputs: Collection[Path], overwrite: bool
) -> None:
    """Raise an error unless a file may be written at each of the paths.

    The `precious` paths need `overwrite` if they exist, and `reason` is a clause that tells the user why.
    """
    existing = [path for path in paths if os.path.lexists(path)]
    if own_inputs := _among(existing, inputs):
        raise TbenchError(
            f"Nothing was written, because it would replace this command's own input: {_listed(own_inputs)}. "
            "Not even --overwrite allows that. Write somewhere else."
        )
    if not_files := [path for path in existing if path.exists() and not path.is_file()]:
        raise TbenchError(
            f"Nothing was written, because {not_files[0]} is not a file. Move it, or write somewhere else."
        )
    if not overwrite and (at_risk := [path for path in existing if path in precious]):
        raise TbenchError(
            f"Nothing was written, because it would replace {_listed(at_risk)}, and {reason}. "
            "Keep that by choosing another name, or replace it with --overwrite."
        )


def write_new(path: Path, text: str) -> None:
    """Write a file for the user to edit. It never replaces anything."""
    if os.path.lexists(path):
        raise TbenchError(f"{path} exists already, and is left as it is.")
    write_whole(path, text.encode())


def written_names(folder: Path) -> set[str]:
    """Return the names of the files that commands wrote into the folder, whether or not they were edited since."""
    return {name for files in _read_manifest(folder).values() for name in files}


def _read_manifest(folder: Path) -> _Manifest:
    """Return the folder's manifest, which lists nothing if it is missing or damaged.

    A name that is a path is ignored, because it could lead anywhere.
    """
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=_Manifest)
    except (OSError, ValueError, msgspec.DecodeError):
        return {}
    return {
        command: {name: digest for name, digest in files.items() if name == Path(name).name and name.strip(".")}
        for command, files in manifest.items()
    }


def _digest(path: Path) -> str | None:
    return checksum(path.read_bytes()) if path.is_file() else None


def _is_unedited(path: Path, digest: str | None) -> bool:
    """Return whether the file is as tbench wrote it. tbench makes no links, so a link is the user's."""
    return digest is not None and not path.is_symlink() and _digest(path) == digest


def _among(paths: Iterable[Path], others: Collection[Path]) -> list[Path]:
    """Return the paths that lead to the same file as one of the others, by any link or spelling."""
    identities = {_identity(path) for path in others if path.exists()}
    return [path for path in paths if path.exists() and _identity(path) in identities]


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _listed(paths: Iterable[Path]) -> str:
    return first_few([str(path) for path in paths], _MOST_NAMED)
