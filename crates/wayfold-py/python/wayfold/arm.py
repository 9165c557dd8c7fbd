"""Planar arms among obstacles that they know only from proximity sensors along their links."""

from ._core import ArmPlanner as Planner
from ._core import ArmScene as Scene
from ._core import Reach
from ._records import ArmCommand as Command
from ._records import ArmScan as Scan

__all__ = ["Command", "Planner", "Reach", "Scan", "Scene"]
