"""A wrong shape, dtype or NaN raises an ordinary exception that names the cause."""

import math
from pathlib import Path

import numpy as np
import pytest
import wayfold
from wayfold import InputError

LIDAR = {"kind": "lidar", "beams": 360, "field_deg": 360, "range": 8}

CASES = [
    ("Map.read('missing.yaml')", FileNotFoundError, "missing.yaml"),
    ("Map.from_array(np.zeros(5))", InputError, r"shape \(5,\)"),
    ("Map.from_array(np.full((2, 2), 255))", InputError, "holds 255"),
    ("Map.from_array([[nan]])", InputError, "holds nan"),
    ("Map.from_array([['a']])", TypeError, "dtype <U1"),
    ("Map.from_array([[0]], resolution=nan)", InputError, "."),
    ("Map.from_shapes([[(0, 0), (1, nan), (1, 1)]])", InputError, "finite"),
    ("Map.from_shapes('walls.geojson')", TypeError, "must be a shape"),
    ("site.patch(0, 0, [[1]])", InputError, "raster"),
    ("Planner(site)", InputError, "radius"),
    ("Planner(site, nan)", InputError, "radius"),
    ("Planner(site, 1, method='rrt')", InputError, "shortest, wave, quadtree"),
    ("planner.plan((1, nan), (2, 2))", InputError, r"start\[1\] is nan"),
    ("planner.plan((1, 1), (2,))", InputError, r"goal must have the shape \(2,\) or \(3,\)"),
    ("planner.plan((1, 1j), (2, 2))", TypeError, "complex"),
    ("planner.plan((1e300, 1), (2, 2))", InputError, "outside the map"),
    ("planner.plan((1, 1), (2, 2), approach=1)", InputError, "robot"),
    ("planner.plan((1, 1), (2, 2)).trajectory()", InputError, "robot"),
    ("planner.plan_many(np.ones((3, 2)), np.ones((2, 2)))", InputError, "3 starts and 2 goals"),
    ("planner.plan_many([(1, 1), (1e9, 1)], (2, 2))", InputError, "row 1: .* outside"),
    ("planner.distances([(1, 1), (2,)])", InputError, "differ in length"),
    ("Planner(site, robot=rover).plan((1, 1), (2, 2), depart=nan)", InputError, "departure"),
    ("Planner(site, robot=rover).plan((1, 1), (2, 2)).trajectory(0)", InputError, "rows"),
    ("Robot(kind='car', max_sped=1)", InputError, "did you mean `max_speed`"),
    ("Robot(max_speed=nan)", InputError, "max_speed holds nan"),
    ("check(site, rover, [(1, 1), (2, 2)], times=[0])", InputError, r"times must have the shape \(2,\)"),
    ("Navigator(rover)", InputError, "sensor"),
    ("Navigator(rover, sensor=LIDAR, goal=(1, 1))", InputError, "goal"),
    ("Navigator(rover, sensor=LIDAR).step(Observation(0, (0, 0), (0, 0), goal=Goal(1, 1)))", InputError, "odometry"),
    ("Navigator(rover, sensor=LIDAR).step(Observation(0, None, (0, 0)))", InputError, "one of goal"),
    ("Navigator(rover, sensor=LIDAR).step(Observation(0, None, (0, 0), joystick=(1, 0)))", InputError, "wheelchair"),
    ("Scene(rover, sensor=LIDAR, start=(0, 0, 0), goal=(3, 0)).run(lambda _: (nan, 0))", InputError, "finite"),
    ("engine.evaluate([[1, 2, 3]])", InputError, r"\(N, 2\), but has \(1, 3\)"),
    ("engine.evaluate([[1, 2], [nan, 1]])", InputError, r"rows\[1, 0\] is nan"),
    ("engine.explain(distance=1)", InputError, "no value for speed"),
    ("nn.Network.fit(np.ones((3, 2)), np.ones(4))", InputError, "rows"),
    ("nn.Network.fit(np.ones((3, 2)), np.ones(3), hidden=[2**60])", InputError, "."),
]


@pytest.mark.parametrize(("call", "kind", "words"), CASES)
def test_it_is_refused(
    call: str, kind: type[Exception], words: str, doors: wayfold.Map, rover: wayfold.Robot, fixtures: Path
) -> None:
    names = {
        "np": np,
        "nan": math.nan,
        "LIDAR": LIDAR,
        "site": doors,
        "rover": rover,
        "planner": wayfold.Planner(doors, 0.3),
    }
    with pytest.raises(kind, match=words):
        eval(call, vars(wayfold) | names | {"engine": wayfold.fuzzy.Engine.read(fixtures / "fuzzy/brake.fll")})
