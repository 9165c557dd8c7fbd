"""Safe, drivable and fast motion planning for AGVs, mobile robots, wheelchairs and arms.

    site = wayfold.Map.read("site.yaml")
    route = wayfold.Planner(site, radius=0.3).plan((2, 2), (52, 31))

Units are metres, seconds and radians, but a keyword that ends in `_deg` is in degrees, as in Wayfold's files.
"""

from . import arm, fleet, fuzzy, nn
from ._core import VERSION as __version__
from ._core import Decision, Drive, Guard, Map, Navigator, Planner, Robot, Route, Routes, Scene, Simulation, check
from ._errors import Gap, InputError, NoRoute
from ._records import Goal, Observation, Scan, Verdict

__all__ = [
    "Decision",
    "Drive",
    "Gap",
    "Goal",
    "Guard",
    "InputError",
    "Map",
    "Navigator",
    "NoRoute",
    "Observation",
    "Planner",
    "Robot",
    "Route",
    "Routes",
    "Scan",
    "Scene",
    "Simulation",
    "Verdict",
    "__version__",
    "arm",
    "check",
    "fleet",
    "fuzzy",
    "nn",
]
