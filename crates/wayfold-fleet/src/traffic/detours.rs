//! Which routes a vehicle in free space is given, when its own are blocked.

use super::coordinator::Coordinator;

impl Coordinator {
    /// In free space: the spots between which a vehicle needs routes.
    pub(super) fn open_ends(&self, vehicle: usize) -> Option<[u32; 2]> {
        self.floor.as_ref()?;
        Some([self.schedule.plans()[vehicle].base_end().0.spot, *self.ends(vehicle).first()?])
    }

    /// In free space: gives a vehicle a route round all the floor that others will never leave.
    pub(super) fn add_way_round(&mut self, vehicle: usize) -> bool {
        let Some(left) = self.vehicles[vehicle].detours.checked_sub(1) else { return false };
        let mut taken = Vec::new();
        for plan in self.schedule.plans().iter().enumerate().filter(|it| it.0 != vehicle).map(|it| it.1) {
            let base = plan.entries.range(..plan.released).map(|it| it.area).chain([plan.at.area]);
            taken.extend(base.filter(|_| plan.is_put_off()).chain([plan.end().0.area]));
        }
        self.vehicles[vehicle].detours = left;
        self.add_route_round(vehicle, &taken, 0.15)
    }

    pub(super) fn add_route_round(&mut self, vehicle: usize, others: &[u32], room: f64) -> bool {
        let (Some(ends), Some(floor)) = (self.open_ends(vehicle), &self.floor) else { return false };
        floor.add_route_round(
            &mut self.classes[vehicle].roadmap,
            &mut self.schedule.areas,
            ends,
            others,
            room,
        )
    }
}
