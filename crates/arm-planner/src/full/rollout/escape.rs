//! How well a manoeuvre serves as an escape from each threat.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::batch::{Batch, Start};
use super::manoeuvre::Manoeuvre;
use super::postures::{BATCH, Wide, nearness};
use super::still::StillObstacles;
use super::threats::Threat;
use crate::full::disc::Disc;
use crate::full::scales::Scales;

/// In units: an escape that keeps this gap has no danger.
const NEAR: f64 = 5.0;
/// A sample counts for this share of the one before, so that a later contact is the lesser danger.
const DISCOUNT: f32 = 0.97;
/// The danger of an escape that the guard would stop, against 1 for a contact.
const OBSTRUCTION: f32 = 1.5;

/// The cases that an escape is needed for: first, all movers go as predicted; then each swerve of one of them.
pub(super) struct Cases<'a> {
    /// The start of the escapes, and then their samples.
    pub times: &'a [f64],
    pub still: &'a StillObstacles,
    pub threats: &'a [Threat],
}

impl Cases<'_> {
    pub fn count(&self) -> usize {
        1 + self.threats.iter().map(|threat| threat.swerves.len()).sum::<usize>()
    }

    /// For each case, the danger of each manoeuvre: 0 if it keeps clear, and about 1 for a contact.
    pub fn dangers(&self, start: &Start<'_>, manoeuvres: &[Manoeuvre; BATCH]) -> Vec<[f32; BATCH]> {
        dispatch!(Level::new(), simd => self.roll_out(simd, start, manoeuvres))
    }

    #[inline(always)]
    fn roll_out<S: Simd>(
        &self,
        simd: S,
        start: &Start<'_>,
        manoeuvres: &[Manoeuvre; BATCH],
    ) -> Vec<[f32; BATCH]> {
        let (mut batch, zero) = (Batch::new(simd, start, manoeuvres), Wide::splat(simd, 0.0));
        let Scales { unit, margin, .. } = Scales::new(start.arm);
        let near = (margin + NEAR * unit) as f32;
        let mut worst: Vec<_> = self.threats.iter().map(|it| (zero, vec![zero; it.swerves.len()])).collect();
        let (mut obstruction, mut weight) = (zero, 1.0);
        for (sample, &time) in self.times[1..].iter().enumerate() {
            batch.advance_to(time);
            obstruction =
                obstruction.max(self.still.obstruction(&batch) * batch.has_strayed * (OBSTRUCTION * weight));
            for (threat, (predicted, swerves)) in self.threats.iter().zip(&mut worst) {
                let mut gap = batch.postures.far();
                for disc in &threat.predicted[sample] {
                    gap = gap.min(batch.postures.gap(disc));
                }
                *predicted = predicted.max(nearness(gap.max(0.0), near) * weight);
                for (shifts, worst) in threat.swerves.iter().zip(swerves) {
                    let mut gap = batch.postures.far();
                    for disc in &threat.discs {
                        gap = gap
                            .min(batch.postures.gap(&Disc { center: disc.center + shifts[sample], ..*disc }));
                    }
                    *worst = worst.max(nearness(gap.max(0.0), near) * weight);
                }
            }
            weight *= DISCOUNT;
        }
        let mut dangers = vec![[0.0; BATCH]];
        let mut all = obstruction;
        for (index, (predicted, swerves)) in worst.iter().enumerate() {
            all = all.max(*predicted);
            let mut others = obstruction;
            for (other, (predicted, _)) in worst.iter().enumerate() {
                if other != index {
                    others = others.max(*predicted);
                }
            }
            for swerve in swerves {
                dangers.push(others.max(*swerve).to_array());
            }
        }
        dangers[0] = all.to_array();
        dangers
    }
}
