//! Moving AI grids: <https://movingai.com/benchmarks/formats.html>.

use std::io::{BufRead, BufReader, Read};

use wayfold_map::{Field, Frame, MAX_RASTER_SIDE, Raster};

use crate::Source;
use crate::error::{BARE_CARRIAGE_RETURNS, ParseError, quoted};
use crate::map_builder::MapBuilder;
use crate::source::decoded;

/// Reads row by row, so that a large map needs a bit for each cell and not a byte.
pub(super) fn read(source: &Source) -> Result<MapBuilder, ParseError> {
    let source = BufReader::new(decoded(source.open()?.0));
    let mut lines = Lines { source, line: Vec::new(), number: 0 };
    let mut raster = read_header(&mut lines)?;
    let height = raster.height();
    for row in 0..height {
        let Some((number, letters)) = lines.next()? else {
            return Err(ParseError::on_line(
                lines.number,
                format!("the file ends after {row} of {height} rows"),
            ));
        };
        check_row(letters, raster.width()).map_err(|cause| ParseError::on_line(number, cause))?;
        raster.set_row(row, letters, |&letter| !is_passable(letter));
    }
    if let Some((number, _)) = lines.next()? {
        return Err(ParseError::on_line(
            number,
            format!("there are more rows than the header's height of {height}"),
        ));
    }
    Ok(MapBuilder { is_grid: true, ..MapBuilder::new(Field::builder().raster(raster, Frame::IDENTITY)) })
}

/// Reads up to the line `map`, and gives a raster of the size that the header claims.
fn read_header(lines: &mut Lines<impl BufRead>) -> Result<Raster, ParseError> {
    let (mut width, mut height) = (None, None);
    while let Some((number, line)) = lines.next()? {
        let line = String::from_utf8_lossy(line).to_ascii_lowercase();
        if line.contains('\r') {
            return Err(ParseError::on_line(number, BARE_CARRIAGE_RETURNS));
        }
        let size = |word: &str| {
            let cause = || format!("{} is not a size from 1 to {MAX_RASTER_SIDE} cells", quoted(word));
            let size = word.parse().ok().filter(|size| (1..=MAX_RASTER_SIDE).contains(size));
            size.ok_or_else(|| ParseError::on_line(number, cause()))
        };
        match (&line.split_whitespace().collect::<Vec<_>>()[..], width.zip(height)) {
            (["type", ..], _) => {}
            (["width", word], _) => width = Some(size(word)?),
            (["height", word], _) => height = Some(size(word)?),
            (["map"], Some((width, height))) => return Ok(Raster::blocked(width, height)?),
            _ => {
                let cause =
                    format!("expected `type`, `height N`, `width N` and then `map`, not {}", quoted(&line));
                return Err(ParseError::on_line(number, cause));
            }
        }
    }
    Err(ParseError::new("the file ends before the line `map` that closes its header"))
}

fn check_row(letters: &[u8], width: usize) -> Result<(), String> {
    let is_terrain = |letter| is_passable(letter) | is_blocked(letter);
    // A fold has no early exit, so it is vectorised.
    if !letters.iter().fold(true, |all, &letter| all & is_terrain(letter)) {
        let column = letters.iter().take_while(|&&letter| is_terrain(letter)).count();
        let letter = String::from_utf8_lossy(&letters[column..]).chars().next().unwrap_or_default();
        Err(format!(
            "column {} is {letter:?}; a cell is one of . G S (free) or @ O T W (blocked)",
            column + 1
        ))
    } else if letters.len() != width {
        Err(format!("the row has {} cells, but the header's width is {width}", letters.len()))
    } else {
        Ok(())
    }
}

fn is_passable(letter: u8) -> bool {
    (letter == b'.') | (letter == b'G') | (letter == b'S')
}

fn is_blocked(letter: u8) -> bool {
    (letter == b'@') | (letter == b'O') | (letter == b'T') | (letter == b'W')
}

struct Lines<R> {
    source: R,
    line: Vec<u8>,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// The next line that is not blank, trimmed, with its number.
    fn next(&mut self) -> Result<Option<(usize, &[u8])>, ParseError> {
        const MOST_BYTES: usize = 2 * MAX_RASTER_SIDE;
        loop {
            self.line.clear();
            let length = self.source.by_ref().take(MOST_BYTES as u64).read_until(b'\n', &mut self.line)?;
            if length == 0 {
                return Ok(None);
            }
            self.number += 1;
            if length == MOST_BYTES {
                return Err(ParseError::on_line(self.number, format!("longer than {MAX_RASTER_SIDE} cells")));
            }
            if !self.line.trim_ascii().is_empty() {
                return Ok(Some((self.number, self.line.trim_ascii())));
            }
        }
    }
}
