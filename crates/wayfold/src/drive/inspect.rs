//! Looking into a navigator between its steps.

use std::sync::Arc;

use fuzzy_core::Engine;
use mobile_nav::{LiveField, Memory, Mover, Route};
use wayfold_control::{Controller, Decision, Observation, Reason};
use wayfold_geom::Point;
use wheelchair::behaviours::Weights;

/// A callback that gets each rule table's name, engine and inputs.
type Each<'a> = &'a mut dyn FnMut(&str, &Engine<'_>, &[f64]);

/// A controller that can show what it knows, and why it decided as it did.
pub trait Inspect: Controller + Send {
    /// The map that it has made, if it makes one.
    fn memory(&self) -> Option<&Memory> {
        None
    }

    /// What is left of its route on the map, if it has one.
    fn route(&self) -> Vec<Point> {
        Vec::new()
    }

    /// The obstacles that it tracks as moving, in the frame of the odometry.
    fn movers(&self) -> Vec<Mover> {
        Vec::new()
    }

    /// Only one with a memory uses a map.
    fn set_map(&mut self, _: Option<Arc<LiveField>>) {}

    /// Only one with a memory follows a route.
    fn set_route(&mut self, _: Option<&Route>) {}

    /// Those of a chair's behaviours in the last step, if they steered.
    fn weights(&self) -> Option<Weights> {
        None
    }

    /// Tells of every rule table that the last step used.
    fn explain(&self, _: Each<'_>) {}

    /// Says what steers in the open, if fuzzy rules do not.
    fn steering(&self) -> &'static str {
        "the path follower steers along the planned route, and stops for what is on it"
    }
}

/// Stands in for a controller that is not ours, by giving its decisions again. Each is listed with its time.
pub(super) struct Recorded(pub Vec<(f64, Decision)>);

impl Controller for Recorded {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        let index = self.0.partition_point(|&(time, _)| time < observation.time);
        self.0.get(index).map_or(Decision::stop(Reason::Released), |&(_, decision)| decision)
    }
}

impl Inspect for Recorded {
    fn steering(&self) -> &'static str {
        "your controller steers"
    }
}

impl Inspect for mobile_nav::paper::PaperNavigator {
    fn steering(&self) -> &'static str {
        "fuzzy sets of wanted and forbidden directions choose the heading"
    }
}

/// The two default navigators have the same methods.
macro_rules! inspect_pilot {
    ($navigator:ty $(, $more:item)?) => {
        impl Inspect for $navigator {
            $($more)?

            fn memory(&self) -> Option<&Memory> {
                Some(self.memory())
            }

            fn route(&self) -> Vec<Point> {
                self.route()
            }

            fn explain(&self, each: Each<'_>) {
                self.explain(each);
            }

            fn movers(&self) -> Vec<Mover> {
                self.movers().collect()
            }

            fn set_map(&mut self, map: Option<Arc<LiveField>>) {
                self.set_map(map);
            }

            fn set_route(&mut self, route: Option<&Route>) {
                self.set_route(route);
            }
        }
    };
}

inspect_pilot!(mobile_nav::Navigator);
inspect_pilot!(
    wheelchair::Wheelchair,
    fn weights(&self) -> Option<Weights> {
        self.weights()
    }
);

impl Inspect for mobile_nav::Reactive {
    fn explain(&self, each: Each<'_>) {
        self.explain(each);
    }
}

impl Inspect for wheelchair::paper::PaperChair {
    fn weights(&self) -> Option<Weights> {
        self.weights()
    }

    fn explain(&self, each: Each<'_>) {
        self.explain(each);
    }
}
