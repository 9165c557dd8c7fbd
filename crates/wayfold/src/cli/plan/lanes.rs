//! `wayfold plan --layout`: the layout, the vehicle and the ends of its trips.

use std::path::Path;

use anyhow::{Context, Result, bail};
use grid_planner::Site;
use wayfold_formats::{OrderHeader, read_visits, write_lane_order, write_lane_station_order};

use super::args::PlanArgs;
use crate::cli::lane_args::read_vehicles;
use crate::layout::{Layout, read_layout, read_layout_scene};
use crate::plan::{LaneRouter, LaneStop, Outcome, Router, Visit};
use crate::{Map, Robot};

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

    /// The line and the two visits of each trip in a table, which names stations or nodes.
    pub fn read_trips(&self, table: &Path) -> Result<Vec<(usize, [Visit; 2])>> {
        let Layout { nodes, stations, .. } = &self.layout;
        let names = nodes.iter().map(|it| &it.id).chain(stations.iter().map(|it| &it.name));
        Ok(read_visits(table, &names.map(String::as_str).collect())?)
    }

    pub fn router<'r>(&'r self, router: &'r Router, site: &'r Site) -> Result<LaneRouter<'r>> {
        Ok(LaneRouter::new(router, site, &self.layout, self.vehicle_type)?)
    }

    /// The same as [`plan`](Self::plan), for a trip of a table.
    pub fn plan_visits(
        &self,
        router: &LaneRouter<'_>,
        map: &Map,
        visits: &[Visit; 2],
        header: Option<&OrderHeader>,
    ) -> Result<(Outcome, Option<String>)> {
        let (outcome, trip) =
            router.plan(&visits.each_ref().map(|it| LaneStop::Named(it.station.clone())))?;
        let order = trip.zip(header).map(|(trip, header)| {
            let way = (&self.layout, trip.start, &trip.lanes[..]);
            write_lane_station_order(map, &self.robot, &outcome.answer(), header, way, visits)
        });
        Ok((outcome, order.transpose()?))
    }
}
