import pytest

from tests.fuzzing import READERS, faults


@pytest.mark.parametrize("reader", READERS)
def test_a_damaged_file_gives_only_our_own_errors(reader):
    assert faults(reader, lambda seed: seed < 300) == (300, [])
