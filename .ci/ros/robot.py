"""A simulated robot on rclpy, and the wayfold-ros process that drives it."""

import array
import math
import os
import socket
import subprocess
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import rclpy
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, Quaternion, TransformStamped, Twist
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage

import world

PERIOD = 0.05
PROGRAMS = Path(os.environ["WAYFOLD_PROGRAMS"])
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# The lidar is upside down, faces left, and counts its angles from 0, so that every part of its mount matters.
LIDAR_AHEAD = 0.1
LIDAR_ROTATION = Quaternion(x=math.sqrt(0.5), y=math.sqrt(0.5), z=0.0, w=0.0)
ANGLES = np.arange(720) * math.tau / 720
# The odometry's frame is not the map's.
ODOM_ORIGIN = (3.0, -2.0, 0.7)

domains = count(1)


def stamp(seconds: float) -> Time:
    return Time(sec=int(seconds), nanosec=int(seconds % 1 * 1e9))


def turned(heading: float) -> Quaternion:
    return Quaternion(z=math.sin(heading / 2), w=math.cos(heading / 2))


def pose(x: float, y: float, heading: float = 0.0, frame: str = "map") -> PoseStamped:
    message = PoseStamped()
    message.header.frame_id, message.pose.orientation = frame, turned(heading)
    message.pose.position.x, message.pose.position.y = float(x), float(y)
    return message


def link(
    parent: str, child: str, place: tuple[float, float, float], rotation: Quaternion, at: float = 0
) -> TransformStamped:
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id, message.header.stamp, message.transform.rotation = (parent, stamp(at), rotation)
    (message.transform.translation.x, message.transform.translation.y, message.transform.translation.z) = place
    return message


def grid(cells: np.ndarray, resolution: float = 0.05) -> OccupancyGrid:
    message = OccupancyGrid(data=array.array("b", cells.tobytes()))
    message.header.frame_id, message.info.resolution = "map", resolution
    message.info.height, message.info.width = cells.shape
    return message


class Robot:
    """On simulated time it waits for each command, so a slow machine does no harm. `muted` topics are not sent."""

    def __init__(
        self, folder: Path, setup: str = world.ROBOT, *ros_args: str, is_simulated: bool = True, namespace: str = ""
    ) -> None:
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            raise RuntimeError("this must run in a network namespace with only loopback; use .ci/ros/run")
        domain, self.context = next(domains), rclpy.Context()
        rclpy.init(context=self.context, domain_id=domain)
        self.node = rclpy.create_node(
            "robot", namespace=namespace, context=self.context, start_parameter_services=False
        )
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self.body, self.is_simulated, self.noise = (world.Body(), is_simulated, np.random.default_rng(1))
        self.now = 100.0 if is_simulated else time.time()
        self.muted: set[str] = set()
        self.publishers: dict[str, Any] = {}
        self.clients: dict[str, ActionClient] = {}
        self.each_step: list[Callable[[], None]] = []
        # Each with the time of the simulation and of the wall clock at which it came.
        self.commands: list[tuple[float, float, Twist]] = []
        self.scanned_at: list[float] = []
        self.statuses = [""]
        self.subscribe(DiagnosticArray, "/diagnostics", lambda message: self.statuses.append(message.status[0].message))
        self.links = [link("base_link", "laser", (LIDAR_AHEAD, 0.0, 0.2), LIDAR_ROTATION)]
        self.velocity_topic = self.subscribe(Twist, "cmd_vel", self.obey)

        self.file = folder / ("node.yaml" if "ros__parameters" in setup else "node.toml")
        self.file.write_text(setup)
        self.log = folder / "log"
        arguments = [
            str(PROGRAMS / "wayfold-ros"),
            str(self.file),
            "--ros-args",
            "-p",
            f"use_sim_time:={is_simulated}",
            *ros_args,
        ]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(arguments, stderr=log, env={**os.environ, "ROS_DOMAIN_ID": str(domain)})

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        print(self.log.read_text())
        for client in self.clients.values():
            client.destroy()
        self.node.destroy_node()
        rclpy.shutdown(context=self.context)

    def subscribe(self, kind: Any, topic: str, callback: Callable[[Any], None]) -> Any:
        return self.node.create_subscription(kind, topic, callback, 10)

    def publish(self, topic: str, message: Any, qos: Any = qos_profile_sensor_data) -> None:
        if topic not in self.publishers:
            self.publishers[topic] = self.node.create_publisher(type(message), topic, qos)
        if topic not in self.muted:
            self.publishers[topic].publish(message)

    def obey(self, command: Twist) -> None:
        self.commands.append((self.now, time.perf_counter(), command))

    def start(self, has_map: bool = True) -> None:
        self.publish("/tf_static", TFMessage(transforms=self.links), LATCHED)
        if has_map:
            self.publish("map", grid(world.cells(world.WALLS)), LATCHED)
        self.until(lambda: self.statuses[-1] == "ready" and self.velocity_topic.get_publisher_count() > 0)

    def step(self) -> None:
        command = self.commands[-1][2] if self.commands else Twist()
        before, heard = self.now, len(self.commands)
        is_driven = bool(self.commands) and self.commands[-1][0] > self.now - 3 * PERIOD
        self.now = self.now + PERIOD if self.is_simulated else time.time()
        self.body.drive(command.linear.x, command.angular.z, self.now - before)
        self.sense()
        deadline = (
            time.time() + 0.2
            if self.is_simulated and is_driven
            else time.time() + 0.02
            if self.is_simulated
            else self.now + PERIOD
        )
        while time.time() < deadline and not (self.is_simulated and len(self.commands) > heard):
            self.executor.spin_once(timeout_sec=max(deadline - time.time(), 0))

    def sense(self) -> None:
        body, (x, y, heading) = self.body, ODOM_ORIGIN
        if self.is_simulated:
            self.publish("/clock", Clock(clock=stamp(self.now)))
        # AMCL stamps its transform ahead.
        self.publish("/tf", TFMessage(transforms=[link("map", "odom", (x, y, 0.0), turned(heading), self.now + 0.2)]))
        place = complex(body.x - x, body.y - y) * complex(math.cos(heading), -math.sin(heading))
        odometry = Odometry(child_frame_id="base_link")
        odometry.header.frame_id, odometry.header.stamp = "odom", stamp(self.now)
        odometry.pose.pose = pose(place.real, place.imag, body.heading - heading).pose
        odometry.twist.twist.linear.x, odometry.twist.twist.angular.z = (body.speed, body.turn_rate)
        self.publish("odom", odometry)
        for hook in self.each_step:
            hook()
        scan = self.scan()
        self.scanned_at.append(time.perf_counter())
        self.publish("scan", scan)

    def scan(self) -> LaserScan:
        ranges = self.body.ranges(LIDAR_AHEAD, math.pi / 2 - ANGLES) + self.noise.normal(0, 0.01, ANGLES.size)
        scan = LaserScan(angle_max=ANGLES[-1], angle_increment=ANGLES[1], range_min=0.05, range_max=12.0)
        scan.header.frame_id, scan.header.stamp = "laser", stamp(self.now)
        scan.ranges = array.array("f", ranges.astype(np.float32).tobytes())
        return scan

    def until(self, is_over: Callable[[], bool], seconds: float = 90) -> None:
        for _ in range(round(seconds / PERIOD)):
            if is_over():
                return
            self.step()
        raise TimeoutError(f"the robot is at {self.body.x:.2f}, {self.body.y:.2f}: {self.statuses[-1]}")

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / PERIOD)):
            self.step()

    def send(self, action: Any, name: str, feedback: Callable[[Any], None] | None = None, **fields: Any) -> Any:
        """Returns the goal's handle."""
        if name not in self.clients:
            self.clients[name] = ActionClient(self.node, action, name)
            self.until(self.clients[name].server_is_ready)
        sent = self.clients[name].send_goal_async(
            action.Goal(**fields), feedback and (lambda message: feedback(message.feedback))
        )
        self.until(sent.done, 20)
        return sent.result()

    def result(self, handle: Any) -> Any:
        asked = handle.get_result_async()
        self.until(asked.done)
        return asked.result()

    def distance_to(self, x: float, y: float) -> float:
        return math.hypot(self.body.x - x, self.body.y - y)
