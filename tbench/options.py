"""How a run is carried out. None of this changes a prediction."""

from pathlib import Path

from msgspec import Struct

from tbench.errors import TbenchError


class RunOptions(Struct, frozen=True):
    """With `results` None, nothing is stored or reused."""

    results: Path | None = None
    jobs: int = 1
    force: bool = False
    timeout: float | None = None
    scheduler: str | None = None
    debug: bool = False

    def __post_init__(self) -> None:
        if self.jobs < 0:
            raise TbenchError(f"--jobs must be at least 1, or 0 for every core, not {self.jobs}.")
        if self.timeout is not None and not 0 < self.timeout < 1e9:
            raise TbenchError(f"--timeout must be a positive number of seconds, not {self.timeout}.")
        if self.scheduler and self.jobs != 1:
            raise TbenchError("--jobs is for this machine. With --scheduler, the cluster's size decides.")
        if self.debug and (self.jobs != 1 or self.timeout or self.scheduler):
            raise TbenchError("--debug runs in this process, so it can't go with --jobs, --timeout or --scheduler.")
