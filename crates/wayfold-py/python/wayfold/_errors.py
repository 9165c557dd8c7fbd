"""The package's exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ._core import Routes


class InputError(ValueError):
    """A file or an argument cannot be used. The message names the place and the cause."""

    __module__ = "wayfold"


class Gap(NamedTuple):
    """The narrowest place on the widest way."""

    at: tuple[float, float]
    width: float
    largest_radius: float | None
    """Of a disc that would pass, unless even a point would not."""


class NoRoute(Exception):
    """There is no route. The message says why, and the attributes give that in numbers where they apply."""

    __module__ = "wayfold"

    status: str = "no_route"
    """"no_route", "no_drivable_route", "start_blocked" or "goal_blocked"."""
    stop: int = 0
    """The stop that is blocked, or that the robot cannot get on from. The start is 0."""
    gap: Gap | None = None
    """A gap that is too narrow."""
    overlap: float | None = None
    """How far the robot reaches into an obstacle at a stop."""
    nearest_free: tuple[float, float] | None = None
    """The nearest place to that stop where it fits."""
    picture: Routes | None = None
    """It shows in a notebook, and has `save`. A pickle leaves it out."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, {**vars(self), "picture": None}
