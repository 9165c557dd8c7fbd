//! A steady time for the navigator, from a ROS clock that may jump or stop.

/// In seconds: a longer gap between two steps is a jump.
const LONGEST_GAP: f64 = 1.0;

#[derive(Default)]
pub(crate) struct SteadyClock {
    last: Option<f64>,
    /// What is added to a ROS time.
    offset: f64,
}

pub(crate) enum Tick {
    Steady,
    Stopped,
    /// By so many seconds.
    Jumped(f64),
}

impl SteadyClock {
    /// A step in which the ROS clock has stopped or jumped takes one `period`, so that braking goes on.
    pub fn tick(&mut self, now: f64, period: f64) -> Tick {
        let Some(last) = self.last.replace(now) else {
            self.offset = -now;
            return Tick::Steady;
        };
        let elapsed = now - last;
        if elapsed > 0.0 && elapsed <= LONGEST_GAP {
            return Tick::Steady;
        }
        self.offset += period - elapsed;
        if elapsed == 0.0 { Tick::Stopped } else { Tick::Jumped(elapsed) }
    }

    /// The steady time of a ROS time.
    pub fn steady(&self, time: f64) -> f64 {
        time + self.offset
    }

    /// The steady time of the latest step.
    pub fn steady_now(&self) -> f64 {
        self.steady(self.now())
    }

    /// The ROS time of the latest step.
    pub fn now(&self) -> f64 {
        self.last.unwrap_or(0.0)
    }

    /// Whether a step is due: at once for new readings, and otherwise a little after the `period`, so that readings which come
    /// at that very rate get there first.
    pub fn is_due(&self, now: f64, period: f64, has_news: bool) -> bool {
        self.last.is_none_or(|last| now < last || now - last >= period * if has_news { 0.05 } else { 1.15 })
    }
}

#[test]
fn the_steady_time_always_advances() {
    let mut clock = SteadyClock::default();
    let times = [100.0, 100.25, 100.25, 3.0, 900.0, 900.5].map(|now| {
        let is_steady = matches!(clock.tick(now, 0.125), Tick::Steady);
        (clock.steady(now), is_steady)
    });
    assert_eq!(
        times,
        [(0.0, true), (0.25, true), (0.375, false), (0.5, false), (0.625, false), (1.125, true)]
    );
}
