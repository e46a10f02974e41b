"""Read the task that `--task` gives, from a YAML file or from a dict."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tbench.data.specs.schema import TaskDescription
from tbench.data.specs.yaml_reader import explain, read_yaml
from tbench.errors import TbenchError
from tbench.model import Task

_FORM = "a task has `description`, a sentence, and `classes`, from each label to its description."


def read_task(path: Path) -> Task:
    """Return the task in a YAML file, which has the keys that a spec has under `task`."""
    if not path.is_file():
        raise TbenchError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}. --task takes a YAML file.")
    return read_yaml(path, TaskDescription, _FORM)[0].as_task()


def task_from_dict(given: Mapping[str, Any]) -> Task:
    """Return the task in a dict. Its labels may be numbers, as those of a DataFrame may."""
    data = dict(given)
    if isinstance(classes := data.get("classes"), Mapping):
        data["classes"] = {str(label): text for label, text in classes.items()}
    try:
        return TaskDescription.model_validate(data).as_task()
    except ValidationError as error:
        raise TbenchError(f"task: {explain(error.errors()[0])[1]}") from None
