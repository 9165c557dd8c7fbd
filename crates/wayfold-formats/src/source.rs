//! Where a reader's bytes come from: the disk, or memory.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{EMPTY, ParseError, ReadError};

/// A file to read. Every reader takes a path, or a `Source` that holds the file's bytes.
///
/// ```
/// use wayfold_formats::{Map, MapOptions, Source};
///
/// let yaml = "image: hall.pgm\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2";
/// let source = Source::from_bytes("hall.yaml", yaml).with_file("hall.pgm", "P2 3 1 255 254 254 0\n");
/// let map = Map::read(source, &MapOptions::default())?;
/// assert_eq!(map.field.bounds().max.y, 0.5);
/// # Ok::<(), wayfold_formats::ReadError>(())
/// ```
#[derive(Clone)]
pub struct Source {
    path: PathBuf,
    /// The files that stand in for the disk, if this source is in memory.
    memory: Option<BTreeMap<PathBuf, Arc<[u8]>>>,
}

pub(crate) trait Bytes: BufRead + Seek {}
impl<T: BufRead + Seek> Bytes for T {}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), memory: None }
    }
}

impl Source {
    /// A file in memory. The extension of `name` tells its format, and errors use the name.
    ///
    /// Reading it never touches the disk. If it names other files, add them [with `with_file`](Self::with_file).
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        let path = name.as_ref().to_owned();
        Self { memory: Some([(path.clone(), bytes.into().into())].into()), path }
    }

    /// Reads a stream to its end, and then is the same as [`from_bytes`](Self::from_bytes).
    pub fn from_reader(name: impl AsRef<Path>, reader: impl Read) -> Result<Self, ReadError> {
        /// The largest limit of any format.
        const MOST_MEGABYTES: u64 = 2048;
        let mut bytes = Vec::new();
        limited(reader, MOST_MEGABYTES, |reader| Ok(reader.read_to_end(&mut bytes)?))
            .map_err(|error| error.in_file(name.as_ref()))?;
        Ok(Self::from_bytes(name, bytes))
    }

    /// Adds a file that this one names, such as a ROS map's image or a scene's robot. `name` is relative to this file.
    ///
    /// # Panics
    /// If this source is a path, whose other files are on the disk.
    #[must_use]
    pub fn with_file(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let path = self.beside(name).path;
        self.memory.as_mut().expect("only a source in memory takes files").insert(path, bytes.into().into());
        self
    }

    /// Its path, or the name that it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A file that this one names.
    pub(crate) fn beside(&self, name: &str) -> Self {
        Self { path: self.path.with_file_name(name.replace('\\', "/")), memory: self.memory.clone() }
    }

    /// A file that an option names: a path on the disk, or a name that was given to `with_file`.
    pub(crate) fn other(&self, path: &Path) -> Self {
        if self.memory.is_some() { self.beside(&path.to_string_lossy()) } else { path.into() }
    }

    pub(crate) fn exists(&self) -> bool {
        self.memory.as_ref().map_or_else(|| self.path.exists(), |files| files.contains_key(&self.path))
    }

    /// In lower case.
    pub(crate) fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
    }

    /// The bytes, and how many there are. A pipe tells 0.
    pub(crate) fn open(&self) -> io::Result<(Box<dyn Bytes>, u64)> {
        let Some(files) = &self.memory else {
            let file = File::open(&self.path)?;
            let size = file.metadata()?.len();
            return Ok((Box::new(BufReader::new(file)), size));
        };
        let bytes =
            files.get(&self.path).ok_or_else(|| io::Error::other("it is not among the files in memory"))?;
        Ok((Box::new(Cursor::new(bytes.clone())), bytes.len() as u64))
    }

    /// Streams the text to `read` as UTF-8. The file may not be larger than `most_megabytes`.
    pub(crate) fn stream_text<T>(
        &self,
        most_megabytes: u64,
        read: impl FnOnce(&mut dyn Read) -> Result<T, ParseError>,
    ) -> Result<T, ParseError> {
        let (bytes, size) = self.open()?;
        if size > most_megabytes << 20 {
            return Err(too_large(&format!(", of {} MB,", size.div_ceil(1 << 20)), most_megabytes));
        }
        limited(bytes, most_megabytes, |bytes| read(&mut decoded(bytes)))
    }

    /// The whole text. The file may be neither empty nor larger than `most_megabytes`.
    pub(crate) fn text(&self, most_megabytes: u64) -> Result<String, ParseError> {
        let mut text = String::new();
        self.stream_text(most_megabytes, |stream| Ok(stream.read_to_string(&mut text)?))?;
        if text.trim_start().is_empty() { Err(ParseError::new(EMPTY)) } else { Ok(text) }
    }

    /// Gives the whole text to `parse`, and names this file in any error.
    pub(crate) fn parse<T>(
        &self,
        most_megabytes: u64,
        parse: impl FnOnce(String) -> Result<T, ParseError>,
    ) -> Result<T, ReadError> {
        self.text(most_megabytes).and_then(parse).map_err(|error| error.in_file(&self.path))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.path).finish_non_exhaustive()
    }
}

/// Reads a text file as the other readers do. It may be neither empty nor larger than `most_megabytes`.
pub fn read_text_file(source: impl Into<Source>, most_megabytes: u64) -> Result<String, ReadError> {
    source.into().parse(most_megabytes, Ok)
}

/// Text as UTF-8, whatever byte-order mark it has.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)
}

/// Fails if `read` takes more than `most_megabytes` from the stream.
fn limited<T>(
    stream: impl Read,
    most_megabytes: u64,
    read: impl FnOnce(&mut dyn Read) -> Result<T, ParseError>,
) -> Result<T, ParseError> {
    let mut stream = stream.take((most_megabytes << 20) + 1);
    let result = read(&mut stream);
    if stream.limit() == 0 { Err(too_large("", most_megabytes)) } else { result }
}

fn too_large(size: &str, most_megabytes: u64) -> ParseError {
    ParseError::new(format!("the file{size} is larger than the limit of {most_megabytes} MB"))
}
