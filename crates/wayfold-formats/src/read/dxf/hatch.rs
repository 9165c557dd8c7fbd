//! The boundary of a hatch, as plain entities in the hatch's own plane.

use dxf::entities::{Arc, Ellipse, EntityType, Line, LwPolyline, Spline};
use dxf::{LwPolylineVertex, Point, Vector};

use super::records::Pair;
use crate::error::ParseError;

/// Bits of a path's type.
const POLYLINE: u32 = 2;
const TEXT_BOX: u32 = 8;

/// The normal of its plane, and its edges.
pub(super) fn boundary(record: &[Pair<'_>]) -> Result<(Vector, Vec<EntityType>), ParseError> {
    let head = Group(record);
    let normal = Vector::new(head.or(210, 0.0)?, head.or(220, 0.0)?, head.or(230, 1.0)?);
    // The paths come after their count, and before the style and the pattern.
    let paths = &record[record.iter().position(|it| it.code == 92).unwrap_or(record.len())..];
    let paths = &paths[..paths.iter().position(|it| [75, 76, 98].contains(&it.code)).unwrap_or(paths.len())];
    let mut edges = Vec::new();
    for path in Group(paths).parts(92) {
        match path.number(92)? as u32 {
            bits if bits & TEXT_BOX != 0 => {}
            bits if bits & POLYLINE != 0 => edges.push(path.polyline()?),
            _ => edges.extend(path.parts(72).map(Group::edge).collect::<Result<Vec<_>, _>>()?),
        }
    }
    Ok((normal, edges))
}

/// Some pairs in succession; at least one, unless it is only split.
#[derive(Clone, Copy)]
struct Group<'a>(&'a [Pair<'a>]);

impl Group<'_> {
    /// Each begins with a pair of this code.
    fn parts(self, code: u16) -> impl Iterator<Item = Self> {
        self.0.chunk_by(move |_, next| next.code != code).filter(move |it| it[0].code == code).map(Self)
    }

    fn all(self, code: u16) -> Result<Vec<f64>, ParseError> {
        self.0.iter().filter(|it| it.code == code).map(Pair::number).collect()
    }

    fn or(self, code: u16, default: f64) -> Result<f64, ParseError> {
        Ok(self.all(code)?.first().copied().unwrap_or(default))
    }

    fn number(self, code: u16) -> Result<f64, ParseError> {
        let lack =
            || ParseError::on_line(self.0[0].line, format!("the hatch's edge lacks the group code {code}"));
        self.all(code)?.first().copied().ok_or_else(lack)
    }

    fn point(self, code: u16) -> Result<Point, ParseError> {
        Ok(Point::new(self.number(code)?, self.number(code + 10)?, 0.0))
    }

    fn points(self, code: u16) -> Result<Vec<Point>, ParseError> {
        self.parts(code).map(|it| it.point(code)).collect()
    }

    /// It is closed, whatever its flag says.
    fn polyline(self) -> Result<EntityType, ParseError> {
        let vertex = |it: Self| {
            let Point { x, y, .. } = it.point(10)?;
            Ok(LwPolylineVertex { x, y, bulge: it.or(42, 0.0)?, ..Default::default() })
        };
        let vertices = self.parts(10).map(vertex).collect::<Result<_, ParseError>>()?;
        let mut polyline = LwPolyline { vertices, ..Default::default() };
        polyline.set_is_closed(true);
        Ok(EntityType::LwPolyline(polyline))
    }

    /// In degrees, anticlockwise. Those of a clockwise edge are saved mirrored.
    fn angles(self) -> Result<[f64; 2], ParseError> {
        let [start, end] = [self.number(50)?, self.number(51)?];
        Ok(if self.or(73, 1.0)? == 0.0 { [-end, -start] } else { [start, end] })
    }

    fn edge(self) -> Result<EntityType, ParseError> {
        Ok(match self.number(72)? {
            1.0 => EntityType::Line(Line::new(self.point(10)?, self.point(11)?)),
            2.0 => {
                let [start, end] = self.angles()?;
                EntityType::Arc(Arc::new(self.point(10)?, self.number(40)?, start, end))
            }
            3.0 => {
                let (major, ratio) = (self.point(11)?, self.number(40)?);
                let [start_parameter, end_parameter] = self
                    .angles()?
                    .map(f64::to_radians)
                    .map(|it| libm::atan2(libm::sin(it), ratio * libm::cos(it)));
                EntityType::Ellipse(Ellipse {
                    center: self.point(10)?,
                    major_axis: Vector::new(major.x, major.y, 0.0),
                    minor_axis_ratio: ratio,
                    start_parameter,
                    end_parameter,
                    ..Default::default()
                })
            }
            4.0 => EntityType::Spline(Spline {
                degree_of_curve: self.number(94)? as i32,
                knot_values: self.all(40)?,
                weight_values: self.all(42)?,
                control_points: self.points(10)?,
                fit_points: self.points(11)?,
                ..Default::default()
            }),
            _ => {
                return Err(ParseError::on_line(
                    self.0[0].line,
                    "the type of a hatch's edge must be from 1 to 4",
                ));
            }
        })
    }
}
