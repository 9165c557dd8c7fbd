//! Standard error, which may be a pipe that is closed or full. Neither may hold up the control loop.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::mpsc::{SyncSender, sync_channel};

static LINES: LazyLock<SyncSender<String>> = LazyLock::new(|| {
    let (sender, lines) = sync_channel::<String>(256);
    std::thread::spawn(|| lines.into_iter().for_each(|line| _ = writeln!(std::io::stderr(), "{line}")));
    sender
});

/// The line is dropped if too many wait.
pub(super) fn log(line: impl ToString) {
    _ = LINES.try_send(line.to_string());
}
