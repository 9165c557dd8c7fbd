//! Where a function changes sign.

/// Every third step halves the bracket, so these are always enough for the digits of an `f64`.
const MOST_STEPS: u32 = 3 * f64::MANTISSA_DIGITS;

/// The last place from `inside` towards `outside` where `margin` is 0 or more, and the first where it is not.
///
/// This is the Illinois method: false position, in which an end's value is halved if the other end moves twice in a
/// row.
pub(super) fn boundary(inside: f64, outside: f64, margin: impl Fn(f64) -> f64) -> [f64; 2] {
    let (mut ends, mut margins, mut moved) = ([inside, outside], [margin(inside), margin(outside)], None);
    let tolerance = f64::EPSILON * inside.abs().max(outside.abs());
    for step in 1..=MOST_STEPS {
        let width = ends[1] - ends[0];
        let (least, guess) = (tolerance / width.abs(), margins[0] / (margins[0] - margins[1]));
        if least >= 0.5 {
            break;
        }
        let share = if step % 3 == 0 || guess.is_nan() { 0.5 } else { guess.max(least).min(1.0 - least) };
        let x = ends[0] + share * width;
        let margin = margin(x);
        let side = usize::from(margin < 0.0);
        (ends[side], margins[side]) = (x, margin);
        if moved.replace(side) == Some(side) {
            margins[1 - side] /= 2.0;
        }
    }
    ends
}
