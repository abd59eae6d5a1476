"""Ending a worker process when its parent is killed. The engine and the match importer both use it."""

import os
import threading
import time


def exit_with_parent(parent: int) -> None:
    """Call it in a worker, which would otherwise wait for ever to return its results to a dead parent."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # on Windows a process keeps its parent's id when the parent dies
        threading.Thread(target=watch, daemon=True).start()
