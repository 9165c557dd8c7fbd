"""Plain records that pass between a user's code and the native part."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Goal(NamedTuple):
    """Where a navigator should come to rest. It is in the frame of `localised`, or else in that of the odometry."""

    x: float
    y: float
    heading: float | None = None
    tolerance: float = 0.3
    heading_tolerance: float = math.radians(5)


@dataclass
class Scan:
    """One reading of a sensor. Give it once, in the first observation after it came.

    A lidar or a ring of sonars has `ranges`: infinity is no echo, and NaN a failed beam. Without the two angles there
    must be a range for each of the sensor's beams. With `time_increment`, from beam to beam, the scan is de-skewed.
    A depth camera has `points`: rows of x (forward), y (left) and z (up from the floor), the floor's included.
    `sensor` is its name, if there are several.
    """

    time: float
    ranges: ArrayLike | None = None
    angle_min: float | None = None
    angle_increment: float | None = None
    time_increment: float = 0.0
    points: ArrayLike | None = None
    sensor: str | None = None


@dataclass
class Observation:
    """What a robot knows at one time, and what is asked of it: a `goal`, a `joystick` or to `creep`.

    `odometry` is `(x, y, heading)`, which may drift but must not jump, or None if it is lost. `velocity` is the measured
    `(speed, turn_rate)`, and for a car its steering angle too. `joystick` and `creep` are `(forward, turn)`, each from
    -1 to 1. `localised` is a pose on the map, which may jump. `fix` is `(x, y, standard deviation)`, as from GPS.
    """

    time: float
    odometry: ArrayLike | None
    velocity: ArrayLike
    scans: Sequence[Scan] = ()
    goal: Goal | None = None
    joystick: tuple[float, float] | None = None
    creep: tuple[float, float] | None = None
    localised: ArrayLike | None = None
    fix: ArrayLike | None = None


@dataclass(frozen=True)
class Verdict:
    """Whether a robot can drive a route. `violation` has the keys of `wayfold check --json`."""

    ok: bool
    summary: str
    violation: dict[str, Any] | None = field(repr=False)

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True, repr=False)
class Explanation:
    """The terms that hold, the rules that fire (the strongest first) and the outputs, as `wayfold fuzzy explain` does."""

    inputs: list[dict[str, Any]]
    rules: list[dict[str, Any]]
    outputs: list[dict[str, Any]]
    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class FitReport:
    """What `wayfold fuzzy learn` or `tune` prints. `figures` is its JSON."""

    figures: dict[str, Any]
    text: str

    def __repr__(self) -> str:
        return self.text


class ArmScan(NamedTuple):
    """The joints' angles, and for each link the rows of `(x, y)` at which its sensors find a surface."""

    angles: ArrayLike
    echoes: Sequence[ArrayLike]


class ArmCommand(NamedTuple):
    """Where the joints should be at the end of the period, and why: "moving", "arrived", "waiting" and so on."""

    angles: NDArray[np.float64]
    velocities: NDArray[np.float64]
    accelerations: NDArray[np.float64]
    reason: str


class Work(NamedTuple):
    """One end of a task."""

    task: int
    """The number that `Coordinator.submit` gave it."""
    action: str
    """Either "pick" or "drop"."""
    station: str


class Move(NamedTuple):
    """The least that a vehicle is given at a time: a short drive, or work at a station."""

    number: int
    """A vehicle's moves are numbered from 0."""
    poses: NDArray[np.float64]
    """Rows of x, y and heading along it, at most 0.1 m or 0.1 rad apart. The last is where it ends."""
    max_speed: float
    """It is safe all along the move; 0 if the vehicle does not drive."""
    work: Work | None
