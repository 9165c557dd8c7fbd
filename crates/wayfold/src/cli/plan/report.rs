//! Where the answers go: standard output, and the files that were asked for.

use std::io::{self, BufWriter, Stdout, Write};

use crate::plan::Picture;
use anyhow::Result;
use wayfold_formats::{Encoder, Format};

use crate::cli::console;
use crate::cli::output_file::{Kind, OutputFile};

pub struct Report<'a> {
    /// One for each of `texts`, then one for standard output if it takes JSON.
    encoders: Vec<Encoder<'a>>,
    texts: Vec<OutputFile>,
    pictures: Vec<OutputFile>,
    /// Gone once its reader has closed the pipe.
    stdout: Option<BufWriter<Stdout>>,
    prints_json: bool,
}

impl<'a> Report<'a> {
    pub fn begin(
        encoder: impl Fn(Format) -> Encoder<'a>,
        files: Vec<OutputFile>,
        prints_json: bool,
    ) -> Result<Self> {
        /// The capacity of a pipe on Linux.
        const BUFFER_BYTES: usize = 1 << 16;
        let (mut encoders, mut texts, mut pictures) = (Vec::new(), Vec::new(), Vec::new());
        for mut file in files {
            if let Some(format) = text_format(file.kind) {
                let encoder = encoder(format);
                file.write(encoder.head().as_bytes())?;
                encoders.push(encoder);
                texts.push(file);
            } else {
                pictures.push(file);
            }
        }
        encoders.extend(prints_json.then(|| encoder(Format::Json)));
        let stdout = Some(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()));
        Ok(Self { encoders, texts, pictures, stdout, prints_json })
    }

    pub fn encoders(&self) -> &[Encoder<'a>] {
        &self.encoders
    }

    pub fn has_pictures(&self) -> bool {
        !self.pictures.is_empty()
    }

    /// Whether anything still takes the answers.
    pub fn is_wanted(&self) -> bool {
        self.stdout.is_some() || !self.texts.is_empty() || self.has_pictures()
    }

    /// Takes one text from each of the encoders.
    pub fn write(&mut self, texts: &[Vec<u8>]) -> Result<()> {
        self.texts.iter_mut().zip(texts).try_for_each(|(file, text)| file.write(text))?;
        texts.get(self.texts.len()).map_or(Ok(()), |json| self.print(|stdout| stdout.write_all(json)))
    }

    pub fn draw(&mut self, picture: &Picture<'_>) -> Result<()> {
        self.pictures.iter_mut().try_for_each(|file| file.write(&drawn(picture, file.kind)))
    }

    /// Puts the files in place and prints the summary, on standard error if standard output is for JSON.
    pub fn finish(mut self, mut summary: String, order: Option<OutputFile>) -> Result<()> {
        self.print(Write::flush)?;
        let mut files = std::mem::take(&mut self.texts);
        for (file, encoder) in files.iter_mut().zip(&self.encoders) {
            file.write(encoder.tail().as_bytes())?;
        }
        files.append(&mut self.pictures);
        files.extend(order);
        summary.extend(files.iter().map(|file| format!("\nWrote {}", file.name.display())));
        OutputFile::commit_all(files)?;
        if self.prints_json {
            console::note(summary);
            return Ok(());
        }
        self.print(|stdout| writeln!(stdout, "{summary}").and_then(|()| stdout.flush()))
    }

    fn print(&mut self, print: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) -> Result<()> {
        if !console::is_still_read(self.stdout.as_mut().map_or(Ok(()), print))? {
            self.stdout = None;
        }
        Ok(())
    }
}

/// For a kind that has no [`text_format`].
pub fn drawn(picture: &Picture<'_>, kind: Kind) -> Vec<u8> {
    match kind {
        Kind::Png => picture.png(),
        Kind::Mcap => picture.mcap(),
        Kind::Html => picture.html().into_bytes(),
        _ => picture.svg().into_bytes(),
    }
}

pub fn text_format(kind: Kind) -> Option<Format> {
    match kind {
        Kind::Json => Some(Format::Json),
        Kind::Csv => Some(Format::Csv),
        Kind::GeoJson => Some(Format::GeoJson),
        _ => None,
    }
}
