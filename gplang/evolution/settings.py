"""The settings of a search, with their defaults and their help."""

import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from gplang.support import limits

Rate = Annotated[float, Field(ge=0, le=1e9)]
Share = Annotated[float, Field(ge=0, le=1)]
Depth = Annotated[int, Field(ge=0, le=limits.EVOLVED_DEPTH)]
Bound = Annotated[float, Field(ge=-1e100, le=1e100)]
TypeName = Literal["command", "bool", "number", "vector"]
ScalarName = Literal["command", "bool", "number"]
SelectionName = Literal[
    "tournament", "roulette", "lexicase", "pareto", "curiosity", "age", "turns", "function"
]
StrategyName = Literal[
    "climbs",
    "lexicase",
    "climbs-with-memory",
    "lexicase-with-memory",
    "archive",
    "cma-es",
    "random",
]
if TYPE_CHECKING:
    Method = str
else:
    _STRATEGIES = pkgutil.iter_modules([str(Path(__file__).with_name("strategies"))])
    Method = Literal[tuple(module.name.replace("_", "-") for module in _STRATEGIES)]


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


TABLES_OF_NAMES = ("weights", "atom_rates", "motifs", "operator_functions")
"""Settings whose entries are the user's own words."""

Listed = BeforeValidator(_split)
"""Lets a list be typed as a,b,c."""


class Model(BaseModel):
    """A table of settings, which refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Operators(Model):
    """How often each operator makes a child, relative to the others."""

    cloning: Rate = Field(0, description="Copy the parent.")
    crossover: Rate = Field(0, description="Swap in a subtree of the same type from a mate.")
    subtree_mutation: Rate = Field(0, description="Grow a new subtree in place of one.")
    point_mutation: Rate = Field(0, description="Change one node, and keep its arguments.")
    constant_mutation: Rate = Field(0, description="Move one number a little.")
    insertion: Rate = Field(0, description="Put new commands beside one.")
    guarded_insertion: Rate = Field(
        0, description="Put a new command beside one, under a new condition."
    )
    wrapping: Rate = Field(0, description="Make a subtree the argument of something new.")
    hoisting: Rate = Field(0, description="Replace a subtree by a part of itself.")
    deletion: Rate = Field(0, description="Take a command out of a block.")
    duplication: Rate = Field(
        0, description="Make a function that only calls another a copy of it."
    )


def _some_rate(operators: Operators | None, info: ValidationInfo) -> Operators | None:
    rates = *dict(operators or {}).values(), *info.data.get("operator_functions", {}).values()
    if operators and not any(rates):
        raise ValueError("at least one operator needs a rate above 0")
    return operators


class Change(Model):
    """An entry of the schedule: what is different from one generation on."""

    generation: int = Field(ge=1)
    operators: Annotated[Operators | None, AfterValidator(_some_rate)] = None


class SearchSettings(Model):
    """The settings of the search itself, apart from its world and files."""

    seed: int = Field(0, ge=0, lt=2**63)
    population: int = Field(1000, ge=1, le=limits.POPULATION, description="Programs a generation.")

    generations: int = Field(50, ge=0, description="Stop after this one; the first is 0.")
    max_evaluations: int | None = Field(None, ge=1, description="Never score more programs.")
    max_seconds: float | None = Field(None, gt=0, description="Start no generation after this.")
    stop_when_solved: bool = Field(False, description="Stop once the champion solves every case.")

    polish: int = Field(
        0, ge=0, description="Once solved, go on until so many generations find nothing smaller."
    )

    patience: int | None = Field(
        None, ge=1, description="Stop after so many generations with no better champion."
    )
    restart_after: int | None = Field(
        None, ge=1, description="Start afresh after so many generations without progress."
    )

    islands: int = Field(
        1, ge=1, le=limits.ISLANDS, description="Populations, each of that size, in a ring."
    )
    migrate_every: int = Field(10, ge=1, description="Generations between migrations.")
    migrants: int = Field(5, ge=0, description="An island's best so many, up to half, go on.")

    method: Method = Field("gp", description="The strategy: what parents are chosen from, and for.")
    strategies: Annotated[tuple[StrategyName, ...], Listed] = Field(
        ("climbs", "lexicase"), min_length=1, description="Those that `auto` shares its work among."
    )
    selection: SelectionName = Field("tournament", description="How parents are chosen.")
    selection_function: str | None = Field(
        None, description="With `function`, the name of the one given in Python."
    )
    objectives: Annotated[tuple[str, ...], Listed] = Field(
        ("error", "size"),
        min_length=2,
        description="What `pareto` lowers: error, size, steps or measures. `-NAME` is raised.",
    )
    tournament: int = Field(7, ge=1, le=100_000, description="Programs in a tournament.")
    top: int = Field(0, ge=0, description="A first parent is one of the best so many; 0 for all.")
    elite: int = Field(1, ge=0, description="The best so many, up to half, are copied unchanged.")
    epsilon: Rate = Field(1, description="Lexicase's ε, in median absolute deviations.")
    size_case: bool = Field(True, description="Whether lexicase counts size as one more case.")
    sample: int = Field(
        0, ge=0, le=limits.CASES, description="Fresh cases a generation; 0 keeps the fixed set."
    )
    sample_steps: float = Field(
        1, gt=0, le=1, description="The share of its steps that a case in the sample is given."
    )
    finalists: int = Field(
        5, ge=1, description="With a sample, the best so many are tried on the fixed set."
    )
    parsimony: Rate = Field(0, description="Added to the error for each node, when ranking.")
    relative_parsimony: Rate = Field(0, description="The same, as a share of the error.")
    size_breaks_ties: bool = Field(
        False, description="Whether the smaller of two equals wins a tournament."
    )

    operator_functions: dict[str, Rate] = Field(
        {}, description="A table of the rates of operators given in Python, by name."
    )
    operators: Annotated[Operators, AfterValidator(_some_rate)] = Field(
        Operators(
            cloning=5, crossover=60, subtree_mutation=15, point_mutation=15, constant_mutation=5
        ),
        description="A table of rates.",
    )
    schedule: tuple[Change, ...] = ()
    aim: Share = Field(1, description="How often an operator acts only on code that ran.")
    at_end: Share = Field(0.8, description="How often it acts at the end, if programs run once.")
    inner_points: Share = Field(0.9, description="How often crossover cuts above a leaf.")
    crossover_types: Annotated[tuple[TypeName, ...], Listed] = Field(
        ("command", "bool", "number", "vector"), description="The types that crossover may cut at."
    )
    attempts: int = Field(
        4, ge=1, le=1000, description="Tries at a child within the limits, before cloning."
    )

    siblings: bool = Field(
        False, description="Only crossover, at any node, for two children; drop one past a limit."
    )
    atom_mutation: Share = Field(
        0, description="The chance that a child then has one atom changed to another of its kind."
    )
    atom_rates: dict[str, Share] = Field(
        {}, description="A table of that chance for kinds of atom, each named by a member."
    )
    number_mutation: Share = Field(
        0, description="The chance that each number in a child is then moved."
    )
    tune: int = Field(0, ge=0, description="So many of a generation have their numbers tuned.")

    max_depth: Depth = Field(17, description="No program is deeper; a lone leaf has depth 0.")
    max_size: int = Field(200, ge=1, le=limits.NODES, description="No program has more nodes.")
    first_depth: Annotated[tuple[Depth, Depth], Listed] = Field(
        (2, 6), description="The range in generation 0."
    )
    full_trees: Share = Field(0.5, description="The share of generation 0 that is grown full.")
    fixed_shape: bool = Field(
        False, description="Generation 0 is the seed programs with new numbers, not new trees."
    )
    mutation_depth: Depth = Field(3, description="The deepest subtree that a mutation grows.")
    block_shape: Literal["mixed", "layered"] = Field(
        "mixed", description="Two or three of anything; or else two blocks or three commands."
    )

    primitives: Annotated[tuple[str, ...] | None, Listed] = Field(
        None, description="What programs are grown from; by default a set to suit the world's."
    )
    without: Annotated[tuple[str, ...], Listed] = Field((), description="Primitives to leave out.")
    weights: dict[str, Annotated[float, Field(gt=0, le=1e9)]] = Field(
        {}, description="A table of how often each primitive is picked."
    )
    constants: Annotated[tuple[Bound, Bound], Listed] = Field(
        (-1, 1), description="The range of new numbers."
    )
    magnitudes: Annotated[tuple[Annotated[int, Field(ge=-99, le=99)], ...], Listed] = Field(
        (0,), min_length=1, description="Each generation, `auto` scales that by 10 to one of these."
    )
    clamp: bool = Field(False, description="Whether a mutated number stays within that range.")
    decimals: int = Field(2, ge=0, le=15, description="Evolved numbers are rounded to so many.")
    functions: int = Field(0, ge=0, le=100, description="Functions that evolve with each program.")
    arguments: int = Field(1, ge=0, le=100, description="How many each of them takes.")
    argument_types: Annotated[tuple[ScalarName, ...], Listed] = Field(
        (), description="The types of those arguments, in turn; by default to suit the world."
    )
    result_types: Annotated[tuple[ScalarName, ...], Listed] = Field(
        (), description="The types that the functions give, in turn; by default the same."
    )
    variables: int = Field(0, ge=0, le=100, description="Numbers that programs may set and read.")
    flags: int = Field(0, ge=0, le=100, description="Bools that programs may set and read.")
    memory: int = Field(0, ge=0, le=10_000, description="The length of an array that they may use.")
    loops: bool = Field(False, description="Whether `while` and `repeat` join the primitives.")

    census_every: int = Field(10, ge=0, description="Generations between censuses; 0 for none.")
    motifs: dict[str, tuple[Annotated[str, Field(pattern=r"\S")], ...]] = Field(
        {}, description="A table of runs of symbols for censuses to count, in lists by name."
    )

    simplify: bool = Field(True, description="Rewrite and prune the champion.")
    short_cuts: bool = Field(
        True, description="Skip work whose result is known. Changes no result."
    )

    def operators_at(self, generation: int) -> Operators:
        due = {c.generation: c.operators for c in self.schedule if c.operators}
        return due.get(max((n for n in due if n <= generation), default=0), self.operators)

    def is_census(self, generation: int) -> bool:
        return self.census_every > 0 and generation % self.census_every == 0

    @property
    def migrants_sent(self) -> int:
        return min(self.migrants, self.population // 2) * (self.islands > 1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        rates = [self.operators, *filter(None, (change.operators for change in self.schedule))]
        others = [name for each in rates for name, rate in each if rate and name != "crossover"]
        if self.siblings and (others := [*others, *self.operator_functions]):
            raise ValueError(f"siblings come only from crossover, so give {others[0]} the rate 0")
        if len(set(self.strategies)) < len(self.strategies):
            raise ValueError("strategies names one of them twice")
        for name in ("first_depth", "constants"):
            if getattr(self, name)[0] > getattr(self, name)[1]:
                raise ValueError(f"{name} is a range, so give its lower end first")
        if self.max_evaluations and self.max_evaluations < self.population * self.islands:
            raise ValueError(
                f"max_evaluations is {self.max_evaluations}, which is less than one generation; "
                f"raise it, or lower population from {self.population}"
            )
        return self
