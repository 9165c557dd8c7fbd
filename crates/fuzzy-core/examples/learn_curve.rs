//! Learns a motor's torque from its speed and current, and prints the engine as FLL.

use std::ops::ControlFlow;

use fuzzy_core::files::{self, Format};
use fuzzy_core::learn::{Layout, Learning, Table};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let readings = (0..400).flat_map(|row| {
        let (speed, current) = (f64::from(row / 20) * 150.0, f64::from(row % 20) * 0.5);
        [speed, current, 2.0 * (current / 6.0).tanh() / (1.0 + (speed / 2000.0).powi(2))]
    });
    let readings = Vec::from_iter(readings);
    let table = Table::new(&["speed", "current", "torque"], &readings)?;
    let learnt = Learning { layout: Layout::Grid(2), seed: 0 }.fit(&table, |_| ControlFlow::Continue(()))?;
    eprintln!("held-out error {:.4} Nm; a plane's is {:.4} Nm", learnt.held_out.error, learnt.linear.error);
    print!("{}", files::write(learnt.engine.engine(), Format::Fll)?.text);
    Ok(())
}
