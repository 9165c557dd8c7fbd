import random
from pathlib import Path

import numpy as np
import pytest
import wayfold
from wayfold.fleet import Coordinator, Fleet

STATIONS = [{"name": "in", "pose": (3, 1, 0)}, {"name": "out", "pose": (17, 7, 0)}]
VEHICLES = [{"name": "a", "start": (8, 1, 0)}, {"name": "b", "start": (12, 1, 0)}]


@pytest.fixture
def fleet(rover: wayfold.Robot) -> Fleet:
    hall = wayfold.Map.from_array(np.zeros((8, 20), bool), resolution=1)
    tasks = [{"from": "in", "to": "out"}, {"from": "out", "to": "in"}]
    return Fleet(rover, map=hall, stations=STATIONS, vehicles=VEHICLES, tasks=tasks, dwell=2)


def test_a_shift_is_played_and_saved(fleet: Fleet, tmp_path: Path) -> None:
    shift = fleet.simulate(sizing=True)
    figures = shift.to_dict()
    assert shift.status == "done"
    assert [size["vehicles"] for size in figures["sizes"]] == [1, 2]
    a, b = shift.trace("a"), shift.trace("b")
    assert np.hypot(a["x"] - b["x"], a["y"] - b["y"]).min() >= 0.5
    shift.save(tmp_path / "tasks.csv")
    assert len((tmp_path / "tasks.csv").read_text().splitlines()) == 3


def test_a_loop_of_ones_own_finishes_in_any_order(fleet: Fleet) -> None:
    coordinator, chance, finished = Coordinator(fleet), random.Random(1), []
    for _ in range(3):
        coordinator.submit("in", "out")
    while not coordinator.is_at_rest:
        coordinator.update()
        name = chance.choice(fleet.vehicles)
        for move in coordinator.base(name)[:1]:
            assert move.poses.shape[1] == 3
            finished += coordinator.report(name, move.number + 1)
    assert sorted(work.task for work in finished if work == (work.task, "drop", "out")) == [0, 1, 2]


def test_mistakes_are_named(fleet: Fleet, rover: wayfold.Robot) -> None:
    with pytest.raises(wayfold.InputError, match='"a" and "b" overlap'):
        Fleet(rover, vehicles=[{"name": name, "start": (0, 0, 0)} for name in "ab"])
    with pytest.raises(wayfold.InputError, match='no station "roof"'):
        Coordinator(fleet).submit("in", "roof")
    with pytest.raises(wayfold.InputError, match="not given"):
        Coordinator(fleet).report("a", 1)
