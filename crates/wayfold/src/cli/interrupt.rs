//! Work that Ctrl-C must not cut short.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Defers SIGINT and other signals to stop until `work` is done. This works only once in a run of the program.
pub fn defer_during<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    let (is_done, caught) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, is_done.clone())?;
        flag::register_usize(signal, caught.clone(), signal as usize)?;
    }
    let result = work();
    is_done.store(true, Ordering::SeqCst);
    match caught.load(Ordering::SeqCst) {
        0 => Ok(result),
        signal => low_level::emulate_default_handler(signal as i32).map(|()| result),
    }
}
