import pytest

from tests.simulation import simulate
from tests.two_machines import calls_of


@pytest.mark.parametrize("seed", range(20))
def test_whatever_goes_wrong_it_settles_with_nothing_lost(tmp_path, seed):
    simulate(tmp_path, seed)


def test_two_machines_lose_nothing_settle_and_buy_each_summary_once(tmp_path):
    one, two = (sum(calls_of(tmp_path / str(s), s, count) for s in range(8)) for count in (1, 2))
    assert two <= 1.1 * one
