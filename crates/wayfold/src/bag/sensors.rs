//! A rig's sensors as frames and topics.

use grid_planner::Pose;
use wayfold_control::{Scan, Sensor, SensorKind};
use wayfold_msgs::{
    BagWriter, Bytes, Header, LaserScan, PointCloud2, PointField, Range, TFMessage, TransformStamped,
};

use super::frames::{BASE, EPOCH};

pub(super) struct Topics<'a> {
    /// Each with its name, which is that of its topic and its frame. Each sonar of a ring adds its number to that.
    sensors: Vec<(&'a Sensor, String)>,
}

impl<'a> Topics<'a> {
    /// `names` are the scene's, if it has any.
    pub fn new(sensors: &'a [Sensor], names: &[String]) -> Self {
        let name = |(number, sensor): (usize, &'a Sensor)| {
            let kind = match sensor.kind() {
                SensorKind::Lidar => "scan",
                SensorKind::Sonar { .. } => "range",
                _ => "points",
            };
            // ROS allows only these characters in a name, and no two underscores in a row.
            let words = names
                .get(number)
                .into_iter()
                .flat_map(|name| name.split(|letter: char| !letter.is_ascii_alphanumeric()));
            let number = (sensors.len() > 1).then(|| number.to_string());
            let parts =
                [kind].into_iter().chain(number.as_deref()).chain(words.filter(|word| !word.is_empty()));
            (sensor, Vec::from_iter(parts).join("_"))
        };
        Self { sensors: sensors.iter().enumerate().map(name).collect() }
    }

    pub fn write_mounts(&self, bag: &mut BagWriter) {
        let mount = |name: &str, pose: Pose, height| TransformStamped::new(EPOCH, [BASE, name], pose, height);
        let transforms = self.sensors.iter().flat_map(|(sensor, name)| match sensor.kind() {
            SensorKind::Sonar { .. } => (0..sensor.beams())
                .map(|sonar| mount(&format!("{name}_{sonar}"), sensor.beam(sonar), 0.0))
                .collect(),
            _ => vec![mount(name, sensor.mount(), height_of(sensor))],
        });
        bag.write_latched("/tf_static", EPOCH, &TFMessage { transforms: transforms.collect() });
    }

    /// A scan that arrives at the time `now`.
    pub fn write(&self, bag: &mut BagWriter, now: f64, scan: &Scan<'_>) {
        let ((sensor, name), stamp) = (&self.sensors[scan.sensor], EPOCH + scan.time);
        let (header, [least, most]) =
            (Header::new(stamp, name), [sensor.min_range(), sensor.range()].map(|range| range as f32));
        match sensor.kind() {
            SensorKind::Lidar => {
                let angles = sensor.angles();
                let message = LaserScan {
                    header,
                    angle_min: angles.min as f32,
                    angle_max: (angles.min + angles.increment * (sensor.beams() - 1) as f64) as f32,
                    angle_increment: angles.increment as f32,
                    time_increment: scan.time_increment as f32,
                    scan_time: sensor.rate().map_or(0.0, f64::recip) as f32,
                    range_min: least,
                    range_max: most,
                    ranges: scan.ranges.iter().map(|&range| range as f32).collect(),
                    intensities: Vec::new(),
                };
                bag.write(&format!("/{name}"), now, &message);
            }
            SensorKind::Sonar { cone } => {
                for (sonar, &range) in scan.ranges.iter().enumerate() {
                    let (name, field_of_view, range) = (format!("{name}_{sonar}"), cone as f32, range as f32);
                    let message = Range {
                        header: Header::new(stamp, &name),
                        field_of_view,
                        min_range: least,
                        max_range: most,
                        range,
                        ..Range::default()
                    };
                    bag.write(&format!("/{name}"), now, &message);
                }
            }
            _ => bag.write(&format!("/{name}"), now, &cloud(header, &scan.points, height_of(sensor))),
        }
    }
}

fn height_of(sensor: &Sensor) -> f64 {
    if let SensorKind::DepthCamera { height, .. } = sensor.kind() { height } else { 0.0 }
}

fn cloud(header: Header, points: &[[f64; 3]], height: f64) -> PointCloud2 {
    const FLOAT32: u8 = 7;
    let fields = [("x", 0), ("y", 4), ("z", 8)].map(|(name, offset)| PointField {
        name: name.to_owned(),
        offset,
        datatype: FLOAT32,
        count: 1,
    });
    let data = points
        .iter()
        .flat_map(|&[x, y, z]| [x, y, z - height])
        .flat_map(|value| (value as f32).to_le_bytes());
    let width = points.len() as u32;
    PointCloud2 {
        header,
        height: 1,
        width,
        fields: fields.into(),
        is_bigendian: false,
        point_step: 12,
        row_step: 12 * width,
        data: Bytes(data.collect()),
        is_dense: true,
    }
}
