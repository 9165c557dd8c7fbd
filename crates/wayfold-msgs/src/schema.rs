//! What a message type knows of itself: its ROS name, and its definition in the `.msg` language.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A type that a field of a message can have.
pub trait Field {
    /// As a `.msg` file writes it, such as `float32[]` or `std_msgs/Header`.
    fn type_name() -> String;

    /// Adds the name and the fields of each message type within it, unless that is there already.
    fn define(_definitions: &mut Vec<(String, String)>) {}
}

/// A ROS 2 message. Its fields are serialised in their order, as CDR.
pub trait Message: Field + Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its package, and its name there.
    const NAME: (&str, &str);

    /// Its definition with those that it depends on, in the `ros2msg` encoding of MCAP's registry.
    fn definition() -> String {
        let mut all = Vec::new();
        Self::define(&mut all);
        let dependencies =
            all[1..].iter().map(|(name, fields)| format!("{}\nMSG: {name}\n{fields}", "=".repeat(80)));
        [all[0].1.clone()].into_iter().chain(dependencies).collect()
    }
}

/// A `byte`, which ROS tells from a `uint8`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Byte(pub u8);

/// A `uint8[]`, which is copied in one piece.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "serde_bytes")] pub Vec<u8>);

/// An occupancy grid's `int8[]`, read as unsigned: from 0 to 100, or [`UNKNOWN`](Self::UNKNOWN).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cells(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl Cells {
    /// The value of a cell that is surely occupied.
    pub const OCCUPIED: u8 = 100;
    /// ROS's -1.
    pub const UNKNOWN: u8 = u8::MAX;
}

/// A `float64[36]`, row by row.
pub type Covariance = [[f64; 6]; 6];

macro_rules! primitives {
    ($($rust:ty => $ros:literal),*) => {
        $(impl Field for $rust {
            fn type_name() -> String {
                $ros.to_owned()
            }
        })*
    };
}

primitives! {
    bool => "bool", u8 => "uint8", i32 => "int32", u32 => "uint32", f32 => "float32", f64 => "float64", String => "string",
    Byte => "byte", Bytes => "uint8[]", Cells => "int8[]", Covariance => "float64[36]"
}

impl<T: Field> Field for Vec<T> {
    fn type_name() -> String {
        T::type_name() + "[]"
    }

    fn define(definitions: &mut Vec<(String, String)>) {
        T::define(definitions);
    }
}

/// Declares message types, each as `package Name { field: Type, ... }`.
macro_rules! messages {
    ($($package:ident $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[doc = concat!("`", stringify!($package), "/msg/", stringify!($name), "`. ROS documents its fields.")]
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[allow(missing_docs)]
        pub struct $name {
            $(pub $field: $type),*
        }

        impl $crate::Message for $name {
            const NAME: (&str, &str) = (stringify!($package), stringify!($name));
        }

        impl $crate::Field for $name {
            fn type_name() -> String {
                concat!(stringify!($package), "/", stringify!($name)).to_owned()
            }

            fn define(definitions: &mut Vec<(String, String)>) {
                if definitions.iter().all(|(name, _)| *name != Self::type_name()) {
                    let fields = [$(format!("{} {}\n", <$type>::type_name(), stringify!($field).trim_start_matches("r#"))),*];
                    definitions.push((Self::type_name(), fields.concat()));
                    $(<$type>::define(definitions);)*
                }
            }
        }
    )*};
}
pub(crate) use messages;

#[test]
fn a_definition_names_each_dependency_once() {
    let rule = "=".repeat(80);
    assert_eq!(
        crate::Twist::definition(),
        format!(
            "geometry_msgs/Vector3 linear\ngeometry_msgs/Vector3 angular\n{rule}\nMSG: geometry_msgs/Vector3\nfloat64 x\nfloat64 y\nfloat64 z\n"
        )
    );
}
