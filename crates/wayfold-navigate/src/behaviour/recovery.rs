//! The recoveries, in the order in which they are tried for each kind of failure.

use wayfold_geom::Point;

use super::progress::Failure;
use super::state::{INSPECTED_FROM, Stages, State, can_look};
use crate::context::Context;
use crate::manoeuvre::{self, Purpose};
use crate::plan::{LocalPath, LocalPlanner};

/// In seconds: for how long wide sonar arcs are not marked, after the costmap was cleared.
const ONLY_SHARP_FOR: f64 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Recovery {
    /// Swings on the spot, to sweep sonars over the gaps between their cones.
    Look,
    /// Drives up to the narrowest place, since sonars see a gap as narrower from afar.
    Approach,
    /// Plans for the true body along the path.
    Manoeuvre,
    /// Moves to where there is more room.
    BackUp,
    /// Keeps paths out of the narrowest place for a while.
    AvoidPlace,
    /// Makes paths avoid the places where movers have been.
    AvoidTraffic,
    /// Clears the doubtful marks of the occupancy grid, so that the robot goes and looks again.
    ClearCostmap,
    /// Lets paths through the avoided places again, and begins the list anew.
    AllowPlaces,
    /// Stands for this many seconds, while the planner goes on trying.
    Wait(f64),
}

use Recovery::{
    AllowPlaces, Approach, AvoidPlace, AvoidTraffic, BackUp, ClearCostmap, Look, Manoeuvre, Wait,
};

impl Failure {
    /// One that does not suit the robot, or has nothing to do, is skipped.
    fn recoveries(self) -> &'static [Recovery] {
        match self {
            Self::NoProgress => &[
                Look, Manoeuvre, Look, BackUp, Look, Manoeuvre, Look, BackUp, Look, Manoeuvre, Look, BackUp,
                AvoidPlace,
            ],
            Self::NoRoom => &[Approach, Look, BackUp, AvoidPlace],
            Self::NoPath => {
                &[Wait(0.4), ClearCostmap, Wait(0.4), ClearCostmap, Wait(0.4), AllowPlaces, Wait(2.5)]
            }
            Self::Traffic => &[AvoidTraffic],
        }
    }
}

/// How far down each list the robot is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recoveries {
    /// For each kind of failure: the next to try, and where the robot last failed so.
    next: [(usize, Option<Point>); 4],
}

impl Recoveries {
    /// Begins the next recovery that can do something, and gives the state that follows the `present` one. The `path` comes
    /// with whether it leads to the trip's own goal.
    pub fn begin_next(
        &mut self,
        failure: Failure,
        context: &Context<'_>,
        stages: &mut Stages<'_>,
        local: &mut LocalPlanner,
        path: Option<(&LocalPath, bool)>,
        present: &State,
    ) -> State {
        let (perception, here, time) = (&mut *stages.perception, context.pose.position, context.time);
        let (scale, gap) =
            (perception.costmap.scale, path.map(|(path, _)| path.narrowest(&perception.costmap)));
        // With no path, the robot may drive a long way back to look again. That is not progress, so it must not restart the
        // list.
        let elsewhere = scale.circumscribed * if failure == Failure::NoPath { 40.0 } else { 2.0 };
        while let Some(recovery) = self.next(failure, here, elsewhere) {
            let manoeuvre = |purpose| manoeuvre::Manoeuvre::begin(context, perception, purpose);
            let state = match recovery {
                Look => can_look(context).then_some(State::Looking(time)),
                Approach => {
                    let is_far =
                        |gap: &Point| (gap - here).norm() > 1.1 * INSPECTED_FROM * scale.circumscribed;
                    gap.filter(|gap| can_look(context) && is_far(gap)).map(State::Approaching)
                }
                Manoeuvre => {
                    path.map(|(path, is_final)| State::Manoeuvring(manoeuvre(Purpose::Along(path, is_final))))
                }
                BackUp => Some(State::BackingUp(manoeuvre(Purpose::MoreRoom))),
                AvoidPlace => {
                    local.avoid(gap.unwrap_or(here), time);
                    Some(State::Following)
                }
                AvoidTraffic => {
                    stages.limiter.avoid_traffic(perception, time);
                    local.replan();
                    Some(present.clone())
                }
                ClearCostmap => {
                    (perception.costmap.sensed.forget_doubtful() || scale.blur > 0.0).then(|| {
                        // With sonars, even gaps that seem only half as wide as the body are tried.
                        (perception.costmap.scale.blur, perception.only_sharp_until) =
                            (scale.blurs[1], time + ONLY_SHARP_FOR);
                        local.allow(true);
                        State::Waiting(time + 1.0)
                    })
                }
                AllowPlaces => local.allow(false).then(|| {
                    self.restart(Failure::NoPath);
                    State::Waiting(time + 1.0)
                }),
                Wait(seconds) => Some(State::Waiting(time + seconds)),
            };
            if let Some(state) = state {
                return state;
            }
        }
        State::Unreachable
    }

    /// The next recovery for a failure at a place. The list restarts if the last such failure was more than `elsewhere`
    /// away. It also restarts at its end, except for `NoPath`: then this returns none, and the robot gives up.
    fn next(&mut self, failure: Failure, place: Point, elsewhere: f64) -> Option<Recovery> {
        let (list, (next, last)) = (failure.recoveries(), &mut self.next[failure as usize]);
        let has_moved_on = last.replace(place).is_some_and(|last| (last - place).norm() > elsewhere);
        if has_moved_on || (*next == list.len() && failure != Failure::NoPath) {
            *next = 0;
        }
        list.get(*next).copied().inspect(|_| *next += 1)
    }

    pub fn restart(&mut self, failure: Failure) {
        self.next[failure as usize].0 = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(recoveries: &mut Recoveries, failure: Failure, x: f64, count: usize) -> Vec<Option<Recovery>> {
        (0..count).map(|_| recoveries.next(failure, Point::new(x, 0.0), 1.0)).collect()
    }

    #[test]
    fn failures_in_one_place_go_down_the_list_and_round_again() {
        let tried = run(&mut Recoveries::default(), Failure::NoRoom, 0.0, 5);
        assert_eq!(tried, [Approach, Look, BackUp, AvoidPlace, Approach].map(Some));
    }

    #[test]
    fn a_failure_elsewhere_or_of_another_kind_begins_at_the_top() {
        let recoveries = &mut Recoveries::default();
        assert_eq!(run(recoveries, Failure::NoProgress, 0.0, 2), [Look, Manoeuvre].map(Some));
        assert_eq!(run(recoveries, Failure::NoRoom, 0.0, 1), [Some(Approach)]);
        assert_eq!(run(recoveries, Failure::NoProgress, 0.5, 2), [Look, BackUp].map(Some));
        assert_eq!(run(recoveries, Failure::NoProgress, 5.0, 2), [Look, Manoeuvre].map(Some));
    }

    #[test]
    fn only_the_lack_of_a_path_is_given_up_on_and_only_after_the_costmap_was_cleared() {
        for failure in [Failure::NoProgress, Failure::NoRoom, Failure::Traffic] {
            assert!(run(&mut Recoveries::default(), failure, 0.0, 50).iter().all(Option::is_some));
        }
        let tried = run(&mut Recoveries::default(), Failure::NoPath, 0.0, 50);
        let given_up = tried.iter().position(Option::is_none).unwrap();
        assert!(
            tried[..given_up].contains(&Some(ClearCostmap)) && tried[given_up..].iter().all(Option::is_none)
        );
    }
}
