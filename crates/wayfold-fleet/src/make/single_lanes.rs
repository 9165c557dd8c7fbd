//! Marks the lanes on which oncoming vehicles cannot pass each other.

use grid_planner::Pose;
use grid_planner::union_find::UnionFind;
use rustc_hash::FxHashMap;
use wayfold_map::layout::Lane;

use super::bridge::sampled;
use super::fleet::Fleet;

/// The cosine of the angle beyond which two courses meet head on, and do not cross.
const HEAD_ON: f64 = -0.95;

/// Lanes that meet for less than this many body lengths, and less than this share of the shorter, only touch in a junction.
const LEAST_MEETING: [f64; 2] = [1.5, 0.6];

/// Lanes that meet head on, directly or through others, become one section. `is_double` tells for each piece of a street
/// whether it has two lanes.
pub(super) fn mark(lanes: &mut [Lane], is_double: &[Option<bool>], fleet: &Fleet<'_>) {
    let (step, passing) = (fleet.size / 4.0, fleet.passing_distance());
    let cell =
        |pose: &Pose| [pose.position.x, pose.position.y].map(|it| (it / (passing + step)).floor() as i64);
    let (mut cells, mut sections) =
        (FxHashMap::<_, Vec<(usize, Pose)>>::default(), UnionFind::new(lanes.len()));
    let mut meetings = FxHashMap::<_, (f64, Pose)>::default();
    let mut is_single = vec![false; lanes.len()];
    for (lane, drawn) in lanes.iter().enumerate() {
        for pose in sampled(&drawn.segments, step) {
            let course = Pose { heading: pose.heading + drawn.segments[0].crab_angle(), ..pose };
            let [x, y] = cell(&course);
            for &(other, theirs) in
                (0..9).filter_map(|i| cells.get(&[x + i % 3 - 1, y + i / 3 - 1])).flatten()
            {
                let seen = course.step_to(&theirs);
                // A way that swings across a street of two lanes is part of a junction.
                let is_junction =
                    matches!([is_double[lane], is_double[other]], [Some(true), None] | [None, Some(true)]);
                let is_near = seen.position.x.abs() <= step && seen.position.y.abs() < passing;
                if is_near && other != lane && !is_junction && libm::cos(seen.heading) < HEAD_ON {
                    // Each of this lane's samples counts once.
                    let (length, last) = meetings.entry([lane, other]).or_insert((step, course));
                    *length += if std::mem::replace(last, course) == course { 0.0 } else { step };
                }
            }
            cells.entry([x, y]).or_default().push((lane, course));
        }
    }
    for ([a, b], (length, _)) in meetings {
        if length
            >= (LEAST_MEETING[0] * fleet.size)
                .min(LEAST_MEETING[1] * lanes[a].length().min(lanes[b].length()))
        {
            sections.join(a, b);
            (is_single[a], is_single[b]) = (true, true);
        }
    }
    let mut singles: Vec<_> = (0..lanes.len()).filter(|&lane| is_single[lane]).collect();
    singles.sort_by(|&a, &b| lanes[a].id.cmp(&lanes[b].id));
    let mut names = FxHashMap::default();
    for lane in singles {
        let name = names.entry(sections.leader(lane)).or_insert_with(|| format!("single-{}", lanes[lane].id));
        lanes[lane].single_lane = Some(name.clone());
    }
}
