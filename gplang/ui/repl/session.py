"""The REPL's state. Each change is checked in full before any of it is made."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gplang.contract.agent import Case, fresh
from gplang.language.checker import check
from gplang.language.printer import show
from gplang.language.syntax.forms import Form
from gplang.language.syntax.includes import self_contained, with_includes
from gplang.language.syntax.reader import Document, read
from gplang.language.tree import Program
from gplang.machine.bound_world import BoundWorld
from gplang.machine.cases import Cases, adapted, cases_for
from gplang.machine.evaluator import Evaluator
from gplang.runs.config.layers import Layer
from gplang.runs.config.programs import header_for, header_layer, open_document
from gplang.runs.config.provenance import Origin, files_for
from gplang.runs.single_program import evaluator_for
from gplang.runs.storage.folder import RunFolder
from gplang.runs.storage.saved import SavedRun
from gplang.support.errors import GplangError, Source
from gplang.support.threads import ThreadPool
from gplang.ui.repl.live_agent import Definitions, LiveAgent, checked, defined_name
from gplang.ui.screens.case_view import CaseView


class ProgramInHand(NamedTuple):
    """The REPL's current program. It is kept as text, so that it keeps its comments."""

    source: Source
    file: Path | None = None
    """Where it came from, if saving there would lose nothing."""
    is_saved: bool = True
    origin: Origin | None = None
    """The run that evolved it, or the program that it was made from."""


@dataclass
class Breakpoint:
    """A labelled condition at which the debugger's `:continue` stops."""

    label: str
    is_hit: Callable[[CaseView], bool]


@dataclass
class Session:
    """The state of one REPL: its world, cases, definitions, current program, debugger and run."""

    bound: BoundWorld
    on: Sequence[Path] = ()
    options: Layer = field(default_factory=dict)
    settings: Layer = field(default_factory=dict)
    """The world's options and the search's settings that the user has set."""
    case_index: int = 0
    hand: list[ProgramInHand] = field(default_factory=list)
    """The program in hand is the last; those before it can be taken back."""
    last_command: Sequence[Form] = ()
    draft: str | None = None
    """An edit that did not check, kept for the next try."""
    view: CaseView | None = None
    overlay: str = ""
    """The name of the array that the debugger draws."""
    breakpoints: list[Breakpoint] = field(default_factory=list)
    evolving: RunFolder | None = None
    evolved: Source | None = None
    """The last champion of `evolving` that was put in hand."""
    children: int = 0
    """How many have been made by hand, so that each has its own seed."""
    on_disk: dict[Path, str] = field(default_factory=dict)
    """What each file held when it was last loaded or saved."""
    browsing: SavedRun | None = None

    def __post_init__(self) -> None:
        self._definitions: dict[str, Definitions] = {}
        self._live: LiveAgent | None = None
        self._pool = ThreadPool()
        # The first cases need compiled code, which can load while the user starts to type.
        world, options = self.bound.world, self.bound.options
        self._cases = ThreadPoolExecutor(1).submit(cases_for, world, options, self.on)

    # The world

    @property
    def cases(self) -> Cases:
        return self._cases.result()

    @property
    def case(self) -> Case:
        return self.cases.all[self.case_index]

    @property
    def evaluator(self) -> Evaluator:
        return evaluator_for(self.bound, self.settings, self._pool)

    @property
    def live(self) -> LiveAgent:
        """The agent that forms act on; while debugging, a copy of the debugger's."""
        if self._live is None or self.view:
            live = LiveAgent(self.bound, self.case)
            live.start_variables(self.definitions, list(self.definitions))
            if self.view:
                debugger, episode = self.view.debugger, self.view.debugger.episode
                live.agent, live.path = fresh(episode.agent), list(debugger.path)
                live.variables |= episode.variables
                live.ending = episode.ending
            self._live = live
        return self._live

    def reset(self) -> None:
        self._live = self.view = None

    def end_run(self) -> None:
        """Let go of the run that could have gone on, so that another process may resume it."""
        if self.evolving:
            self.evolving.close()
        self.evolving = None

    def enter(self, bound: BoundWorld, on: Sequence[Path]) -> None:
        """Move to a world, other options or other cases."""
        if "adapter" in bound.world.hooks:
            bound = BoundWorld(bound.world, adapted(bound.world, bound.options, on))
        is_same_world = bound.world is self.bound.world
        if is_same_world and (bound.options, on) == (self.bound.options, self.on):
            return
        cases: Future[Cases] = Future()
        cases.set_result(cases_for(bound.world, bound.options, on))
        self.bound, self.on, self._cases, self.case_index = bound, on, cases, 0
        if not is_same_world:
            self.options, self.breakpoints = {}, []
        self.end_run()
        self.reset()

    # Variables and functions

    @property
    def definitions(self) -> Definitions:
        """The `var` and `define` forms in force. Each world has its own."""
        return self._definitions.get(self.bound.world.name, {})

    def checked(self, body: Sequence[Form] | str, *, whole: bool = False) -> Program:
        """Forms, or their typed text, checked with the definitions in force."""
        forms = read(Source("<input>", body)).forms if isinstance(body, str) else body
        return checked(self.bound, self.definitions, forms, whole=whole)

    def define(self, form: Form) -> None:
        """Add or replace a definition, in the program in hand too if that has one of the name."""
        name = defined_name(form)
        definitions = {**self.definitions, name: form}
        checked(self.bound, definitions, [])
        held = self._redefined(definitions, name)
        if form.head == "var":
            self.live.start_variables(definitions, [name])
        self._definitions[self.bound.world.name] = definitions
        if held:
            self.hand.append(held)

    def _redefined(self, definitions: Definitions, name: str) -> ProgramInHand | None:
        """The program in hand with a new version of one definition, and any others that needs."""
        if not self.hand or not self._is_for_this_world(document := read(self.hand[-1].source)):
            return None
        own = _definitions_in(document)
        if name not in own:
            return None
        if own[name].span.source != document.source:  # an included file is not edited
            own = _definitions_in(read(document.source._replace(text=self_contained(document))))
        words = {name} | set(_names_in(definitions[name]))
        for _ in definitions:
            words |= {
                w for other in words & definitions.keys() for w in _names_in(definitions[other])
            }
        added = [n for n in definitions if n in words and n not in own]
        texts = [_text(definitions[n]) for n in (*added, name)]
        source, start, end = own[name].span
        source = source._replace(text=source.text[:start] + "\n".join(texts) + source.text[end:])
        check(read(source), self.bound.vocabulary)
        return self.hand[-1]._replace(source=source, is_saved=False)

    def _is_for_this_world(self, document: Document) -> bool:
        named = header_layer(document).get("world")
        return not named or str(named.value).casefold() == self.bound.world.name.casefold()

    # The program in hand

    @property
    def held(self) -> ProgramInHand:
        if not self.hand:
            raise GplangError("no program is in hand; :load one, or write one after :program")
        return self.hand[-1]

    def derived(self, source: Source) -> ProgramInHand:
        """A new version of the program in hand."""
        origin = self.hand[-1].origin if self.hand else None
        return ProgramInHand(source, is_saved=False, origin=origin)

    def hold(self, held: ProgramInHand) -> Program:
        """Take a program in hand, with its world and its definitions."""
        document = read(held.source)
        is_here = self._is_for_this_world(document)
        has_header = bool(header_layer(document))
        if has_header:
            options, on = (self.options, self.on) if is_here else ({}, ())
            on = on or files_for(document, held.origin, options)
            _, program, bound = open_document(document, None, options, on)
            self.enter(bound, on)
        else:
            program = check(document, self.bound.vocabulary)
        own = _definitions_in(document)
        try:
            checked(self.bound, merged := {**self.definitions, **own}, [])
        except GplangError:
            merged = dict(own)  # the older ones do not fit with these, but are in the history
        self._definitions[self.bound.world.name] = merged
        if self._live:
            self._live.start_variables(merged, list(own))
        self.hand.append(held)
        self.draft = self.view = None
        return program

    def source_of(self, program: Program, name: str, evolved_on: str = "") -> Source:
        """A program's text, under the `world` form for the world as it is."""
        generated = "seed" in self.bound.options.model_fields_set and not self.on
        header = header_for(self.bound, generated=generated)
        return Source(name, show(replace(program, header=replace(header, evolved_on=evolved_on))))


def _definitions_in(document: Document) -> dict[str, Form]:
    return {defined_name(form): form for form in with_includes(document.forms)}


def _text(form: Form) -> str:
    source, start, end = form.span
    return source.text[start:end]


def _names_in(form: Form) -> list[str]:
    forms = [form]
    for each in forms:
        forms += each.parts
    return [each.text for each in forms]
