//! An openTCS plant model. A curved path is taken to be driven as it is drawn.

use std::f64::consts::PI;

use roxmltree::{Document, Node as Element};
use serde_json::Value;
use wayfold_geom::Point;
use wayfold_map::SpeedLimit;
use wayfold_map::layout::{Layout, Node, Station};

use super::builder::{Builder, Drawn, only_access};
use super::shape::Facing;
use crate::error::{ParseError, quoted};
use crate::lane_record;
use crate::read::trajectory::Trajectory;
use crate::write::layout::HEADING;

/// Millimetres in a unit of the drawing, if the model does not say.
const USUAL_SCALE: f64 = 50.0;

/// A model's elements are four deep. The parser has a frame on the stack for each level.
const DEEPEST: usize = 64;

pub(super) fn read(text: &str) -> Result<Layout, ParseError> {
    check_depth(text)?;
    let document = Document::parse(text.trim_start())
        .map_err(|error| ParseError::new(format!("it is not valid XML: {error}")))?;
    let (model, mut builder) = (document.root_element(), Builder::without_types());
    if !is(model, "model") {
        return Err(ParseError::new("it is no openTCS plant model, whose outermost element is <model>"));
    }
    let scale = |key| children(model, "visualLayout").next().map_or(Ok(None), |it| optional(it, key));
    let scale = [scale("scaleX")?, scale("scaleY")?].map(|it| it.unwrap_or(USUAL_SCALE) / 1e3);
    each(model, "point", |point| add_point(&mut builder, point))?;
    each(model, "path", |path| add_path(&mut builder, path, scale))?;
    each(model, "location", |location| add_location(&mut builder, location))?;
    Ok(builder.layout)
}

fn check_depth(text: &str) -> Result<(), ParseError> {
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        let is_empty = tag.trim_end().ends_with("/>");
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!is_empty) };
        if depth > DEEPEST {
            return Err(ParseError::new(format!(
                "its elements are nested deeper than the limit of {DEEPEST}"
            )));
        }
    }
    Ok(())
}

fn is(element: Element<'_, '_>, name: &str) -> bool {
    element.tag_name().name().eq_ignore_ascii_case(name)
}

fn children<'a, 'x>(parent: Element<'a, 'x>, name: &'static str) -> impl Iterator<Item = Element<'a, 'x>> {
    parent.children().filter(move |it| is(*it, name))
}

/// Reads the elements of a name, and gives any error its line.
fn each(
    model: Element<'_, '_>,
    name: &'static str,
    mut read: impl FnMut(Element<'_, '_>) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    let line = |element: Element<'_, '_>| element.document().text_pos_at(element.range().start).row as usize;
    children(model, name).try_for_each(|it| read(it).map_err(|error| ParseError::on_line(line(it), error)))
}

fn attribute<'a>(element: Element<'a, '_>, key: &str) -> Option<&'a str> {
    element.attributes().find(|it| it.name().eq_ignore_ascii_case(key)).map(|it| it.value().trim())
}

fn text<'a>(element: Element<'a, '_>, key: &str) -> Result<&'a str, ParseError> {
    attribute(element, key)
        .ok_or_else(|| ParseError::new(format!("<{}> has no `{key}`", element.tag_name().name())))
}

/// openTCS writes NaN for nothing.
fn optional(element: Element<'_, '_>, key: &str) -> Result<Option<f64>, ParseError> {
    let parse = |text: &str| {
        let number = text.parse::<f64>().ok().filter(|it| it.is_finite());
        number.ok_or_else(|| ParseError::new(format!("`{key}` is {}; it must be a number", quoted(text))))
    };
    attribute(element, key).filter(|it| !it.eq_ignore_ascii_case("NaN")).map(parse).transpose()
}

fn number(element: Element<'_, '_>, key: &str) -> Result<f64, ParseError> {
    optional(element, key)?
        .ok_or_else(|| ParseError::new(format!("<{}> has no `{key}`", element.tag_name().name())))
}

fn has(element: Element<'_, '_>, key: &str, word: &str) -> bool {
    attribute(element, key).is_some_and(|it| it.eq_ignore_ascii_case(word))
}

fn property<'a, 'x>(element: Element<'a, 'x>, name: &str) -> Option<Element<'a, 'x>> {
    children(element, "property").find(|it| has(*it, "name", name))
}

fn add_point(builder: &mut Builder, point: Element<'_, '_>) -> Result<(), ParseError> {
    // Models before version 6 have the other names.
    let [x, y] = if attribute(point, "xPosition").is_some() {
        ["xPosition", "yPosition"]
    } else {
        ["positionX", "positionY"]
    };
    let node = Node {
        id: text(point, "name")?.to_owned(),
        position: Point::new(number(point, x)?, number(point, y)?) / 1e3,
        heading: optional(point, "vehicleOrientationAngle")?.map(|degrees| (degrees % 360.0).to_radians()),
        is_waiting_place: has(point, "type", "PARK_POSITION"),
    };
    builder.add_node(node.id.clone(), node).map(drop)
}

/// A path is a lane forwards, a lane in reverse from its destination to its source, or both.
fn add_path(builder: &mut Builder, path: Element<'_, '_>, scale: [f64; 2]) -> Result<(), ParseError> {
    let (name, mut ends) = (
        text(path, "name")?,
        [builder.node(text(path, "sourcePoint")?)?, builder.node(text(path, "destinationPoint")?)?],
    );
    let drawing = children(path, "pathLayout").next();
    let is_drawn_as = |kind| drawing.is_some_and(|it| has(it, "connectionType", kind));
    let is_bezier = is_drawn_as("BEZIER") || is_drawn_as("BEZIER_3");
    let mut points = vec![builder.place(ends[0])];
    for point in drawing
        .filter(|_| is_bezier || is_drawn_as("POLYPATH"))
        .into_iter()
        .flat_map(|it| children(it, "controlPoint"))
    {
        // The drawing's y points down.
        points.push(Point::new(number(point, "x")? * scale[0], -number(point, "y")? * scale[1]));
    }
    points.push(builder.place(ends[1]));
    let record =
        property(path, lane_record::KEY).and_then(|it| serde_json::from_str(attribute(it, "value")?).ok());
    let record = &record.unwrap_or(Value::Null);
    let speeds = [number(path, "maxVelocity")?, optional(path, "maxReverseVelocity")?.unwrap_or_default()];
    for (speed, offset) in speeds.into_iter().zip([0.0, PI]) {
        if speed != 0.0 && !has(path, "locked", "true") {
            let id =
                if offset > 0.0 && speeds[0] != 0.0 { format!("{name}.reverse") } else { name.to_owned() };
            let (facing, access) =
                (Facing::Tangential(offset), only_access(Some(SpeedLimit::MetresASecond(speed / 1e3))));
            builder.add_edge(Drawn {
                id,
                ends,
                curve: Some(curve(&points, is_bezier)),
                facing,
                access,
                record,
            })?;
        }
        ends.reverse();
        points.reverse();
    }
    Ok(())
}

/// A line through the points, or one or two Bézier curves.
fn curve(points: &[Point], is_bezier: bool) -> Trajectory {
    let weighted = points.iter().map(|&point| (point, 1.0)).collect();
    match points.len() {
        7 if is_bezier => {
            Trajectory::new(Some(3.0), Some([&[0.0; 4][..], &[1.0; 3], &[2.0; 4]].concat()), weighted)
        }
        count => Trajectory::new(is_bezier.then_some(count as f64 - 1.0), None, weighted),
    }
}

fn add_location(builder: &mut Builder, location: Element<'_, '_>) -> Result<(), ParseError> {
    let nodes: Vec<_> = children(location, "link")
        .map(|link| builder.node(text(link, "point")?))
        .collect::<Result<_, _>>()?;
    let own = property(location, HEADING)
        .map(|it| number(it, "value"))
        .transpose()?
        .map(|it| (it % 360.0).to_radians());
    let heading = own.or(if let [only] = nodes[..] { builder.layout.nodes[only].heading } else { None });
    builder.add_station(Station { name: text(location, "name")?.to_owned(), nodes, heading })
}
