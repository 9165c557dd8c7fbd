//! Python's values as ours, and ours as Python's. Each refusal names the argument.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use grid_planner::{Point, Stop};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

pyo3::import_exception!(wayfold._errors, InputError);

pub type Object<'py> = Bound<'py, PyAny>;

/// A `wayfold.InputError`, which is a `ValueError`.
pub fn refusal(cause: impl Display) -> PyErr {
    InputError::new_err(cause.to_string())
}

/// An `OSError` if the system refused, and otherwise a [`refusal`].
pub fn not_saved(error: anyhow::Error) -> PyErr {
    match error.root_cause().downcast_ref::<std::io::Error>().and_then(std::io::Error::raw_os_error) {
        Some(number) => PyOSError::new_err((number, format!("{error:#}"))),
        None => refusal(format_args!("{error:#}")),
    }
}

/// Raises Python's own error, such as `FileNotFoundError`, if a file cannot be opened.
pub fn readable(py: Python<'_>, path: std::path::PathBuf) -> PyResult<std::path::PathBuf> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),)).map(|_| path)
}

/// Calls a function of the package's `_convert.py`.
pub fn helper<'py>(py: Python<'py>, name: &str, arguments: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("wayfold._convert")?.call_method1(name, arguments)
}

/// Makes one of the classes of the package's `_records.py`.
pub fn record<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("wayfold._records")?.call_method1(class, fields)
}

pub fn from_json<'py>(py: Python<'py>, json: &str) -> PyResult<Object<'py>> {
    py.import("json")?.call_method1("loads", (json,))
}

/// Keyword arguments as the JSON object that a file would hold.
pub fn keys_as_json(py: Python<'_>, keys: Option<&Bound<'_, PyDict>>) -> PyResult<String> {
    keys.map_or(Ok("{}".to_owned()), |keys| helper(py, "as_json", (keys,))?.extract())
}

/// The value that a word stands for.
pub fn choice<T: Copy>(name: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(own, _)| own.eq_ignore_ascii_case(word)).map(|&(_, value)| value).ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|(own, _)| *own)).join(", ");
        refusal(format_args!("{name} is {word:?}; it must be one of {words}"))
    })
}

/// A number that is finite and not negative.
pub fn size(name: &str, value: f64) -> PyResult<f64> {
    match value >= 0.0 && value.is_finite() {
        true => Ok(value),
        false => Err(refusal(format_args!("{name} is {value}; it must be finite and not negative"))),
    }
}

/// Every core, unless a count is given.
pub fn threads(count: Option<usize>) -> PyResult<NonZeroUsize> {
    const MOST: usize = 1024;
    match count {
        None => Ok(std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)),
        Some(count) => NonZeroUsize::new(count.min(MOST)).ok_or_else(|| refusal("threads must be 1 or more")),
    }
}

/// `(x, y)` or `(x, y, heading)`.
pub fn stop(name: &str, value: &Object<'_>) -> PyResult<Stop> {
    // The usual cases take a tenth of the time that the checks in Python would.
    let is_plain = value.is_instance_of::<PyTuple>()
        || value.is_exact_instance_of::<PyList>()
        || value.is_exact_instance_of::<PyArray1<f64>>();
    let quick = is_plain.then(|| value.len().ok()).flatten().and_then(|count| {
        let number =
            |index: usize| value.get_item(index).ok()?.extract().ok().filter(|it: &f64| it.is_finite());
        let heading = if count == 2 { None } else { Some(number(2).filter(|_| count == 3)?) };
        Some(Stop { position: Point::new(number(0)?, number(1)?), heading })
    });
    quick.map_or_else(|| Ok(stop_of(&vector(name, value, &[2, 3])?)), Ok)
}

/// Rows of `(x, y)` or of `(x, y, heading)`.
pub fn stops(name: &str, value: &Object<'_>) -> PyResult<Vec<Stop>> {
    let (numbers, width) = rows(name, value, &[2, 3])?;
    Ok(numbers.chunks(width).map(stop_of).collect())
}

fn stop_of(row: &[f64]) -> Stop {
    Stop { position: Point::new(row[0], row[1]), heading: row.get(2).copied() }
}

/// Finite numbers, as many as one of `lengths`.
pub fn vector(name: &str, value: &Object<'_>, lengths: &[usize]) -> PyResult<Vec<f64>> {
    numbers(name, value, 1, lengths, true).map(|(numbers, _)| numbers)
}

/// A table of finite numbers, row by row, and its width. That is one of `widths`, unless there are none.
pub fn rows(name: &str, value: &Object<'_>, widths: &[usize]) -> PyResult<(Vec<f64>, usize)> {
    numbers(name, value, 2, widths, true)
}

/// It is a copy, since another thread may change the array once the GIL is released.
pub fn numbers(
    name: &str,
    value: &Object<'_>,
    dimensions: usize,
    widths: &[usize],
    must_be_finite: bool,
) -> PyResult<(Vec<f64>, usize)> {
    let array = helper(value.py(), "numbers", (name, value, dimensions, widths, must_be_finite))?;
    let array: PyReadonlyArrayDyn<'_, f64> = array.extract()?;
    Ok((array.to_vec()?, array.shape()[dimensions - 1]))
}

/// Rows that are `width` long.
pub fn table(py: Python<'_>, numbers: Vec<f64>, width: usize) -> PyResult<Bound<'_, PyArray2<f64>>> {
    let shape = (numbers.len() / width.max(1), width);
    Ok(Array2::from_shape_vec(shape, numbers)
        .map_err(|it| PyValueError::new_err(it.to_string()))?
        .into_pyarray(py))
}

pub fn points(py: Python<'_>, points: impl IntoIterator<Item = Point>) -> PyResult<Bound<'_, PyArray2<f64>>> {
    table(py, points.into_iter().flat_map(|point| [point.x, point.y]).collect(), 2)
}

/// A dict of arrays, which pandas takes as it is.
pub fn columns<'py, const N: usize>(
    py: Python<'py>,
    names: [&str; N],
    rows: &[[f64; N]],
) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for (column, name) in names.into_iter().enumerate() {
        columns.set_item(name, PyArray1::from_iter(py, rows.iter().map(|row| row[column])))?;
    }
    Ok(columns)
}

/// No lock is held while Python code runs, so this cannot deadlock with the GIL.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
