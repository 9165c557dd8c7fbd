//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::cli::interrupt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Svg,
    Png,
    Gif,
    Html,
    Json,
    Csv,
    GeoJson,
    Mcap,
    Xml,
}

impl Kind {
    /// The one among a command's kinds that the file's name stands for.
    pub fn of(path: &Path, kinds: &[Self]) -> Result<Self> {
        let own = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let own = if own == "jsonl" { ".json".to_owned() } else { format!(".{own}") };
        let ends: Vec<_> = kinds.iter().map(|kind| format!(".{kind:?}").to_lowercase()).collect();
        let (last, others) = ends.split_last().expect("a command writes some kind");
        let found = ends.iter().position(|end| *end == own).map(|index| kinds[index]);
        let others = if others.is_empty() { String::new() } else { others.join(", ") + " or " };
        found.with_context(|| format!("its name must end in {others}{last}"))
    }
}

/// A temporary file in its target's folder. It has no name until it is complete, so nothing is left behind however the
/// program ends.
pub struct OutputFile<K = Kind> {
    /// As the user named it.
    pub name: PathBuf,
    pub kind: K,
    /// With every link followed, so that writing keeps the links.
    target: PathBuf,
    draft: BufWriter<File>,
}

impl OutputFile {
    pub fn create(name: &Path, kinds: &[Kind]) -> Result<Self> {
        Self::create_as(name, |name| Kind::of(name, kinds))
    }
}

impl<K> OutputFile<K> {
    /// For a command that has kinds of its own, which `kind_of` tells from the name.
    pub fn create_as(name: &Path, kind_of: impl Fn(&Path) -> Result<K>) -> Result<Self> {
        Self::of_kind(name, kind_of(name).with_context(|| cannot_write(name))?)
    }

    pub fn of_kind(name: &Path, kind: K) -> Result<Self> {
        let create = || {
            let target = resolve(name)?;
            let draft = BufWriter::new(draft_for(&target)?);
            anyhow::Ok(Self { name: name.to_owned(), kind, target, draft })
        };
        create().with_context(|| cannot_write(name))
    }

    pub fn check_is_not(&self, input: &Path) -> Result<()> {
        check_is_not(&self.name, input)
    }

    pub fn check_differs(&self, other: &Self) -> Result<()> {
        ensure!(self.target != other.target, "{}: it is named for two outputs", cannot_write(&self.name));
        Ok(())
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.draft.write_all(bytes).with_context(|| cannot_write(&self.name))
    }

    /// As [`replace_all`](Self::replace_all), which Ctrl-C does not cut short.
    pub fn commit_all(mut files: Vec<Self>) -> Result<()> {
        interrupt::defer_during(|| Self::replace_all(&mut files))?
    }

    /// Fills every file before it replaces any, so that a full disk leaves them all as they were.
    pub fn replace_all(files: &mut [Self]) -> Result<()> {
        let copy = |file: &mut Self| file.named_copy().with_context(|| cannot_write(&file.name));
        let copies: Vec<_> = files.iter_mut().map(copy).collect::<Result<_>>()?;
        for (Self { name, target, .. }, copy) in files.iter().zip(copies) {
            copy.persist(target).map_err(|e| e.error).with_context(|| cannot_write(name))?;
        }
        Ok(())
    }

    /// Only a file with a name can be moved into the target's place.
    fn named_copy(&mut self) -> io::Result<NamedTempFile> {
        // Opened in the ordinary way, since a temporary file would be readable by its owner alone.
        let mut copy = tempfile::Builder::new()
            .prefix(".wayfold-")
            .make_in(folder_of(&self.target), |path| File::create_new(path))?;
        if let Ok(existing) = fs::metadata(&self.target) {
            copy.as_file().set_permissions(existing.permissions())?;
        }
        self.draft.rewind()?;
        io::copy(self.draft.get_mut(), copy.as_file_mut())?;
        Ok(copy)
    }
}

/// Refuses an output that would replace an input.
pub fn check_is_not(output: &Path, input: &Path) -> Result<()> {
    let is_input = input.canonicalize().is_ok_and(|input| output.canonicalize().is_ok_and(|it| it == input));
    ensure!(!is_input, "{}: it is one of the inputs", cannot_write(output));
    Ok(())
}

pub fn cannot_write(name: &Path) -> String {
    format!("cannot write {}", name.display())
}

fn resolve(name: &Path) -> Result<PathBuf> {
    name.canonicalize().or_else(|_| {
        let folder = name.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let resolved = folder.canonicalize().with_context(|| format!("folder {}", folder.display()))?;
        Ok(resolved.join(name.file_name().unwrap_or_default()))
    })
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

fn draft_for(target: &Path) -> Result<File> {
    if let Ok(existing) = fs::metadata(target) {
        ensure!(existing.is_file(), "it is not a file");
        ensure!(!existing.permissions().readonly(), "it is read-only");
    }
    Ok(tempfile::tempfile_in(folder_of(target))?)
}
