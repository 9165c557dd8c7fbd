//! A drive as a web page.

use wayfold_geom::Bounds;
use wayfold_sim::{FARTHEST_CLEARANCE, Step};

use super::playback::Playback;
use super::rerun::Rerun;
use super::truth::Truth;
use crate::draw::{Figure, Graph};
use crate::drive::Drive;
use crate::words::fixed;

impl Drive<'_> {
    /// The drive as an HTML document that needs no other file.
    pub fn html(&self, title: &str) -> String {
        let trip = self.trip();
        let clearance = Graph::new("Clearance in m", [trip.curve("", |step| step.clearance)]);
        let graphs =
            [Some(trip.speed_graph()), trip.weights_graph(), Some(clearance), Some(trip.turn_graph())];
        let figure = self.figure(title, Figure::SMALLEST, graphs.into_iter().flatten().collect());
        let mut page = Playback::new(trip, figure, Bounds::EMPTY, Truth(trip).events(&self.episode.touches));
        let (mut rerun, mut navigator) = (Rerun::of(self), self.navigator_again());
        for (index, step) in trip.steps.iter().enumerate() {
            if let Some(observation) = rerun.observation(index).filter(|_| step.decision.is_some()) {
                let decision = navigator.step(&observation);
                debug_assert_eq!(Some(decision), step.decision, "the rerun has left the drive");
                page.note(index, &observation, &*navigator);
            }
            page.show(index, &*navigator, |step| (self.caption(step), vec![clearance_fact(step)]));
        }
        page.html()
    }
}

fn clearance_fact(step: &Step) -> (&'static str, String) {
    let over = if step.clearance < FARTHEST_CLEARANCE { "" } else { "over " };
    ("Clearance", format!("{over}{} m", fixed(step.clearance, 2)))
}
