//! The message types, with the fields that they have in ROS 2 Jazzy.

use crate::schema::{Byte, Bytes, Cells, Covariance, messages};

messages! {
    builtin_interfaces Time { sec: i32, nanosec: u32 }
    builtin_interfaces Duration { sec: i32, nanosec: u32 }
    std_msgs Header { stamp: Time, frame_id: String }
    std_msgs ColorRGBA { r: f32, g: f32, b: f32, a: f32 }
    rosgraph_msgs Clock { clock: Time }

    geometry_msgs Point { x: f64, y: f64, z: f64 }
    geometry_msgs Vector3 { x: f64, y: f64, z: f64 }
    geometry_msgs Quaternion { x: f64, y: f64, z: f64, w: f64 }
    geometry_msgs Pose { position: Point, orientation: Quaternion }
    geometry_msgs PoseStamped { header: Header, pose: Pose }
    geometry_msgs PoseWithCovariance { pose: Pose, covariance: Covariance }
    geometry_msgs Transform { translation: Vector3, rotation: Quaternion }
    geometry_msgs TransformStamped { header: Header, child_frame_id: String, transform: Transform }
    geometry_msgs Twist { linear: Vector3, angular: Vector3 }
    geometry_msgs TwistStamped { header: Header, twist: Twist }
    geometry_msgs TwistWithCovariance { twist: Twist, covariance: Covariance }
    tf2_msgs TFMessage { transforms: Vec<TransformStamped> }

    sensor_msgs LaserScan {
        header: Header, angle_min: f32, angle_max: f32, angle_increment: f32, time_increment: f32, scan_time: f32,
        range_min: f32, range_max: f32, ranges: Vec<f32>, intensities: Vec<f32>,
    }
    sensor_msgs Range {
        header: Header, radiation_type: u8, field_of_view: f32, min_range: f32, max_range: f32, range: f32, variance: f32,
    }
    sensor_msgs PointField { name: String, offset: u32, datatype: u8, count: u32 }
    sensor_msgs PointCloud2 {
        header: Header, height: u32, width: u32, fields: Vec<PointField>, is_bigendian: bool, point_step: u32,
        row_step: u32, data: Bytes, is_dense: bool,
    }
    sensor_msgs CompressedImage { header: Header, format: String, data: Bytes }

    nav_msgs Odometry { header: Header, child_frame_id: String, pose: PoseWithCovariance, twist: TwistWithCovariance }
    nav_msgs Path { header: Header, poses: Vec<PoseStamped> }
    nav_msgs MapMetaData { map_load_time: Time, resolution: f32, width: u32, height: u32, origin: Pose }
    nav_msgs OccupancyGrid { header: Header, info: MapMetaData, data: Cells }
    nav2_msgs CostmapFilterInfo { header: Header, r#type: u8, filter_mask_topic: String, base: f32, multiplier: f32 }

    ackermann_msgs AckermannDrive { steering_angle: f32, steering_angle_velocity: f32, speed: f32, acceleration: f32, jerk: f32 }
    ackermann_msgs AckermannDriveStamped { header: Header, drive: AckermannDrive }

    diagnostic_msgs KeyValue { key: String, value: String }
    diagnostic_msgs DiagnosticStatus { level: Byte, name: String, message: String, hardware_id: String, values: Vec<KeyValue> }
    diagnostic_msgs DiagnosticArray { header: Header, status: Vec<DiagnosticStatus> }

    visualization_msgs UVCoordinate { u: f32, v: f32 }
    visualization_msgs MeshFile { filename: String, data: Bytes }
    visualization_msgs Marker {
        header: Header, ns: String, id: i32, r#type: i32, action: i32, pose: Pose, scale: Vector3, color: ColorRGBA,
        lifetime: Duration, frame_locked: bool, points: Vec<Point>, colors: Vec<ColorRGBA>, texture_resource: String,
        texture: CompressedImage, uv_coordinates: Vec<UVCoordinate>, text: String, mesh_resource: String,
        mesh_file: MeshFile, mesh_use_embedded_materials: bool,
    }
    visualization_msgs MarkerArray { markers: Vec<Marker> }
}
