"""An engine that is built in code, as the FLL text that the native reader then checks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ._errors import InputError


class Term(NamedTuple):
    """Any of fuzzylite's shapes by its name, with its parameters in fuzzylite's order."""

    shape: str
    parameters: Sequence[float]


class Variable:
    """An input or an output: its range, and its terms by name."""

    def __init__(self, low: float, high: float, /, **terms: Term) -> None:
        self.range = (float(low), float(high))
        self.terms = terms

    def __repr__(self) -> str:
        return f"<Variable from {self.range[0]} to {self.range[1]}: {', '.join(self.terms)}>"


def engine(
    name: str,
    inputs: Mapping[str, Variable],
    outputs: Mapping[str, Variable],
    rules: Iterable[str] | str,
    operators: Sequence[str],
    aggregation: str,
    defuzzifier: str | None,
) -> str:
    if not (isinstance(inputs, Mapping) and isinstance(outputs, Mapping)):
        raise TypeError("inputs and outputs must each be a dict from a name to a Variable")
    lines = [f"Engine: {name}"]
    for own_name, variable in inputs.items():
        lines += _variable("InputVariable", own_name, variable)
    for own_name, variable in outputs.items():
        lines += _variable("OutputVariable", own_name, variable)
        is_sugeno = all(term.shape in ("Constant", "Linear") for term in variable.terms.values())
        lines.append(f"defuzzifier: {defuzzifier or ('WeightedAverage' if is_sugeno else 'Centroid')}")
        lines.append(f"aggregation: {'none' if is_sugeno else aggregation}")
    lines.append("RuleBlock:")
    lines += (f"{key}: {it}" for key, it in zip(("conjunction", "disjunction", "implication"), operators, strict=True))
    lines += (f"rule: {rule}" for rule in (rules.splitlines() if isinstance(rules, str) else rules) if rule.strip())
    return "\n".join(" ".join(line.split()) for line in lines)


def _variable(heading: str, name: str, variable: Variable) -> Iterator[str]:
    if not (isinstance(variable, Variable) and all(isinstance(term, Term) for term in variable.terms.values())):
        raise TypeError(f"{name} must be a Variable of terms, as in Variable(0, 10, near=ramp(4, 0))")
    for word in (name, *variable.terms):
        if not word.isidentifier():
            raise InputError(f"{word!r} cannot be a name; use letters, digits and _")
    yield f"{heading}: {name}"
    yield f"range: {variable.range[0]!r} {variable.range[1]!r}"
    for term, (shape, parameters) in variable.terms.items():
        yield f"term: {term} {shape} " + " ".join(repr(float(number)) for number in parameters)
