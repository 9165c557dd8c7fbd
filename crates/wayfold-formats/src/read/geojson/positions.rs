//! One geometry's `coordinates`. They may come before its `type`, so they are held flat until that is known.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use wayfold_geom::Point;
use wayfold_map::{Obstacle, Polygon};

/// These limits keep the memory under 1 GB until a file that is too large is refused.
const MOST_SHAPES: usize = 4_000_000;
const MOST_POSITIONS: usize = 20_000_000;

/// Polygons, rings, positions, numbers.
const DEEPEST: usize = 4;

const SHORT_POSITION: &str = "a position needs two numbers";
const WRONG_NESTING: &str = "the lists in `coordinates` are not nested as the geometry's `type` needs";

/// How much of a file has been read.
#[derive(Default)]
pub(super) struct Count {
    /// Points, lines and rings.
    shapes: usize,
    positions: usize,
}

impl Count {
    fn is_within_limits(&self) -> bool {
        self.positions <= MOST_POSITIONS && self.shapes <= MOST_SHAPES
    }

    fn check(&self) -> Result<(), String> {
        let limits = [(self.positions, MOST_POSITIONS, "positions"), (self.shapes, MOST_SHAPES, "shapes")];
        limits.iter().find(|(count, most, _)| count > most).map_or(Ok(()), |(count, most, name)| {
            Err(format!("the file has {count} {name} so far; the limit is {most}"))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum GeometryType {
    Point,
    MultiPoint,
    LineString,
    MultiLineString,
    Polygon,
    MultiPolygon,
    GeometryCollection,
}

#[derive(Clone, Copy, Default)]
struct List {
    length: u32,
    holds_positions: bool,
}

/// Positions, and the lists above them, each in the order in which they begin.
#[derive(Default)]
pub(super) struct Positions {
    points: Vec<Point>,
    lists: Vec<List>,
}

impl Positions {
    /// Past a limit nothing more is kept, but the counting goes on, so that the error tells the size.
    pub fn reader<'a>(&'a mut self, count: &'a mut Count) -> Nested<'a> {
        Nested { kept: self, count, depth: 0 }
    }

    pub fn add_to(
        self,
        obstacles: &mut Vec<Obstacle>,
        kind: GeometryType,
        count: &mut Count,
    ) -> Result<(), String> {
        if matches!(kind, GeometryType::Point | GeometryType::MultiPoint) {
            count.shapes += self.points.len().saturating_sub(self.lists.len());
        }
        count.check()?;
        let mut rest = Unread { points: &self.points, lists: &self.lists };
        let post = |&point: &Point| Obstacle::Line(vec![point]);
        match kind {
            GeometryType::Point if self.lists.is_empty() => obstacles.extend(self.points.iter().map(post)),
            // RFC 7946, section 3.1: empty coordinates may stand for no geometry.
            GeometryType::Point if self.points.is_empty() && self.lists.len() == 1 => {}
            GeometryType::Point if self.points.is_empty() => return Err(SHORT_POSITION.to_owned()),
            GeometryType::Point => return Err(WRONG_NESTING.to_owned()),
            GeometryType::MultiPoint => obstacles.extend(rest.line()?.iter().map(post)),
            GeometryType::LineString => obstacles.push(Obstacle::Line(rest.line()?.to_vec())),
            GeometryType::MultiLineString => {
                for _ in 0..rest.list(false)? {
                    obstacles.push(Obstacle::Line(rest.line()?.to_vec()));
                }
            }
            GeometryType::Polygon => obstacles.push(rest.polygon()?),
            GeometryType::MultiPolygon => {
                for _ in 0..rest.list(false)? {
                    obstacles.push(rest.polygon()?);
                }
            }
            GeometryType::GeometryCollection => {}
        }
        Ok(())
    }
}

struct Unread<'a> {
    points: &'a [Point],
    lists: &'a [List],
}

impl<'a> Unread<'a> {
    /// The length of the next list.
    fn list(&mut self, holds_positions: bool) -> Result<usize, &'static str> {
        let list = self.lists.split_off_first();
        let list = list.filter(|list| list.length == 0 || list.holds_positions == holds_positions);
        Ok(list.ok_or(WRONG_NESTING)?.length as usize)
    }

    fn line(&mut self) -> Result<&'a [Point], &'static str> {
        let length = self.list(true)?;
        self.points.split_off(..length).ok_or(WRONG_NESTING)
    }

    fn polygon(&mut self) -> Result<Obstacle, &'static str> {
        let rings = self.list(false)?;
        let outline = if rings == 0 { Vec::new() } else { self.line()?.to_vec() };
        let mut holes = Vec::with_capacity(rings.saturating_sub(1));
        for _ in 1..rings {
            holes.push(self.line()?.to_vec());
        }
        Ok(Obstacle::Polygon(Polygon { outline, holes }))
    }
}

/// What a value in `coordinates` turned out to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Null,
    Number(f64),
    Position,
    List,
}

/// Reads one value, within `depth` lists.
pub(super) struct Nested<'a> {
    kept: &'a mut Positions,
    count: &'a mut Count,
    depth: usize,
}

impl Nested<'_> {
    fn inner(&mut self) -> Nested<'_> {
        Nested { kept: self.kept, count: self.count, depth: self.depth + 1 }
    }

    fn finish_position<'de, A: SeqAccess<'de>>(self, x: f64, mut rest: A) -> Result<Item, A::Error> {
        let y = rest.next_element()?.ok_or_else(|| de::Error::custom(SHORT_POSITION))?;
        while rest.next_element::<f64>()?.is_some() {}
        self.count.positions += 1;
        if self.count.is_within_limits() {
            self.kept.points.push(Point::new(x, y));
        }
        Ok(Item::Position)
    }
}

impl<'de> DeserializeSeed<'de> for Nested<'_> {
    type Value = Item;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Item, D::Error> {
        value.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Nested<'_> {
    type Value = Item;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("coordinates")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Item, E> {
        if self.depth == 0 { Ok(Item::Null) } else { Err(E::custom(SHORT_POSITION)) }
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Item, E> {
        if self.depth == 0 { Err(E::custom(SHORT_POSITION)) } else { Ok(Item::Number(number)) }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Item, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Item, E> {
        self.visit_f64(number as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Item, A::Error> {
        if self.depth == DEEPEST {
            return Err(de::Error::custom(WRONG_NESTING));
        }
        let place = self.kept.lists.len();
        self.kept.lists.push(List::default());
        let first = items.next_element_seed(self.inner())?;
        if let Some(Item::Number(x)) = first {
            self.kept.lists.pop();
            return self.finish_position(x, items);
        }
        let (mut length, mut next) = (0, first);
        while next.is_some() {
            if next != first {
                return Err(de::Error::custom("a list in `coordinates` mixes positions with other things"));
            }
            length += 1;
            next = items.next_element_seed(self.inner())?;
        }
        self.count.shapes += usize::from(first != Some(Item::List));
        self.kept.lists[place] = List { length, holds_positions: first == Some(Item::Position) };
        if !self.count.is_within_limits() {
            self.kept.lists.truncate(place);
        }
        Ok(Item::List)
    }
}
