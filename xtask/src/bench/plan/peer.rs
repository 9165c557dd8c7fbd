//! The `polyanya` crate, set up to do its best: on a Delaunay mesh that is merged and baked.
//!
//! Its own triangulation fills free areas that an obstacle encloses, so the mesh is made here.

use anyhow::{Context, Result, ensure};
use grid_planner::{Field, Point};
use polyanya::{Coords, Layer, Mesh, Polygon, Vertex};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::measure::{Peer, Run};
use super::trips::Trip;
use crate::bench::timing::timed;

/// The crate computes in `f32`.
const ROUNDING: f64 = 1e-4;

/// What the crate takes for an obstacle among the polygons round a vertex.
const OBSTACLE: u32 = u32::MAX;

type Triangles = ConstrainedDelaunayTriangulation<Point2<f64>>;

pub fn measure(field: &Field, trips: &[Trip], ours: &Run) -> Result<Peer> {
    let (mesh, build) = timed(|| mesh(field))?;
    let place = |point: Point| Coords::on_mesh([point.x as f32, point.y as f32].into());
    let theirs = Run::new(trips, |[from, to]| {
        Ok(mesh.path(place(from), place(to)).context("polyanya finds no route")?.length.into())
    })?;
    let worst_difference = theirs.excesses_over(ours).map(f64::abs).fold(0.0, f64::max);
    ensure!(
        worst_difference <= ROUNDING,
        "a length differs from polyanya's by {worst_difference:e} of itself"
    );
    Ok(Peer { build, query: theirs.query, worst_difference })
}

fn mesh(field: &Field) -> Result<Mesh> {
    let mut mesh = Mesh { layers: vec![free_triangles(&triangulate(field)?)], ..Mesh::default() };
    while mesh.merge_polygons() {}
    mesh.update_is_one_way();
    mesh.bake();
    Ok(mesh)
}

/// The triangles, and each wall as its two vertices.
fn triangulate(field: &Field) -> Result<(Triangles, Vec<[usize; 2]>)> {
    let (walls, mut places, mut numbers) = (field.walls(), Vec::new(), std::collections::HashMap::new());
    let mut number = |corner: u32| {
        let place = field.frame().to_world(walls.corner(corner));
        *numbers.entry([place.x, place.y].map(f64::to_bits)).or_insert_with(|| {
            places.push(Point2::new(place.x, place.y));
            places.len() - 1
        })
    };
    let ends: Vec<_> = (0..walls.len() as u32).map(|wall| [number(wall), number(walls.next(wall))]).collect();
    Ok((Triangles::bulk_load_cdt(places, ends.clone())?, ends))
}

/// Free space is on the left of a wall. So the free triangles at a wall's first corner form a fan, from that wall
/// leftwards to the next. Each fan gets its own copy of the vertex, so that no route passes between cells that touch at
/// a corner.
fn free_triangles((triangles, walls): &(Triangles, Vec<[usize; 2]>)) -> Layer {
    let mut layer = Layer::default();
    let mut polygon_of_face = vec![None; triangles.num_all_faces()];
    for (vertex, ends) in (0..).zip(walls) {
        let [from, to] = ends.map(spade::handles::FixedVertexHandle::from_index);
        let wall = triangles.get_edge_from_neighbors(from, to);
        let fan = std::iter::successors(wall, |edge| Some(edge.ccw()).filter(|e| !e.is_constraint_edge()));
        let mut around = Vec::new();
        for face in fan.filter_map(|edge| edge.face().as_inner()) {
            let polygon = *polygon_of_face[face.index()].get_or_insert_with(|| {
                layer.polygons.push(Polygon::new(vec![0; 3], false));
                layer.polygons.len() - 1
            });
            let slot = face.vertices().iter().take_while(|other| other.fix() != from).count();
            layer.polygons[polygon].vertices[slot] = vertex;
            around.push(polygon as u32);
        }
        around.push(OBSTACLE);
        let place = triangles.vertex(from).position();
        layer.vertices.push(Vertex::new([place.x as f32, place.y as f32].into(), around));
    }
    layer
}
