"""Worker processes that do not outlive a parent which is killed outright."""

import os
import threading
import time


def exit_with_parent(parent: int) -> None:
    """Called in a worker, which would otherwise wait for ever to hand back its results."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # on Windows a process keeps its parent's id when the parent dies
        threading.Thread(target=watch, daemon=True).start()
