"""Trips through rclpy on the wall clock: contacts, the time from a scan to its command, memory and CPU."""

import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from action_msgs.msg import GoalStatus
from nav2_msgs.action import NavigateToPose
from rclpy.serialization import serialize_message

import world
from robot import LATCHED, Robot, grid, pose


def latencies(robot: Robot, first_scan: int) -> np.ndarray:
    """In milliseconds: from each scan to the next command, while the robot is being driven."""
    scans, commands = (np.array(robot.scanned_at[first_scan:-1]), np.array([wall for _, wall, _ in robot.commands]))
    following: np.ndarray = np.asarray(np.searchsorted(commands, scans))
    is_driven = (following > 0) & (following < len(commands)) & (scans - commands[following - 1] < 0.2)
    return 1e3 * (commands[following[is_driven]] - scans[is_driven])


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def drive(robot: Robot, name: str, trips: int, random: np.random.Generator) -> None:
    first_scan, cpu, began, reached = (len(robot.scanned_at), cpu_seconds(robot.process.pid), time.time(), 0)
    for _ in range(trips):
        x, y = robot.body.x, robot.body.y
        while robot.body.clearance(x, y) < 0.3 or robot.distance_to(x, y) < 4:
            x, y = random.uniform(0, 12), random.uniform(0, 8)
        answer = robot.result(robot.send(NavigateToPose, "navigate_to_pose", pose=pose(x, y, random.uniform(-3, 3))))
        reached += answer.status == GoalStatus.STATUS_SUCCEEDED and robot.distance_to(x, y) < 0.25
    share = 100 * (cpu_seconds(robot.process.pid) - cpu) / (time.time() - began)
    median, rare = np.percentile(latencies(robot, first_scan), [50, 99])
    cells = f"{reached} of {trips} | {robot.body.least_clearance:.2f} | {median:.1f} | {rare:.1f}"
    print(f"| {name} | {cells} | {peak_megabytes(robot.process.pid):.0f} | {share:.1f}% |", flush=True)


def main(trips: int) -> None:
    print("| Map | Reached | Least clearance, m | Median, ms | 99th percentile | Peak memory, MB | Of a core |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        robot, random, is_done = (Robot(Path(folder), is_simulated=False), np.random.default_rng(0), threading.Event())
        robot.start()
        drive(robot, "12 x 8 m, sent once", trips, random)
        large = serialize_message(grid(world.cells(world.WALLS, 0.05, (100, 100))))

        def send_maps() -> None:
            while not is_done.wait(5):
                robot.publish("map", large, LATCHED)

        threading.Thread(target=send_maps).start()
        try:
            drive(robot, "4 MB, sent every 5 s", max(trips // 5, 1), random)
        finally:
            is_done.set()
            robot.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
