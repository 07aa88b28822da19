"""A local worker process: answers its parent's requests over standard input and output."""

import importlib
import os
import pickle
import sys
import threading
import time
import traceback

import psutil

from rarelab.process import collect_garbage_less_often
from rarelab.threads import thread_limit


def _exit_with(parent: psutil.Process) -> None:
    """A parent that is killed outright cannot stop us."""
    while parent.is_running() and os.getppid() == parent.pid:
        time.sleep(0.5)
    os._exit(1)


def _import_libraries() -> None:
    """The driver is importing too, and has more to do, so this thread lets it go first."""
    if sys.platform == "linux":  # where the priority is the thread's own
        os.nice(5)
    importlib.import_module("rarelab.training.fit")


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not reach the answers
    threading.Thread(target=_exit_with, args=[psutil.Process(os.getppid())], daemon=True).start()
    collect_garbage_less_often()
    (loading := threading.Thread(target=_import_libraries)).start()
    loading.join()
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        function, args = pickle.load(requests)
        answer: tuple[object, Exception | None] = (None, None)
        if function is None:
            data, threads = args
        else:
            try:
                with thread_limit(threads):
                    answer = (function(data, *args), None)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = (None, error)
        try:
            pickle.dump(answer, answers, protocol=5)
            answers.flush()
        except BrokenPipeError:
            os._exit(1)


if __name__ == "__main__":
    main()
