"""A script that outlives a run, to kill a worker with all that it started and to remove its temporary folder.

It waits on a pipe from the run, which closes however the run ends. A thread in the worker couldn't do this job,
since a plugin may never release the GIL.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

if __name__ == "__main__":
    worker, folder = int(sys.argv[1]), sys.argv[2]
    sys.stdin.buffer.read(1)
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(worker, signal.SIGTERM)
        else:
            os.killpg(worker, signal.SIGKILL)
    shutil.rmtree(folder, ignore_errors=True)
    # joblib leaves these in memory, since the process that would remove them has just been killed too.
    for semaphore in Path("/dev/shm").glob(f"sem.loky-{worker}-*"):
        semaphore.unlink(missing_ok=True)
    for arrays in Path("/dev/shm").glob(f"joblib_memmapping_folder_{worker}_*"):
        shutil.rmtree(arrays, ignore_errors=True)
