//! A drawing's entities as obstacles, with its blocks put in place and its curves made into chords.

use std::collections::{BTreeSet, HashMap};
use std::f64::consts::TAU;

use dxf::entities::{Ellipse, Entity, EntityType, Insert, Spline};
use dxf::{Block, Drawing};
use wayfold_geom::nalgebra::{Matrix2, Matrix3};
use wayfold_geom::{Point, Vector, direction, heading, left_of};
use wayfold_map::Obstacle;

use super::hatch;
use super::layers::Layers;
use super::records::Record;
use crate::error::{ParseError, quoted};
use crate::read::indoor::strips;
use crate::read::trajectory::Trajectory;

/// In metres: how far a chord may be from its arc.
const CHORD_ERROR: f64 = 5e-4;
const MOST_CHORDS: f64 = 4096.0;

/// Of blocks within blocks.
const DEEPEST: usize = 32;

/// Of entities and corners together, once every block is in place.
const MOST_PARTS: usize = 10_000_000;

#[derive(Default)]
pub(super) struct Walls {
    pub obstacles: Vec<Obstacle>,
    /// The layers that they came from.
    pub layers: BTreeSet<String>,
}

struct Reader<'a> {
    blocks: HashMap<String, &'a Block>,
    unparsed: &'a [Record<'a>],
    layers: &'a Layers<'a>,
    walls: Walls,
    parts: usize,
}

/// From an entity's coordinates to the map's.
#[derive(Clone, Copy)]
struct Placing(Matrix3<f64>);

/// A corner of a polyline, with the bulge and the width of the edge that follows.
type Corner = (Point, f64, f64);

pub(super) fn walls(
    drawing: &Drawing,
    unparsed: &[Record<'_>],
    layers: &Layers<'_>,
    metres_a_unit: f64,
) -> Result<Walls, ParseError> {
    let blocks = drawing.blocks().map(|block| (block.name.to_uppercase(), block)).collect();
    let mut reader = Reader { blocks, unparsed, layers, walls: Walls::default(), parts: 0 };
    for entity in drawing.entities().filter(|entity| !entity.common.is_in_paper_space) {
        reader.add(entity, Placing(Matrix3::new_scaling(metres_a_unit)), "0", 0)?;
    }
    Ok(reader.walls)
}

fn flat(point: &dxf::Point) -> Point {
    Point::new(point.x, point.y)
}

impl Placing {
    fn then(self, inner: Matrix3<f64>) -> Self {
        Self(self.0 * inner)
    }

    /// For an entity in a plane of its own, by DXF's arbitrary axis algorithm. A mirrored arc has the normal -z.
    fn in_plane(self, normal: &dxf::Vector) -> Self {
        use wayfold_geom::nalgebra::Vector3;
        let z = Vector3::new(normal.x, normal.y, normal.z).try_normalize(0.0).unwrap_or(Vector3::z());
        let x = if z.xy().amax() < 1.0 / 64.0 { Vector3::y() } else { Vector3::z() }.cross(&z).normalize();
        self.then(Matrix2::from_columns(&[x.xy(), z.cross(&x).xy()]).to_homogeneous())
    }

    fn place(self, point: Point) -> Point {
        self.0.transform_point(&point)
    }

    /// The most metres that a unit becomes.
    fn scale(self) -> f64 {
        [Vector::x(), Vector::y()]
            .map(|axis| self.0.transform_vector(&axis).norm())
            .into_iter()
            .fold(0.0, f64::max)
    }

    /// Points along an ellipse with these half axes, from one parameter by a signed sweep.
    fn arc(self, center: Point, axes: [Vector; 2], start: f64, sweep: f64) -> Vec<Point> {
        let radius = axes[0].norm().max(axes[1].norm()) * self.scale();
        let chords = (sweep.abs() * (radius / (8.0 * CHORD_ERROR)).sqrt()).ceil().clamp(1.0, MOST_CHORDS);
        let at = |i: u32| Matrix2::from_columns(&axes) * direction(start + sweep * f64::from(i) / chords);
        (0..=chords as u32).map(|i| self.place(center + at(i))).collect()
    }

    fn circle(self, center: Point, radius: f64, start: f64, sweep: f64) -> Vec<Point> {
        self.arc(center, [Vector::x() * radius, Vector::y() * radius], start, sweep)
    }

    fn line(self, points: &[&dxf::Point]) -> Vec<Point> {
        points.iter().map(|it| self.place(flat(it))).collect()
    }

    fn polyline(self, corners: &[Corner], is_closed: bool) -> Vec<Obstacle> {
        let ends = corners.iter().skip(1).chain(corners.first().filter(|_| is_closed));
        let edge = |(&(from, bulge, width), &(to, ..)): (&Corner, &Corner)| {
            // A bulge is the tangent of a quarter of the arc's angle.
            let center = from + (to - from) / 2.0 + left_of(to - from) * ((1.0 / bulge - bulge) / 4.0);
            let line = match bulge.abs() > 1e-6 {
                true => self.circle(
                    center,
                    (from - center).norm(),
                    heading(from - center),
                    4.0 * libm::atan(bulge),
                ),
                false => vec![self.place(from), self.place(to)],
            };
            match width > 0.0 {
                true => {
                    strips(&line, width * self.scale() / 2.0).into_iter().map(Obstacle::Polygon).collect()
                }
                false => vec![Obstacle::Line(line)],
            }
        };
        corners.iter().zip(ends).flat_map(edge).collect()
    }

    fn ellipse(self, ellipse: &Ellipse) -> Vec<Point> {
        let major = Vector::new(ellipse.major_axis.x, ellipse.major_axis.y);
        let minor = left_of(major) * ellipse.minor_axis_ratio * ellipse.normal.z;
        let sweep = anticlockwise(ellipse.end_parameter - ellipse.start_parameter);
        self.arc(flat(&ellipse.center), [major, minor], ellipse.start_parameter, sweep)
    }

    /// One that has only fit points is the line through them.
    fn spline(self, spline: &Spline) -> Result<Vec<Point>, String> {
        if spline.control_points.is_empty() {
            return Ok(self.line(&spline.fit_points.iter().collect::<Vec<_>>()));
        }
        let weights = spline.weight_values.iter().copied().chain(std::iter::repeat(1.0));
        let points = spline.control_points.iter().map(|it| self.place(flat(it))).zip(weights).collect();
        let curve =
            Trajectory::new(Some(spline.degree_of_curve.into()), Some(spline.knot_values.clone()), points);
        Ok(curve.tangents(MOST_PARTS / 10)?.into_iter().map(|pose| pose.position).collect())
    }

    /// Of an entity that the parser does not know.
    fn unparsed_shapes(self, record: &Record<'_>) -> Result<Vec<Obstacle>, ParseError> {
        let (kind, line) = (record[0].value, record[0].line);
        if kind != "HATCH" {
            return Err(ParseError::on_line(
                line,
                not_read(&format!("an entity of the type {}", quoted(kind))),
            ));
        }
        let (normal, edges) = hatch::boundary(record)?;
        let shapes: Result<Vec<_>, _> =
            edges.iter().map(|edge| self.in_plane(&normal).shapes(edge)).collect();
        Ok(shapes.map_err(|cause| ParseError::on_line(line, cause))?.concat())
    }

    fn shapes(self, entity: &EntityType) -> Result<Vec<Obstacle>, String> {
        let quadrangle =
            |normal, corners: [&dxf::Point; 4]| Obstacle::polygon(self.in_plane(normal).line(&corners));
        Ok(vec![match entity {
            EntityType::Line(it) => Obstacle::Line(self.line(&[&it.p1, &it.p2])),
            EntityType::Circle(it) => {
                Obstacle::Line(self.in_plane(&it.normal).circle(flat(&it.center), it.radius, 0.0, TAU))
            }
            EntityType::Arc(it) => {
                let (start, sweep) = (
                    it.start_angle.to_radians(),
                    anticlockwise((it.end_angle - it.start_angle).to_radians()),
                );
                Obstacle::Line(self.in_plane(&it.normal).circle(flat(&it.center), it.radius, start, sweep))
            }
            EntityType::Ellipse(it) => Obstacle::Line(self.ellipse(it)),
            EntityType::Spline(it) => Obstacle::Line(self.spline(it)?),
            EntityType::LwPolyline(it) => {
                let width = |at: &dxf::LwPolylineVertex| {
                    it.constant_width.max(at.starting_width).max(at.ending_width)
                };
                let corners: Vec<_> =
                    it.vertices.iter().map(|at| (Point::new(at.x, at.y), at.bulge, width(at))).collect();
                return Ok(self.in_plane(&it.extrusion_direction).polyline(&corners, it.is_closed()));
            }
            EntityType::Polyline(it) if !it.is_polyface_mesh() && !it.is_3d_polygon_mesh() => {
                let usual = it.default_starting_width.max(it.default_ending_width);
                let drawn = it.vertices().filter(|at| !at.is_spline_frame_control_point());
                let corners = drawn.map(|at| {
                    (flat(&at.location), at.bulge, usual.max(at.starting_width).max(at.ending_width))
                });
                return Ok(self.in_plane(&it.normal).polyline(&corners.collect::<Vec<_>>(), it.is_closed()));
            }
            // Their corners are in the order of a Z.
            EntityType::Solid(it) => quadrangle(
                &it.extrusion_direction,
                [&it.first_corner, &it.second_corner, &it.fourth_corner, &it.third_corner],
            ),
            EntityType::Trace(it) => quadrangle(
                &it.extrusion_direction,
                [&it.first_corner, &it.second_corner, &it.fourth_corner, &it.third_corner],
            ),
            EntityType::Polyline(_) => return Err(not_read("a mesh")),
            _ => return Ok(Vec::new()),
        }])
    }
}

fn not_read(what: &str) -> String {
    format!("{what} is not read; explode it, or skip its layer")
}

/// No sweep at all is a whole turn.
fn anticlockwise(sweep: f64) -> f64 {
    Some(sweep.rem_euclid(TAU)).filter(|&sweep| sweep > 1e-6).unwrap_or(TAU)
}

impl Reader<'_> {
    /// Within a block, what is on layer 0 is on the layer of its insert.
    fn add(
        &mut self,
        entity: &Entity,
        placing: Placing,
        inherited: &str,
        depth: usize,
    ) -> Result<(), ParseError> {
        let layer = if entity.common.layer == "0" {
            inherited.to_owned()
        } else {
            entity.common.layer.to_uppercase()
        };
        self.count(1)?;
        match &entity.specific {
            _ if !entity.common.is_visible || self.layers.is_skipped(&layer) => Ok(()),
            EntityType::Insert(insert) => self.insert(insert, placing, &layer, depth),
            _ if !self.layers.is_wanted(&layer) => Ok(()),
            other => {
                let shapes = match other {
                    EntityType::ModelPoint(it) => {
                        placing.unparsed_shapes(&self.unparsed[it.location.x as usize])
                    }
                    _ => placing.shapes(other).map_err(ParseError::new),
                };
                let shapes = shapes.map_err(|it| it.at(format_args!("layer {}", quoted(&layer))))?;
                self.count(
                    shapes.iter().map(|it| if let Obstacle::Line(line) = it { line.len() } else { 4 }).sum(),
                )?;
                self.walls.layers.extend((!shapes.is_empty()).then_some(layer));
                self.walls.obstacles.extend(shapes);
                Ok(())
            }
        }
    }

    fn count(&mut self, parts: usize) -> Result<(), ParseError> {
        self.parts += parts;
        let cause = || {
            ParseError::new(format!(
                "with its blocks in place, it has more than the limit of {MOST_PARTS} entities and corners"
            ))
        };
        if self.parts > MOST_PARTS { Err(cause()) } else { Ok(()) }
    }

    fn insert(
        &mut self,
        insert: &Insert,
        placing: Placing,
        layer: &str,
        depth: usize,
    ) -> Result<(), ParseError> {
        let refusal = |cause: &str| ParseError::new(format!("the block {} {cause}", quoted(&insert.name)));
        let block = *self
            .blocks
            .get(&insert.name.to_uppercase())
            .ok_or_else(|| refusal("is inserted, but not defined"))?;
        if block.is_xref() && block.entities.is_empty() && self.layers.is_wanted(layer) {
            return Err(refusal("is in another file; bind it, or skip its layer"));
        } else if depth == DEEPEST {
            return Err(refusal(&format!(
                "is nested deeper than the limit of {DEEPEST}; does it hold itself?"
            )));
        }
        let ahead = direction(insert.rotation.to_radians());
        let turned = Matrix2::from_columns(&[ahead, left_of(ahead)])
            .to_homogeneous()
            .append_translation(&flat(&insert.location).coords);
        let scaled =
            Matrix3::new_nonuniform_scaling(&Vector::new(insert.x_scale_factor, insert.y_scale_factor))
                .prepend_translation(&-flat(&block.base_point).coords);
        let [columns, rows] = [insert.column_count, insert.row_count].map(|count| i32::from(count).max(1));
        self.count((columns * rows) as usize)?;
        for cell in 0..columns * rows {
            let shift = Vector::new(
                f64::from(cell % columns) * insert.column_spacing,
                f64::from(cell / columns) * insert.row_spacing,
            );
            let own = placing
                .in_plane(&insert.extrusion_direction)
                .then(turned)
                .then(scaled.append_translation(&shift));
            block.entities.iter().try_for_each(|entity| self.add(entity, own, layer, depth + 1))?;
        }
        Ok(())
    }
}
