//! `wayfold plan`: from the options to the report.

mod args;
mod lanes;
mod matrix;
mod order_args;
mod report;

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

use crate::plan::{
    Batch, Outcome, Picture, Router, Smoothing, Totals, Visit, read_places, read_queries, read_trips,
};
use crate::{Map, Robot};
use anyhow::{Context, Result, anyhow, ensure};
use grid_planner::{DrivePlanner, Site};
use wayfold_formats::{Encoder, OrderHeader, write_order};

pub use self::args::PlanArgs;
use self::lanes::Lanes;
use self::report::Report;
pub use self::report::{drawn, text_format};
use crate::cli::console;
use crate::cli::map_args::read_any_robot;
use crate::cli::output_file::{Kind, OutputFile};
use crate::cli::progress::Progress;

pub const KINDS: &[Kind] =
    &[Kind::Svg, Kind::Png, Kind::Html, Kind::Json, Kind::Csv, Kind::GeoJson, Kind::Mcap];

/// In seconds, as for the controllers.
pub const DEFAULT_PERIOD: f64 = 0.05;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

pub fn run(args: &PlanArgs) -> Result<ExitCode> {
    let method = args.method()?;
    args.order.header(&args.map).map_or(Ok(()), |header| header.check())?;
    let files: Vec<_> =
        args.outputs.iter().map(|name| OutputFile::create(name, KINDS)).collect::<Result<_>>()?;
    let order = args.order.order.as_ref().map(|name| OutputFile::of_kind(name, Kind::Json)).transpose()?;
    let lanes = Lanes::read(args)?;
    let robot = match &lanes {
        Some(lanes) => Some(lanes.robot.clone()),
        None if args.radius.is_some() => None,
        None => read_any_robot(args.robot.as_deref(), &args.map)?,
    };
    check_options(args, robot.as_ref(), &files)?;
    let progress = Progress::begin("Reading the map");
    let map = args.map_args.read(&args.map)?;
    progress.say(|| "Planning".to_owned());
    for input in map
        .files
        .iter()
        .chain(&args.queries)
        .chain(&args.matrix)
        .chain(&args.stations)
        .chain(&args.robot)
        .chain(&args.layout)
    {
        files.iter().chain(&order).try_for_each(|file| file.check_is_not(input))?;
    }
    order.iter().try_for_each(|order| files.iter().try_for_each(|file| order.check_differs(file)))?;
    let router = match &robot {
        Some(robot) => Router::for_robot(&map, robot, method, args.smoothing.unwrap_or_default())
            .with_drive_planner(|planner| {
                args.preferred_clearance.into_iter().fold(planner, DrivePlanner::with_preferred_clearance)
            }),
        None => {
            Router::new(&map, progress.suspend(|| radius(args, &map))?, method)?.with_planner(|planner| {
                planner
                    .with_tolerance(args.tolerance.unwrap_or_default() / 100.0)
                    .with_threads(args.threads())
                    .with_observer(progress.observer())
            })
        }
    };
    let router = router.with_clock(|| EPOCH.elapsed());
    if let Some(table) = &args.matrix {
        return matrix::run(router, args.threads(), table, files, args.json, &progress);
    }
    let encoder = |format| {
        let encoder = Encoder::new(format, &map.coordinates);
        robot
            .as_ref()
            .map_or(encoder, |robot| encoder.timed(&map.field, robot, args.period.unwrap_or(DEFAULT_PERIOD)))
    };
    let job = Job { args, map: &map, progress: &progress, report: Report::begin(encoder, files, args.json)? };
    match (&args.queries, &lanes) {
        (Some(table), Some(lanes)) => job.plan_lane_batch(&router, lanes, table, order),
        (Some(table), None) => job.plan_batch(router, table, order),
        (None, _) => job.plan_one(&router, lanes.as_ref(), order),
    }
}

/// Refuses options that would do nothing.
fn check_options(args: &PlanArgs, robot: Option<&Robot>, files: &[OutputFile]) -> Result<()> {
    let for_robots = [
        ("--speed-zones", args.map_args.speed_zones.is_some()),
        ("--order", args.order.order.is_some()),
        ("--smoothing", args.smoothing.is_some()),
        ("--period", args.period.is_some()),
        ("--depart", args.depart.is_some()),
        ("--approach", args.approach.is_some()),
        ("--goal-tolerance", args.goal_tolerance.is_some()),
        ("--preferred-clearance", args.preferred_clearance.is_some()),
    ];
    for (option, is_given) in for_robots {
        ensure!(
            robot.is_some() || !is_given,
            "{option} needs --robot: a point or a disc has no steering and no speeds"
        );
    }
    ensure!(
        args.smoothing != Some(Smoothing::Thesis)
            || robot.is_some_and(|robot| robot.car().is_some_and(|car| car.notches() > 0)),
        "--smoothing thesis needs a car with a `steer_step_deg`: no other robot has notches"
    );
    let has = |kind| files.iter().any(|file| file.kind == kind);
    ensure!(args.period.is_none() || has(Kind::Csv), "--period needs a table: add -o FILE.csv");
    ensure!(
        !args.show_cells || has(Kind::Png) || has(Kind::Svg) || has(Kind::Html),
        "--show-cells needs a picture: add -o FILE.png, .svg or .html"
    );
    Ok(())
}

fn radius(args: &PlanArgs, map: &Map) -> Result<f64> {
    let name = args.map.display();
    if !map.speed_zones.is_empty() {
        console::note(format_args!(
            "note: the speed zones of {name} need --robot, so this route has no speeds"
        ));
    }
    if !map.one_way.is_empty() {
        console::note(format_args!(
            "note: the one-way zones of {name} need --robot, so this route may go against them"
        ));
    }
    args.radius.or(map.is_grid.then_some(0.0)).with_context(|| {
        format!("{name} is a metric map, so give the robot's --radius in metres (0 for a point), or its --robot file")
    })
}

struct Job<'a> {
    args: &'a PlanArgs,
    map: &'a Map,
    progress: &'a Progress,
    report: Report<'a>,
}

impl<'a> Job<'a> {
    fn plan_freely(
        &self,
        router: &Router,
        header: Option<&OrderHeader>,
    ) -> Result<(Outcome, Option<String>)> {
        let outcome = router
            .plan_docking(&self.args.stops(), self.args.docking())
            .with_context(|| self.args.map.display().to_string())?;
        let wanted = router.robot().zip(header).filter(|_| outcome.route().is_some());
        let order = wanted.map(|(robot, header)| write_order(self.map, robot, &outcome.answer(), header));
        Ok((outcome, order.transpose()?))
    }

    fn plan_one(
        mut self,
        router: &Router,
        lanes: Option<&Lanes<'_>>,
        order: Option<OutputFile>,
    ) -> Result<ExitCode> {
        let header = self.args.order.header(&self.args.map);
        let (outcome, order_text) = match lanes {
            Some(lanes) => lanes.plan(router, self.args, header.as_ref())?,
            None => self.plan_freely(router, header.as_ref())?,
        };
        let texts = self.encoded(0, &outcome)?;
        self.draw(router, std::slice::from_ref(&outcome))?;
        // Dropping the draft leaves an old order as it was.
        let mut order = order.filter(|_| outcome.route().is_some());
        if let (Some(file), Some(text)) = (&mut order, order_text) {
            file.write(text.as_bytes())?;
        }
        self.progress.finish();
        self.report.write(&texts)?;
        self.report.finish(outcome.summary(self.map), order)?;
        Ok(if outcome.route().is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn plan_batch(mut self, router: Router, table: &Path, mut order: Option<OutputFile>) -> Result<ExitCode> {
        let (queries, visits): (_, Vec<_>) = match &self.args.stations {
            Some(stations) => read_trips(table, &read_places(stations)?)?.into_iter().unzip(),
            None => (read_queries(table, self.map)?, Vec::new()),
        };
        let (count, name) = (queries.len(), || table.display().to_string());
        ensure!(
            count == 1 || !self.args.show_cells,
            "--show-cells shows one query, but {} has {count}",
            name()
        );
        let mut batch =
            Batch::new(router, &queries, self.args.threads()).with_context(name)?.keeping(self.most_drawn());
        if let Some(header) = self.args.order.header(&self.args.map) {
            for (query, visits) in queries.iter().zip(&visits) {
                visits
                    .iter()
                    .try_for_each(Visit::check)
                    .with_context(|| format!("{}: line {}", name(), query.line))?;
            }
            batch = batch.with_orders(header, visits);
        }
        drop(queries);
        let docking = self.args.docking();
        batch = batch.with_goal_tolerance(docking.tolerance, docking.heading_tolerance);

        let preparation = batch.prepare();
        let answered = self.answer_all(&batch, count, order.as_mut());
        self.progress.finish();
        let (totals, kept) = answered?;

        let summary = totals.summary(self.map, batch.threads(), preparation);
        self.finish_batch(batch.router(), (totals, kept), summary, order)
    }

    fn plan_lane_batch(
        mut self,
        router: &Router,
        lanes: &Lanes<'_>,
        table: &Path,
        mut order: Option<OutputFile>,
    ) -> Result<ExitCode> {
        let (trips, site) = (lanes.read_trips(table)?, Site::from(self.map));
        let (lane_router, first) = (lanes.router(router, &site)?, self.args.order.header(&self.args.map));
        let (mut totals, mut kept) = (Totals::default(), Vec::new());
        for (index, (line, visits)) in trips.iter().enumerate() {
            let header = first.as_ref().map(|it| it.of_query(index));
            let (outcome, text) = lanes
                .plan_visits(&lane_router, self.map, visits, header.as_ref())
                .with_context(|| format!("{}: line {line}", table.display()))?;
            self.report.write(&self.encoded(index, &outcome)?)?;
            order.iter_mut().zip(text).try_for_each(|(file, text)| file.write(text.as_bytes()))?;
            totals.add(*line, &outcome);
            kept.extend((index < self.most_drawn()).then_some(outcome));
            self.progress.say(|| format!("Answered {} of {} queries", index + 1, trips.len()));
        }
        self.progress.finish();
        let summary = totals.summary(self.map, 1, None);
        self.finish_batch(router, (totals, kept), summary, order)
    }

    /// A text for each of the report's encoders.
    fn encoded(&self, index: usize, outcome: &Outcome) -> Result<Vec<Vec<u8>>> {
        let mut texts = vec![Vec::new(); self.report.encoders().len()];
        for (encoder, text) in self.report.encoders().iter().zip(&mut texts) {
            encoder.answer(index, &outcome.answer(), text)?;
        }
        Ok(texts)
    }

    fn most_drawn(&self) -> usize {
        if self.report.has_pictures() { Picture::MOST_DRAWN } else { 0 }
    }

    fn finish_batch(
        mut self,
        router: &Router,
        (totals, kept): (Totals, Vec<Outcome>),
        mut summary: String,
        order: Option<OutputFile>,
    ) -> Result<ExitCode> {
        self.draw(router, &kept)?;
        if (1..totals.count()).contains(&self.most_drawn()) {
            summary += &format!("\nPictures show the first {} queries.", self.most_drawn());
        }
        self.report.finish(summary, order.filter(|_| totals.found() > 0))?;
        Ok(ExitCode::SUCCESS)
    }

    fn answer_all(
        &mut self,
        batch: &Batch,
        count: usize,
        mut order: Option<&mut OutputFile>,
    ) -> Result<(Totals, Vec<Outcome>)> {
        let (mut totals, mut kept, encoders) =
            (Totals::default(), Vec::new(), self.report.encoders().to_vec());
        let flow = batch.run(&encoders, |chunk| {
            totals.append(std::mem::take(&mut chunk.totals));
            self.progress.say(|| format!("Answered {} of {count} queries", totals.count()));
            kept.append(&mut chunk.kept);
            if let Some((line, error)) = chunk.refused {
                return ControlFlow::Break(Err(anyhow!("the query on line {line}: {error}")));
            }
            if let Some((line, error)) = chunk.unwritten.take() {
                return ControlFlow::Break(Err(anyhow!("the query on line {line}: {error}")));
            }
            let ordered = order.as_mut().map_or(Ok(()), |file| file.write(chunk.orders.as_bytes()));
            match ordered.and_then(|()| self.report.write(&chunk.texts)) {
                Ok(()) if self.report.is_wanted() || order.is_some() => ControlFlow::Continue(()),
                ended => ControlFlow::Break(ended),
            }
        });
        flow.break_value().transpose()?;
        Ok((totals, kept))
    }

    fn draw(&mut self, router: &Router, outcomes: &[Outcome]) -> Result<()> {
        let title = self.args.map.file_name().unwrap_or_default().to_string_lossy();
        self.report.draw(&match outcomes {
            [outcome] if self.args.show_cells => Picture::with_cells(&title, router, outcome),
            _ => Picture::new(&title, router, outcomes),
        })
    }
}
