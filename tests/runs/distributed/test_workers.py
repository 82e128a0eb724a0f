import os
import signal
import threading
import time
from multiprocessing.context import SpawnProcess
from pathlib import Path

import pytest

from gplang.runs.distributed.processes import Processes
from gplang.support.errors import GplangError
from gplang.support.threads import ThreadPool
from tests.processes import workers_of

LARGE = 50_000_000
"""Bytes. A pipe holds far fewer, so a worker is a good while over such a message."""


def large_answer_at_the_second_try(seconds_to_live):
    if not Path("tried").exists():
        Path("tried").touch()
        threading.Timer(seconds_to_live, os._exit, [1]).start()
    return bytes(LARGE)


def test_each_result_comes_once_with_its_index():
    with Processes(2, 1) as workers:
        for count in (7, 1, 0):
            results = workers.each(pow, [(n, 2) for n in range(count)])
            assert sorted(results) == [(n, n * n) for n in range(count)]


@pytest.mark.parametrize("seconds", [0.01, 0.04, 0.1])
def test_a_worker_that_dies_in_mid_answer_has_its_task_run_again(seconds):
    with Processes(2, 1) as workers:
        ((_, answer),) = workers.each(large_answer_at_the_second_try, [(seconds,)])
    assert len(answer) == LARGE


def test_a_worker_that_died_while_idle_is_replaced():
    with Processes(2, 1) as workers:
        list(workers.each(abs, [(1,), (2,)]))
        for worker in workers_of(os.getpid()):
            worker.kill()
        assert dict(workers.each(len, [(bytes(LARGE),), (b"",)])) == {0: LARGE, 1: 0}


def test_closing_does_not_wait_for_answers_that_are_on_their_way():
    with Processes(2, 1) as workers:
        results = workers.each(bytes, [(LARGE,)] * 20)
        assert len(next(results)[1]) == LARGE
    assert not workers_of(os.getpid())


def test_a_task_that_kills_every_worker_is_given_up():
    with Processes(2, 1) as workers, pytest.raises(GplangError, match="again and again"):
        list(workers.each(os._exit, [(1,)]))


def test_a_fault_in_a_task_comes_back_and_leaves_no_stale_answers():
    with Processes(2, 1) as workers:
        with pytest.raises(ZeroDivisionError):
            list(workers.each(divmod, [(1, 0), (5, 2), (5, 2)]))
        assert dict(workers.each(abs, [(-1,), (-2,)])) == {0: 1, 1: 2}


def test_ctrl_c_while_a_worker_is_being_started_is_not_lost(monkeypatch):
    start = SpawnProcess.start

    def interrupted(process):
        os.kill(os.getpid(), signal.SIGINT)
        start(process)

    monkeypatch.setattr(SpawnProcess, "start", interrupted)
    with Processes(2, 1) as workers, pytest.raises(KeyboardInterrupt):
        list(workers.each(time.sleep, [(5,)]))
    assert not workers_of(os.getpid())


def test_the_default_number_of_threads_keeps_to_a_containers_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda cores: 1)
    assert ThreadPool().threads == 1
