//! An openTCS plant model, of schema 7.0.0. Its lengths are whole millimetres.

use std::collections::BTreeMap;

use serde_json::json;
use wayfold_control::Robot;
use wayfold_map::layout::{Access, Lane, Layout, Node, Station};

use super::lif::least_speed;
use crate::lane_record::{self, LaneRecord};

/// Millimetres in a unit of the drawing, in which the corners of a curved path are given.
const SCALE: f64 = 10.0;

/// In metres.
const CHORD_TOLERANCE: f64 = 0.005;

/// The property of a location that holds the vehicle's heading there, in degrees.
pub(crate) const HEADING: &str = "wayfold:heading";

/// In millimetres. A map has no heights, so this allows any vehicle.
const HEADROOM: u32 = 100_000;

/// The lanes of one vehicle type, whose body and limits are those of `robot`.
pub fn write_plant_model(layout: &Layout, vehicle_type: usize, robot: &Robot, name: &str) -> String {
    let lanes: Vec<_> =
        layout.lanes.iter().filter_map(|lane| Some((lane, lane.access_of(vehicle_type)?))).collect();
    let (mut outgoing, mut blocks) = (BTreeMap::<_, String>::new(), BTreeMap::<_, String>::new());
    for (lane, _) in &lanes {
        let [source, destination] = path_ends(lane);
        *outgoing.entry(source).or_default() +=
            &format!("        <outgoingPath name=\"{}\"/>\n", escaped(&lane.id));
        outgoing.entry(destination).or_default();
        if let Some(section) = &lane.single_lane {
            *blocks.entry(section).or_default() +=
                &format!("        <member name=\"{}\"/>\n", escaped(&lane.id));
        }
    }
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n<model version=\"7.0.0\" name=\"{}\">\n",
        escaped(name)
    );
    xml.extend(outgoing.iter().map(|(&node, paths)| point(&layout.nodes[node], paths, robot)));
    xml.extend(lanes.iter().map(|(lane, access)| path(layout, lane, access, robot)));
    xml += r#"    <locationType name="wayfold:station">
        <allowedOperation name="NOP"/>
        <locationTypeLayout locationRepresentation="LOAD_TRANSFER_GENERIC"/>
    </locationType>
"#;
    let served = layout.stations.iter().filter(|it| it.nodes.iter().all(|node| outgoing.contains_key(node)));
    xml.extend(served.map(|station| location(layout, station)));
    xml.extend(blocks.iter().map(|(section, members)| block(section, members)));
    xml + &format!(
        r#"    <visualLayout name="wayfold:layout" scaleX="{SCALE:.1}" scaleY="{SCALE:.1}">
        <layer id="0" ordinal="0" visible="true" name="Lanes" groupId="0"/>
        <layerGroup id="0" name="Lanes" visible="true"/>
    </visualLayout>
</model>
"#
    )
}

/// A vehicle that reverses goes from a path's destination to its source.
fn path_ends(lane: &Lane) -> [usize; 2] {
    if lane.segments[0].reverse { [lane.ends[1], lane.ends[0]] } else { lane.ends }
}

fn millimetres(metres: f64) -> i64 {
    (metres * 1e3).round() as i64
}

/// Text for an attribute. XML cannot hold control characters at all.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

fn position(node: &Node) -> String {
    let [x, y] = [node.position.x, node.position.y].map(millimetres);
    format!(r#"positionX="{x}" positionY="{y}" positionZ="0""#)
}

fn point(node: &Node, outgoing: &str, robot: &Robot) -> String {
    let body = robot.footprint.bounds();
    let [length, width] = [body.size().x, body.size().y].map(|it| (it * 1e3).ceil());
    let [x, y] = [-body.center().x, -body.center().y].map(millimetres);
    let (name, position) = (escaped(&node.id), position(node));
    let angle = node.heading.map_or("NaN".to_owned(), |heading| format!("{:.3}", heading.to_degrees()));
    let kind = if node.is_waiting_place { "PARK_POSITION" } else { "HALT_POSITION" };
    format!(
        r#"    <point name="{name}" {position} vehicleOrientationAngle="{angle}" type="{kind}">
        <maxVehicleBoundingBox length="{length}" width="{width}" height="{HEADROOM}" referenceOffsetX="{x}" referenceOffsetY="{y}"/>
{outgoing}        <pointLayout labelOffsetX="-10" labelOffsetY="-20" layerId="0"/>
    </point>
"#
    )
}

fn path(layout: &Layout, lane: &Lane, access: &Access, robot: &Robot) -> String {
    let speed = (least_speed(&[*access]).unwrap_or(robot.max_speed) * 1e3 + 1e-6).floor().max(1.0);
    let (mut speeds, mut corners) = ([speed, 0.0], lane.points(CHORD_TOLERANCE));
    if lane.segments[0].reverse {
        speeds.reverse();
        corners.reverse();
    }
    let corner = |at: &wayfold_geom::Point| {
        let [x, y] = [at.x, -at.y].map(|it| millimetres(it / SCALE));
        format!("            <controlPoint x=\"{x}\" y=\"{y}\"/>\n")
    };
    let corners: String =
        corners[1..corners.len() - 1].iter().filter(|_| !lane.is_straight()).map(corner).collect();
    let kind = if corners.is_empty() { "DIRECT" } else { "POLYPATH" };
    let [source, destination] = path_ends(lane).map(|node| escaped(&layout.nodes[node].id));
    let (name, length, [forwards, backwards]) =
        (escaped(&lane.id), millimetres(lane.length()).max(1), speeds);
    let (key, record) =
        (lane_record::KEY, escaped(&json!(LaneRecord::of(lane, Some(access.rotation))).to_string()));
    format!(
        r#"    <path name="{name}" sourcePoint="{source}" destinationPoint="{destination}" length="{length}" maxVelocity="{forwards}" maxReverseVelocity="{backwards}" locked="false">
        <property name="{key}" value="{record}"/>
        <pathLayout connectionType="{kind}" layerId="0">
{corners}        </pathLayout>
    </path>
"#
    )
}

fn location(layout: &Layout, station: &Station) -> String {
    let (name, position) = (escaped(&station.name), position(&layout.nodes[station.nodes[0]]));
    let link = |&node: &usize| format!("        <link point=\"{}\"/>\n", escaped(&layout.nodes[node].id));
    let heading = |it: f64| format!("        <property name=\"{HEADING}\" value=\"{}\"/>\n", it.to_degrees());
    let children: String = station.nodes.iter().map(link).chain(station.heading.map(heading)).collect();
    format!(
        r#"    <location name="{name}" {position} locked="false" type="wayfold:station">
{children}        <locationLayout labelOffsetX="-10" labelOffsetY="20" locationRepresentation="DEFAULT" layerId="0"/>
    </location>
"#
    )
}

fn block(section: &str, members: &str) -> String {
    let name = escaped(section);
    format!(
        "    <block name=\"{name}\" type=\"SINGLE_VEHICLE_ONLY\">\n{members}        <blockLayout color=\"#E07800\"/>\n    </block>\n"
    )
}
