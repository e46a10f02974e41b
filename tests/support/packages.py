"""Lay a package out as pip installs it, so that a test needs neither a build nor an index."""

import os
from pathlib import Path

from .commands import in_new_process


def install(site, files, entry_points, name="clipped-words", version="1.2.0"):
    """`files` has the bytes of each file by its path, and `entry_points` the target of each classifier's name."""
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    points = "".join(f"{classifier} = {target}\n" for classifier, target in entry_points.items())
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode(),
        f"{info}/entry_points.txt": f"[tbench.classifiers]\n{points}".encode(),
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files).encode()
    for path, contents in files.items():
        Path(site, path).parent.mkdir(parents=True, exist_ok=True)
        Path(site, path).write_bytes(contents)


def shell(folder=".", site=None):
    """Return a function that runs a command line in a folder, with the packages in `site` installed."""
    path = [*([str(Path(site).resolve())] if site else []), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(path)}
    return lambda line: in_new_process(*line.split(), cwd=folder, env=environment)
