//! Builds the mesh: a constrained Delaunay triangulation of the simplified outlines, with the pockets' own
//! triangles hung on the chords. The only module that knows `spade`.

use std::collections::HashMap;

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use wayfold_geom::Point;
use wayfold_map::MAX_SPAN;

use super::mesh::{Exit, HalfEdge, Mesh, Pocket};
use crate::inflated::{Inflated, place_key};
use crate::shortest::chords::{Chords, Face};
use crate::shortest::table::NONE;

type Delaunay = ConstrainedDelaunayTriangulation<Point2<f64>>;

pub(super) fn triangulate(inflated: &Inflated, chords: &Chords) -> Mesh {
    let vertices = Vertices::new(inflated, chords);
    let faces = || chords.outlines.iter().flatten();
    let constraints = faces().map(|face| vertices.ends(face)).collect();
    let places = vertices.places.iter().map(|place| Point2::new(place.x, place.y)).collect();
    let delaunay = Delaunay::bulk_load_cdt(places, constraints).expect("a field's corners are finite");

    // Face 0 is the outside of the frame; half-edge `3 * (face - 1) + i` runs from a face's corner `i`.
    let mut half_edge_of = vec![NONE; delaunay.num_directed_edges()];
    for (triangle, face) in delaunay.inner_faces().enumerate() {
        for (i, edge) in face.adjacent_edges().iter().enumerate() {
            half_edge_of[edge.index()] = (3 * triangle + i) as u32;
        }
    }
    let mut mesh =
        Mesh::new(inflated.walls.len(), 3 * (delaunay.num_inner_faces() + chords.ears.len()), chords.depth);
    for face in delaunay.inner_faces() {
        let edges = face.adjacent_edges();
        let twins = edges.map(|edge| half_edge_of[edge.rev().index()]);
        let exits: [_; 3] =
            std::array::from_fn(|i| match edges[i].is_constraint_edge() || twins[i] == NONE {
                true => Exit::WALL,
                false => Exit::open(twins[i]),
            });
        let corners =
            edges.map(|edge| (vertices.places[edge.from().index()], vertices.corners[edge.from().index()]));
        mesh.edges.extend(HalfEdge::of_triangle(corners, exits, twins));
    }
    mesh.mark_free(!inflated.field.is_bounded());

    let directed = delaunay.directed_edges().filter(|edge| edge.is_constraint_edge());
    let sides: HashMap<_, _> =
        directed.map(|e| ([e.from().index(), e.to().index()], half_edge_of[e.index()])).collect();
    for face in faces() {
        // A wall is missing only if a corner lies on it, and then its own corner keeps any free triangle.
        if let Some(&outside) = sides.get(&vertices.ends(face)) {
            mesh.home[face.from as usize] = outside / 3;
            hang_pocket(inflated, chords, &mut mesh, *face, outside);
        }
    }
    mesh
}

/// The distinct places of the simplified outlines' corners, then four that frame the whole field.
struct Vertices {
    places: Vec<Point>,
    corners: Vec<u32>,
    of_corner: Vec<u32>,
}

impl Vertices {
    fn new(inflated: &Inflated, chords: &Chords) -> Self {
        let walls = &*inflated.walls;
        let mut corners: Vec<_> = chords.outlines.iter().flatten().map(|face| face.from).collect();
        corners.sort_unstable_by_key(|&corner| place_key(walls, corner));
        let mut vertices =
            Self { places: Vec::new(), corners: Vec::new(), of_corner: vec![NONE; walls.len()] };
        for twins in corners.chunk_by(|&a, &b| walls.corner(a) == walls.corner(b)) {
            twins
                .iter()
                .for_each(|&corner| vertices.of_corner[corner as usize] = vertices.places.len() as u32);
            // Of corners at one place, at most one juts out so that a route could bend round it.
            let corner =
                twins[1..].iter().copied().find(|&corner| walls.is_convex(corner)).unwrap_or(twins[0]);
            vertices.places.push(walls.corner(corner));
            vertices.corners.push(corner);
        }
        let margin = if inflated.field.is_bounded() { 1.0 } else { 4.0 * MAX_SPAN };
        vertices.places.extend(walls.bounds().grown(margin).corners());
        vertices.corners.extend([walls.len() as u32; 4]);
        vertices
    }

    fn ends(&self, face: &Face) -> [usize; 2] {
        [face.from, face.to].map(|corner| self.of_corner[corner as usize] as usize)
    }
}

/// Adds the triangles under a chord, if `chord` is one. `outside` is the half-edge along it.
fn hang_pocket(inflated: &Inflated, chords: &Chords, mesh: &mut Mesh, chord: Face, outside: u32) {
    if chord.ear.is_none() {
        return;
    }
    let (pocket, first) = (mesh.pockets.len() as u32, mesh.edges.len() as u32 / 3);
    let mut waiting = vec![(chord, outside)];
    while let Some((face, above)) = waiting.pop() {
        let Some(ear) = face.ear else {
            mesh.pockets_at[face.from as usize][1] = pocket;
            mesh.pockets_at[face.to as usize][0] = pocket;
            continue;
        };
        let [left, right] = chords.ears[ear as usize];
        let base = mesh.edges.len() as u32;
        let corners = [right.to, left.from, left.to].map(|corner| (inflated.walls.corner(corner), corner));
        mesh.edges.extend(HalfEdge::of_triangle(
            corners,
            [Exit::open(above), Exit::WALL, Exit::WALL],
            [NONE; 3],
        ));
        mesh.set_exit(above, if above == outside { Exit::chord(base) } else { Exit::open(base) });
        mesh.home[left.to as usize] = base / 3;
        waiting.extend([(left, base + 1), (right, base + 2)]);
    }
    mesh.pockets
        .push(Pocket { chord: Exit::chord(3 * first), triangles: first..mesh.edges.len() as u32 / 3 });
}
