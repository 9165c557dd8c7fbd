//! Writing a bag.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

use byteorder::LittleEndian;
use mcap::records::MessageHeader;

use crate::Message;

const IN_MEMORY: &str = "a bag in memory can always be written";

/// The encapsulation header of little-endian CDR.
const CDR_LE: [u8; 4] = [0, 1, 0, 0];

/// With this, `ros2 bag play` offers a topic as reliable and transient local.
const LATCHED: &str = "\
- history: keep_last
  depth: 1
  reliability: reliable
  durability: transient_local
  deadline: {sec: 0, nsec: 0}
  lifespan: {sec: 0, nsec: 0}
  liveliness: automatic
  liveliness_lease_duration: {sec: 0, nsec: 0}
  avoid_ros_namespace_conventions: false
";

/// Makes an uncompressed MCAP file in memory, as rosbag2 and Foxglove read it.
pub struct BagWriter {
    writer: mcap::Writer<Cursor<Vec<u8>>>,
    channels: HashMap<String, u16>,
}

impl Default for BagWriter {
    fn default() -> Self {
        Self::new()
    }
}

impl BagWriter {
    /// An empty bag.
    pub fn new() -> Self {
        let options = mcap::WriteOptions::new().profile("ros2").library("wayfold").compression(None);
        Self { writer: options.create(Cursor::default()).expect(IN_MEMORY), channels: HashMap::new() }
    }

    /// Adds a message that was received at a time in seconds. All of a topic's messages must have one type.
    pub fn write<M: Message>(&mut self, topic: &str, time: f64, message: &M) {
        self.add(topic, time, message, "");
    }

    /// As [`write`](Self::write), for a topic that late subscribers get too, such as a map.
    pub fn write_latched<M: Message>(&mut self, topic: &str, time: f64, message: &M) {
        self.add(topic, time, message, LATCHED);
    }

    fn add<M: Message>(&mut self, topic: &str, time: f64, message: &M, qos: &str) {
        let Self { writer, channels } = self;
        let channel_id = *channels.entry(topic.to_owned()).or_insert_with(|| {
            let name = format!("{}/msg/{}", M::NAME.0, M::NAME.1);
            let schema = writer.add_schema(&name, "ros2msg", M::definition().as_bytes()).expect(IN_MEMORY);
            let metadata = BTreeMap::from([("offered_qos_profiles".to_owned(), qos.to_owned())]);
            writer.add_channel(schema, topic, "cdr", &metadata).expect(IN_MEMORY)
        });
        let (mut data, log_time) = (CDR_LE.to_vec(), (time * 1e9).round() as u64);
        cdr_encoding::to_writer::<_, LittleEndian, _>(&mut data, message).expect(IN_MEMORY);
        let header = MessageHeader { channel_id, sequence: 0, log_time, publish_time: log_time };
        writer.write_to_known_channel(&header, &data).expect(IN_MEMORY);
    }

    /// The file.
    pub fn finish(mut self) -> Vec<u8> {
        self.writer.finish().expect(IN_MEMORY);
        self.writer.into_inner().into_inner()
    }
}
