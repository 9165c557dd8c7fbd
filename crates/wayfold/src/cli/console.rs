//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};

/// The status with which clap, too, refuses a command line.
pub const BAD_INPUT: u8 = 2;

/// Unlike `eprintln!`, this does not panic when nobody is listening.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    is_still_read(write(&mut stdout).and_then(|()| stdout.flush())).map(drop)
}

/// Whether standard output is still being read, given the result of a write. A closed pipe, as from `head`, is no
/// error.
pub fn is_still_read(written: io::Result<()>) -> Result<bool> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write to standard output"),
    }
}
