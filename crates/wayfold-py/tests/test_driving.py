"""Navigators, the guard, the simulator and the arm."""

import math
from pathlib import Path

import numpy as np
import pytest
from wayfold import Goal, Guard, Map, Navigator, Observation, Planner, Robot, Scan, Scene, Simulation, arm

LIDAR = {"kind": "lidar", "beams": 360, "field_deg": 360, "range": 8}
TRIP = {"start": (0, 0, 0), "goal": (6, 0), "obstacles": [{"center": (3, 0.05), "radius": 0.4}], "time_limit": 40}


@pytest.mark.parametrize("flaws", [{}, {"late_steps": 0.1, "sweep": True, "dropouts": 0.02}])
def test_a_navigator_stepped_from_python_drives_as_it_does_in_rust(rover: Robot, flaws: dict) -> None:
    scene = Scene(rover, sensor=LIDAR, flaws=flaws, **TRIP)
    native, stepped = scene.run(), scene.run(Navigator(rover, sensor=LIDAR).step)
    assert native.status == stepped.status == "reached"
    assert native.to_dict()["trace"] == stepped.to_dict()["trace"]


def test_so_does_a_forklift_on_a_map(doors: Map) -> None:
    steering = {
        "wheelbase": 0.6,
        "max_steer_deg": 50,
        "steer_rate_deg": 90,
        "max_lateral_accel": 1,
        "steered_axle": "rear",
    }
    forklift = Robot(kind="car", radius=0.4, max_speed=1, max_accel=1, reverse=True, **steering)
    scene = Scene(forklift, map=doors, sensor=LIDAR, start=(3, 3, 0), goal=(15, 9))
    native, stepped = scene.run(), scene.run(Navigator(forklift, map=doors, sensor=LIDAR).step)
    assert native.status == "reached"
    assert native.to_dict()["trace"] == stepped.to_dict()["trace"]


def test_a_navigator_follows_a_given_route_and_changes_to_its_map(doors: Map, rover: Robot) -> None:
    scene = Scene(rover, map=doors, sensor=LIDAR, start=(5, 6, 0), goal=(15, 6))
    navigator = Navigator(rover, map=doors, sensor=LIDAR)
    navigator.follow(Planner(doors, robot=rover).plan((5, 6, 0), (15, 6), via=[(10, 10)]))
    assert scene.run(navigator.step).trace["y"].max() > 9
    navigator = Navigator(rover, map=doors, sensor=LIDAR)
    doors.add([(9, 0), (11, 0), (11, 8), (9, 8)])
    assert scene.run(navigator.step).trace["y"].max() > 9
    assert len(navigator.surfaces) > 50


def test_a_blind_controller_collides_unless_it_is_guarded(rover: Robot, tmp_path: Path) -> None:
    scene, guard = Scene(rover, sensor=LIDAR, **TRIP | {"time_limit": 10}), Guard(rover, sensor=LIDAR)
    assert scene.run(lambda _: (1, 0)).status == "collided"
    drive = scene.run(lambda seen: guard.step(seen, (1, 0)))
    assert drive.status == "stuck"
    assert 0 < drive.clearance < 0.3
    for extension in ["png", "html", "csv", "mcap"]:
        drive.save(tmp_path / f"run.{extension}")
    assert "your controller" in (tmp_path / "run.html").read_text()


def test_a_simulation_is_stepped_by_hand(fixtures: Path) -> None:
    simulation = Simulation(Scene.read(fixtures / "drive/clutter.toml"))
    with pytest.raises(RuntimeError, match="not over"):
        simulation.result()
    while simulation.status is None:
        simulation.advance((0, 0.5))
    assert simulation.pose[2] == simulation.result().trace["heading"][-1] > 3
    with pytest.raises(RuntimeError, match="over"):
        simulation.advance((0, 0))


def test_a_controllers_exception_reaches_the_caller(rover: Robot, fixtures: Path) -> None:
    for scene in [Scene(rover, sensor=LIDAR, **TRIP), arm.Scene.read(fixtures / "arm/shelf.toml")]:
        with pytest.raises(ZeroDivisionError):
            scene.run(lambda _: 1 / 0)


def test_failed_readings_stop_the_robot_and_raise_nothing(rover: Robot) -> None:
    for odometry, reading, state in [
        ((0, 0, 0), 5, "driving"),
        ((0, 0, 0), math.nan, "waiting"),
        ((math.nan, 0, 0), 5, "waiting"),
        (None, 5, "waiting"),
    ]:
        navigator = Navigator(rover, sensor=LIDAR)
        for time in np.arange(5) * 0.05:
            decision = navigator.step(
                Observation(time, odometry, (0, 0), [Scan(time, np.full(360, reading, "f4"))], Goal(2, 0))
            )
        assert (decision.state, decision.speed > 0) == (state, state == "driving")


def test_a_chair_takes_a_joystick_and_several_sensors(rover: Robot) -> None:
    camera = {"name": "camera", "kind": "depth_camera", "field_deg": 60, "height": 0.5, "range": 3, "min_range": 0.3}
    sensors = [LIDAR | {"name": "lidar"}, camera]
    scene = Scene(rover, sensors=sensors, start=(0, 0, 0), joystick=[(0, 0.5, 0)], time_limit=5)
    drive = scene.run(Navigator(rover, kind="wheelchair", sensors=sensors).step)
    assert drive.length == scene.run("wheelchair").length > 1


def test_an_arm_stepped_from_python_reaches_its_goal(fixtures: Path, tmp_path: Path) -> None:
    scene = arm.Scene.read(fixtures / "arm/shelf.toml")
    native, stepped = scene.run(), scene.run(arm.Planner(scene).step)
    assert native.status == stepped.status == "reached"
    assert stepped.trajectory["angles"][-1] == pytest.approx(native.trajectory["angles"][-1])
    stepped.save(tmp_path / "arm.html")
    assert "your controller" in (tmp_path / "arm.html").read_text()


def test_an_arms_goal_can_be_changed() -> None:
    keys = {
        "links": [0.5, 0.5],
        "link_radius": 0.02,
        "joint_limits_deg": [(-170, 170)] * 2,
        "start_deg": [0, 0],
        "goal_deg": [90, 0],
    }
    planner, angles = arm.Planner(arm.Scene(**keys)), np.zeros(2)
    planner.set_goal(angles=(-1, 0.5))
    for _ in range(1000):
        angles, *_, reason = planner.step(arm.Scan(angles, [[], []]))
    assert (reason, *angles) == ("arrived", pytest.approx(-1), pytest.approx(0.5))
