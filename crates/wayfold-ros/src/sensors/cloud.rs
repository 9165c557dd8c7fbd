//! `PointCloud2`s. One that shows the floor ahead is a depth camera's, and finds drop-offs too. Any other is flattened into a
//! lidar's scan.

use std::f64::consts::{PI, TAU};

use nalgebra::{Isometry3, Point3};
use wayfold_control::{Scan, Sensor, SensorKind};
use wayfold_formats::SensorTopic;
use wayfold_geom::{Point, Pose, Vector, heading, rough_heading, wrap};
use wayfold_msgs::PointCloud2;

/// In metres: how far each kind is believed, unless its `range` is given.
const CAMERA_RANGE: f64 = 3.0;
const LIDAR_RANGE: f64 = 10.0;
/// In radians: between the beams of a flattened cloud.
const SPACING: f64 = PI / 360.0;

/// The finite points, given the pose of the cloud's frame.
fn points(
    cloud: &PointCloud2,
    frame: Isometry3<f64>,
) -> Result<impl Iterator<Item = Point3<f64>> + Clone, String> {
    const FLOAT32: u8 = 7;
    const FLOAT64: u8 = 8;
    let [step, row_step, width, height] =
        [cloud.point_step, cloud.row_step, cloud.width, cloud.height].map(|size| size as usize);
    let field = |name: &str| {
        let field = cloud
            .fields
            .iter()
            .find(|field| field.name == name && matches!(field.datatype, FLOAT32 | FLOAT64));
        let bytes = field.map(|field| {
            field.offset as usize..field.offset as usize + if field.datatype == FLOAT32 { 4 } else { 8 }
        });
        bytes
            .filter(|bytes| bytes.end <= step)
            .ok_or_else(|| format!("its points have no floating-point `{name}`"))
    };
    let fields = [field("x")?, field("y")?, field("z")?];
    if width.saturating_mul(step) > row_step || row_step.saturating_mul(height) != cloud.data.0.len() {
        return Err(format!("its {} bytes are not {height} rows of {width} points", cloud.data.0.len()));
    }
    let read = move |bytes: &[u8]| match (bytes.first_chunk(), bytes.first_chunk(), cloud.is_bigendian) {
        (Some(&double), _, false) => f64::from_le_bytes(double),
        (Some(&double), _, true) => f64::from_be_bytes(double),
        (_, Some(&single), false) => f32::from_le_bytes(single).into(),
        (_, single, _) => single.map_or(f64::NAN, |&single| f32::from_be_bytes(single).into()),
    };
    let rows =
        cloud.data.0.chunks_exact(row_step.max(1)).flat_map(move |row| row.chunks_exact(step).take(width));
    let points = rows.map(move |point| Point3::from(fields.clone().map(|bytes| read(&point[bytes]))));
    // Some drivers write a missing point as the origin.
    Ok(points.filter(|point| point.coords.norm_squared().is_normal()).map(move |point| frame * point))
}

pub(super) fn describe(
    cloud: &PointCloud2,
    topic: &SensorTopic,
    frame: &Isometry3<f64>,
) -> Result<Sensor, String> {
    let (position, [step, headroom]) = (Point::from(frame.translation.vector.xy()), topic.heights);
    let offsets = points(cloud, *frame)?.map(|point| (point.xy() - position, point.z));
    let ahead = offsets
        .clone()
        .filter_map(|(offset, _)| offset.try_normalize(1e-9))
        .reduce(|sum: Vector, way| sum + way);
    let mount = Pose { position, heading: heading(ahead.ok_or("it has no points")?) };
    let field = 2.0
        * offsets.clone().map(|(offset, _)| wrap(heading(offset) - mount.heading).abs()).fold(0.0, f64::max);
    let floor_from =
        offsets.filter(|(_, height)| height.abs() < step).map(|(offset, _)| offset.norm()).reduce(f64::min);
    let sensor = match floor_from.filter(|_| field <= PI) {
        Some(floor_from) => {
            let range = topic.range.unwrap_or(CAMERA_RANGE);
            let camera = Sensor::depth_camera(mount, frame.translation.z, field, range);
            camera.and_then(|camera| {
                camera.with_heights(step, headroom)?.with_min_range(floor_from.min(range / 2.0))
            })
        }
        None => {
            let field = if field > PI { TAU } else { field };
            Sensor::lidar(mount, (field / SPACING) as usize, field, topic.range.unwrap_or(LIDAR_RANGE))
        }
    };
    sensor.map_err(|error| error.to_string())
}

pub(super) fn scan(
    cloud: &PointCloud2,
    topic: &SensorTopic,
    sensor: &Sensor,
    frame: &Isometry3<f64>,
) -> Result<Scan<'static>, String> {
    let (mount, angles, [step, headroom]) = (sensor.mount().axes(), sensor.angles(), topic.heights);
    let seen = points(cloud, *frame)?.map(|point| (mount.to_body(point.xy()), point.z));
    if sensor.kind() != SensorKind::Lidar {
        return Ok(Scan::of_points(0, 0.0, Vec::from_iter(seen.map(|(at, height)| [at.x, at.y, height]))));
    }
    // A beam with no point at all is unknown. One with only floor or ceiling is clear.
    let mut ranges = vec![f64::NAN; sensor.beams()];
    for (at, height) in seen {
        let beam = ((rough_heading(at.coords) - angles.min) / angles.increment).round();
        if let Some(range) = ranges.get_mut(beam as usize).filter(|_| beam >= 0.0) {
            *range =
                range.min(if (step..headroom).contains(&height) { at.coords.norm() } else { f64::INFINITY });
        }
    }
    Ok(Scan::new(0.0, ranges))
}
