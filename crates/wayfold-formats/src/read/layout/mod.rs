//! Lane layouts: LIF, an openTCS plant model, or Nav2's route graph.

mod builder;
mod lif;
mod loose;
mod nav2;
mod opentcs;
mod shape;

use std::path::Path;

use serde_json::Value;
use wayfold_map::layout::Layout;

use crate::error::{ParseError, json_error};
use crate::{ReadError, Source};
use loose::Loose;

const MOST_MEGABYTES: u64 = 128;

/// Reads a layout, in metres on the plane of the map's field. `id` chooses among the layouts of a LIF file.
///
/// A format that has no vehicle types gives one, with an empty name.
pub fn read_layout(source: impl Into<Source>, id: Option<&str>) -> Result<Layout, ReadError> {
    source.into().parse(MOST_MEGABYTES, |text| {
        let is_xml = text.trim_start().starts_with('<');
        let json: Value =
            if is_xml { Value::Null } else { serde_json::from_str(&text).map_err(json_error)? };
        let root = Loose::root(&json);
        let layout = match id {
            _ if root.has("layouts") => lif::read(&root, id)?,
            Some(_) => return Err(ParseError::new("only a LIF file has layouts to choose from")),
            None if is_xml => opentcs::read(&text)?,
            None if root.has("features") => nav2::read(&root)?,
            None => {
                return Err(ParseError::new(
                    "it has neither the `layouts` of LIF nor the `features` of a route graph",
                ));
            }
        };
        if layout.lanes.is_empty() {
            Err(ParseError::new("the layout has no edge that can be driven"))
        } else {
            Ok(layout)
        }
    })
}

/// Whether a file is meant as a layout, and not as a route. It is told by the name, or else by the outermost keys.
pub fn is_layout(path: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Head {
        #[serde(alias = "Layouts")]
        layouts: Option<serde::de::IgnoredAny>,
    }
    let source = Source::from(path);
    let has_layouts =
        |text: String| serde_json::from_str::<Head>(&text).is_ok_and(|head| head.layouts.is_some());
    match source.extension().as_str() {
        "xml" | "lif" => true,
        "geojson" => {
            source.text(MOST_MEGABYTES).is_ok_and(|text| text.to_ascii_lowercase().contains("\"startid\""))
        }
        "json" if path.to_string_lossy().to_ascii_lowercase().ends_with(".lif.json") => true,
        // A pipe could not be read a second time.
        "json" => path.is_file() && source.text(MOST_MEGABYTES).is_ok_and(has_layouts),
        _ => false,
    }
}
