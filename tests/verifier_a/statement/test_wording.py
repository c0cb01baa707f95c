import pytest

from tests.support.statements import finding


@pytest.mark.parametrize("number", ["1.41421356", "-0.01", "0.00000000000000000001", "1/8", "1/300"])
def test_a_decimal_is_shown_as_one_and_a_fraction_as_one(number):
    assert f"the right {number}:" in finding(f"7 == {number}")["detail"]
