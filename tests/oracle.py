"""The language's meaning, in the most naive way: a recursive walk of the tree."""

import math

import numpy as np

from gplang.contract.agent import fresh
from gplang.language.tree import Kind
from gplang.language.types import COMMAND
from gplang.machine.instructions import Ending


class Ended(Exception):
    pass


class Walker:
    def __init__(self, world, program, case, idle_turns):
        self.agent, self.idle_turns = fresh(case.agent), idle_turns
        self.definitions = {d.symbol.name: d for d in program.definitions}
        self.variables, self.idle, self.steps_at_turn, self.ran = {}, 0, 0, set()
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
        if self.idle == self.idle_turns:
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
            case Kind.BLOCK:
                list(values)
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
        return np.float64(result)
