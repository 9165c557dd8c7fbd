//! The obstacle points in a planner's map, as they change through a run.

use std::collections::{BTreeMap, HashMap};

use wayfold_geom::Point;
use wayfold_render::{Drawing, Shape, Style, Viewer};

use crate::draw::palette;

/// The name of the layer.
pub const MEMORY: &str = "memory";
pub const SURFACE: Style = Style::stroke(palette::INK, 3.0);

/// When each obstacle point was added to the planner's map, and when it was removed.
#[derive(Default)]
pub struct Surfaces {
    /// The key is the bits of the point's coordinates in the planner's map.
    held: HashMap<[u64; 2], Held>,
    gone: Vec<(Held, usize)>,
}

#[derive(Clone, Copy)]
struct Held {
    in_world: Point,
    first: usize,
    last: usize,
}

impl Surfaces {
    /// Records all the points that the planner has at a moment. Each is drawn where `to_world` put it when it first
    /// appeared.
    pub fn note(
        &mut self,
        moment: usize,
        points: impl Iterator<Item = Point>,
        to_world: impl Fn(Point) -> Point,
    ) {
        for point in points {
            let new = || Held { in_world: to_world(point), first: moment, last: moment };
            self.held.entry([point.x, point.y].map(f64::to_bits)).or_insert_with(new).last = moment;
        }
        self.gone.extend(self.held.extract_if(|_, held| held.last < moment).map(|(_, held)| (held, moment)));
    }

    pub fn show(self, viewer: &mut Viewer) {
        let (view, mut groups) = (viewer.view(), BTreeMap::<_, Vec<_>>::new());
        let gone = self.gone.into_iter().map(|(held, until)| (held, Some(until)));
        for (held, until) in self.held.into_values().map(|held| (held, None)).chain(gone) {
            groups.entry((held.first, until)).or_default().push(view.pixel(held.in_world));
        }
        for ((first, until), mut pixels) in groups {
            // So that the same run gives the same file.
            pixels.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
            let draw = |drawing: &mut Drawing| {
                drawing.on_layer(MEMORY, |drawing| drawing.draw(Shape::dots(pixels), SURFACE));
            };
            match until {
                Some(until) => viewer.show(first..until, draw),
                None => viewer.show(first.., draw),
            }
        }
    }
}
