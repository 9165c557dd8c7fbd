from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from robot import Robot


@pytest.fixture
def make(tmp_path: Path) -> Iterator[Callable[..., Robot]]:
    """Makes robots, none of which may touch anything."""
    robots: list[Robot] = []

    def make_one(*arguments: str, **options: bool | str) -> Robot:
        robots.append(Robot(tmp_path, *arguments, **options))
        return robots[-1]

    yield make_one
    for robot in robots:
        robot.close()
        assert robot.body.least_clearance > 0


@pytest.fixture
def robot(make: Callable[..., Robot]) -> Robot:
    robot = make()
    robot.start()
    return robot
