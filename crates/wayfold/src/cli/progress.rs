//! What is shown during long work. It stays hidden unless standard error is a terminal.

use std::ops::ControlFlow;
use std::time::Duration;

use grid_planner::Work;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn begin(message: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {elapsed} {msg}").expect("the template is well formed");
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_message(message)
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar)
    }

    pub fn say(&self, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_message(message());
        }
    }

    pub fn observer(&self) -> impl Fn(Work) -> ControlFlow<()> + use<> {
        let progress = Self(self.0.clone());
        move |work| {
            match work {
                Work::Preparing(done) => progress.say(|| format!("Preparing the map: {:.0}%", 100.0 * done)),
                Work::Tabulating(done) => {
                    progress.say(|| format!("Finding the distances: {:.0}%", 100.0 * done))
                }
                _ => {}
            }
            ControlFlow::Continue(())
        }
    }

    /// Takes the line away while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    pub fn finish(&self) {
        self.0.finish_and_clear();
    }
}
