"""A benchmark harness for text classifiers. The names in `__all__` are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from tbench.errors import TbenchError
from tbench.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from tbench.api import Results, report, run
    from tbench.reporting.comparison import Comparison

__all__ = ["Comparison", "Results", "TbenchError", "__version__", "report", "run"]


def __getattr__(name: str) -> object:
    """Import on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'tbench' has no attribute '{name}'")
    return getattr(import_module("tbench.reporting.comparison" if name == "Comparison" else "tbench.api"), name)


def __dir__() -> list[str]:
    return __all__
