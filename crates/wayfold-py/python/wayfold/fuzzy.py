"""Fuzzy engines: read, build, evaluate, explain and write."""

from ._core import Engine
from ._fll import Term, Variable
from ._records import Explanation

__all__ = [
    "Engine",
    "Explanation",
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
