//! Long work without the GIL, which Ctrl-C can stop.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Between two looks for a signal. Each takes the GIL, which another thread may hold for 5 ms.
const INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    static LOOKED: Cell<Option<Instant>> = const { Cell::new(None) };
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Runs work on this thread, for which [`poll`] breaks once a signal's handler has raised an exception.
pub fn here<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    LOOKED.set(None);
    let result = py.detach(work);
    RAISED.take().map_or(Ok(result), Err)
}

/// For work under [`here`] to call often, while it holds no lock that Python code may want.
pub fn poll() -> ControlFlow<()> {
    let (now, has_raised) = (Instant::now(), || RAISED.with_borrow(Option::is_some));
    let looked = LOOKED.get().unwrap_or(now);
    let is_due = now - looked > INTERVAL && !has_raised();
    LOOKED.set(Some(if is_due { now } else { looked }));
    if is_due {
        RAISED.set(Python::try_attach(|py| py.check_signals().err()).flatten());
    }
    if has_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Tells work on any thread to stop.
#[derive(Clone, Default)]
pub struct Flag(Arc<AtomicBool>);

impl Flag {
    pub fn poll(&self) -> ControlFlow<()> {
        if self.0.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Runs work that has threads of its own. Python handles signals only on its main thread, so this one keeps watch.
pub fn aside<T: Send>(py: Python<'_>, work: impl FnOnce(Flag) -> T + Send) -> PyResult<T> {
    here(py, || {
        let (flag, (running, ended)) = (Flag::default(), channel::<()>());
        std::thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let _running = running;
                work(flag.clone())
            });
            while ended.recv_timeout(INTERVAL / 2) == Err(RecvTimeoutError::Timeout) {
                flag.0.store(poll().is_break(), Ordering::Relaxed);
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
