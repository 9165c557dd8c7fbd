"""A floor of boxes and a robot's body on it. It shares nothing with Wayfold's own simulator."""

import math
from dataclasses import dataclass, field

import numpy as np

Box = tuple[float, float, float, float]  # left, bottom, right, top

RADIUS = 0.22
MAX_ACCEL = 1.0
LAG = 0.08

ROBOT = f"""
[robot]
kind = "differential"
radius = {RADIUS}
margin = 0.05
max_speed = 0.8
max_accel = {MAX_ACCEL}
max_turn_rate_deg = 90
max_turn_accel_deg = 180
delay = 0.05
lag = {LAG}
"""

# Two rooms of a 12 x 8 m floor, with a door at each end of the wall between them.
WALLS: list[Box] = [(0, 0, 12, 0.1), (0, 7.9, 12, 8), (0, 0, 0.1, 8), (11.9, 0, 12, 8), (5.9, 1.5, 6.1, 6.5)]
CRATES: list[Box] = [(3.5, 3.0, 4.5, 4.0), (8.0, 4.5, 9.0, 5.5)]


def cells(
    boxes: list[Box], resolution: float = 0.05, size: tuple[float, float] = (12, 8), value: int = 100
) -> np.ndarray:
    grid: np.ndarray = np.zeros((round(size[1] / resolution), round(size[0] / resolution)), np.int8)
    for box in boxes:
        left, bottom, right, top = (round(side / resolution) for side in box)
        grid[bottom:top, left:right] = value
    return grid


@dataclass
class Body:
    x: float = 1.5
    y: float = 1.0
    heading: float = 0.0
    speed: float = 0.0
    turn_rate: float = 0.0
    boxes: list[Box] = field(default_factory=lambda: WALLS + CRATES)
    least_clearance: float = math.inf

    def drive(self, speed: float, turn_rate: float, seconds: float) -> None:
        for _ in range(5):
            step, share = seconds / 5, 1 - math.exp(-seconds / 5 / LAG)
            self.speed += (speed - self.speed) * share
            self.turn_rate += (turn_rate - self.turn_rate) * share
            self.x += self.speed * step * math.cos(self.heading)
            self.y += self.speed * step * math.sin(self.heading)
            self.heading += self.turn_rate * step
        self.least_clearance = min(self.least_clearance, self.clearance(self.x, self.y))

    def clearance(self, x: float, y: float) -> float:
        return min(math.hypot(max(a - x, 0, x - c), max(b - y, 0, y - d)) for a, b, c, d in self.boxes) - RADIUS

    def ranges(self, ahead: float, angles: np.ndarray) -> np.ndarray:
        """From a place so far ahead of the middle, along angles from the heading."""
        origin = np.array([self.x + ahead * math.cos(self.heading), self.y + ahead * math.sin(self.heading)] * 2)
        rays = np.stack([np.cos(angles + self.heading), np.sin(angles + self.heading)] * 2, 1)[:, None] + 1e-12
        to_sides = (np.array(self.boxes) - origin) / rays
        enters = np.minimum(to_sides[..., :2], to_sides[..., 2:]).max(2)
        leaves = np.maximum(to_sides[..., :2], to_sides[..., 2:]).min(2)
        return np.where((enters <= leaves) & (enters > 0), enters, np.inf).min(1)
