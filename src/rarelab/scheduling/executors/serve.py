"""A local worker process: answers its parent's requests over a pair of pipes."""

import importlib
import os
import pickle
import signal
import threading
import time
import traceback

import psutil

from rarelab.process import STOP_SIGNALS, collect_garbage_less_often
from rarelab.threads import ONE_THREAD, thread_limit


def serve_forked(requests: int, answers: int) -> None:
    os.setpgid(0, 0)  # Ctrl-C is for the driver, which then stops its workers
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    os.environ.update(ONE_THREAD)
    _serve(requests, answers)


def _exit_with(parent: psutil.Process) -> None:
    """A parent that is killed outright cannot stop us."""
    while parent.is_running() and os.getppid() == parent.pid:
        time.sleep(0.5)
    os._exit(1)


def _serve(request_pipe: int, answer_pipe: int) -> None:
    requests, answers = os.fdopen(request_pipe, "rb"), os.fdopen(answer_pipe, "wb")
    os.dup2(2, 1)  # whatever a library prints must not reach the answers
    threading.Thread(target=_exit_with, args=[psutil.Process(os.getppid())], daemon=True).start()
    collect_garbage_less_often()
    importlib.import_module("rarelab.scheduling.tasks")  # while the driver reads the table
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


def main() -> None:
    _serve(0, os.dup(1))
