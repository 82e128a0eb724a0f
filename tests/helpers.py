import contextlib
import io
import os
import subprocess
import sys
from pathlib import Path

from gplang.evolution.search import Search
from gplang.evolution.settings import SearchSettings
from gplang.evolution.training import TrainingSet
from gplang.language.checker import check
from gplang.language.printer import show
from gplang.language.syntax.reader import read
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import generate_cases
from gplang.machine.evaluator import Evaluator
from gplang.machine.genome import genome_at
from gplang.machine.stepping.episode import Episode
from gplang.runs.config.layers import Given
from gplang.runs.config.settings import set_up
from gplang.runs.results import assess
from gplang.runs.run import Run
from gplang.runs.storage import checkpoint
from gplang.support.errors import Source
from gplang.support.threads import ThreadPool
from gplang.ui import cli
from gplang.worlds import load_world

SMALL_WORLDS = {
    "maze": "--world maze --set size=5 --set cases=4 --set sample=3 --set unseen=2",
    "route": "--world route --set size=9",
    "ant": "--world ant",
    "robot": "--world robot --set trials=3 --set sample=2 --set unseen=2 --set steps=40",
    "learner": "--world learner --set teachers=5 --set examples=8 --set sample=3 --set unseen=2",
    "formula": "--world formula --set cases=12 --set example=sextic --set unseen=2 --set tune=4",
}


def bound_world(world, **options):
    world = load_world(world) if isinstance(world, str) else world
    return BoundWorld(world, world.options(**options))


def parse(text, bound):
    return check(read(Source("test.lisp", text)), bound.vocabulary)


def cases_of(bound):
    return generate_cases(bound.world, bound.options)


def result_of(text, bound, cases=None, **evaluator):
    return assess(Evaluator(bound, **evaluator), parse(text, bound), cases or cases_of(bound))


def episode_of(text, bound, case=None):
    episode = Episode(bound, parse(text, bound), case or cases_of(bound).all[0])
    episode.advance()
    return episode


def search_for(bound, seeds=(), threads=1, **settings):
    settings = SearchSettings(**settings)
    evaluator = Evaluator(bound, ThreadPool(threads), skip_cycles=settings.short_cuts)
    return Search(
        evaluator, settings, [TrainingSet(cases_of(bound))], [parse(s, bound) for s in seeds]
    )


def run_for(threads=1, **settings):
    return Run(set_up({key: Given(value, "a test") for key, value in settings.items()}), threads)


def step(search):
    (generation,) = search.tell()
    return generation


def programs_of(search):
    population = search.population
    return [
        search.codec.decode(genome_at(population.genomes, i)).without_unused()
        for i in range(len(population.errors))
    ]


def story_of(search):
    """All that a run makes, but for how much of it had to be simulated."""
    story = [(g.statistics._replace(simulated=0), show(search.program(g.best))) for g in search]
    return story, list(map(show, programs_of(search))), search.population.scores.errors.tolist()


def quietly(line):
    """The exit status of a command line, run in this process."""
    sys.argv = ["gplang", *line.split()]
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            cli.main()
    except SystemExit as exit_:
        return exit_.code or 0


def in_a_new_process(lines):
    script = f"from tests.helpers import quietly; exit(max(map(quietly, {lines!r})))"
    path = {"PYTHONPATH": str(Path(__file__).parents[1])}
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | path)


def contents(folder):
    """All that a run folder holds, but for the time that it took."""
    files = {str(p.relative_to(folder)): p for p in Path(folder).rglob("[!.]*") if p.is_file()}
    saved = checkpoint.load(files.pop("checkpoint.npz"))
    arrays = {name: (array.shape, array.tolist()) for name, array in saved.arrays.items()}
    del arrays["about"]
    about = saved.about.model_dump(exclude={"seconds"})
    return {name: path.read_bytes() for name, path in files.items()}, repr(arrays), about
