"""Routes, batches, tables, failures, checks and orders."""

import json
import math
import pickle
from datetime import datetime, timezone
from pathlib import Path

import numpy as np
import pytest
from wayfold import InputError, Map, NoRoute, Planner, Robot, check


def test_a_gap_that_is_too_narrow_is_in_the_exception(doors: Map) -> None:
    with pytest.raises(NoRoute) as caught:
        Planner(doors, 1.1).plan((5, 6), (15, 6))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.overlap, str(error)) == ("no_route", None, str(caught.value))
    assert (error.gap.width, error.gap.at[1], error.gap.largest_radius) == pytest.approx((2, 10, 1), abs=1e-3)
    assert caught.value.picture._repr_png_().startswith(b"\x89PNG")


def test_an_overlap_is_in_the_exception(doors: Map) -> None:
    with pytest.raises(NoRoute) as caught:
        Planner(doors, 0.5).plan((5, 6), (0.3, 6))
    assert (caught.value.status, caught.value.stop, caught.value.gap) == ("goal_blocked", 1, None)
    assert (caught.value.overlap, *caught.value.nearest_free) == pytest.approx((0.2, 0.5, 6), abs=2e-3)


@pytest.mark.parametrize("threads", [1, 3])
def test_batches_and_tables_agree_with_single_queries(doors: Map, threads: int) -> None:
    planner, places = Planner(doors, 0.45, threads=threads), np.random.default_rng(0).uniform((0, 0), (20, 12), (30, 2))

    def length(start: np.ndarray, goal: np.ndarray) -> float:
        try:
            return planner.plan(start, goal).length
        except NoRoute:
            return math.inf

    expected = np.array([[length(start, goal) for goal in places] for start in places])
    assert 0.5 < np.isfinite(expected).mean() < 1
    assert planner.distances(places) == pytest.approx(expected)
    routes = planner.plan_many(np.repeat(places, 30, 0), np.tile(places, (30, 1)))
    assert routes.lengths == pytest.approx(expected.ravel())
    assert [route is not None for route in routes] == routes.found.tolist() == [it is None for it in routes.reasons]
    assert planner.plan_many(places[1], places).lengths == pytest.approx(expected[1])
    assert len(planner.plan_many([], [])) == planner.distances([]).size == 0


def test_via_places_are_passed_in_order(doors: Map) -> None:
    assert Planner(doors, 0).plan((1, 1), (1, 2), via=[(5, 1), (5, 2)]).length == pytest.approx(9)


def test_a_cars_route_is_timed_checked_and_ordered(doors: Map, tractor: Robot) -> None:
    planner, ends = Planner(doors, robot=tractor), [(3, 3, 0), (16, 8, math.pi / 2)]
    route = planner.plan(*ends, approach=1.5)
    rows = route.trajectory(0.02)
    assert [rows[name][-1] for name in ("x", "y", "heading", "speed")] == pytest.approx([*ends[1], 0], abs=1e-3)
    assert abs(rows["speed"]).sum() * 0.02 == pytest.approx(route.length, abs=0.02)
    assert planner.durations(ends)[0, 1] == pytest.approx(planner.plan(*ends).duration)

    poses = np.column_stack([rows["x"], rows["y"], rows["heading"]])
    assert check(doors, tractor, route)
    assert check(doors, tractor, poses, times=rows["time"])
    assert not check(doors, tractor, poses, times=rows["time"] / 2)
    assert check(doors, tractor, [(3, 4), (16, 4)]).violation["rule"] in ("margin", "collision")

    ids = {"order_id": "o1", "manufacturer": "m", "serial_number": "s", "map_id": "hall"}
    order = route.order(version="2.1", timestamp=datetime(2030, 1, 2, tzinfo=timezone.utc), **ids)
    assert (order["timestamp"], order["nodes"][-1]["nodePosition"]["x"]) == (
        "2030-01-02T00:00:00.00Z",
        pytest.approx(16),
    )


def test_routes_and_robots_are_pickled(fixtures: Path, doors: Map, tractor: Robot) -> None:
    assert pickle.loads(pickle.dumps(tractor)) == tractor
    route = Planner(doors, robot=tractor).plan((3, 3, 0), (16, 8, 0))
    again = pickle.loads(pickle.dumps(route))
    assert again.to_dict() == route.to_dict()
    assert np.array_equal(again.trajectory()["steer"], route.trajectory()["steer"])
    assert check(doors, tractor, again)
    with pytest.raises(InputError, match="map"):
        again.save("never.png")
    campus = Map.read(fixtures / "campus.geojson")
    west, south, east, north = campus.bounds
    route = Planner(campus, 0.3).plan((west - 1e-4, south), (east + 1e-4, north))
    assert np.array_equal(pickle.loads(pickle.dumps(route)).points, route.points)


def test_the_first_version_of_a_pickle_still_opens() -> None:
    robot, route = pickle.loads((Path(__file__).parent / "version-1.pickle").read_bytes())
    assert (robot.kind, route.length, route.trajectory()["x"][-1]) == ("car", pytest.approx(4), pytest.approx(7))


def test_files_and_pictures(doors: Map, tractor: Robot, tmp_path: Path) -> None:
    route = Planner(doors, robot=tractor).plan((3, 3, 0), (16, 8, 0))
    heads = {
        "png": b"\x89PNG",
        "svg": b"<svg",
        "html": b"<!doctype",
        "csv": b"query",
        "geojson": b"{",
        "mcap": b"\x89MCAP",
        "json": b"{",
    }
    for extension, head in heads.items():
        route.save(tmp_path / f"route.{extension}")
        assert (tmp_path / f"route.{extension}").read_bytes().lower().startswith(head.lower())
    assert json.loads((tmp_path / "route.json").read_text()) == route.to_dict()
    assert check(doors, tractor, tmp_path / "route.json")
    assert doors._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(FileNotFoundError):
        route.save(tmp_path / "missing" / "route.png")
    with pytest.raises(InputError, match="must end in"):
        route.save(tmp_path / "route.txt")
    assert len(list(tmp_path.iterdir())) == len(heads)
