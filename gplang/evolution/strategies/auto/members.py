"""The members of the portfolio: each is a strategy that is restarted whenever it stalls."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from gplang.evolution.population import Population
from gplang.evolution.selection.selector import Selector
from gplang.evolution.settings import SearchSettings
from gplang.evolution.snapshot import Damaged, SnapshotReader, State
from gplang.evolution.strategies.auto.climbs import Climbs
from gplang.evolution.strategies.auto.cma_es import CmaEs
from gplang.evolution.strategies.gp import Generational
from gplang.evolution.strategies.map_elites import MapElites
from gplang.evolution.strategy import Strategy
from gplang.evolution.variation.frame import FramedCodec
from gplang.jit.arrays import Floats, Ints
from gplang.support.random_streams import derive


class Design(NamedTuple):
    """How one member searches."""

    strategy: type[Strategy]
    patience: int
    """Generations without progress, after which an attempt is promoted or given up."""
    settings: Mapping[str, object] = {}
    sampling: Literal["stable", "fresh", "informed"] = "stable"
    """One sample for a whole rung; another for each generation; or another that is rich in cases
    which the leader fails."""
    memory: bool = False
    """Whether it grows code that uses the run's variables."""
    rungs: int = 4
    """How often an attempt may be promoted."""


_LEXICASE = {"selection": "lexicase", "epsilon": 0.5, "size_case": True, "elite": 5}
_STRICT = _LEXICASE | {"epsilon": 0, "size_case": False}
"""Code that sets a variable must last until other code reads it, so its size cannot count."""
DESIGNS = {
    "climbs": Design(Climbs, 3),
    "lexicase": Design(Generational, 20, _LEXICASE, "informed"),
    "climbs-with-memory": Design(Climbs, 3, memory=True),
    "lexicase-with-memory": Design(Generational, 15, _STRICT, "informed", memory=True),
    "archive": Design(MapElites, 30, {"selection": "curiosity"}, rungs=0),
    "cma-es": Design(CmaEs, 6, sampling="fresh"),
    "random": Design(Strategy, 100, sampling="fresh"),
}
"""By the names that the setting `strategies` takes."""

_PROMOTED = 0.34
"""The share of attempts that go up from a rung."""
_FAILURES = 0.33
"""The share of an informed sample that is drawn from the cases that the leader fails."""
_LEAST_GAIN = 0.02
"""That counts as progress, in standard deviations of the leader's errors over the cases."""
_FIRST_ROOM = 32
_COUNTS = "attempts", "age", "rung", "stalled", "on_sample"


class Member:
    """A series of attempts by one strategy, under asynchronous successive halving.

    An attempt that stalls goes up a rung, with twice the cases and more patience, if it has the
    champion, or beats most that stalled on its rung before. Otherwise the next begins.
    """

    leader: Population | None
    """This attempt's best program, scored on the fixed cases."""
    _mark: float
    """The leader's error when it last made progress."""
    rung: int
    age: int
    stalled: int
    on_sample: int
    """This attempt's generations: in all, since it made progress, and since its sample grew."""

    def __init__(self, name: str, settings: SearchSettings, codec: FramedCodec) -> None:
        self.name, self.design, self._codec = name, DESIGNS[name], codec
        self._settings = settings.model_copy(update=self.design.settings)
        self._results: Floats = np.zeros((0, 2))
        """The rung and the leader's error, each time that an attempt has stalled."""
        self.attempts = 0
        """How many have ended."""
        self._restart()

    @property
    def seed(self) -> int:
        return derive(self._settings.seed, self.name, self.attempts)

    @property
    def room(self) -> int:
        """Small programs generalise and run quickly, so an attempt has to earn room to grow."""
        is_last = self.rung == self.design.rungs
        return self._settings.max_size if is_last else _FIRST_ROOM << self.rung

    def sample(self, total: int) -> Ints:
        """Which of so many fixed cases its next generation is scored on."""
        size, sampling = self._settings.sample << self.rung, self.design.sampling
        rng = np.random.default_rng([self.seed, self.age * (sampling != "stable")])
        order = rng.permutation(total)
        if sampling == "informed" and self.leader and self.leader.scores.solved.size == total:
            failed = order[~self.leader.scores.solved[0, order]][: int(_FAILURES * size)]
            order = np.append(failed, order[~np.isin(order, failed)])
        return order[:size]

    def tell(self, population: Population, origins: Ints) -> None:
        self._latest = population.take(np.arange(len(population.errors)))
        progressed = self.strategy.tell(self._latest, origins if self.age else origins[:0])
        self.age, self.on_sample = self.age + 1, self.on_sample + 1
        self.stalled = 0 if progressed else self.stalled + 1

    def review(self, best: Population, champion: Population) -> bool:
        """Go on, go up a rung, or begin again. Tells whether the leader has made progress.

        `best` is the latest generation's, and both it and the champion are on the fixed cases.
        """
        self.leader = min(self.leader or best, best, key=Population.standing)
        error = self.leader.penalized_errors[0]
        with np.errstate(all="ignore"):
            progressed = bool(error < self._mark - _LEAST_GAIN * self.leader.scores.errors.std())
        if progressed:
            self._mark, self.stalled = error, 0
        if self.stalled >= self.design.patience * (1 + self.rung):
            rivals = self._results[self._results[:, 0] == self.rung, 1]
            self._results = np.vstack([self._results, (self.rung, error)])
            is_good = 1 + (rivals <= error).sum() <= _PROMOTED * (1 + len(rivals))
            is_first = error <= champion.penalized_errors[0] and error not in rivals
            if self.rung < self.design.rungs and (is_good or is_first):
                self.rung, self.stalled, self.on_sample = self.rung + 1, 0, 0
            else:
                self.attempts += 1
                self._restart()
        return progressed

    def state(self) -> State:
        state: State = {"counts": np.array([getattr(self, name) for name in _COUNTS])}
        if self.age:
            state |= {"leader": self.leader, "latest": self._latest, **self.strategy.state()}
        return state | {"results": self._results, "mark": np.array(self._mark)}

    def restore(self, reader: SnapshotReader, judged: int, columns: int) -> None:
        """A leader has `judged` errors, and a generation so many `columns` of details."""
        counts = reader.array("counts", np.int64, len(_COUNTS))
        self._restart()
        vars(self).update(zip(_COUNTS, counts.tolist(), strict=True))
        if counts.min() < 0 or self.rung > self.design.rungs:
            raise Damaged("counts")
        self._results = reader.array("results", float, None, 2)
        self._mark = float(reader.array("mark", float))
        if self.age:
            self.leader = reader.population("leader", 1, judged)
            self._latest = reader.population("latest", self._settings.population, None, columns)
            self.strategy.restore(self._latest, reader)

    def _restart(self) -> None:
        selector = Selector(self._settings, self._codec.bound, None)
        self.strategy = self.design.strategy(self._settings, self._codec, selector)
        self.leader, self._mark = None, np.inf
        self.age = self.rung = self.stalled = self.on_sample = 0
