"""Other robots, sensors, modes and names."""

import math
from collections.abc import Callable

import numpy as np
import pytest
from ackermann_msgs.msg import AckermannDriveStamped
from geometry_msgs.msg import Quaternion, Twist, TwistStamped
from nav2_msgs.msg import CostmapFilterInfo
from sensor_msgs.msg import PointCloud2, PointField, Range
from tf2_msgs.msg import TFMessage

import world
from robot import LATCHED, Robot, grid, link, pose, stamp, turned

Make = Callable[..., Robot]

NAV2 = """
controller_server:
  ros__parameters:
    enable_stamped_cmd_vel: true
    goal_checker_plugins: ["general"]
    general: {xy_goal_tolerance: 0.1, yaw_goal_tolerance: 3.14}
    FollowPath: {vx_max: 0.4}
local_costmap:
  local_costmap:
    ros__parameters:
      robot_radius: 0.22
      plugins: ["obstacles"]
      obstacles: {observation_sources: front, front: {topic: laser, data_type: "LaserScan"}}
velocity_smoother:
  ros__parameters:
    max_velocity: [0.5, 0, 2]
    min_velocity: [-0.5, 0, -2]
    max_accel: [2.5, 0, 3.2]
    max_decel: [-2.5, 0, -3.2]
"""


def go_to(robot: Robot, x: float, y: float) -> None:
    """By goal_pose, as RViz does."""
    robot.muted.add("goal_pose")
    robot.publish("goal_pose", pose(x, y), 1)
    robot.muted.remove("goal_pose")
    robot.until(lambda: robot.publishers["goal_pose"].get_subscription_count() > 0)
    robot.publish("goal_pose", pose(x, y))
    robot.until(lambda: "reached" in robot.log.read_text())


def push(robot: Robot, topic: str, speed: float) -> None:
    command = Twist()
    command.linear.x = speed
    robot.each_step[:] = [lambda: robot.publish(topic, command)]


def test_it_says_what_it_waits_for(make: Make) -> None:
    robot = make()
    robot.muted = {"odom"}
    robot.until(
        lambda: "no transform from base_link to laser" in robot.statuses[-1] and "map to odom" not in robot.statuses[-1]
    )
    assert robot.statuses[-1].endswith("; odom; map") and "waiting for" in robot.log.read_text()
    robot.publish("/tf_static", TFMessage(transforms=robot.links), LATCHED)
    robot.until(lambda: robot.statuses[-1] == "waiting for: odom; map")


def test_nav2s_file_a_namespace_a_remapping_and_local_discovery(make: Make, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    robot = make(NAV2, "-r", "__ns:=/bot", "-r", "laser:=scan", "-r", "cmd_vel:=wheels", namespace="/bot")
    robot.velocity_topic = robot.subscribe(TwistStamped, "wheels", lambda message: robot.obey(message.twist))
    robot.start()
    go_to(robot, 4, 1.5)
    assert robot.distance_to(4, 1.5) < 0.1 and max(command.linear.x for _, _, command in robot.commands) == 0.4


def test_a_speed_mask(robot: Robot) -> None:
    robot.publish("costmap_filter_info", CostmapFilterInfo(type=2, base=0.0, multiplier=0.01), LATCHED)
    robot.until(lambda: "speed_filter_mask has not come" in robot.statuses[-1], 30)
    robot.publish("speed_filter_mask", grid(world.cells([(3, 0, 4, 8)], value=20)), LATCHED)
    robot.until(lambda: robot.statuses[-1] == "ready", 30)
    speeds: dict[bool, list[float]] = {True: [], False: []}
    robot.each_step.append(lambda: speeds[3 < robot.body.x < 4].append(robot.body.speed))
    go_to(robot, 8, 0.8)
    assert max(speeds[True]) < 0.205 and max(speeds[False]) > 0.4


def test_the_guard_alone_stops_another_programs_command_at_the_wall(make: Make) -> None:
    robot = make('navigator = "guard"\n' + world.ROBOT)
    robot.muted, robot.body.heading = {"/tf"}, math.pi / 2
    robot.start(has_map=False)
    push(robot, "cmd_vel_in", 0.7)
    robot.until(lambda: robot.body.y > 7 and robot.body.speed < 0.005)
    assert max(command.linear.x for _, _, command in robot.commands) > 0.69
    assert 0.02 < robot.body.least_clearance < 0.2 and any("guard" in status for status in robot.statuses)


def test_a_joystick_drives_a_chair_and_letting_go_stops_it(make: Make) -> None:
    robot = make('navigator = "wheelchair"\n' + world.ROBOT)
    robot.start()
    push(robot, "cmd_vel_teleop", 0.5)
    robot.until(lambda: robot.body.speed > 0.45)
    robot.each_step.clear()
    robot.until(lambda: robot.body.speed < 0.01, 2)


def test_a_car_gets_its_steering_angle(make: Make) -> None:
    steering = "wheelbase = 0.3\nmax_steer_deg = 35\nsteer_rate_deg = 90\nmax_lateral_accel = 1\nreverse = true"
    robot = make(
        world.ROBOT.replace("differential", "car").replace("max_turn_rate_deg = 90\nmax_turn_accel_deg = 180", steering)
    )

    def obey(message: AckermannDriveStamped) -> None:
        command = Twist()
        command.linear.x, command.angular.z = (
            message.drive.speed,
            message.drive.speed * math.tan(message.drive.steering_angle) / 0.3,
        )
        robot.obey(command)

    robot.node.destroy_subscription(robot.velocity_topic)
    robot.velocity_topic = robot.subscribe(AckermannDriveStamped, "ackermann_cmd", obey)
    robot.start()
    go_to(robot, 4.5, 2)
    assert robot.distance_to(4.5, 2) < 0.25


@pytest.mark.parametrize("hazard", ["edge", "glass"])
def test_a_camera_sees_a_drop_off_and_a_sonar_sees_glass(make: Make, hazard: str) -> None:
    sensors = '[{ topic = "sonar", kind = "range" }, { topic = "points", kind = "point_cloud" }, { topic = "scan" }]'
    robot = make(f'navigator = "guard"\nsensors = {sensors}\n' + world.ROBOT)
    # An optical frame, whose z looks ahead and whose y looks down, 0.5 m above the floor.
    robot.links += [
        link("base_link", "optical", (0.0, 0.0, 0.4), Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)),
        link("base_footprint", "base_link", (0.0, 0.0, 0.1), turned(0)),
        link("base_link", "sonar", (0.2, 0.0, 0.0), turned(0)),
    ]
    hazards = {"edge": math.inf, "glass": math.inf, hazard: 4.0}
    ranges, angles = (part.ravel() for part in np.meshgrid(np.linspace(0.4, 3, 40), np.linspace(-0.6, 0.6, 140)))

    def sense() -> None:
        ahead = ranges * np.cos(angles)
        stretch = np.where(robot.body.x + ahead > hazards["edge"], 1.4, 1.0)[:, None]
        points = (np.stack([-ranges * np.sin(angles), np.full_like(ahead, 0.5), ahead], 1) * stretch).astype(np.float32)
        fields = [
            PointField(name=name, offset=4 * at, datatype=PointField.FLOAT32, count=1) for at, name in enumerate("xyz")
        ]
        cloud = PointCloud2(
            height=1, width=len(points), fields=fields, point_step=12, row_step=points.nbytes, data=points.tobytes()
        )
        sonar = Range(field_of_view=0.4, min_range=0.02, max_range=3.0, range=hazards["glass"] - robot.body.x - 0.2)
        for topic, frame, message in [("points", "optical", cloud), ("sonar", "sonar", sonar)]:
            message.header.frame_id, message.header.stamp = frame, stamp(robot.now)
            robot.publish(topic, message)

    robot.each_step.append(sense)
    robot.start(has_map=False)
    push(robot, "cmd_vel_in", 0.5)
    robot.each_step.append(sense)
    robot.until(lambda: robot.body.x > 3 and robot.body.speed < 0.005)
    assert 3.3 < robot.body.x < 4 - world.RADIUS
