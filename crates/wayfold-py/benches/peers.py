"""Wayfold beside other Python packages, in one run: `peers.py CITY.map [SEED]`, with a Moving AI map and its .scen."""

import contextlib
import io
import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import wayfold

T = TypeVar("T")


def timed(work: Callable[[], T], laps: int = 1) -> tuple[float, T]:
    """The least time of some laps."""
    times = []
    for _ in range(laps):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def report(job: str, peer: str, ours: float, theirs: float, note: str) -> None:
    print(f"| {job} | {peer} | {ours * 1e3:.3g} | {theirs * 1e3:,.1f} | {theirs / ours:,.0f} | {note} |", flush=True)


def trips(city: Path, count: int, random: np.random.Generator) -> Any:
    """Rows of the middles of two cells."""
    return random.choice(np.loadtxt(f"{city}.scen", skiprows=1, usecols=(4, 5, 6, 7)), count) + 0.5


def overhead(city: Path, random: np.random.Generator) -> None:
    rows, planner = trips(city, 1000, random).tolist(), wayfold.Planner(wayfold.Map.read(city)).prepare()
    ends = [(tuple(row[:2]), tuple(row[2:])) for row in rows]
    python, _ = timed(lambda: sum(planner.plan(start, goal).length for start, goal in ends), 20)
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as table:
        np.savetxt(table.name, rows * 20, delimiter=",", header="from_x,from_y,to_x,to_y", comments="")
        lines = subprocess.check_output(
            [sys.executable, "-m", "wayfold", "plan", str(city), "--queries", table.name, "--json", "--threads=1"],
            stderr=subprocess.DEVNULL,
        )
    rust = np.reshape([json.loads(line)["query_us"] for line in lines.splitlines()], (20, -1)).mean(1).min()
    print(f"A prepared query takes {python * 1e3:.1f} µs from Python, and {rust:.1f} µs within Rust.\n")


def on_a_grid(city: Path, random: np.random.Generator) -> None:
    import pyastar2d

    blocked = np.array([list(row) for row in city.read_text().splitlines()[4:]]) != "."
    ends = trips(city, 100, random)

    def ours() -> float:
        routes = wayfold.Planner(wayfold.Map.from_array(blocked), 0, threads=1).plan_many(ends[:, :2], ends[:, 2:])
        return sum(float(np.hypot(*np.diff(route.points, axis=0).T).sum()) for route in routes if route)

    def theirs() -> float:
        weights = np.where(blocked, np.float32(np.inf), np.float32(1))
        paths = [pyastar2d.astar_path(weights, (y, x), (to_y, to_x), True) for x, y, to_x, to_y in ends.astype(int)]
        return sum(float(np.hypot(*np.diff(path, axis=0).T).sum()) for path in paths)

    (quick, short), (slow, long) = timed(ours, 3), timed(theirs, 3)
    report("From an array to 100 routes", "pyastar2d", quick, slow, f"{1 - short / long:.1%} shorter")


def among_polygons(random: np.random.Generator) -> None:
    from extremitypathfinder import PolygonEnvironment

    def hexagon(x: int, y: int) -> Any:
        angles = -(np.arange(6) + random.uniform(0, 0.8, 6)) * math.tau / 6
        return np.column_stack([np.cos(angles), np.sin(angles)]) * random.uniform(1, 4.5, (6, 1)) + (x, y)

    holes = [hexagon(x, y) for x, y in product(range(5, 70, 10), repeat=2)]
    floor = [(0.0, 0.0), (70.0, 0.0), (70.0, 70.0), (0.0, 70.0)]
    places = random.uniform(0, 70, (1000, 2))
    ends = places[wayfold.Map.from_shapes(holes).clearance(places) > 0.01][:200].reshape(2, 100, 2)

    def ours() -> float:
        return float(
            wayfold.Planner(wayfold.Map.from_shapes(holes, boundary=floor), 0, threads=1).plan_many(*ends).lengths.sum()
        )

    def theirs() -> float:
        world = PolygonEnvironment()
        world.store(floor, holes)
        return float(
            sum(world.find_shortest_path(tuple(start), tuple(goal))[1] for start, goal in zip(*ends, strict=True))
        )

    (quick, short), (slow, long) = timed(ours, 3), timed(theirs)
    report(
        "From 49 polygons to 100 routes",
        "extremitypathfinder",
        quick,
        slow,
        f"Lengths differ by {abs(1 - short / long):.0e}",
    )


def for_a_car(random: np.random.Generator) -> None:
    from ompl import base, geometric, util
    from scipy.ndimage import distance_transform_edt

    util.setLogLevel(util.LOG_NONE)
    blocked = np.pad(np.zeros((398, 598), bool), 1, constant_values=True)
    for row, column, height, width in random.integers((0, 0, 10, 10), (400, 600, 60, 60), (40, 4)):
        blocked[row : row + height, column : column + width] = True
    room = ((distance_transform_edt(~blocked) - 1) * 0.1).tolist()
    footprint = [(-0.3, -0.4), (1.3, -0.4), (1.3, 0.4), (-0.3, 0.4)]
    steering = {"wheelbase": 1, "max_steer_deg": 36, "steer_rate_deg": 40, "max_lateral_accel": 0.6, "reverse": True}
    car = wayfold.Robot(kind="car", footprint=footprint, margin=0.05, max_speed=1.6, max_accel=0.6, **steering)
    planner = wayfold.Planner(wayfold.Map.from_array(blocked, 0.1), robot=car).prepare()

    def fits(x: float, y: float, heading: float) -> bool:
        """As three discs, by a table of clearances."""
        for ahead in (-0.03, 0.5, 1.03):
            column, row = int((x + ahead * math.cos(heading)) * 10), int((y + ahead * math.sin(heading)) * 10)
            if not (0 <= row < 400 and 0 <= column < 600 and room[row][column] > 0.55):
                return False
        return True

    def theirs(start: list[float], goal: list[float]) -> tuple[float, float]:
        space, bounds = base.ReedsSheppStateSpace(1 / math.tan(math.radians(36))), base.RealVectorBounds(2)
        bounds.setLow(0)
        bounds.setHigh(0, 60)
        bounds.setHigh(1, 40)
        space.setBounds(bounds)
        setup, states = geometric.SimpleSetup(space), [space.allocState(), space.allocState()]
        setup.setStateValidityChecker(lambda state: fits(state.getX(), state.getY(), state.getYaw()))
        setup.getSpaceInformation().setStateValidityCheckingResolution(0.1 / space.getMaximumExtent())
        for state, (x, y, heading) in zip(states, (start, goal), strict=True):
            state.setXY(x, y)
            state.setYaw(heading)
        setup.setStartAndGoalStates(*states)
        setup.setPlanner(geometric.RRTConnect(setup.getSpaceInformation()))
        setup.setup()
        took, _ = timed(lambda: setup.solve(5.0))
        return took, setup.getSolutionPath().length() if setup.haveExactSolutionPath() else math.inf

    def ours(start: list[float], goal: list[float]) -> tuple[float, float]:
        try:
            return timed(lambda: planner.plan(start, goal).length)
        except wayfold.NoRoute:
            return math.nan, math.inf

    poses = [pose for pose in random.uniform((0, 0, -3), (60, 40, 3), (400, 3)).tolist() if fits(*pose)]
    rows = np.array([(*ours(*ends), *theirs(*ends)) for ends in zip(poses[:50], poses[50:100], strict=True)])
    both, found = rows[np.isfinite(rows).all(1)], np.isfinite(rows).sum(0)
    note = f"{1 - np.median(both[:, 1] / both[:, 3]):.0%} shorter; {found[1]} found, against {found[3]}"
    report("A car's route, median of 50", "ompl", float(np.median(both[:, 0])), float(np.median(both[:, 2])), note)


def fuzzy_rows(random: np.random.Generator) -> None:
    import simpful
    import skfuzzy
    from skfuzzy import control

    corners = {f"t{number}": [(number + side - 3) / 3 for side in (-1, 0, 1)] for number in range(7)}
    table = [(f"t{a}", f"t{b}", f"t{min(max(a + b - 3, 0), 6)}") for a, b in product(range(7), repeat=2)]
    variable = wayfold.fuzzy.Variable(-1, 1, **{name: wayfold.fuzzy.triangle(*it) for name, it in corners.items()})
    engine = wayfold.fuzzy.Engine(
        {"a": variable, "b": variable},
        {"c": variable},
        ["if a is {} and b is {} then c is {}".format(*it) for it in table],
    )
    rows = random.uniform(-1, 1, (100_000, 2))
    quick, exact = timed(lambda: engine.evaluate(rows)[:, 0], 3)

    axis = np.linspace(-1, 1, 121)
    a, b, c = control.Antecedent(axis, "a"), control.Antecedent(axis, "b"), control.Consequent(axis, "c")
    for each, (name, it) in product((a, b, c), corners.items()):
        each[name] = skfuzzy.trimf(axis, it)
    simulation = control.ControlSystemSimulation(
        control.ControlSystem([control.Rule(a[i] & b[j], c[k]) for i, j, k in table])
    )

    def by_scikit() -> Any:
        simulation.inputs({"a": rows[:2000, 0], "b": rows[:2000, 1]})
        simulation.compute()
        return simulation.output["c"]

    with contextlib.redirect_stdout(io.StringIO()):
        system = simpful.FuzzySystem()
        for letter in "abc":
            sets = [simpful.TriangleFuzzySet(*it, term=name) for name, it in corners.items()]
            system.add_linguistic_variable(letter, simpful.LinguisticVariable(sets, universe_of_discourse=[-1, 1]))
        system.add_rules(["IF (a IS {}) AND (b IS {}) THEN (c IS {})".format(*it) for it in table])

    def by_simpful(row: Any) -> Any:
        system.set_variable("a", row[0])
        system.set_variable("b", row[1])
        return system.Mamdani_inference(["c"], subdivisions=121)["c"]

    for peer, work in [("scikit-fuzzy", by_scikit), ("simpful", lambda: [by_simpful(row) for row in rows[:100]])]:
        slow, values = timed(work)
        note = f"Scaled from {len(values)} rows, which differ by {abs(exact[: len(values)] - values).max():.0e} at most"
        report("100,000 rows of 49 rules", peer, quick, slow * len(rows) / len(values), note)


if __name__ == "__main__":
    city, random = Path(sys.argv[1]), np.random.default_rng(int(sys.argv[2]) if len(sys.argv) > 2 else 0)
    overhead(city, random)
    print("| Job | Peer | Wayfold, ms | Peer, ms | Ratio | Results |\n|---|---|---:|---:|---:|---|")
    on_a_grid(city, random)
    among_polygons(random)
    for_a_car(random)
    fuzzy_rows(random)
