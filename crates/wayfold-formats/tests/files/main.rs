//! Every reader and writer, on small files that the tests make.

#[cfg(feature = "dxf")]
mod drawings;
mod drive;
mod geojson;
mod indoor;
mod layouts;
mod long_edges;
mod memory;
mod movingai;
mod mutation;
mod order;
mod queries;
mod robot;
mod ros;
mod routes;
mod scene;
mod writing;
mod zones;

use std::fmt::Debug;
use std::path::PathBuf;

use wayfold_formats::{Map, MapOptions, ReadError};
use wayfold_geom::Point;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    fn map(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Map, ReadError> {
        Map::read(self.write(name, content), &MapOptions::default())
    }
}

/// The clearance of a place in the map's own coordinates.
fn clearance(map: &Map, x: f64, y: f64) -> f64 {
    map.field.clearance(map.coordinates.to_plane(Point::new(x, y)).unwrap())
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[track_caller]
fn assert_refused(result: Result<impl Debug, ReadError>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

#[test]
fn a_file_that_is_no_map_is_refused() {
    let folder = Folder::new();
    assert_refused(folder.map("plan.dwg", "0"), &["plan.dwg", "must end in .map"]);
    assert_refused(folder.map("floor.pgm", "P2"), &["floor.pgm", ".yaml"]);
    assert_refused(Map::read(folder.0.path().join("absent.map"), &MapOptions::default()), &["absent.map"]);
    for name in ["a.yaml", "a.geojson", "a.toml"] {
        assert_refused(folder.map(name, "\n"), &[name, "empty"]);
    }
    assert_refused(folder.map("big.yaml", " ".repeat(2 << 20)), &["limit of 1 MB"]);
}
