//! A `for` loop that works in a `const fn`.

/// Runs a body for each item of a slice and its number, since a `const fn` has no `for`.
macro_rules! each {
    ($number:ident, $item:pat in $slice:expr => $body:block) => {{
        let mut $number = 0;
        while $number < $slice.len() {
            let $item = &$slice[$number];
            $body
            $number += 1;
        }
    }};
}
pub(crate) use each;
