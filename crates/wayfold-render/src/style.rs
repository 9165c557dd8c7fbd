//! Colours, and how a shape is painted.

/// An sRGB colour with an opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    pub(crate) rgb: [u8; 3],
    pub(crate) alpha: u8,
}

impl Color {
    /// The colour of an empty drawing.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self { rgb: [red, green, blue], alpha: u8::MAX }
    }

    /// The same colour with an opacity from 0 to 1.
    pub const fn with_opacity(self, opacity: f64) -> Self {
        Self { alpha: (opacity * 255.0).round() as u8, ..self }
    }

    /// The colour a `fraction` of the way to `other`.
    pub fn mixed(self, other: Self, fraction: f64) -> Self {
        let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * fraction).round() as u8;
        Self {
            rgb: std::array::from_fn(|i| mix(self.rgb[i], other.rgb[i])),
            alpha: mix(self.alpha, other.alpha),
        }
    }
}

/// A fill, a stroke over it, or both. Strokes have round caps and joins, so a wide stroke shows the area that a disc
/// sweeps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Style {
    pub(crate) fill: Option<Color>,
    pub(crate) stroke: Option<Stroke>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub color: Color,
    pub width: f64,
    is_dashed: bool,
    pub is_to_scale: bool,
}

impl Style {
    /// Paints the inside.
    pub const fn fill(color: Color) -> Self {
        Self { fill: Some(color), stroke: None }
    }

    /// Paints the outline, `width` pixels wide.
    pub const fn stroke(color: Color, width: f64) -> Self {
        Self { fill: None, stroke: None }.with_stroke(color, width)
    }

    /// Paints the outline as well, unless `width` is not a positive number.
    pub const fn with_stroke(self, color: Color, width: f64) -> Self {
        let is_visible = width > 0.0 && width.is_finite();
        Self {
            stroke: if is_visible {
                Some(Stroke { color, width, is_dashed: false, is_to_scale: false })
            } else {
                None
            },
            ..self
        }
    }

    /// Makes the stroke grow when a web page zooms in. Use it when the width stands for a real size.
    pub const fn to_scale(mut self) -> Self {
        if let Some(stroke) = &mut self.stroke {
            stroke.is_to_scale = true;
        }
        self
    }

    /// Breaks the stroke into dashes.
    pub const fn dashed(mut self) -> Self {
        if let Some(stroke) = &mut self.stroke {
            stroke.is_dashed = true;
        }
        self
    }
}

impl Stroke {
    /// The length of each dash, and of the space after it.
    pub fn dash(&self) -> Option<f64> {
        self.is_dashed.then_some(3.0 * self.width.max(1.0))
    }
}
