"""Fuzzy engines: read, build, learn, tune, evaluate, explain and write."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Engine
from ._errors import InputError
from ._fll import Term, Variable
from ._records import Explanation, FitReport

__all__ = [
    "Anfis",
    "Engine",
    "Explanation",
    "FitReport",
    "Term",
    "Variable",
    "bell",
    "constant",
    "gaussian",
    "linear",
    "ramp",
    "sigmoid",
    "trapezoid",
    "triangle",
]


@dataclass
class Anfis:
    """`Engine.learn` as a regressor with `fit` and `predict`. After `fit`, `engine` is what it learnt."""

    terms: int | None = None
    rules: int | None = None
    seed: int = 0
    engine: Engine | None = field(default=None, init=False)

    def fit(self, inputs: ArrayLike | Mapping[str, ArrayLike], target: ArrayLike | str) -> "Anfis":
        """Learns the target from a row of inputs for each of its values."""
        self.engine = Engine.learn(inputs, target, terms=self.terms, rules=self.rules, seed=self.seed)
        return self

    def predict(self, inputs: ArrayLike | Mapping[str, ArrayLike]) -> NDArray[np.float64]:
        """A value for each row."""
        if self.engine is None:
            raise InputError("nothing has been learnt; call fit first")
        return self.engine.evaluate(inputs)[:, 0]


def triangle(left: float, peak: float, right: float) -> Term:
    """It is 1 at the peak, and 0 beyond either foot."""
    return Term("Triangle", (left, peak, right))


def trapezoid(left: float, left_top: float, right_top: float, right: float) -> Term:
    """It is 1 between the tops, and 0 beyond either foot."""
    return Term("Trapezoid", (left, left_top, right_top, right))


def ramp(zero: float, one: float) -> Term:
    """It goes from 0 at one place to 1 at another, on either side, and stays there."""
    return Term("Ramp", (zero, one))


def gaussian(mean: float, deviation: float) -> Term:
    """It is 1 at the mean."""
    return Term("Gaussian", (mean, deviation))


def bell(center: float, width: float, slope: float) -> Term:
    """1 / (1 + |(x - center) / width| ** (2 * slope))"""
    return Term("Bell", (center, width, slope))


def sigmoid(inflection: float, slope: float) -> Term:
    """1 / (1 + exp(-slope * (x - inflection)))"""
    return Term("Sigmoid", (inflection, slope))


def constant(value: float) -> Term:
    """A Sugeno conclusion that is a number."""
    return Term("Constant", (value,))


def linear(*coefficients: float) -> Term:
    """A Sugeno conclusion with a factor for each input, in their order, and then a constant."""
    return Term("Linear", coefficients)
