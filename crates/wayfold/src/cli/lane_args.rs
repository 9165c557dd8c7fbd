//! What the commands that make, judge and drive on a layout share.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::Args;

use crate::cli::map_args::{map_id, read_any_robot};
use crate::cli::output_file::Kind;
use crate::layout::{LayoutScene, Picture, Vehicle, VehicleType, type_named};

#[derive(Args)]
#[command(next_help_heading = "Lane layout")]
pub struct LaneArgs {
    /// Which of the layout's vehicle types the robot is, as in amr or "forklift (loaded)"
    #[arg(long, value_name = "NAME")]
    pub vehicle_type: Option<String>,
    /// Which layout of a LIF file is meant, if it has several
    #[arg(long, value_name = "ID")]
    pub layout_id: Option<String>,
}

impl LaneArgs {
    pub fn is_given(&self) -> bool {
        self.vehicle_type.is_some() || self.layout_id.is_some()
    }

    /// The vehicles that are meant, each with its place among the layout's types.
    pub fn match_types(
        &self,
        vehicles: Vec<Vehicle>,
        types: &[VehicleType],
    ) -> Result<Vec<(Vehicle, usize)>> {
        let name = self.vehicle_type.as_deref();
        if let [only] = &vehicles[..] {
            let own = type_named(types, Some(&only.kind.to_string())).ok().filter(|_| name.is_none());
            return Ok(vec![(only.clone(), own.map_or_else(|| choose_type(types, name), Ok)?)]);
        }
        let kinds: Vec<_> = vehicles.iter().map(|it| it.kind.clone()).collect();
        let is_untyped = types.iter().all(|it| it.name.is_empty());
        let chosen = (name.is_some() || is_untyped).then(|| choose_type(&kinds, name)).transpose()?;
        let matched = |(_, vehicle): (usize, Vehicle)| {
            // A layout that has no load states is for all of them.
            let found = [vehicle.kind.to_string(), vehicle.kind.name.clone()]
                .iter()
                .find_map(|it| type_named(types, Some(it)).ok());
            let found = found
                .with_context(|| format!("the layout has no vehicle type {:?}", vehicle.kind.to_string()))?;
            Ok((vehicle, found))
        };
        vehicles
            .into_iter()
            .enumerate()
            .filter(|it| chosen.is_none_or(|chosen| chosen == it.0))
            .map(matched)
            .collect()
    }
}

pub fn choose_type(types: &[VehicleType], name: Option<&str>) -> Result<usize> {
    type_named(types, name).map_err(|error| anyhow!("with --vehicle-type, {error}"))
}

/// The robot whose file is named, or else the scene's. A type is named after its file, if it has no other name.
pub fn read_vehicles(named: Option<&Path>, map: &Path, scene: &LayoutScene) -> Result<Vec<Vehicle>> {
    if named.is_none() && !scene.vehicle_types.is_empty() {
        return Ok(scene
            .vehicle_types
            .iter()
            .cloned()
            .map(|(kind, robot)| Vehicle { kind, robot })
            .collect());
    }
    let robot = read_any_robot(named, map)?.context("name the robot's file: --robot FILE")?;
    Ok(vec![Vehicle::new(&named.map_or("vehicle".to_owned(), map_id), robot)])
}

pub fn drawn(picture: &Picture<'_>, kind: Kind) -> Vec<u8> {
    match kind {
        Kind::Png => picture.png(),
        Kind::Html => picture.html().into_bytes(),
        _ => picture.svg().into_bytes(),
    }
}
