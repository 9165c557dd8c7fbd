//! Numbers and names as a person reads them.

/// To at most this many decimals.
pub fn number(value: f64, decimals: usize) -> String {
    let digits = format!("{value:.decimals$}");
    let digits = if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    if digits == "-0" { "0" } else { digits }.to_owned()
}

/// To exactly this many decimals, with no sign on a zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{value:.decimals$}");
    if digits.contains(|digit| !"-0.".contains(digit)) { digits } else { digits.replace('-', "") }
}

/// A number to six figures, for a person.
pub fn brief(value: f64) -> String {
    // Adding 0 turns -0 into 0.
    let rounded = format!("{value:.5e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

pub fn degrees(radians: f64) -> String {
    format!("{}°", number(radians.to_degrees(), 1))
}

pub fn unit(is_grid: bool) -> &'static str {
    if is_grid { "cells" } else { "m" }
}

/// A size with its unit.
pub fn size(value: f64, is_grid: bool) -> String {
    match number(value, size_decimals(value)).as_str() {
        "1" if is_grid => "1 cell".to_owned(),
        number => format!("{number} {}", unit(is_grid)),
    }
}

/// Rounds down, so that a limit still holds if the user types the printed value back in.
pub fn size_rounded_down(value: f64, is_grid: bool) -> String {
    let steps = 10f64.powi(size_decimals(value) as i32);
    size((value * steps).floor() / steps, is_grid)
}

/// A size below a millimetre gets two significant figures, so that it does not print as 0.
fn size_decimals(value: f64) -> usize {
    if value > 0.0 && value < 1e-3 { (1.0 - value.log10().floor()).min(12.0) as usize } else { 3 }
}

/// What one of `count` stops is called.
pub fn stop_name(stop: usize, count: usize) -> String {
    match stop {
        _ if count == 1 => "the place".to_owned(),
        0 => "the start".to_owned(),
        _ if stop + 1 == count => "the goal".to_owned(),
        _ => format!("via point {stop}"),
    }
}

/// Movers are numbered from 1, in the order of the scene's file.
pub fn mover_name(index: usize) -> String {
    format!("mover {}", index + 1)
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// A count with its noun, whose plural ends in s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
