"""Your own operator: one that mirrors a part of an ant's program, left for right."""

import gplang

MIRRORED = {"turn-left": "turn-right", "turn-right": "turn-left"}


def mirror(program, rng):
    """Pick a subtree, and swap its turns. Its nodes follow each other in `program.nodes`."""
    root = program.nodes[rng.integers(program.size)]
    for node in program.nodes[root.index : root.index + root.size]:
        if node.name in MIRRORED:
            program = program.replace(node.index, MIRRORED[node.name])
    return program


operators = {mirror: 5, "crossover": 10, "subtree_mutation": 10, "guarded_insertion": 30}
run = gplang.evolve("ant", seed=1, operators=operators, generations=300)

print(run.champion)
print(run.result)
