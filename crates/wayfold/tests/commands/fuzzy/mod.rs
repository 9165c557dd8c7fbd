//! `wayfold fuzzy`.

mod commands;
mod tables;
mod training;

use crate::Desk;

/// The fan is 100 times the heat above 20 degrees, and has no rule below that.
const FAN: &str = "InputVariable: heat
  range: 0 40
  term: high Ramp 20 40
InputVariable: damp
  range: 0 1
  term: some Ramp -1 0
OutputVariable: fan
  range: 0 2000
  defuzzifier: WeightedSum
  default: 7
  term: fast Constant 2000
RuleBlock:
  rule: if heat is high and damp is some then fan is fast
";

impl Desk {
    fn with_fan() -> Self {
        let desk = Self::empty();
        desk.write("fan.fll", FAN);
        desk
    }

    /// Standard output, once the exit status and some words on standard error are seen to be right.
    #[track_caller]
    fn fuzzy(&self, arguments: &str, status: i32, message: &str) -> String {
        let run = self.run(&format!("fuzzy {arguments}"));
        assert!(run.code == status && run.stderr.contains(message), "{}: {}", run.code, run.stderr);
        run.stdout
    }
}
