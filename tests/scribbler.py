"""Random, well-typed text for the slate world, made without the engine or the printer."""

import random

# By type: command, bool, number, vector, enum and array.
FORMS = {
    "c": "hop;hop;slide;[];(say {n});(note {b});(say-all {v});[{c} {c}];[{c} {c} {c}];(progn {c});"
    "(if {b} {c});(if {b} {c} {c});(repeat {n} {c});(while {b} {c} {c});(if (= place 6) stop);"
    '(cond ({b} {c} {c}) ({b} {c}));(print "n is" {n} {b});(print {v} {e});(print)',
    "b": "even?;even?;true;false;(not {b});(and {b} {b});(or {b} {b} {b});(and {b});(< {n} {n});"
    "(> {n} {n});(<= {n} {n});(>= {n} {n});(= {n} {n});(if {b} {b} {b});(= {e} {e})",
    "n": "place;roll;x;X;|Body mass|;blue;0;-0;2;3.7;-1;1e308;0.1;(+ {n} {n});(- {n});"
    "(- {n} {n} {n});(* {n} {n});(% {n} {n});(/ {n} {n} {n});(abs {n});(min {n} {n} {n});"
    "(max {n} {n});(Psqr {n});(Pexp {n});(Plog {n});(sin {n});(cos {n});(sigmoid {n});"
    "(p. {v} {v});(pN. {v} {v});(p. #(1 2) (vector {n} {n}));(if {b} {n} {n});random;(floor {n});"
    "(mod {n} {n});(tanh {n});(pow {n} {n});(get {v} {n});(length {v});(dim {e} {n})",
    "v": "senses;#(1 -2 0.5);(vector {n} {n} {n});(ev* {n} {v});(vv+ {v} {v});(vv- {v} {v});"
    "(if {b} {v} {v})",
    "e": "red;colour.blue;shade;(if {b} {e} {e})",
    "a": "(if {b} {a} {a})",
}
OF_ANY_TYPE = ["[{c} {T}]", "(cond ({b} {T}) ({b} {c} {T}) (else {T}))", "(hole {T})", "LET", "LET"]
WITH_ARRAYS = {
    "c": ["(put {a} {n} {n})"] * 4 + ["(fill {a} {n})", "(print {a})"],
    "n": ["(get {a} {n})"] * 6 + ["(length {a})"],
}
LENGTHS = ["3", "1", "place", "(- x 1)", "2.5 {n}", "130 {n}"]


def scribble(seed):
    rng = random.Random(seed)
    forms = {type_: text.split(";") for type_, text in FORMS.items()}
    forms["c"] += ["FOR"] * 2
    values = "bnnve"

    def expression(type_, depth, names):
        """`names` has the type of each parameter and local."""
        choices = forms[type_] + [name for name, kind in names.items() if kind == type_] * 5
        choices += [form.replace("{T}", f"{{{type_}}}") for form in OF_ANY_TYPE]
        if type_ == "c":
            choices += [
                f"(set {n} {{{k}}})" for n, k in names.items() if n in "pq" and k != "a"
            ] * 2
        leaves = [form for form in choices if "{" not in form and form not in ("LET", "FOR")]
        form = rng.choice(choices if depth > 0 else leaves)
        if form == "FOR":
            name, count = rng.choice("pq"), expression("n", depth - 1, names)
            return f"(for {name} {count} {expression('c', depth - 1, names | {name: 'n'})})"
        if form == "LET":
            bindings = []
            for name in rng.choices("pq", k=rng.randint(1, 2)):
                kind = rng.choice(values)
                bindings.append(f"({name} {expression(kind, depth - 1, names)})")
                names = names | {name: kind}
            body = [expression(t, depth - 1, names) for t in "c" * rng.randrange(2) + type_]
            return f"(let ({' '.join(bindings)}) {' '.join(body)})"
        start, *holes = form.split("{")
        return start + "".join(expression(hole[0], depth - 1, names) + hole[2:] for hole in holes)

    lines = []
    for number in range(rng.choice([0, 0, 1, 2])):
        arguments = rng.choice(LENGTHS).format(n=expression("n", 1, {}))
        lines.append(f"(var m{number} (array {arguments}))")
        forms["a"] += [f"m{number}"] * 9
        forms, values = {t: f + WITH_ARRAYS.get(t, []) for t, f in forms.items()}, values + "a"
    for number in range(rng.choice([0, 0, 1, 3])):
        type_ = rng.choice("bnve")
        lines.append(f"(var v{number} {expression(type_, 1, {})})")
        forms[type_] += [f"v{number}"] * 3
        forms["c"] += [f"(set v{number} {{{type_}}})"] * 2
    for number in range(rng.choice([0, 0, 1, 3])):
        type_ = rng.choice("ccbnv")
        names = {f"a{i}": rng.choice("ccc" + values) for i in range(rng.randrange(4))}
        lines.append(f"(define (f{number} {' '.join(names)}) {expression(type_, 2, names)})")
        forms[type_] += [f"(f{number} {' '.join(f'{{{kind}}}' for kind in names.values())})"] * 5
    lines += [expression("c", rng.randint(1, 4), {}) for _ in range(rng.randint(1, 3))]
    return "\n".join(lines)
