//! A route's speed profile against the robot's limits, between its rows too.

use wayfold_control::Robot;
use wayfold_geom::{Bend, ProfileRow, Segment, Vector, wrap};
use wayfold_map::SpeedZone;

use super::clearance::judge_zones;
use super::section::Section;
use super::segments::STEER_SLACK;
use super::violation::{Rule, Violation, earliest};

/// In metres: rows and joints that are this near are at one place.
const SAME_PLACE: f64 = 1e-6;

/// In metres a second.
const AT_REST: f64 = 1e-3;

/// The places at which each limit is tested between two rows. All are smooth there, and the rows are close.
const PROBES: u8 = 32;

pub(super) fn judge(
    robot: &Robot,
    zones: &[SpeedZone],
    sections: &[Section<Segment>],
    rows: &[ProfileRow],
) -> Result<(), Violation> {
    if sections.is_empty() || rows.is_empty() {
        return Ok(());
    }
    judge_rows(sections, rows)?;
    earliest([
        judge_rests(robot, sections, rows),
        sections.iter().try_for_each(|section| judge_section(robot, zones, section, rows)),
        judge_jerk(robot, sections, rows),
    ])
}

fn judge_rows(sections: &[Section<Segment>], rows: &[ProfileRow]) -> Result<(), Violation> {
    let follows = |[a, b]: &[ProfileRow; 2]| {
        let step = b.distance - a.distance;
        step > 0.0 && step <= 1.0 + SAME_PLACE && a.speed >= 0.0 && b.speed >= 0.0 && a.speed + b.speed > 0.0
    };
    let is_at = |row: &ProfileRow, distance: f64| (row.distance - distance).abs() <= SAME_PLACE;
    let (last, length) = (&rows[rows.len() - 1], sections[sections.len() - 1].end());
    let broken = (!is_at(&rows[0], 0.0))
        .then_some(0.0)
        .or_else(|| Some(rows.array_windows().find(|pair| !follows(pair))?[0].distance))
        .or_else(|| (!is_at(last, length)).then_some(last.distance));
    broken.map_or(Ok(()), |distance| {
        let section = section_at(sections, distance);
        Err(section.violation(fraction(section, distance), Rule::Profile))
    })
}

fn judge_rests(robot: &Robot, sections: &[Section<Segment>], rows: &[ProfileRow]) -> Result<(), Violation> {
    for (i, section) in sections.iter().enumerate() {
        let (segment, speed) = (&section.motion, speed_at(rows, section.distance));
        let before = i.checked_sub(1).map(|i| &sections[i].motion);
        let veers = |before: &Segment| wrap(before.crab_angle() - segment.crab_angle()).abs() > STEER_SLACK;
        if segment.is_spin() || before.is_none_or(veers) {
            section.expect_zero(0.0, Rule::Rest, speed, AT_REST)?;
        }
        if let Some(before) = before.filter(|_| speed > AT_REST && robot.turn_limits().turn_accel.is_finite())
        {
            let [first, last] = segment.curvature();
            section.expect_zero(0.0, Rule::CurvatureJump, first - before.curvature()[1], STEER_SLACK)?;
            if section.length == 0.0 {
                section.expect_zero(0.0, Rule::CurvatureJump, last - first, STEER_SLACK)?;
            }
        }
    }
    sections[sections.len() - 1].expect_zero(1.0, Rule::Rest, rows[rows.len() - 1].speed, AT_REST)
}

fn judge_section(
    robot: &Robot,
    zones: &[SpeedZone],
    section: &Section<Segment>,
    rows: &[ProfileRow],
) -> Result<(), Violation> {
    if let (Bend::Spin { turn, duration }, Some(limits)) = (section.motion.bend, robot.spin_limits()) {
        // The least peak rate that does it in time.
        let gained = limits.max_turn_accel * duration;
        let rate =
            (gained - (gained * gained - 4.0 * limits.max_turn_accel * turn.abs()).max(0.0).sqrt()) / 2.0;
        return judge_zones(
            robot,
            zones,
            section,
            [0.0, 1.0],
            [robot.fastest_point(Vector::zeros(), rate, section.angles); 2],
        );
    }
    let first = rows.partition_point(|row| row.distance <= section.distance).saturating_sub(1);
    for [a, b] in rows[first..].array_windows().take_while(|[a, _]| a.distance < section.end()) {
        let (from, to) = (a.distance.max(section.distance), b.distance.min(section.end()));
        // Rounding leaves a sliver of the next row's acceleration on a section that ends at a row.
        if to - from <= SAME_PLACE.min(section.length / 4.0) {
            continue;
        }
        let accel = (b.speed * b.speed - a.speed * a.speed) / (2.0 * (b.distance - a.distance));
        let probe = |i| {
            let distance = from + (to - from) * f64::from(i) / f64::from(PROBES);
            judge_place(robot, section, fraction(section, distance), speed_between(a, b, distance), accel)
        };
        // In a transition the fastest point's speed is not linear, so it is taken in parts.
        let parts = if matches!(section.motion.bend, Bend::Transition { .. }) { 8 } else { 1 };
        let fastest = |part: u32| {
            let distance = from + (to - from) * f64::from(part) / f64::from(parts);
            let at = fraction(section, distance);
            (
                at,
                speed_between(a, b, distance)
                    * robot.swing(&section.motion, at, section.angles_at(robot, at)),
            )
        };
        let in_zones = (0..parts).filter(|_| !zones.is_empty()).try_for_each(|part| {
            let [first, last] = [part, part + 1].map(fastest);
            judge_zones(robot, zones, section, [first.0, last.0], [first.1, last.1])
        });
        earliest([(0..=PROBES).try_for_each(probe), in_zones])?;
    }
    Ok(())
}

fn judge_place(
    robot: &Robot,
    section: &Section<Segment>,
    at: f64,
    speed: f64,
    accel: f64,
) -> Result<(), Violation> {
    section.at_most(
        at,
        Rule::Speed,
        speed,
        robot.top_speed(section.motion.goes_backwards() && robot.may_reverse()),
    )?;
    section.at_most(at, Rule::Accel, accel, robot.max_accel)?;
    let curvature = section.motion.curvature_at(at);
    // The change of curvature with distance.
    let sharpness = match section.motion.bend {
        Bend::Transition { steer: [first, last], wheelbase } => {
            (1.0 / wheelbase + wheelbase * curvature * curvature) * (last - first) / section.length
        }
        _ => 0.0,
    };
    let (limits, steering) = (robot.turn_limits(), robot.steering_gradient(curvature, sharpness));
    section.at_most(at, Rule::LateralAccel, speed * speed * curvature, limits.lateral_accel)?;
    section.at_most(at, Rule::SteerRate, steering * speed, limits.steer_rate)?;
    section.at_most(at, Rule::TurnRate, speed * curvature, limits.turn_rate)?;
    section.at_most(at, Rule::TurnAccel, accel * curvature + speed * speed * sharpness, limits.turn_accel)
}

/// The acceleration is constant between rows, so it changes in steps. It may run ahead of the limit by one short step.
fn judge_jerk(robot: &Robot, sections: &[Section<Segment>], rows: &[ProfileRow]) -> Result<(), Violation> {
    /// In seconds, or as a share of the time to reach full acceleration if that is longer.
    const STEP: f64 = 0.1;
    const STEP_SHARE: f64 = 0.01;
    let Some(jerk) = robot.max_jerk() else { return Ok(()) };
    let step = STEP.max(STEP_SHARE * robot.max_accel / jerk);
    // The row at which each acceleration begins, with that acceleration and how long it lasts.
    let phases = rows.array_windows().flat_map(|[a, b]| {
        let duration = 2.0 * (b.distance - a.distance) / (a.speed + b.speed);
        [Some((a, (b.speed - a.speed) / duration, duration)), (b.speed == 0.0).then_some((b, 0.0, 0.0))]
    });
    // For a rise and for a fall: the earlier acceleration that binds most, and how long ago it ended.
    let mut binding = [(0.0, 0.0); 2];
    for (row, accel, duration) in phases.flatten() {
        for (sign, (earlier, ago)) in [1.0, -1.0].into_iter().zip(&mut binding) {
            let change = sign * (accel - *earlier);
            if change > jerk * (*ago + step) {
                let section = section_at(sections, row.distance);
                return Err(section.excess(
                    fraction(section, row.distance),
                    Rule::Jerk,
                    change / (*ago + step),
                    jerk,
                ));
            }
            *ago += duration;
            if change < jerk * *ago {
                (*earlier, *ago) = (accel, 0.0);
            }
        }
    }
    Ok(())
}

fn section_at(sections: &[Section<Segment>], distance: f64) -> &Section<Segment> {
    &sections[sections.partition_point(|section| section.end() < distance).min(sections.len() - 1)]
}

fn fraction(section: &Section<Segment>, distance: f64) -> f64 {
    if section.length > 0.0 { ((distance - section.distance) / section.length).clamp(0.0, 1.0) } else { 0.0 }
}

fn speed_at(rows: &[ProfileRow], distance: f64) -> f64 {
    match rows[rows.partition_point(|row| row.distance <= distance).saturating_sub(1)..] {
        [a, b, ..] => speed_between(&a, &b, distance),
        _ => rows[rows.len() - 1].speed,
    }
}

fn speed_between(a: &ProfileRow, b: &ProfileRow, distance: f64) -> f64 {
    let share = ((distance - a.distance) / (b.distance - a.distance)).clamp(0.0, 1.0);
    (a.speed * a.speed * (1.0 - share) + b.speed * b.speed * share).sqrt()
}
