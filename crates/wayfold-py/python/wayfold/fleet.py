"""Many vehicles on one floor: a simulated shift, or the coordinator for a loop of your own."""

from ._core import Coordinator, Fleet, Shift
from ._records import Move, Work

__all__ = ["Coordinator", "Fleet", "Move", "Shift", "Work"]
