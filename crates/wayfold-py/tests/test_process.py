"""Threads, forks, Ctrl-C, the command and the examples."""

import multiprocessing
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import wayfold

PACKAGE = Path(__file__).parents[1]

# Another thread sends the signal, which it can do only if the GIL is released. Each job would take minutes or more.
INTERRUPTED = """
import os, signal, threading, numpy as np, wayfold
random, car = np.random.default_rng(0), wayfold.Robot.read("tractor.toml")
planner = wayfold.Planner(wayfold.Map.read("warehouse.yaml"), robot=car)
poses = random.uniform((1, 1, -3), (59, 39, 3), (1000, 3))
scene = wayfold.Scene(car, sensor=dict(kind="lidar", beams=3600, field_deg=360, range=8), start=(0, 0, 0), goal=(9e4, 0), time_limit=14400)
engine = wayfold.fuzzy.Engine.read("fuzzy/brake.fll")
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits "ignore".
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {}
except KeyboardInterrupt:
    print(planner.plan((24, 5, 1.57), (24, 7, 1.57)).length > 0)
"""
JOBS = [
    "planner.durations(poses)",
    "planner.plan_many(np.tile(poses, (500, 1)), (24, 5, 0))",
    "planner.plan((24, 5), (24, 5), via=[(52, 31), (24, 5)] * 1000)",
    "scene.run()",
    "wayfold.nn.Network.fit(poses / 60, poses, epochs=10**9)",
    "engine.evaluate(np.full((10**7, 2), 1.5), sampling='20000')",
]


@pytest.mark.parametrize("job", JOBS)
def test_ctrl_c_stops_long_work_and_leaves_the_planner_usable(job: str, fixtures: Path) -> None:
    assert (
        subprocess.check_output([sys.executable, "-c", INTERRUPTED.format(job)], cwd=fixtures, timeout=60) == b"True\n"
    )


def test_threads_share_a_planner_while_its_map_changes(doors: wayfold.Map) -> None:
    planner = wayfold.Planner(doors, 0.5)

    def work(number: int) -> float:
        if number % 3 == 0:
            doors.remove(doors.add((15, 2), radius=0.5))
        return planner.plan((5, 6), (15, 6)).length

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(600))) == pytest.approx([10] * 600)


def batch(fixtures: Path) -> float:
    outputs = wayfold.fuzzy.Engine.read(fixtures / "fuzzy/brake.fll").evaluate(np.full((5000, 2), 1.5))
    planner = wayfold.Planner(wayfold.Map.read(fixtures / "doors.toml"), 0.3)
    return outputs.sum() + planner.plan_many(np.full((100, 2), 3), (15, 6)).lengths.sum()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_can_run_batches(fixtures: Path) -> None:
    expected = batch(fixtures)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(batch, (fixtures,)).get(60) == expected


def test_the_command_comes_with_the_wheel(fixtures: Path) -> None:
    command = [
        Path(sys.executable).with_name("wayfold"),
        "plan",
        fixtures / "doors.toml",
        "--from=5,6",
        "--to=15,6",
        "--radius",
    ]
    assert [subprocess.run([*command, radius], check=False).returncode for radius in ("0.3", "1.1", "x")] == [0, 1, 2]


@pytest.mark.parametrize("example", sorted(path.name for path in PACKAGE.glob("examples/*.py")))
def test_an_example_runs(example: str, tmp_path: Path) -> None:
    subprocess.run([sys.executable, PACKAGE / "examples" / example], cwd=tmp_path, check=True)


def test_the_guide_runs(fixtures: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "fixtures").symlink_to(fixtures)
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (fixtures.parent / "docs/guides/python.md").read_text(), re.DOTALL)
    exec("\n".join(blocks), {})
    assert (tmp_path / "run.html").exists()
