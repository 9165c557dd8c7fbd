from pathlib import Path

import pytest
import wayfold


@pytest.fixture(scope="session")
def fixtures() -> Path:
    return Path(__file__).parents[3] / "fixtures"


@pytest.fixture
def doors(fixtures: Path) -> wayfold.Map:
    """A hall of 20 x 12 m, parted at x = 10 by a wall with doors of 0.8, 1.2 and 2 m at y = 2, 6 and 10."""
    return wayfold.Map.read(fixtures / "doors.toml")


@pytest.fixture
def tractor(fixtures: Path) -> wayfold.Robot:
    return wayfold.Robot.read(fixtures / "tractor.toml")


@pytest.fixture
def rover() -> wayfold.Robot:
    return wayfold.Robot(
        kind="differential", radius=0.25, max_speed=1, max_accel=1, max_turn_rate_deg=90, max_turn_accel_deg=180
    )
