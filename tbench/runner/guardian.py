"""A script that outlives a run, to kill a worker with all that it started and to remove its temporary folder.

It waits on a pipe from the run, which closes however the run ends. A thread in the worker couldn't do this job,
since a plugin may never release the GIL.

The arguments are the worker's process id, its temporary folder, and the folder from which to import psutil.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

if __name__ == "__main__":
    worker, folder = int(sys.argv[1]), sys.argv[2]
    sys.path.append(sys.argv[3])
    import psutil

    tree = []
    with suppress(psutil.Error):  # Taken now, the worker can't be confused with a later process that gets its id.
        tree.append(psutil.Process(worker))
    sys.stdin.buffer.read(1)
    with suppress(psutil.Error, IndexError):
        tree += tree[0].children(recursive=True)
    for process in tree:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform == "win32":
        psutil.wait_procs(tree, timeout=5)  # Windows won't remove a file that a process still has open.
    else:
        with suppress(OSError):  # A process whose parent has ended is in the group, but no longer in the tree.
            os.killpg(worker, signal.SIGKILL)
    shutil.rmtree(folder, ignore_errors=True)
    # joblib leaves these in memory, since the process that would remove them has just been killed too.
    for semaphore in Path("/dev/shm").glob(f"sem.loky-{worker}-*"):
        semaphore.unlink(missing_ok=True)
    for arrays in Path("/dev/shm").glob(f"joblib_memmapping_folder_{worker}_*"):
        shutil.rmtree(arrays, ignore_errors=True)
