//! The three file formats, and how a file says which dialect it is in.

/// A language for engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The FuzzyLite Language, of versions 5 and 6.
    Fll,
    /// MATLAB's Fuzzy Inference System, and fuzzylite's extensions to it.
    Fis,
    /// The Fuzzy Control Language, as jFuzzyLogic and fuzzylite write it.
    Fcl,
}

impl Format {
    /// The format of a file whose name ends in `fll`, `fis` or `fcl`, in either case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let all = [("fll", Self::Fll), ("fis", Self::Fis), ("fcl", Self::Fcl)];
        all.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(extension)).map(|(_, format)| format)
    }
}

/// We write this in the first comment of a FIS or FCL file that must be read as fuzzylite reads it.
pub(super) const FUZZYLITE_DIALECT: &str = "in the dialect of fuzzylite 6";

/// Whether the comment that heads a file says that fuzzylite wrote it, or that it follows fuzzylite.
pub(super) fn names_fuzzylite(text: &str) -> bool {
    let head = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = head.take_while(|line| line.starts_with(['#', '%', '/']));
    comments.any(|line| line.contains("generated with fuzzylite") || line.contains(FUZZYLITE_DIALECT))
}
