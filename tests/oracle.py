"""The language's meaning, in the most naive way: a recursive walk of the tree."""

import math
from enum import EnumType

import numpy as np

from gplang.contract.agent import fresh
from gplang.language.tree import Kind
from gplang.language.types import COMMAND
from gplang.machine.cases import Cases
from gplang.machine.instructions import Ending


class Ended(Exception):
    pass


def index_in(numbers, index):
    return math.floor(index) % len(numbers) if math.isfinite(index) else 0


def converted(value, annotation):
    """As a primitive's parameter with this annotation gets it."""
    if annotation is int:
        return max(-(2**53), min(2**53, math.floor(value))) if math.isfinite(value) else 0
    return list(annotation)[int(value)] if isinstance(annotation, EnumType) else value


class Walker:
    def __init__(self, world, program, case, idle_turns=None):
        self.agent, self.given_limit = fresh(case.agent), idle_turns
        self.definitions = {d.symbol.name: d for d in program.definitions}
        self.variables, self.idle, self.steps_at_turn, self.ran = {}, 0, 0, set()
        self.case, self.draws, self.has_written, self.printed = case, 0, False, []
        self.allocated = 0
        try:
            with np.errstate(all="ignore"):
                self.run(world, program)
        except Ended as ended:
            (self.ending,) = ended.args

    def run(self, world, program):
        self.end_if_over()
        for definition in program.definitions:
            if definition.symbol.kind is Kind.VARIABLE:
                self.variables[definition.symbol.name] = self.value(definition.body, {})
        while True:
            self.value(program.body, {})
            if world.once:
                raise Ended(Ending.FINISHED)
            self.turn()

    def end_if_over(self):
        if self.agent.done:
            raise Ended(Ending.DONE)
        if self.agent.steps >= self.agent.limit:
            raise Ended(Ending.OUT_OF_STEPS)

    def turn(self):
        self.idle = self.idle + 1 if self.agent.steps == self.steps_at_turn else 0
        self.steps_at_turn = self.agent.steps
        if self.idle >= (self.given_limit or (10**6 if self.has_written else 10**4)):
            raise Ended(Ending.STALLED)

    def value(self, node, scope):
        self.ran.add(id(node))
        symbol, children = node.symbol, node.children
        values = (self.value(child, scope) for child in children)
        match symbol.kind:
            case Kind.LITERAL:
                return node.value
            case Kind.CONSTANT:
                return symbol.value
            case Kind.VARIABLE:
                return self.variables[symbol.name]
            case Kind.PARAMETER:
                return scope[symbol.name]() if symbol.result == COMMAND else scope[symbol.name]
            case Kind.LOCAL:
                return scope[symbol.name][0]
            case Kind.STRING:
                return symbol.name
            case Kind.LET:
                return self.value(children[1], scope | {symbol.name: [next(values)]})
            case Kind.BLOCK | Kind.HOLE:
                return [None, *values][-1]
            case Kind.INTRINSIC:
                return self.intrinsic(symbol.name, *values)
            case Kind.VECTOR:
                return np.array(list(values), float)
            case Kind.AND:
                return all(values)
            case Kind.OR:
                return any(values)
            case Kind.NOT:
                return not next(values)
            case Kind.IF:
                branch = children[1:2] if next(values) else children[2:]
                return self.value(branch[0], scope) if branch else None
            case Kind.PRIMITIVE:
                return self.apply(symbol, list(values))
            case Kind.CALL:
                return self.call(node, scope)
            case Kind.SET:
                self.variables[symbol.name] = next(values)
            case Kind.SET_LOCAL:
                scope[symbol.name][0] = next(values)
            case Kind.PRINT:
                self.printed.append([np.copy(value) for value in list(values)])
            case Kind.FOR:
                count, index = next(values), 0
                while index < count:
                    self.value(children[1], scope | {symbol.name: [np.float64(index)]})
                    self.turn()
                    index += 1
            case Kind.WHILE:
                while self.value(children[0], scope):
                    self.value(children[1], scope)
                    self.turn()
            case Kind.REPEAT:
                count, turns = next(values), 0
                while not math.isnan(count) and turns + 1 <= count:
                    self.value(children[1], scope)
                    self.turn()
                    turns += 1
        return None

    def intrinsic(self, name, *arguments):
        match name, *arguments:
            case "array", length, *start:
                length = math.floor(min(length, 2**25)) if length >= 1 else 0
                self.allocated += length
                if self.allocated > 2**24:
                    raise Ended(Ending.OVERSIZED)
                return np.full(length, start[0] if start else 0, float)
            case "get", numbers, index:
                return numbers[index_in(numbers, index)] if len(numbers) else np.float64(0)
            case "length", numbers:
                return np.float64(len(numbers))
            case "put", numbers, index, value if len(numbers):
                numbers[index_in(numbers, index)] = value
            case "fill", numbers, value:
                numbers[:] = value
                self.idle += len(numbers) // 64
            case ("random",):
                return self.random()
        self.has_written = True
        return None

    def random(self):
        """SplitMix64."""
        self.draws += 1
        bits = (Cases([self.case]).digests[0] + self.draws * 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return np.float64(((bits ^ bits >> 31) >> 11) / 2**53)

    def call(self, node, scope):
        definition, inner = self.definitions[node.symbol.name], {}
        for parameter, child in zip(definition.parameters, node.children, strict=True):
            if parameter.result == COMMAND:
                inner[parameter.name] = lambda child=child: self.value(child, scope)
            else:
                inner[parameter.name] = self.value(child, scope)
        return self.value(definition.body, inner)

    def apply(self, symbol, arguments):
        primitive = symbol.primitive
        while primitive.folds and len(arguments) > 2:
            arguments[:2] = [primitive.function(*arguments[:2])]
        arguments = list(map(converted, arguments, primitive.annotations))
        first = [self.agent] * primitive.takes_agent
        first += [] if primitive.operand is None else [primitive.operand]
        if symbol.result.length:
            out = np.zeros(symbol.result.length)
            primitive.function(*first, *arguments, out)
            return out
        self.agent.steps += primitive.takes_step
        result = primitive.function(*first, *arguments)
        if symbol.result == COMMAND:
            return self.end_if_over()
        if isinstance(enum := primitive.annotations[-1], EnumType):
            result = list(enum).index(result)
        return np.float64(result)
