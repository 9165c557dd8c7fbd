//! How episodes ended, and how two controllers compare on the same worlds.

use wayfold_sim::Status;

/// Of a failure and of a collision, where a trip that takes all its time costs 1.
const FAILURE: f64 = 1.0;
const COLLISION: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct Outcome {
    pub status: Status,
    /// In seconds.
    pub time: f64,
    pub time_limit: f64,
    /// The share of the way that was never made. It tells failures apart.
    pub shortfall: f64,
    /// The mean of [`crowding`] over the episode. It warns of collisions that have not yet happened.
    pub crowding: f64,
}

/// 1 at contact, and 0 from a `comfortable` clearance on.
pub fn crowding(clearance: f64, comfortable: f64) -> f64 {
    let lack = (1.0 - clearance / comfortable).clamp(0.0, 1.0);
    lack * lack
}

impl Outcome {
    pub fn cost(&self) -> f64 {
        self.crowding
            + match self.status {
                Status::Reached => self.time / self.time_limit,
                Status::Collided => COLLISION,
                _ => 1.0 + FAILURE * self.shortfall,
            }
    }
}

/// For each world, the baseline's outcome and then the tuned rules'.
pub struct Comparison(pub Vec<[Outcome; 2]>);

impl Comparison {
    pub fn count(&self, status: Status) -> [usize; 2] {
        [0, 1].map(|side| self.0.iter().filter(|pair| pair[side].status == status).count())
    }

    /// The worlds in which only the tuned rules collide.
    pub fn new_collisions(&self) -> usize {
        self.0
            .iter()
            .filter(|[old, new]| new.status == Status::Collided && old.status != Status::Collided)
            .count()
    }

    /// Reached/collided/neither and the mean time of those reached, for each side; then the new collisions.
    pub fn cells(&self) -> String {
        let (reached, collided) = (self.count(Status::Reached), self.count(Status::Collided));
        let cell = |side: usize| {
            let times = self.0.iter().map(|pair| pair[side]).filter(|it| it.status == Status::Reached);
            let time = times.map(|it| it.time).sum::<f64>() / reached[side] as f64;
            let time = if reached[side] > 0 { format!(", {time:.1} s") } else { String::new() };
            format!(
                "{}/{}/{}{time}",
                reached[side],
                collided[side],
                self.0.len() - reached[side] - collided[side]
            )
        };
        format!("{} | {} | {}", cell(0), cell(1), self.new_collisions())
    }

    /// How the tuned rules are worse, if they are.
    pub fn objection(&self) -> Option<String> {
        let ([old, new], is_reached) =
            (self.count(Status::Reached), |it: &Outcome| it.status == Status::Reached);
        // Any small change wins some worlds and loses others. A net loss counts if it is over one deviation of that.
        let changed = self.0.iter().filter(|[old, new]| is_reached(old) != is_reached(new)).count();
        match self.new_collisions() {
            count @ 1.. => {
                Some(format!("they collide where the baseline does not, in {count} of the worlds"))
            }
            _ if old.saturating_sub(new).pow(2) > changed => {
                Some(format!("they reach {new} goals, and the baseline {old}"))
            }
            _ => None,
        }
    }
}

#[test]
fn more_arrivals_do_not_excuse_a_new_collision() {
    use Status::{Collided, Reached, Stuck};
    let outcome = |status| Outcome { status, time: 1.0, time_limit: 2.0, shortfall: 0.0, crowding: 0.0 };
    let objection =
        |pairs: &[[Status; 2]]| Comparison(pairs.iter().map(|it| it.map(outcome)).collect()).objection();
    assert_eq!(objection(&[[Stuck, Reached], [Collided, Collided]]), None);
    assert!(
        objection(&[[Collided, Reached], [Collided, Reached], [Stuck, Collided]])
            .unwrap()
            .contains("in 1 of")
    );
    assert!(objection(&[[Reached, Stuck]; 2]).unwrap().contains("reach 0"));
}
