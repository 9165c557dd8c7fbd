"""Fuzzy engines and networks."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from wayfold import InputError
from wayfold.fuzzy import Engine, Variable, constant, linear, ramp, triangle
from wayfold.nn import Network

HEAT = {"heat": Variable(0, 40, low=ramp(40, 0), high=ramp(0, 40))}
RULES = ["if heat is low then fan is slow", "if heat is high then fan is fast"]


def test_a_sugeno_engine_gives_its_formula_on_many_rows() -> None:
    engine = Engine(HEAT, {"fan": Variable(0, 900, slow=constant(100), fast=linear(20, 5))}, RULES)
    heat = np.linspace(0, 40, 30_000)
    expected = (1 - heat / 40) * 100 + heat / 40 * (20 * heat + 5)
    assert np.allclose(engine.evaluate(heat[:, None])[:, 0], expected)
    assert np.allclose(engine.evaluate({"other": 0, "heat": heat})[:, 0], expected)


def test_a_mamdani_engine_is_explained_written_and_read(tmp_path: Path) -> None:
    engine = Engine(HEAT, {"fan": Variable(0, 900, slow=triangle(0, 90, 300), fast=triangle(600, 700, 800))}, RULES)
    assert engine.evaluate([[0], [40]]).ravel() == pytest.approx([130, 700])
    explanation = engine.explain(heat=30)
    assert [(rule["text"], rule["strength"]) for rule in explanation.rules] == [(RULES[1], 0.75), (RULES[0], 0.25)]
    engine.save(tmp_path / "fan.fcl")
    for again in [Engine.read(tmp_path / "fan.fcl"), pickle.loads(pickle.dumps(engine))]:
        assert again.evaluate([[30]])[0, 0] == explanation.outputs[0]["value"]
    assert engine._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(InputError, match=r'fan is quick: "fan" has no term "quick"'):
        Engine(HEAT, {"fan": Variable(0, 1, slow=constant(0))}, ["if heat is low then fan is quick"])


def test_rows_on_which_no_rule_fires_are_told_of(fixtures: Path) -> None:
    engine, rows = Engine.read(fixtures / "fuzzy/brake.fll"), np.tile([3.0, 1.0], (20_000, 1))
    rows[[9000, 19_000]] = 1, 0
    with pytest.warns(RuntimeWarning, match=r"2 rows \(rows\[9000\]"):
        assert engine.evaluate(rows)[9000] == 100
    assert np.isnan(engine.evaluate(rows, no_rule="nan")).sum() == 2
    with pytest.raises(InputError, match="force has no value"):
        engine.evaluate(rows, no_rule="error")


def test_a_network_fits_predicts_and_is_stored(tmp_path: Path) -> None:
    inputs, unseen = np.random.default_rng(0).uniform(-1, 1, (2, 400, 2))
    network = Network.fit(inputs, inputs.prod(1), epochs=200, validation=0.2)
    outputs = network.predict(unseen)
    assert np.std(outputs[:, 0] - unseen.prod(1)) < 0.03
    assert 0 < network.validation_loss < 0.002
    network.save(tmp_path / "net.json")
    for again in [Network.read(tmp_path / "net.json"), pickle.loads(pickle.dumps(network))]:
        assert np.array_equal(again.predict(unseen), outputs)
