"""Each failure ends in a stop within the robot's limits, and the diagnostics name its cause."""

import math
import signal
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Twist
from nav2_msgs.action import NavigateToPose
from rclpy.action.client import ClientGoalHandle

import world
from robot import LATCHED, PERIOD, Robot, grid, pose


def set_off(robot: Robot) -> ClientGoalHandle:
    """Towards the farther end of a clear lane."""
    handle = robot.send(NavigateToPose, "navigate_to_pose", pose=pose(10.5 if robot.body.x < 6 else 1.5, 0.8))
    robot.until(lambda: robot.body.speed > 0.25)
    return handle


def assert_stops(robot: Robot, cause: str) -> None:
    first, told = len(robot.commands) - 1, len(robot.statuses)
    robot.until(lambda: robot.commands[-1][2].linear.x == 0 and any(cause in it for it in robot.statuses[told:]), 4)
    speeds = [command.linear.x for _, _, command in robot.commands[first:]]
    # A step may span two periods.
    assert max(abs(b - a) for a, b in pairwise(speeds)) <= 2 * PERIOD * world.MAX_ACCEL + 1e-6


def test_lost_scans_odometry_and_transforms_stop_the_robot_until_they_return(robot: Robot) -> None:
    for topic, cause in [("scan", "scan is stale"), ("odom", "odom is stale"), ("/tf", "from map to odom is stale")]:
        handle = set_off(robot)
        robot.muted = {topic}
        assert_stops(robot, cause)
        robot.muted = set()
    assert robot.result(handle).status == GoalStatus.STATUS_SUCCEEDED


def test_a_goal_is_given_up_when_its_patience_ends(make: Callable[..., Robot]) -> None:
    robot = make("patience = 4\n" + world.ROBOT)
    robot.start()
    handle, robot.muted = set_off(robot), {"/tf"}
    answer = robot.result(handle).result
    assert answer.error_code == 202 and "map to odom" in answer.error_msg


def test_a_clock_that_jumps_ends_the_goal_and_one_that_stops_brakes(robot: Robot) -> None:
    for jump in [-50, 500]:
        handle = set_off(robot)
        robot.now += jump
        assert_stops(robot, "the clock jumped")
        assert "jumped" in robot.result(handle).result.error_msg
        robot.until(lambda: robot.statuses[-1] == "ready")
    set_off(robot)
    for _ in range(200):
        robot.executor.spin_once(timeout_sec=0.05)
        if robot.commands[-1][2].linear.x == 0:
            break
    assert robot.commands[-1][2].linear.x == 0 and "the clock has stopped" in robot.statuses[-1]


def test_a_huge_or_malformed_map_stops_the_robot_until_a_good_one_comes(robot: Robot) -> None:
    for side, cause in [(60_000, "too large"), (11, "100 values for its 11 x 11 cells")]:
        set_off(robot)
        bad = grid(np.zeros((10, 10), np.int8))
        bad.info.width = bad.info.height = side
        robot.publish("map", bad, LATCHED)
        assert_stops(robot, cause)
        robot.publish("map", grid(world.cells(world.WALLS, 0.025, (50, 50)), 0.025), LATCHED)
        robot.until(lambda: robot.body.speed > 0.1)


def test_malformed_messages(robot: Robot) -> None:
    set_off(robot)
    bad = robot.scan()
    bad.angle_increment = math.nan
    robot.publish("scan", bad)
    assert_stops(robot, "a message on scan cannot be used")
    robot.until(lambda: robot.body.speed > 0.25)
    # CDR that ends within the frame's name.
    robot.publish("odom", b"\x00\x01\x00\x00" + bytes(8) + b"\xff\xff\xff\x7fodom")
    assert_stops(robot, "a message on /odom is malformed")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_brakes_and_then_exits_on_the_wall_clock(number: int, make: Callable[..., Robot]) -> None:
    robot = make(is_simulated=False)
    robot.start()
    asked = set_off(robot).get_result_async()
    robot.wait(0.3)
    robot.process.send_signal(number)
    robot.process.send_signal(signal.SIGTERM)
    sent = len(robot.commands)
    robot.until(lambda: robot.process.poll() is not None and asked.done(), 10)
    speeds = [command.linear.x for _, _, command in robot.commands[sent:]]
    assert robot.process.returncode == 0 and speeds[0] > 0 and speeds[-1] == 0
    assert "shutting down" in asked.result().result.error_msg


def test_a_node_that_was_paused_joins_again_and_stops_the_robot(robot: Robot) -> None:
    set_off(robot)
    robot.process.send_signal(signal.SIGSTOP)
    robot.wait(0.2)
    robot.body.drive = lambda *_: None
    robot.process.send_signal(signal.SIGCONT)
    robot.until(lambda: robot.commands[-1][2].linear.x == 0 and robot.log.read_text().count("ready") == 2)


def test_odometry_without_a_twist_is_no_reason_to_hit_a_wall(make: Callable[..., Robot]) -> None:
    robot, forwards = make('navigator = "guard"\n' + world.ROBOT), Twist()
    forwards.linear.x, robot.body.heading, publish = 0.8, math.pi / 2, robot.publish

    def without_twist(topic: str, message: Any, *qos: Any) -> None:
        if topic == "odom":
            message.twist.twist = Twist()
        publish(topic, message, *qos)

    robot.publish = without_twist
    robot.start(has_map=False)
    robot.each_step.append(lambda: publish("cmd_vel_in", forwards))
    robot.until(lambda: robot.body.y > 7 and robot.body.speed < 0.005)
    assert robot.body.least_clearance > 0.02
