"""A navigator drives in ir-sim (`pip install ir-sim`), on its lidar alone. Set `headless=False` to watch."""

import sys
from pathlib import Path

import irsim
import wayfold

world = irsim.make(str(Path(__file__).with_suffix(".yaml")), headless=True, log_level="ERROR")
robot = wayfold.Robot(
    kind="differential",
    radius=0.25,
    margin=0.05,
    max_speed=1,
    max_accel=1,
    max_turn_rate_deg=90,
    max_turn_accel_deg=180,
)
navigator = wayfold.Navigator(robot, sensor={"kind": "lidar", "beams": 360, "field_deg": 360, "range": 8})
goal = wayfold.Goal(11, 9, tolerance=0.2)

for step in range(2400):
    now, lidar = step * 0.05, world.get_lidar_scan()
    scan = wayfold.Scan(now, lidar["ranges"], lidar["angle_min"], lidar["angle_increment"])
    decision = navigator.step(
        wayfold.Observation(now, world.robot.state.ravel()[:3], world.robot.velocity.ravel(), [scan], goal)
    )
    world.step([decision.speed, decision.turn_rate])
    if world.robot.collision:
        sys.exit("It collided")
    if decision.state == "arrived":
        print(f"It arrived after {now:.1f} s")
        break
else:
    sys.exit(f"It did not arrive: {decision.reason}")
