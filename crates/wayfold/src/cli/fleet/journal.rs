//! The file in which a master control keeps its tasks for a restart.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};

use crate::cli::output_file::cannot_write;
use crate::fleet::Fleet;
use crate::fleet::master::{Event, Ledger};

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Locks it, so that no second master runs the same shift. A new one comes with the events that must begin it.
    pub fn open(path: &Path, fleet: &Fleet, now: SystemTime) -> Result<(Self, Ledger, Vec<Event>)> {
        let (name, mut text) = (path.display(), String::new());
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
            .with_context(|| cannot_write(path))?;
        file.try_lock().map_err(|_| anyhow!("{name} is in use by another master control"))?;
        file.read_to_string(&mut text).with_context(|| format!("cannot read {name}"))?;
        // A line that a crash cut short was never acted on.
        let whole =
            text.rfind('\n').map_or(if text.starts_with("{\"event\"") { 0 } else { text.len() }, |it| it + 1);
        let (ledger, events) = match text[..whole].trim() {
            "" => Ledger::begin(fleet, now),
            _ => {
                let ledger = Ledger::read(fleet, &text[..whole])
                    .map_err(|error| anyhow!("{name}, {error}\nTo begin a new shift, remove that file."))?;
                (ledger, vec![Event::Notice { text: format!("Going on with the shift in {name}") }])
            }
        };
        file.set_len(whole as u64).with_context(|| cannot_write(path))?;
        Ok((Self { path: path.to_owned(), file }, ledger, events))
    }

    /// Those that a restart needs are on the disk when it returns.
    pub fn append(&mut self, events: &[Event]) -> Result<()> {
        let lines: String =
            events.iter().filter(|it| it.is_for_journal()).map(|it| it.json() + "\n").collect();
        if lines.is_empty() {
            return Ok(());
        }
        self.file
            .write_all(lines.as_bytes())
            .and_then(|()| self.file.sync_data())
            .with_context(|| cannot_write(&self.path))
    }

    /// At the end of the shift.
    pub fn remove(self) -> Result<()> {
        std::fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

/// One that was never written to, as when the broker cannot be reached, is not left behind.
impl Drop for Journal {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|it| it.is_file() && it.len() == 0) {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}
