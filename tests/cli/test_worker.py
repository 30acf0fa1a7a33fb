"""The killable worker, holding objects from the standard library."""

import os
import signal
import subprocess
import sys

import pytest

from probwork.base.errors import ProbworkError
from probwork.frontends.worker import Stopped, Worker


def test_it_keeps_its_object_between_calls():
    with Worker("builtins:list", "ab") as worker:
        worker.call("append", "c")
        assert list(worker.stream("__iter__")) == ["a", "b", "c"]


def test_a_time_out_inside_native_code_gives_a_new_object():
    with Worker("builtins:int", 9) as worker:
        with pytest.raises(Stopped, match=r"more than 0\.2 s"):
            worker.call("__pow__", 9**9, timeout=0.2)
        assert worker.call("__pow__", 2) == 81


def test_a_death_is_told_apart_from_a_time_out():
    with Worker("importlib:import_module", "os") as worker:
        first = worker.call("getpid")
        with pytest.raises(Stopped, match="killed"):
            worker.call("_exit", 9)
        assert worker.call("getpid") not in (first, os.getpid())


def test_a_developer_is_not_told_that_an_exception_was_a_kill():
    with Worker("builtins:list") as worker, pytest.raises(Stopped, match="the exception above"):
        worker.call("pop")


def test_an_exception_becomes_an_error_and_the_object_lives_on(monkeypatch):
    monkeypatch.delenv("PROBWORK_DEBUG", raising=False)
    with Worker("builtins:list") as worker:
        worker.call("append", 1)
        with pytest.raises(ProbworkError, match=r"fault of probwork's.*IndexError"):
            worker.call("pop", 5)
        assert worker.call("pop") == 1


def test_an_abandoned_stream_leaves_nothing_for_the_next_call():
    with Worker("builtins:range", 10**9) as worker:
        items = worker.stream("__iter__")
        assert next(items) == 0
        items.close()
        assert worker.call("__len__") == 10**9


def test_it_works_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr("probwork.frontends.worker._can_fork", lambda: False)
    with Worker("builtins:str", "spawned") as worker:
        assert worker.call("upper") == "SPAWNED"


@pytest.mark.parametrize("can_fork", sorted({False, sys.platform == "linux"}))
def test_no_worker_outlives_its_parent(can_fork):
    # The worker's standard error is the parent's, so the pipe closes only when both have gone.
    program = f"""
import os, threading, probwork.frontends.worker as w
w._can_fork = lambda: {can_fork}
worker = w.Worker("builtins:int", 9)
worker.call("__abs__")
threading.Timer(0.2, os.kill, (os.getpid(), {getattr(signal, "SIGKILL", signal.SIGTERM):d})).start()
worker.call("__pow__", 9**9)
"""
    settings = os.environ | {"PROBWORK_DEBUG": "1"}
    done = subprocess.run([sys.executable, "-c", program], env=settings, capture_output=True, timeout=60)
    assert done.returncode != 0
    assert done.stderr == b""
