//! The log of a session: a header, and then each line that came with the answer that it got.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wayfold_control::Decision;

use super::Answer;
use super::line::{self, LONGEST_LINE, Refusal, read_line};
use crate::drive::NavigatorKind;

/// Raised when a key changes its meaning. Logs of every earlier version must still be read.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    wayfold_log: u64,
    /// The release that wrote it.
    wayfold: String,
    navigator: String,
    /// Only for the reader.
    scene: String,
}

/// Stands for a line that was refused, which may not be JSON at all.
#[derive(Serialize, Deserialize)]
struct Refused {
    refused: String,
    time: Option<f64>,
    /// Only for the reader: how the line began.
    text: String,
}

/// Each line is flushed at once, so a crash loses nothing. It writes no more after a failure.
pub(super) struct LogWriter {
    file: Option<Box<dyn Write + Send>>,
    pub failure: Option<io::Error>,
}

impl LogWriter {
    pub fn new(file: Box<dyn Write + Send>, scene: &Path, navigator: &NavigatorKind) -> io::Result<Self> {
        let mut log = Self { file: Some(file), failure: None };
        log.write_json(&Header {
            wayfold_log: VERSION,
            wayfold: env!("CARGO_PKG_VERSION").to_owned(),
            navigator: navigator.name.to_owned(),
            scene: scene.display().to_string(),
        });
        log.failure.take().map_or(Ok(log), Err)
    }

    pub fn write_input(&mut self, line: &[u8], refusal: Option<&Refusal>) {
        /// In bytes.
        const QUOTED: usize = 200;
        let Some(Refusal { cause, time }) = refusal else {
            return self.write(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii());
        };
        let text = String::from_utf8_lossy(&line[..line.len().min(QUOTED)]).into_owned();
        self.write_json(&Refused { refused: cause.clone(), time: *time, text });
    }

    pub fn write_answer(&mut self, answer: &Answer) {
        self.write_json(answer);
    }

    fn write_json(&mut self, value: &impl Serialize) {
        self.write(&serde_json::to_vec(value).expect("a log's keys are all words"));
    }

    fn write(&mut self, line: &[u8]) {
        let Some(file) = &mut self.file else { return };
        if let Err(error) = file.write_all(&[line, b"\n"].concat()).and_then(|()| file.flush()) {
            (self.file, self.failure) = (None, Some(error));
        }
    }
}

/// Why a log cannot be replayed.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(": line {line}")))]
pub struct LogError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

/// One line of a session.
pub(super) struct Entry {
    pub input: Result<Value, Refusal>,
    /// Where that is in the log.
    pub line: usize,
    /// None if the log ends first.
    pub decision: Option<Decision>,
}

/// Reads a log as it streams in.
pub(super) struct LogReader {
    path: PathBuf,
    file: BufReader<File>,
    lines: usize,
    pub navigator: &'static NavigatorKind,
    /// Of Wayfold.
    pub release: String,
    /// Whether the log ends within a line, or before an answer.
    pub is_cut_short: bool,
}

impl LogReader {
    pub fn open(path: &Path) -> Result<Self, LogError> {
        let unread =
            |error: io::Error| LogError { path: path.to_owned(), line: None, cause: error.to_string() };
        let mut log = Self {
            path: path.to_owned(),
            file: BufReader::new(File::open(path).map_err(unread)?),
            lines: 0,
            navigator: NavigatorKind::DEFAULT,
            release: String::new(),
            is_cut_short: false,
        };
        let header = log.next_line()?.and_then(Result::ok).unwrap_or_default();
        let refuse = |cause: String| log.refuse(None, cause);
        match header["wayfold_log"].as_u64() {
            Some(1..=VERSION) => {}
            Some(version @ 1..) => {
                return Err(refuse(format!(
                    "`wayfold_log` is {version}; this program reads version {VERSION}, so the file needs a newer Wayfold"
                )));
            }
            _ => return Err(refuse("it does not begin as a log of `wayfold pilot --log` does".to_owned())),
        }
        let header = Header::deserialize(header).map_err(|error| log.refuse(Some(1), error))?;
        let navigator = NavigatorKind::named(&header.navigator).filter(|kind| kind.has_guard());
        let unknown = || log.refuse(Some(1), format!("the pilot has no navigator {:?}", header.navigator));
        Ok(Self { navigator: navigator.ok_or_else(unknown)?, release: header.wayfold, ..log })
    }

    pub fn reopen(path: &Path) -> Result<Self, LogError> {
        const CAUSE: &str = "a page needs to read the log twice, so it must be a file and not a pipe";
        match path.is_file() {
            true => Self::open(path),
            false => Err(LogError { path: path.to_owned(), line: None, cause: CAUSE.to_owned() }),
        }
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, LogError> {
        let Some(input) = self.next_json()? else { return Ok(None) };
        let line = self.lines;
        let input = if input.get("refused").is_some() {
            let Refused { refused, time, .. } = self.read(input, "a refused line")?;
            Err(Refusal::new(refused, time))
        } else {
            Ok(input)
        };
        let decision = self.next_json()?.map(|answer| self.read(answer, "an answer")).transpose()?;
        self.is_cut_short |= decision.is_none();
        Ok(Some(Entry { input, line, decision }))
    }

    pub fn refuse(&self, line: Option<usize>, cause: impl ToString) -> LogError {
        LogError { path: self.path.clone(), line, cause: cause.to_string() }
    }

    fn read<T: for<'de> Deserialize<'de>>(&self, value: Value, what: &str) -> Result<T, LogError> {
        serde_path_to_error::deserialize(value)
            .map_err(|error| self.refuse(Some(self.lines), format!("it should be {what}: {error}")))
    }

    /// A last line that is not JSON was cut short by a crash, and is left out.
    fn next_json(&mut self) -> Result<Option<Value>, LogError> {
        match self.next_line()? {
            Some(Err(_)) if self.file.fill_buf().is_ok_and(<[u8]>::is_empty) => {
                self.is_cut_short = true;
                Ok(None)
            }
            line => line.transpose().map_err(|refusal| self.refuse(Some(self.lines), refusal.cause)),
        }
    }

    /// The next that is not blank.
    fn next_line(&mut self) -> Result<Option<Result<Value, Refusal>>, LogError> {
        let mut text = Vec::new();
        while read_line(&mut self.file, LONGEST_LINE, &mut text).map_err(|error| self.refuse(None, error))? {
            self.lines += 1;
            if !text.trim_ascii().is_empty() {
                return Ok(Some(line::parse(&text)));
            }
        }
        Ok(None)
    }
}
