//! `wayfold plan --layout`: the layout, the vehicle and the two ends.

use std::path::Path;

use anyhow::{Context, Result, bail};
use wayfold_formats::{OrderHeader, write_lane_order};

use super::args::PlanArgs;
use crate::Robot;
use crate::cli::lane_args::read_vehicles;
use crate::layout::{Layout, read_layout, read_layout_scene};
use crate::plan::{LaneStop, Outcome, Router};

pub struct Lanes<'a> {
    path: &'a Path,
    layout: Layout,
    vehicle_type: usize,
    pub robot: Robot,
}

impl<'a> Lanes<'a> {
    /// Nothing without `--layout`.
    pub fn read(args: &'a PlanArgs) -> Result<Option<Self>> {
        let Some(path) = &args.layout else {
            return if args.lane_args.is_given() {
                bail!("--vehicle-type and --layout-id need --layout")
            } else {
                Ok(None)
            };
        };
        let layout = read_layout(path, args.lane_args.layout_id.as_deref())?;
        let vehicles = read_vehicles(args.robot.as_deref(), &args.map, &read_layout_scene(&args.map)?)?;
        match &args.lane_args.match_types(vehicles, &layout.vehicle_types)?[..] {
            [(vehicle, kind)] => {
                Ok(Some(Self { path, layout, vehicle_type: *kind, robot: vehicle.robot.clone() }))
            }
            _ => {
                bail!("the scene has several vehicle types or load states, so choose one with --vehicle-type")
            }
        }
    }

    /// The outcome, and its order if there is a header and a route.
    pub fn plan(
        &self,
        router: &Router,
        args: &PlanArgs,
        header: Option<&OrderHeader>,
    ) -> Result<(Outcome, Option<String>)> {
        let mut places = args.stops().into_iter().map(LaneStop::At);
        let [from, to] = [&args.from_station, &args.to_station]
            .map(|name| name.clone().map(LaneStop::Named).or_else(|| places.next()));
        let ends = [from.context("give the start")?, to.context("give the goal")?];
        let (outcome, trip) = router
            .plan_on_lanes(&self.layout, self.vehicle_type, &ends)
            .with_context(|| self.path.display().to_string())?;
        let order = trip.zip(header).map(|(trip, header)| {
            write_lane_order(
                router.map(),
                &self.robot,
                &outcome.answer(),
                header,
                (&self.layout, trip.start, &trip.lanes),
            )
        });
        Ok((outcome, order.transpose()?))
    }
}
