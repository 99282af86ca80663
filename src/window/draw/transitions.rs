//! What the picture eases by itself: the way into another room, and from one palette to another.

use super::placement::Presentation;
use crate::scene::Palette;
use crate::sim::Sim;

const ARRIVAL_SECONDS: f32 = 0.5;
const PALETTE_SECONDS: f32 = 1.2;

#[derive(Default)]
pub struct Transitions {
    /// The one to draw with.
    pub palette: Palette,
    /// The palettes that it is between, and the share of the way that it has gone.
    fade: Option<(Palette, Palette, f32)>,
    /// How much of the room that has just been entered is still veiled.
    arrival_veil: f32,
}

impl Transitions {
    pub fn new(sim: &Sim) -> Self {
        Self { palette: sim.palette().clone(), ..Self::default() }
    }

    pub fn arriving(sim: &Sim) -> Self {
        Self { arrival_veil: 1.0, ..Self::new(sim) }
    }

    pub fn pass(&mut self, sim: &Sim, seconds: f32) {
        self.arrival_veil = (self.arrival_veil - seconds / ARRIVAL_SECONDS).max(0.0);
        if self.fade.as_ref().map_or(&self.palette, |(_, to, _)| to) != sim.palette() {
            self.fade = Some((self.palette.clone(), sim.palette().clone(), 0.0));
        }
        let Some((from, to, share)) = &mut self.fade else { return };
        *share += seconds / PALETTE_SECONDS;
        self.palette = if *share < 1.0 { from.toward(to, *share) } else { to.clone() };
        self.fade.take_if(|(.., share)| *share >= 1.0);
    }

    pub fn are_under_way(&self) -> bool {
        self.fade.is_some() || self.arrival_veil > 0.0
    }

    /// How much of the room shows, from 0 to 1. It fades into its sky as the player steps out of it.
    pub fn opacity(&self, sim: &Sim, shown: &Presentation) -> f32 {
        let leaving = sim.player().and_then(|player| player.stride).filter(|stride| !sim.has_node_here(stride.to));
        let departure_veil = leaving.map_or(0.0, |stride| (2.0 * shown.share_of(&stride) - 1.0).max(0.0));
        1.0 - departure_veil.max(self.arrival_veil)
    }
}
