//! One drawing list, written as SVG or PNG, as a frame of an animated GIF, or as part of a web page.
//!
//! A [`Drawing`] is in pixels, with y down. A [`Viewport`] takes world coordinates to pixels in `f64`, so a map
//! that is far from its origin loses nothing.
//!
//! ```
//! use wayfold_geom::{Bounds, Point};
//! use wayfold_map::{Field, Obstacle};
//! use wayfold_render::{Color, Drawing, Style, Text, Viewport, YAxis};
//!
//! let field = Field::builder().obstacle(Obstacle::Disc { center: Point::new(4.0, 3.0), radius: 1.0 }).build()?;
//! let mut drawing = Drawing::new(400, 300);
//! let view = Viewport::fit(field.bounds().grown(2.0), drawing.bounds(), YAxis::Up);
//! drawing.draw(view.obstacles(&field), Style::fill(Color::hex(0x334155)));
//! drawing.write(Text::new("A pillar", Point::new(10.0, 20.0), 16.0, Color::hex(0x000000)));
//! assert!(drawing.svg().contains(">A pillar</text>"));
//! assert!(drawing.png().starts_with(b"\x89PNG"));
//! # Ok::<(), wayfold_map::MapError>(())
//! ```
//!
//! Text is set in DejaVu Sans, which is compiled in, so no font need be installed. Its licence, that of
//! Bitstream Vera, is permissive and asks that its notice go with any copy: see `FONT-LICENSE`.

mod clip;
mod drawing;
mod gif;
mod html;
mod png;
mod shape;
mod style;
mod svg;
mod text;
mod viewport;

pub use drawing::Drawing;
pub use gif::Animation;
pub use html::{Moment, Viewer};
pub use shape::Shape;
pub use style::{Color, Style};
pub use text::{Align, Text};
pub use viewport::{Viewport, YAxis};
