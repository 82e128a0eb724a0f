"""A real Dask scheduler and workers, on loopback, that start in a folder of their own."""

import json
import subprocess
import sys

from tests.processes import wait_for


class Dask:
    def __init__(self, folder, stack):
        self._folder, self._stack, file = folder, stack, folder / "scheduler.json"
        quiet = "--no-dashboard --dashboard-address 127.0.0.1:0 --host 127.0.0.1"
        self._common = f"{quiet} --scheduler-file {file}"
        self.scheduler = self._start("scheduler --port 0")
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address, self.workers = json.loads(file.read_text())["address"], []

    def add_worker(self):
        self.workers.append(self._start("worker --nthreads 1 --no-nanny"))

    def _start(self, line):
        command = [sys.executable, "-m", "dask", *f"{line} {self._common}".split()]
        process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process
