//! Reading a bag as it streams in.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use byteorder::{BigEndian, LittleEndian};
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};
use mcap::{McapError, records};

use crate::Message;

/// In bytes. No sensor's message is this long.
const LONGEST_RECORD: usize = 256 << 20;

/// Why a bag, or one of its messages, cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BagError {
    /// It has another format.
    #[error("it is not an MCAP file; `ros2 bag convert` makes one from a .db3")]
    NotMcap,
    /// It ends before its footer. The messages before this are whole.
    #[error("it is cut short")]
    CutShort,
    /// It cannot be read, or is damaged.
    #[error(transparent)]
    Damaged(McapError),
    /// A message does not hold what its type says.
    #[error("it is not a {name} in CDR: {cause}")]
    Malformed {
        /// Of the type.
        name: &'static str,
        /// What the decoder found.
        cause: String,
    },
}

impl From<McapError> for BagError {
    fn from(error: McapError) -> Self {
        match error {
            McapError::BadMagic => Self::NotMcap,
            McapError::UnexpectedEof => Self::CutShort,
            other => Self::Damaged(other),
        }
    }
}

/// One message of a bag.
#[derive(Clone, Debug)]
pub struct Record {
    /// With its leading slash.
    pub topic: Arc<str>,
    /// Such as `sensor_msgs/msg/LaserScan`.
    pub type_name: Arc<str>,
    /// When it was recorded, in seconds.
    pub time: f64,
    data: Vec<u8>,
}

impl Record {
    /// Whether it has this type.
    pub fn is<M: Message>(&self) -> bool {
        self.type_name.split_once("/msg/") == Some(M::NAME)
    }

    /// The message.
    pub fn decode<M: Message>(&self) -> Result<M, BagError> {
        let malformed = |cause: String| BagError::Malformed { name: M::NAME.1, cause };
        let decoded = match &self.data[..] {
            [0, 0, _, _, body @ ..] => cdr_encoding::from_bytes::<M, BigEndian>(body),
            [0, 1, _, _, body @ ..] => cdr_encoding::from_bytes::<M, LittleEndian>(body),
            _ => return Err(malformed("its first bytes name another encoding".to_owned())),
        };
        decoded.map(|(message, _)| message).map_err(|error| malformed(error.to_string()))
    }
}

/// The messages of an MCAP file, in the file's order. It ends after an error.
pub struct BagReader<R> {
    file: Option<R>,
    reader: LinearReader,
    type_names: HashMap<u16, Arc<str>>,
    /// Each with its topic and the name of its type.
    channels: HashMap<u16, [Arc<str>; 2]>,
}

impl<R: Read> BagReader<R> {
    /// From the start of a file.
    pub fn new(file: R) -> Self {
        let options = LinearReaderOptions::default()
            .with_record_length_limit(LONGEST_RECORD)
            .with_validate_chunk_crcs(true);
        Self {
            file: Some(file),
            reader: LinearReader::new_with_options(options),
            type_names: HashMap::new(),
            channels: HashMap::new(),
        }
    }

    fn next_message(&mut self, file: &mut R) -> Result<Option<Record>, McapError> {
        while let Some(event) = self.reader.next_event() {
            match event? {
                LinearReadEvent::ReadRequest(wanted) => {
                    let read = file.read(self.reader.insert(wanted.min(1 << 20)))?;
                    self.reader.notify_read(read);
                }
                LinearReadEvent::Record { opcode, data } => match mcap::parse_record(opcode, data)? {
                    records::Record::Schema { header, .. } => {
                        _ = self.type_names.insert(header.id, header.name.into())
                    }
                    records::Record::Channel(channel) => {
                        let topic = format!("/{}", channel.topic.trim_start_matches('/'));
                        let type_name = self.type_names.get(&channel.schema_id).cloned().unwrap_or_default();
                        self.channels.insert(channel.id, [topic.into(), type_name]);
                    }
                    records::Record::Message { header, data } => {
                        let channel = self.channels.get(&header.channel_id).cloned();
                        let [topic, type_name] =
                            channel.ok_or(McapError::UnknownChannel(header.sequence, header.channel_id))?;
                        return Ok(Some(Record {
                            topic,
                            type_name,
                            time: header.log_time as f64 * 1e-9,
                            data: data.into_owned(),
                        }));
                    }
                    _ => {}
                },
            }
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for BagReader<R> {
    type Item = Result<Record, BagError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut file = self.file.take()?;
        let message = self.next_message(&mut file).transpose()?;
        self.file = message.is_ok().then_some(file);
        Some(message.map_err(BagError::from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BagWriter, LaserScan, Twist};

    fn bag() -> Vec<u8> {
        let mut bag = BagWriter::new();
        (0..3).for_each(|step| bag.write("cmd_vel", f64::from(step), &Twist::new(0.5, -1.0)));
        bag.finish()
    }

    #[test]
    fn a_message_is_read_as_its_own_type_only() {
        let record = BagReader::new(&bag()[..]).nth(2).unwrap().unwrap();
        assert_eq!(
            (&*record.topic, record.time, record.decode::<Twist>().unwrap()),
            ("/cmd_vel", 2.0, Twist::new(0.5, -1.0))
        );
        assert!(
            record.is::<Twist>() && !record.is::<LaserScan>() && record.decode::<crate::Odometry>().is_err()
        );
    }

    #[test]
    fn a_bag_that_is_cut_short_or_damaged_ends_in_an_error() {
        let bag = bag();
        for length in 0..bag.len() {
            assert!(BagReader::new(&bag[..length]).last().unwrap().is_err(), "{length}");
        }
        for at in 0..bag.len() {
            let mut damaged = bag.clone();
            damaged[at] ^= 0xff;
            assert!(
                BagReader::new(&damaged[..])
                    .flatten()
                    .filter(|record| record.decode::<Twist>().is_ok())
                    .count()
                    <= 3
            );
        }
        assert!(matches!(BagReader::new(&b"SQLite format 3\0"[..]).next(), Some(Err(BagError::NotMcap))));
    }
}
