//! Runs the paper's navigator, the reactive one and the default through the same traps.
//!
//!     cargo run --release -p mobile-nav --example compare

use mobile_nav::paper::PaperNavigator;
use mobile_nav::{Controller, Navigator, Reactive};
use wayfold_sim::worlds::{self, World};

fn main() {
    let rig = worlds::rover(worlds::ring());
    for trap in World::TRAPS {
        let navigators: [(&str, Box<dyn Controller>); 3] = [
            ("paper", Box::new(PaperNavigator::new(rig.clone()))),
            ("reactive", Box::new(Reactive::new(rig.clone()))),
            ("default", Box::new(Navigator::new(rig.clone()))),
        ];
        for (name, mut navigator) in navigators {
            let episode = wayfold_sim::run(&trap.scene(&rig, 1), &mut *navigator);
            println!("{trap:?}, {name}: {} after {:.1} s", episode.status.name(), episode.metrics.time);
        }
    }
}
