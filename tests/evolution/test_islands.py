from gplang.language.printer import show
from tests.helpers import programs_of, run_for

ANT = {"world": "ant", "population": 20, "seed": 1, "stop_when_solved": False}


def island(run, number):
    return run.search.islands[number]


def finished(**settings):
    run = run_for(**ANT | settings)
    list(run.search)
    return run


def test_without_migrants_the_first_island_is_the_plain_run():
    plain, islands = finished(generations=12), finished(generations=12, islands=3, migrants=0)
    first, second = (programs_of(island(islands, number)) for number in (0, 1))
    assert list(map(show, first)) == list(map(show, programs_of(plain.search)))
    assert first != second
    assert islands.search.evaluations == 3 * plain.search.evaluations


def test_an_islands_best_go_to_the_next_in_the_ring():
    settings = {"islands": 3, "migrants": 2, "migrate_every": 4}
    before, after = finished(generations=3, **settings), finished(generations=4, **settings)
    for number in range(3):
        source = island(before, number)
        best = [programs_of(source)[i] for i in source.population.best(2)]
        assert programs_of(island(after, (number + 1) % 3))[-2:] == best


def test_the_history_is_of_all_the_islands_together():
    run = finished(generations=5, islands=2)
    islands, last = [island(run, number) for number in range(2)], run.search.history[-1]
    errors = sorted(error for each in islands for error in each.population.errors)
    assert (last.best_error, last.median_error) == (errors[0], (errors[19] + errors[20]) / 2)
    assert last.champion_size == run.search.champion.genomes.sizes[0]
    assert last.champion_error in [each.champion.errors[0] for each in islands]


def test_islands_keep_to_the_limit_on_evaluations_and_stop_when_solved():
    assert finished(islands=2, max_evaluations=130).search.evaluations == 120
    run = finished(islands=2, stop_when_solved=True, **{"from": ["ant-koza.lisp"]})
    assert (run.search.stopped, run.search.upcoming) == ("solved", 10)
