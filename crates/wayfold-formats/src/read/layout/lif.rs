//! VDMA's Layout Interchange Format. Actions, heights and load sets are not read.

use std::collections::HashSet;
use std::f64::consts::TAU;

use wayfold_geom::Point;
use wayfold_map::SpeedLimit;
use wayfold_map::layout::{Access, Layout, Node, Rotation, Station, VehicleType};

use super::builder::{Builder, Drawn};
use super::loose::Loose;
use super::shape::Facing;
use crate::error::{ParseError, quoted};
use crate::lane_record::{self, ROTATIONS};
use crate::read::trajectory::Trajectory;
use crate::write::layout::WAITING_PLACE;

const NODE_PROPERTIES: &str = "vehicleTypeNodeProperties";
const EDGE_PROPERTIES: &str = "vehicleTypeEdgeProperties";

const MOST_VEHICLE_TYPES: usize = 256;

struct Reader {
    builder: Builder,
    /// For each node of the file, the vehicle types that it lists.
    admitted: Vec<Vec<String>>,
    /// The nodes of the file's other layouts. An edge to one is a lift or a gate, and is left out.
    elsewhere: HashSet<String>,
    radians_a_unit: f64,
}

pub(super) fn read(root: &Loose<'_>, id: Option<&str>) -> Result<Layout, ParseError> {
    let stated = root.get("metaInformation").get("lifVersion");
    if let Some(version) =
        stated.optional(Loose::text)?.filter(|it| it.starts_with(|it| ('2'..='9').contains(&it)))
    {
        return Err(stated.error(format_args!("is {}; this program reads 1.x", quoted(&version))));
    }
    let mut layouts = root.get("layouts").items()?;
    let layout = layouts.remove(chosen(&layouts, id)?);
    let others = layouts.iter().flat_map(|it| it.get("nodes").items().unwrap_or_default());
    let (nodes, edges) = (layout.get("nodes").items()?, layout.get("edges").items()?);
    let mut reader = Reader {
        builder: Builder::default(),
        admitted: Vec::new(),
        elsewhere: others.filter_map(|node| node.get("nodeId").text().ok()).collect(),
        radians_a_unit: if is_in_degrees(&nodes, &edges) { TAU / 360.0 } else { 1.0 },
    };
    reader.builder.layout.vehicle_types = vehicle_types(&edges)?;
    nodes.iter().try_for_each(|node| reader.node(node))?;
    edges.iter().try_for_each(|edge| reader.edge(edge))?;
    layout.get("stations").items()?.iter().try_for_each(|station| reader.station(station))?;
    Ok(reader.builder.layout)
}

/// The one that is asked for, or else the only one that has edges.
fn chosen(layouts: &[Loose<'_>], id: Option<&str>) -> Result<usize, ParseError> {
    let name = |layout: &Loose<'_>| layout.get("layoutId").text().unwrap_or_default();
    let has_edges =
        |layout: &Loose<'_>| layouts.len() == 1 || layout.get("edges").items().is_ok_and(|it| !it.is_empty());
    let suits = |&i: &usize| id.map_or_else(|| has_edges(&layouts[i]), |id| name(&layouts[i]) == id);
    match (0..layouts.len()).filter(suits).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ if layouts.is_empty() => Err(ParseError::new("`layouts` is empty")),
        _ => {
            let names: Vec<_> = layouts.iter().take(20).map(|it| quoted(&name(it))).collect();
            Err(ParseError::new(format!("choose one of its layouts by its id: {}", names.join(", "))))
        }
    }
}

/// The format asks for radians, but an angle of more than a whole turn shows that a file has degrees.
fn is_in_degrees(nodes: &[Loose<'_>], edges: &[Loose<'_>]) -> bool {
    [(nodes, NODE_PROPERTIES, "theta"), (edges, EDGE_PROPERTIES, "vehicleOrientation")].iter().any(
        |(items, list, key)| {
            let mut properties = items.iter().flat_map(|it| it.get(list).items().unwrap_or_default());
            properties.any(|it| it.get(key).number().is_ok_and(|angle| angle.abs() > TAU + 0.01))
        },
    )
}

/// A type with a load restriction on any edge has two load states.
fn vehicle_types(edges: &[Loose<'_>]) -> Result<Vec<VehicleType>, ParseError> {
    let mut found = Vec::<(String, bool)>::new();
    for edge in edges {
        for properties in edge.get(EDGE_PROPERTIES).items()? {
            let (name, has_states) =
                (properties.get("vehicleTypeId").text()?, properties.has("loadRestriction"));
            match found.iter().position(|it| it.0 == name) {
                Some(known) => found[known].1 |= has_states,
                None if found.len() < MOST_VEHICLE_TYPES => found.push((name, has_states)),
                None => {
                    return Err(properties
                        .error(format_args!("is past the limit of {MOST_VEHICLE_TYPES} vehicle types")));
                }
            }
        }
    }
    let states = |(name, has_states): (String, bool)| {
        let states: &[_] = if has_states { &[Some(false), Some(true)] } else { &[None] };
        states.iter().map(move |&is_loaded| VehicleType { name: name.clone(), is_loaded })
    };
    Ok(found.into_iter().flat_map(states).collect())
}

fn place(object: &Loose<'_>) -> Result<Point, ParseError> {
    Ok(Point::new(object.get("x").number()?, object.get("y").number()?))
}

fn trajectory(object: &Loose<'_>) -> Result<Option<Trajectory>, ParseError> {
    let point = |it: &Loose<'_>| Ok((place(it)?, it.get("weight").optional(Loose::number)?.unwrap_or(1.0)));
    let points: Vec<_> =
        object.get("controlPoints").items()?.iter().map(point).collect::<Result<_, ParseError>>()?;
    let knots = object.get("knotVector").optional(|it| it.items()?.iter().map(Loose::number).collect())?;
    Ok(match points[..] {
        [] => None,
        // Two points can only make a line, whatever the degree and the knots say.
        [from, to] => Some(Trajectory::line(from.0, to.0)),
        _ => Some(Trajectory::new(object.get("degree").optional(Loose::number)?, knots, points)),
    })
}

impl Reader {
    fn angle(&self, value: &Loose<'_>) -> Result<Option<f64>, ParseError> {
        Ok(value.optional(Loose::number)?.map(|angle| (angle * self.radians_a_unit) % TAU))
    }

    fn node(&mut self, node: &Loose<'_>) -> Result<(), ParseError> {
        let (id, properties) = (node.get("nodeId").text()?, node.get(NODE_PROPERTIES).items()?);
        let headings: Vec<_> =
            properties.iter().map(|it| self.angle(&it.get("theta"))).collect::<Result<_, _>>()?;
        let heading =
            headings.first().copied().flatten().filter(|_| headings.iter().all(|it| *it == headings[0]));
        let is_waiting_place =
            node.get("nodeDescription").text().is_ok_and(|it| it.eq_ignore_ascii_case(WAITING_PLACE));
        self.admitted
            .push(properties.iter().map(|it| it.get("vehicleTypeId").text()).collect::<Result<_, _>>()?);
        let position = place(&node.get("nodePosition"))?;
        self.builder.add_node(id.clone(), Node { id, position, heading, is_waiting_place }).map(drop)
    }

    /// The node that an id names, unless it is in another layout.
    fn node_of(&self, id: &Loose<'_>) -> Result<Option<usize>, ParseError> {
        let name = id.text()?;
        match self.builder.node(&name) {
            Err(_) if self.elsewhere.contains(&name) => Ok(None),
            found => {
                found.map(Some).map_err(|_| id.error(format_args!("is {}, which is no node", quoted(&name))))
            }
        }
    }

    fn edge(&mut self, edge: &Loose<'_>) -> Result<(), ParseError> {
        let (Some(from), Some(to)) =
            (self.node_of(&edge.get("startNodeId"))?, self.node_of(&edge.get("endNodeId"))?)
        else {
            return Ok(());
        };
        let (id, record) = (edge.get("edgeId").text()?, edge.get(lane_record::KEY).value);
        let mut lanes = Vec::<Drawn<'_>>::new();
        for properties in edge.get(EDGE_PROPERTIES).items()? {
            let (curve, facing) = (trajectory(&properties.get("trajectory"))?, self.facing(&properties)?);
            let access = self.access(&properties, [from, to])?;
            match lanes.iter_mut().find(|it| it.curve == curve && it.facing == facing) {
                Some(same) => same.access.extend(access),
                None => lanes.push(Drawn { id: id.clone(), ends: [from, to], curve, facing, access, record }),
            }
        }
        lanes.into_iter().filter(|it| !it.access.is_empty()).try_for_each(|it| self.builder.add_edge(it))
    }

    fn facing(&self, properties: &Loose<'_>) -> Result<Facing, ParseError> {
        let is_global = properties
            .get("orientationType")
            .optional(|it| it.choice(&[("GLOBAL", true), ("TANGENTIAL", false)]))?;
        Ok(match self.angle(&properties.get("vehicleOrientation"))? {
            Some(heading) if is_global == Some(true) => Facing::Global(heading),
            angle => Facing::Tangential(angle.unwrap_or_default()),
        })
    }

    fn access(&self, properties: &Loose<'_>, ends: [usize; 2]) -> Result<Vec<Access>, ParseError> {
        let name = properties.get("vehicleTypeId").text()?;
        let rotation = |key| {
            Ok::<_, ParseError>(
                properties.get(key).optional(|it| it.choice(&ROTATIONS))?.unwrap_or(Rotation::Both),
            )
        };
        let rotation = [rotation("rotationAtStartNodeAllowed")?, rotation("rotationAtEndNodeAllowed")?];
        let max_speed = properties.get("maxSpeed").optional(Loose::number)?.map(SpeedLimit::MetresASecond);
        let max_turn_rate =
            properties.get("maxRotationSpeed").optional(Loose::number)?.filter(|&rate| rate > 0.0);
        let [unloaded, loaded] = ["unloaded", "loaded"]
            .map(|key| properties.get("loadRestriction").get(key).optional(Loose::truth));
        let allows = [unloaded?, loaded?].map(|it| it.unwrap_or(true));
        let is_admitted =
            ends.iter().all(|&end| self.admitted[end].is_empty() || self.admitted[end].contains(&name));
        let is_meant = |it: &VehicleType| {
            is_admitted && it.name == name && it.is_loaded.is_none_or(|it| allows[usize::from(it)])
        };
        let types = self.builder.layout.vehicle_types.iter().enumerate().filter(|it| is_meant(it.1));
        Ok(types
            .map(|(vehicle_type, _)| Access { vehicle_type, max_speed, max_turn_rate, rotation })
            .collect())
    }

    fn station(&mut self, station: &Loose<'_>) -> Result<(), ParseError> {
        let ids = station.get("interactionNodeIds").items()?;
        let nodes: Vec<_> =
            ids.iter().filter_map(|id| self.node_of(id).transpose()).collect::<Result<_, _>>()?;
        // With several nodes, a vehicle faces another way at each.
        let heading = match nodes[..] {
            [only] => self.builder.layout.nodes[only]
                .heading
                .or(self.angle(&station.get("stationPosition").get("theta"))?),
            _ => None,
        };
        self.builder.add_station(Station { name: station.get("stationId").text()?, nodes, heading })
    }
}
