//! `wayfold.fuzzy`

use std::cell::RefCell;
use std::ffi::CString;
use std::ops::ControlFlow;
use std::path::PathBuf;

use fuzzy_core::Options;
use fuzzy_core::files::{self, EngineFile, Format};
use fuzzy_core::learn::{Layout, Learning, Search, Table, Tuning};
use numpy::PyArray2;
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};
use wayfold::fuzzy::{Explanation, FitReport, Plot, evaluate_rows, read_engine, sampling_named};

use crate::convert::{self, Object, choice, from_json, helper, not_saved, readable, refusal};
use crate::interrupt;

const FORMATS: &[(&str, Format)] = &[("fll", Format::Fll), ("fis", Format::Fis), ("fcl", Format::Fcl)];

/// A Mamdani or Sugeno engine, which defuzzifies exactly. Read one with `Engine.read`, or build it:
///
///     Engine(inputs={"heat": Variable(0, 40, high=ramp(20, 40), low=ramp(30, 0))},
///            outputs={"fan": Variable(0, 900, fast=constant(900), off=constant(0))},
///            rules=["if heat is high then fan is fast", "if heat is low then fan is off"])
///
/// The operators have fuzzylite's names. `defuzzifier` is by default "WeightedAverage" for an output whose terms are all
/// constant or linear, and otherwise "Centroid".
#[pyclass(module = "wayfold.fuzzy", frozen)]
pub struct Engine {
    file: EngineFile,
    /// Of its training: as JSON, and in words.
    report: Option<[String; 2]>,
}

impl Engine {
    fn untrained(file: EngineFile) -> Self {
        Self { file, report: None }
    }

    fn engine(&self) -> &fuzzy_core::Engine<'_> {
        self.file.engine()
    }

    fn title(&self) -> &str {
        Some(self.engine().design().name).filter(|name| !name.is_empty()).unwrap_or("Engine")
    }
}

fn described(report: FitReport<'_>) -> Option<[String; 2]> {
    Some([report.json(), report.to_string()])
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (inputs, outputs, rules, *, name = "", conjunction = "Minimum", disjunction = "Maximum",
        implication = "Minimum", aggregation = "Maximum", defuzzifier = None))]
    fn new(
        inputs: &Object<'_>,
        outputs: &Object<'_>,
        rules: &Object<'_>,
        name: &str,
        conjunction: &str,
        disjunction: &str,
        implication: &str,
        aggregation: &str,
        defuzzifier: Option<&str>,
    ) -> PyResult<Self> {
        let parts =
            (name, inputs, outputs, rules, [conjunction, disjunction, implication], aggregation, defuzzifier);
        let text: String = inputs.py().import("wayfold._fll")?.call_method1("engine", parts)?.extract()?;
        files::read(&text, Format::Fll).map(Self::untrained).map_err(|error| {
            // The user has not seen the text, so a line is shown and not numbered.
            let line = text.lines().nth(error.line.unwrap_or(usize::MAX) - 1).unwrap_or("the engine");
            refusal(format_args!("{}: {}", line.trim(), error.cause))
        })
    }

    /// Reads a fuzzylite .fll, a MATLAB .fis or an IEC 61131-7 .fcl.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        read_engine(readable(py, path)?).map(Self::untrained).map_err(refusal)
    }

    /// Reads the text of such a file. `format` is "fll", "fis" or "fcl".
    #[classmethod]
    #[pyo3(signature = (text, format = "fll"))]
    fn from_text(_: &Bound<'_, PyType>, text: &str, format: &str) -> PyResult<Self> {
        files::read(text, choice("format", format, FORMATS)?).map(Self::untrained).map_err(refusal)
    }

    /// Learns a Sugeno engine (ANFIS), as `wayfold fuzzy learn` does. A dict or a DataFrame names the inputs, and `target`
    /// may be the name of one of its columns. `terms` asks for a grid, and `rules` for clusters.
    #[staticmethod]
    #[pyo3(signature = (inputs, target, *, terms = None, rules = None, seed = 0))]
    fn learn(
        py: Python<'_>,
        inputs: &Object<'_>,
        target: &Object<'_>,
        terms: Option<usize>,
        rules: Option<usize>,
        seed: u64,
    ) -> PyResult<Self> {
        if terms.is_some() && rules.is_some() {
            return Err(refusal("give terms or rules, not both"));
        }
        let layout = terms.map(Layout::Grid).or(rules.map(Layout::Clusters)).unwrap_or_default();
        let (names, rows): (Vec<String>, Object<'_>) =
            helper(py, "with_target", (inputs, target))?.extract()?;
        let (rows, _) = convert::rows("the table", &rows, &[names.len()])?;
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let learn = || Learning { layout, seed }.fit(&Table::new(&names, &rows)?, |_| interrupt::poll());
        let learnt = interrupt::here(py, learn)?.map_err(refusal)?;
        Ok(Self { report: described(FitReport::Learnt(&learnt)), file: learnt.engine })
    }

    /// A copy with its terms tuned, as by `wayfold fuzzy tune`. Each row has the inputs and then the outputs; a dict or a
    /// DataFrame gives them by name. `hold` names what must not change, as "variable" or "variable.term".
    #[pyo3(signature = (rows, *, hold = None, symmetric = false, free_constants = false, seed = 0))]
    fn tune(
        &self,
        py: Python<'_>,
        rows: &Object<'_>,
        hold: Option<Vec<String>>,
        symmetric: bool,
        free_constants: bool,
        seed: u64,
    ) -> PyResult<Self> {
        let tuning = tuning(hold, symmetric, free_constants, seed);
        let names = [self.inputs(), self.outputs()].concat();
        let (rows, _) = convert::rows("rows", &helper(py, "by_name", (rows, &names))?, &[names.len()])?;
        let tune = || tuning.fit(self.engine(), &Table::new(&names, &rows)?, |_| interrupt::poll());
        let tuned = interrupt::here(py, tune)?.map_err(refusal)?;
        Ok(Self { report: described(FitReport::Tuned(self.engine().design(), &tuned)), file: tuned.engine })
    }

    /// A copy with its terms tuned to lower `cost(engine, generation)`, by CMA-ES. The cost may play new worlds in each
    /// generation. The other options are those of `tune`.
    #[pyo3(signature = (cost, *, generations = 100, population = 16, spread = 0.3, hold = None, symmetric = false,
        free_constants = false, seed = 0))]
    fn minimise(
        &self,
        cost: &Object<'_>,
        generations: usize,
        population: usize,
        spread: f64,
        hold: Option<Vec<String>>,
        symmetric: bool,
        free_constants: bool,
        seed: u64,
    ) -> PyResult<Self> {
        let tuning = tuning(hold, symmetric, free_constants, seed);
        let raised = RefCell::new(None);
        let ask = |engines: &[&fuzzy_core::Engine<'_>], generation: usize| {
            let trial = EngineFile::new(engines[0].design()).map(Self::untrained).map_err(refusal);
            let answer = trial.and_then(|trial| cost.call1((trial, generation))?.extract::<f64>());
            answer.map_err(|error| raised.replace(Some(error))).unwrap_or(f64::NAN)
        };
        let go_on =
            |_| if raised.borrow().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let tuned = tuning.minimise(&[self.engine()], Search { generations, population, spread }, ask, go_on);
        tuned
            .map(|mut it| Self::untrained(it.engines.remove(0)))
            .map_err(|it| raised.take().unwrap_or_else(|| refusal(it)))
    }

    /// How `learn` or `tune` made it, and its error on held-out rows. It is None for any other engine, and is not pickled.
    #[getter]
    fn report<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let record =
            |[json, text]: &[String; 2]| convert::record(py, "FitReport", (from_json(py, json)?, text));
        self.report.as_ref().map(record).transpose()
    }

    /// The names of the inputs, in their order.
    #[getter]
    fn inputs(&self) -> Vec<&str> {
        self.engine().design().inputs.iter().map(|input| input.name).collect()
    }

    /// The names of the outputs, in their order.
    #[getter]
    fn outputs(&self) -> Vec<&str> {
        self.engine().design().outputs.iter().map(|output| output.variable.name).collect()
    }

    /// Each rule in words.
    #[getter]
    fn rules(&self) -> Vec<String> {
        files::rule_texts(self.engine().design()).concat()
    }

    /// A row of outputs for each row of inputs, on every core. A dict or a DataFrame gives its columns by name.
    ///
    /// Where no rule gives an output a value, `no_rule` chooses: "default" for the engine's own default or else NaN, with
    /// a warning; "nan"; or "error". `sampling` is "exact", or to match another program "matlab" or "fuzzylite".
    #[pyo3(signature = (rows, *, no_rule = "default", sampling = "exact"))]
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        rows: &Object<'py>,
        no_rule: &str,
        sampling: &str,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (uses_defaults, is_error) = choice(
            "no_rule",
            no_rule,
            &[("default", (true, false)), ("nan", (false, false)), ("error", (false, true))],
        )?;
        let options = Options { sampling: sampling_named(sampling).map_err(refusal)?, uses_defaults };
        let (names, outputs) = (self.inputs(), self.outputs());
        let (rows, _) = convert::rows("rows", &helper(py, "by_name", (rows, &names))?, &[names.len()])?;
        let evaluated =
            interrupt::here(py, || evaluate_rows(self.engine(), &rows, options, interrupt::poll))?;
        let evaluated = evaluated.map_err(refusal)?;
        for (name, misses) in
            outputs.iter().zip(&evaluated.misses).filter_map(|(name, it)| Some((name, (*it)?)))
        {
            let words = format!(
                "{name} has no value on {} rows (rows[{}]: {})",
                misses.count, misses.first_row, misses.first_cause
            );
            if is_error {
                return Err(refusal(words));
            } else if uses_defaults {
                PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(words)?, 1)?;
            }
        }
        convert::table(py, evaluated.values, outputs.len())
    }

    /// For one value of each input, by name: the degrees of the terms, the rules that fire, and the outputs.
    #[pyo3(signature = (**inputs))]
    fn explain<'py>(&self, py: Python<'py>, inputs: Option<&Bound<'py, PyDict>>) -> PyResult<Object<'py>> {
        let row = helper(py, "by_name", (inputs.cloned().unwrap_or_else(|| PyDict::new(py)), self.inputs()))?;
        let row = convert::vector("the inputs", &row.call_method0("ravel")?, &[self.inputs().len()])?;
        let explanation = Explanation::new(self.engine(), &row, Default::default()).map_err(refusal)?;
        let parts = from_json(py, &explanation.json())?;
        let [inputs, rules, outputs] = ["inputs", "rules", "outputs"].map(|key| parts.get_item(key));
        convert::record(py, "Explanation", (inputs?, rules?, outputs?, explanation.to_string()))
    }

    /// The engine as the text of an "fll", "fis" or "fcl" file.
    #[pyo3(signature = (format = "fll"))]
    fn to_text(&self, format: &str) -> PyResult<String> {
        Ok(files::write(self.engine(), choice("format", format, FORMATS)?).map_err(refusal)?.text)
    }

    /// Writes a .fll, .fis or .fcl; Rust source for a build without std (.rs); or a picture (.png, .svg).
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let notes =
            py.detach(|| wayfold::save::engine(&path, self.title(), self.engine()).map_err(not_saved))?;
        notes
            .into_iter()
            .try_for_each(|note| PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(note)?, 1))
    }

    fn __repr__(&self) -> String {
        format!(
            "<Engine: {} -> {}, {} rules>",
            self.inputs().join(", "),
            self.outputs().join(", "),
            self.rules().len()
        )
    }

    fn _repr_png_(&self, py: Python<'_>) -> Option<Vec<u8>> {
        py.detach(|| Plot::overview(self.title(), self.engine()).ok().map(|drawing| drawing.png()))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Object<'py>, (String,))> {
        Ok((this.getattr("from_text")?, (this.get().to_text("fll")?,)))
    }
}

fn tuning(hold: Option<Vec<String>>, is_symmetric: bool, frees_constants: bool, seed: u64) -> Tuning {
    Tuning { held: hold.unwrap_or_default(), is_symmetric, frees_constants, seed }
}
