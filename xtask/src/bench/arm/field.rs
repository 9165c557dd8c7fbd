//! O. Khatib's potential field, on the same sensors: the goal pulls, and the nearest echo on each side of a link pushes.

use arm_planner::{Arm, Command, Controller, Echo, Joints, Reason, Scan};
use wayfold_control::arm::PATCHES;
use wayfold_geom::cross;

/// The gap at which the push begins, and its strength. They did best of a small grid, on seeds of their own.
const INFLUENCE: f64 = 0.05;
const PUSH: f64 = 0.03;

pub struct PotentialField {
    pub arm: Arm,
    pub goal: Joints,
}

impl PotentialField {
    /// In largest steps.
    fn push(&self, scan: &Scan, link: usize, echo: Echo) -> Joints {
        let (posture, gap) = (scan.posture(), echo.gap.max(1e-3));
        let at = posture.axis(link).nearest(echo.point);
        let force = (at - echo.point).normalize()
            * PUSH
            * (INFLUENCE / gap - 1.0).max(0.0)
            * (INFLUENCE / gap).powi(2);
        let torque = |joint: usize| cross(at - posture.joints()[joint], force) / self.arm.reach();
        self.arm.each(|joint, _| if joint <= link { torque(joint) } else { 0.0 })
    }
}

impl Controller for PotentialField {
    fn step(&mut self, scan: &Scan) -> Command {
        let capped = |steps: Joints| steps / steps.amax().max(1.0);
        let pull = self.arm.each(|joint, link| (self.goal - scan.angles())[joint] / link.max_step);
        let mut push = Joints::zeros();
        for (link, side) in (0..self.arm.links().len()).flat_map(|link| [(link, 0), (link, 1)]) {
            let echoes =
                scan.echoes(link).filter(|(patch, _)| 2 * patch / PATCHES == side).map(|(_, echo)| echo);
            push += echoes
                .min_by(|a, b| a.gap.total_cmp(&b.gap))
                .map_or(Joints::zeros(), |it| self.push(scan, link, it));
        }
        // The push fades near the goal, or the arm could never settle there.
        let steps = capped(capped(pull) + push * ((pull.amax() - 1.0) / 10.0).clamp(0.0, 1.0));
        let angles = self.arm.each(|joint, link| scan.angles()[joint] + steps[joint] * link.max_step);
        Command { angles: self.arm.within_limits(&angles), reason: Reason::Moving }
    }
}
