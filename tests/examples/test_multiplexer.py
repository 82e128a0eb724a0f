"""The multiplexer's truth table."""

import pytest

import gplang
from tests.examples.loading import uncompiled


def selector(bits, first=0):
    if bits == 0:
        return f"d{first}"
    high, low = selector(bits - 1, first + 2 ** (bits - 1)), selector(bits - 1, first)
    return f"(if a{bits - 1} {high} {low})"


@pytest.mark.parametrize("bits", [1, 2, 3])
def test_only_the_addressed_bit_is_right_in_every_row(bits):
    world = uncompiled("examples/multiplexer.py").world
    assert gplang.run(selector(bits), world, address_bits=bits).solved.all()
    wrong = gplang.run("d0", world, address_bits=bits)
    assert wrong.error == (1 - 2**-bits) / 2
