//! How the formats spell operators. Each list starts with the spellings of FLL, FIS and FCL, in that order;
//! any of them is read in any format.

use alloc::format;
use alloc::string::String;

use super::Format;
use crate::{Defuzzifier, Hedge, SNorm, TNorm};

pub(super) type Table<T> = [(T, &'static [&'static str])];

pub(super) const T_NORMS: &Table<TNorm> = &[
    (TNorm::Minimum, &["Minimum", "min", "MIN"]),
    (TNorm::Product, &["AlgebraicProduct", "prod", "PROD", "algebraic_product"]),
    (TNorm::BoundedDifference, &["BoundedDifference", "bounded_difference", "BDIF"]),
    (TNorm::Drastic, &["DrasticProduct", "drastic_product", "DPROD", "DMIN"]),
    (TNorm::Einstein, &["EinsteinProduct", "einstein_product", "EPROD"]),
    (TNorm::Hamacher, &["HamacherProduct", "hamacher_product", "HPROD", "HAMACHER"]),
    (TNorm::Nilpotent, &["NilpotentMinimum", "nilpotent_minimum", "NMIN", "NIPMIN"]),
];

pub(super) const S_NORMS: &Table<SNorm> = &[
    (SNorm::Maximum, &["Maximum", "max", "MAX"]),
    (SNorm::Probabilistic, &["AlgebraicSum", "probor", "ASUM", "algebraic_sum"]),
    // fuzzylite's normalised sum is (a + b) / max(1, a + b), which is the bounded sum.
    (SNorm::BoundedSum, &["BoundedSum", "bounded_sum", "BSUM", "NormalizedSum", "normalized_sum", "NSUM"]),
    (SNorm::Drastic, &["DrasticSum", "drastic_sum", "DSUM", "DMAX"]),
    (SNorm::Einstein, &["EinsteinSum", "einstein_sum", "ESUM", "EINSTEIN"]),
    (SNorm::Hamacher, &["HamacherSum", "hamacher_sum", "HSUM"]),
    (SNorm::Nilpotent, &["NilpotentMaximum", "nilpotent_maximum", "NMAX", "NIPMAX"]),
    (SNorm::Sum, &["UnboundedSum", "sum", "SUM"]),
];

pub(super) const DEFUZZIFIERS: &Table<Defuzzifier> = &[
    (Defuzzifier::Centroid, &["Centroid", "centroid", "COG"]),
    (Defuzzifier::Bisector, &["Bisector", "bisector", "COA"]),
    (Defuzzifier::MeanOfMaxima, &["MeanOfMaximum", "mom", "MM"]),
    (Defuzzifier::SmallestOfMaxima, &["SmallestOfMaximum", "som", "LM"]),
    (Defuzzifier::LargestOfMaxima, &["LargestOfMaximum", "lom", "RM"]),
    (Defuzzifier::WeightedAverage, &["WeightedAverage", "wtaver", "COGS", "COGF"]),
    (Defuzzifier::WeightedSum, &["WeightedSum", "wtsum", "COGSS"]),
];

pub(super) const HEDGES: &Table<Hedge> = &[
    (Hedge::Not, &["not"]),
    (Hedge::Very, &["very"]),
    (Hedge::Somewhat, &["somewhat"]),
    (Hedge::Extremely, &["extremely"]),
    (Hedge::Seldom, &["seldom"]),
];

/// In fuzzylite's FIS, the hundredths of a term's number in a rule.
pub(super) const HEDGE_CODES: &[(u32, &[Hedge])] = &[
    (0, &[]),
    (1, &[Hedge::Seldom]),
    (5, &[Hedge::Somewhat]),
    (20, &[Hedge::Very]),
    (30, &[Hedge::Extremely]),
    (40, &[Hedge::Very, Hedge::Very]),
];
/// The code of "any", which is always true.
pub(super) const ANY_CODE: u32 = 99;

pub(super) fn meaning<T: Copy>(table: &Table<T>, word: &str) -> Option<T> {
    table.iter().find(|(_, spellings)| is_one_of(word, spellings)).map(|&(meaning, _)| meaning)
}

/// Empty if the table does not have it.
pub(super) fn spelling<T: PartialEq>(table: &Table<T>, meaning: T, format: Format) -> &'static str {
    let spellings = table.iter().find(|(other, _)| *other == meaning).map_or(&[""][..], |row| row.1);
    spellings.get(format as usize).unwrap_or(&spellings[0])
}

pub(super) fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// A piece of a file, quoted and short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
