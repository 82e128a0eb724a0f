"""Random, well-typed text for the slate world, made without the engine or the printer."""

import random

FORMS = {
    "c": "hop;hop;slide;[];(say {n});(note {b});(say-all {v});[{c} {c}];[{c} {c} {c}];(progn {c});"
    "(if {b} {c});(if {b} {c} {c});(repeat {n} {c});(while {b} {c} {c});(if (= place 6) stop)",
    "b": "even?;even?;true;false;(not {b});(and {b} {b});(or {b} {b} {b});(and {b});(< {n} {n});"
    "(> {n} {n});(<= {n} {n});(>= {n} {n});(= {n} {n});(if {b} {b} {b})",
    "n": "place;roll;x;X;|Body mass|;blue;0;-0;2;3.7;-1;1e308;0.1;(+ {n} {n});(- {n});"
    "(- {n} {n} {n});(* {n} {n});(% {n} {n});(/ {n} {n} {n});(abs {n});(min {n} {n} {n});"
    "(max {n} {n});(Psqr {n});(Pexp {n});(Plog {n});(sin {n});(cos {n});(sigmoid {n});"
    "(p. {v} {v});(pN. {v} {v});(p. #(1 2) (vector {n} {n}));(if {b} {n} {n})",
    "v": "senses;#(1 -2 0.5);(vector {n} {n} {n});(ev* {n} {v});(vv+ {v} {v});(vv- {v} {v});"
    "(if {b} {v} {v})",
}


def scribble(seed):
    rng = random.Random(seed)
    forms = {type_: text.split(";") for type_, text in FORMS.items()}

    def expression(type_, depth, names=()):
        choices = forms[type_] + [name for name, kind in names if kind == type_] * 5
        leaves = [form for form in choices if "{" not in form]
        start, *holes = rng.choice(choices if depth else leaves).split("{")
        return start + "".join(expression(hole[0], depth - 1, names) + hole[2:] for hole in holes)

    lines = []
    for number in range(rng.choice([0, 0, 1, 3])):
        type_ = rng.choice("bnv")
        lines.append(f"(var v{number} {expression(type_, 1)})")
        forms[type_] += [f"v{number}"] * 3
        forms["c"] += [f"(set v{number} {{{type_}}})"] * 2
    for number in range(rng.choice([0, 0, 1, 3])):
        type_ = rng.choice("ccbnv")
        names = [(f"a{i}", rng.choice("ccbnv")) for i in range(rng.randrange(4))]
        heading = " ".join([f"f{number}", *(name for name, _ in names)])
        lines.append(f"(define ({heading}) {expression(type_, 2, names)})")
        forms[type_] += [f"(f{number} {' '.join(f'{{{kind}}}' for _, kind in names)})"] * 5
    lines += [expression("c", rng.randint(1, 4)) for _ in range(rng.randint(1, 3))]
    return "\n".join(lines)
