"""Bags against the rosbags package, which reads and writes them without Wayfold's code."""

import math
import re
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from rclpy.serialization import serialize_message
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from tf2_msgs.msg import TFMessage

import world
from robot import PERIOD, PROGRAMS, Robot, grid

JAZZY = get_typestore(Stores.ROS2_JAZZY)
SCENE = """
start = [0, 0, 0]
goal = [3, 0.5]
sensors = [
  { name = "front lidar", kind = "lidar", beams = 360, field_deg = 360, range = 8 },
  { name = "ring", kind = "sonar", angles_deg = [0, 90], cone_deg = 25, range = 3 },
  { name = "camera", kind = "depth_camera", field_deg = 60, height = 0.5, range = 3, min_range = 0.3 },
]
obstacles = [{ center = [2, 2], radius = 0.6 }]
"""


def run(program: str, *arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAMS / program, *map(str, arguments)], capture_output=True, text=True, check=False)


def read(bag: Path) -> dict[str, list]:
    """Each message is decoded by Jazzy's own definition, and each definition in the bag must be Jazzy's."""
    topics: dict[str, list] = {}
    with AnyReader([bag]) as reader:
        for connection in reader.connections:
            for name, (_, fields) in get_types_from_msg(connection.msgdef.data, connection.msgtype).items():
                assert fields == JAZZY.fielddefs[name][1], name
        for connection, _, data in reader.messages():
            topics.setdefault(connection.topic, []).append(JAZZY.deserialize_cdr(data, connection.msgtype))
    return topics


def test_rosbags_reads_a_drive(tmp_path: Path) -> None:
    (tmp_path / "scene.toml").write_text(SCENE + world.ROBOT)
    assert run("wayfold", "drive", tmp_path / "scene.toml", "-o", tmp_path / "run.mcap").returncode == 0
    topics = read(tmp_path / "run.mcap")
    counts = Counter({topic: len(messages) for topic, messages in topics.items()})
    assert counts["/cmd_vel"] == counts["/odom"] == counts["/scan_0_front_lidar"] == counts["/range_1_ring_1"] > 50
    assert (
        counts["/points_2_camera"] > 50 and counts["/diagnostics"] > 0 and len(topics["/tf_static"][0].transforms) == 4
    )
    assert np.min(topics["/scan_0_front_lidar"][0].ranges) == pytest.approx(math.hypot(2, 2) - 0.6, abs=0.001)
    assert topics["/odom"][-1].pose.pose.position.x > 2.6


def test_rosbags_reads_a_route(tmp_path: Path) -> None:
    arguments = ["fixtures/warehouse.yaml", "--robot", "fixtures/tractor.toml", "--from", "24,5,90", "--to", "52,31,0"]
    assert run("wayfold", "plan", *arguments, "-o", tmp_path / "route.mcap").returncode == 0
    topics = read(tmp_path / "route.mcap")
    for end in [topics["/plan"][0].poses[-1].pose.position, topics["/odom"][-1].pose.pose.position]:
        assert (end.x, end.y) == pytest.approx((52, 31))
    assert set(topics["/map"][0].data) == {0, 100}


def test_a_compressed_bag_that_rosbags_wrote_is_replayed_and_its_faults_are_found(robot: Robot, tmp_path: Path) -> None:
    """The robot has a mast in view, zeros in its scans, a gap, and wheels that are much later than it declares."""
    robot.process.kill()
    writer, connections = (Writer(tmp_path / "bag", version=9, storage_plugin=StoragePlugin.MCAP), {})
    writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)

    def record(topic: str, message: object, *_: object) -> None:
        if topic == "scan":
            ranges = np.frombuffer(message.ranges, np.float32)
            ranges[::10], ranges[181:190] = 0, 0.08
        if topic != "/clock" and not (topic == "scan" and 4 < robot.now - began < 4.6):
            if topic not in connections:
                kind = type(message).__module__.split(".")[0] + "/msg/" + type(message).__name__
                connections[topic] = writer.add_connection("/" + topic.lstrip("/"), kind, typestore=JAZZY)
            writer.write(connections[topic], round(robot.now * 1e9), serialize_message(message))

    robot.publish, began, commands = record, robot.now, [0.0] * 6
    with writer:
        record("/tf_static", TFMessage(transforms=robot.links))
        record("map", grid(world.cells(world.WALLS)))
        for step in range(200):
            commands.append(0.3 + 0.3 * math.sin(step / 8))
            command = robot.velocity_topic.msg_type()
            command.linear.x = commands[-1]
            record("cmd_vel", command)
            robot.body.drive(commands[-7], 0, PERIOD)
            robot.now += PERIOD
            robot.sense()

    done = run(
        "wayfold-ros", robot.file, "--replay", next((tmp_path / "bag").glob("*.mcap")), "-o", tmp_path / "run.html"
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 1 and (tmp_path / "run.html").stat().st_size > 50_000
    for words in [
        "scan: 20.0 Hz",
        "scan has a gap of 0.6",
        "10% of its beams read 0",
        "add [[90, 95]]",
    ]:
        assert words in done.stdout
    assert float(re.findall(r"give delay = (\S+)", done.stdout)[0]) == pytest.approx(0.3, abs=PERIOD / 2)
