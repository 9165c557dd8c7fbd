//! What to measure: a map, with its robot and its queries.

use std::path::{Path, PathBuf};
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub name: String,
    pub map: PathBuf,
    pub radius: Option<f64>,
    pub robot: Option<PathBuf>,
    pub queries: Option<PathBuf>,
}

impl Job {
    fn new(map: PathBuf, radius: Option<f64>) -> Self {
        let name = map.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, map, radius, robot: None, queries: None }
    }

    pub fn fixtures() -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures");
        let maps = [
            ("rooms.map", None),
            ("warehouse.yaml", Some(0.3)),
            ("campus.geojson", Some(0.6)),
            ("doors.toml", Some(0.3)),
        ];
        let car = Self {
            robot: Some(folder.join("tractor.toml")),
            ..Self::new(folder.join("warehouse.yaml"), None)
        };
        maps.into_iter().map(|(map, radius)| Self::new(folder.join(map), radius)).chain([car]).collect()
    }
}

impl FromStr for Job {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split(',');
        let mut job = Self::new(parts.next().unwrap_or_default().into(), None);
        for part in parts {
            match part.split_once('=') {
                Some(("radius", radius)) => {
                    job.radius = Some(radius.parse().map_err(|_| format!("{radius:?} is not a number"))?);
                }
                Some(("queries", path)) => job.queries = Some(path.into()),
                Some(("robot", path)) => job.robot = Some(path.into()),
                Some(("name", name)) => job.name = name.into(),
                _ => {
                    return Err(format!(
                        "{part:?} is none of radius=R, robot=FILE, queries=FILE and name=TEXT"
                    ));
                }
            }
        }
        Ok(job)
    }
}

#[cfg(test)]
mod tests {
    use super::Job;

    #[test]
    fn a_job_is_named_after_its_map_and_a_misspelt_key_is_refused() {
        let expected = Job {
            name: "depot".into(),
            map: "maps/depot.yaml".into(),
            radius: Some(0.3),
            robot: None,
            queries: Some("trips.csv".into()),
        };
        assert_eq!("maps/depot.yaml,queries=trips.csv,radius=0.3".parse(), Ok(expected));
        assert!("depot.yaml,raduis=0.3".parse::<Job>().unwrap_err().contains("raduis"));
    }
}
