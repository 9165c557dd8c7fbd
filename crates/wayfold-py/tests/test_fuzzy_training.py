"""Fuzzy engines that are learnt and tuned."""

from typing import Any

import numpy as np
import pytest
from wayfold import InputError
from wayfold.fuzzy import Anfis, Engine, Variable, constant, ramp

ROWS = np.random.default_rng(1).uniform(-1, 1, (200, 3))
TARGET = ROWS[:, 0] * ROWS[:, 2]


def fan(top: float) -> Engine:
    return Engine(
        inputs={"heat": Variable(0, 40, low=ramp(30, 10), high=ramp(10, 30))},
        outputs={"fan": Variable(0, 900, off=constant(0), fast=constant(top))},
        rules=["if heat is high then fan is fast", "if heat is low then fan is off"],
    )


def test_fit_and_predict() -> None:
    model = Anfis(terms=2).fit(ROWS[:150], TARGET[:150])
    assert np.abs(model.predict(ROWS[150:]) - TARGET[150:]).max() < 0.01
    with pytest.raises(InputError, match="call fit first"):
        Anfis().predict(ROWS)


def test_named_columns_name_the_engine_and_its_report() -> None:
    noisy = TARGET + np.random.default_rng(2).normal(0, 0.02, 200)
    engine = Engine.learn({"a": ROWS[:, 0], "z": noisy, "b": ROWS[:, 1], "c": ROWS[:, 2]}, "z")
    assert (engine.inputs, engine.outputs) == (["a", "b", "c"], ["z"])
    assert engine.report is not None
    assert engine.report.figures["inputs"]["unused"] == ["b"]
    assert "linear fit" in repr(engine.report)


def test_tuning_gives_a_new_engine() -> None:
    start, heat = fan(500), np.linspace(0, 40, 50)
    tuned = start.tune({"heat": heat, "fan": fan(700).evaluate({"heat": heat})[:, 0]}, hold=["heat"])
    assert tuned.evaluate([[35]])[0, 0] == pytest.approx(700, abs=0.01)
    assert (start.evaluate([[35]])[0, 0], start.report) == (500, None)


def test_a_cost_is_lowered_and_its_exceptions_come_through() -> None:
    tuned = fan(500).minimise(lambda engine, _: abs(engine.evaluate([[20]])[0, 0] - 400), generations=30)
    assert tuned.evaluate([[20]])[0, 0] == pytest.approx(400, abs=2)
    with pytest.raises(ZeroDivisionError):
        fan(500).minimise(lambda _, generation: 1 / generation)


@pytest.mark.parametrize(
    ("inputs", "target", "options", "cause"),
    [
        (ROWS, np.ones(200), {}, "in every row"),
        (ROWS, TARGET[:50], {}, "a column of 50 numbers"),
        (ROWS, "z", {}, "no column z"),
        (ROWS, TARGET * np.nan, {}, "nan"),
        ({"y": TARGET}, TARGET, {}, "both an input and the target"),
        (ROWS, TARGET, {"terms": 9}, "too many"),
        (ROWS, TARGET, {"terms": 2, "rules": 2}, "not both"),
    ],
)
def test_what_cannot_be_learnt_says_why(inputs: Any, target: Any, options: dict[str, int], cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        Engine.learn(inputs, target, **options)
