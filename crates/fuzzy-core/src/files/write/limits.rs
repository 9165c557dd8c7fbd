//! What the formats cannot hold. Each error names the part that would be lost.

use alloc::format;
use alloc::string::String;

use crate::files::Format;
use crate::files::words::{DEFUZZIFIERS, quoted, spelling};
use crate::{Defuzzifier, Design, Output, SNorm, Term};

pub(super) fn check_height(term: &Term<'_>) -> Result<(), String> {
    refuse_if(term.shape.is_crisp() && term.height != 1.0, || {
        format!("the height of term {}", quoted(term.name))
    })
}

/// As fuzzylite and jFuzzyLogic mean it.
pub(super) fn defuzzifier(output: &Output<'_>, format: Format) -> Result<&'static str, String> {
    let name = quoted(output.variable.name);
    let defuzzifier = match output.defuzzifier {
        Defuzzifier::SingletonCentroid if format == Format::Fcl || output.aggregation == SNorm::Sum => {
            Defuzzifier::WeightedAverage
        }
        Defuzzifier::SingletonCentroid => {
            return Err(format!("the COGS of {name}, which aggregates equal singletons first"));
        }
        Defuzzifier::LeastMagnitudeOfMaxima | Defuzzifier::GreatestMagnitudeOfMaxima => {
            let is_least = output.defuzzifier == Defuzzifier::LeastMagnitudeOfMaxima;
            let [min, max] = output.variable.range;
            refuse_if(min < 0.0 && max > 0.0, || {
                let word = if is_least { "som" } else { "lom" };
                format!(
                    "MATLAB's {word} for {name}, which goes by magnitude, over a range on both sides of 0"
                )
            })?;
            if is_least == (min >= 0.0) {
                Defuzzifier::SmallestOfMaxima
            } else {
                Defuzzifier::LargestOfMaxima
            }
        }
        other => other,
    };
    Some(spelling(DEFUZZIFIERS, defuzzifier, format))
        .filter(|word| !word.is_empty())
        .ok_or_else(|| format!("the defuzzifier {defuzzifier:?} of {name}"))
}

/// FIS and FCL cannot switch a part off, nor clamp an input.
pub(super) fn check_switches(design: &Design<'_>) -> Result<(), String> {
    for variable in design.variables() {
        refuse_if(!variable.is_enabled, || format!("the disabled variable {}", quoted(variable.name)))?;
    }
    for input in design.inputs {
        refuse_if(input.is_clamped, || format!("the locked range of {}", quoted(input.name)))?;
    }
    refuse_if(design.blocks.iter().any(|block| !block.is_enabled), || "a disabled block of rules".into())
}

pub(super) fn refuse_if(is_lost: bool, part: impl FnOnce() -> String) -> Result<(), String> {
    if is_lost { Err(part()) } else { Ok(()) }
}
