"""One grader for each home in a process, started at the first grade and closed at exit."""

import atexit
import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from jurat.errors import ServiceError
from jurat.grading.batching import Queue
from jurat.grading.grade import Grade
from jurat.grading.grader import Grader
from jurat.grading.shelf import Named, task_of
from jurat.runtime.home import Home
from jurat.runtime.session import Session

HomePath = str | os.PathLike[str] | None

_queues: dict[Path, Queue] = {}
# By process, since a fork may copy a lock that is held.
_locks: dict[int, threading.Lock] = {}


def _queue(home: HomePath) -> Queue:
    path = Home(home).path.absolute()
    with _locks.setdefault(os.getpid(), threading.Lock()):
        if path not in _queues:
            _queues[path] = Queue(Grader(Session(path)))
            atexit.register(_queues[path].grader.session.close)
        return _queues[path]


def grades(pairs: Iterable[tuple[Named, Any]], objective: bool, home: HomePath) -> list[Grade]:
    return _queue(home).grader.grade([(task_of(task), reply) for task, reply in pairs], objective)


def queued(task: Named, reply: Any, objective: bool, home: HomePath) -> Callable[[], Grade]:
    """Return a function for a thread to call."""
    return _queue(home).add(task_of(task), reply, objective)


def reward_of(grade: Grade) -> float:
    """For callers that have no way to say "not scored". An outage must not pass for a score."""
    if grade.reward is None:
        raise ServiceError(grade.detail)
    return grade.reward
