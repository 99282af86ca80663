//! What `tribar shot` draws.

use glam::{Vec3, vec3};
use tribar::window::pixel_of;

use super::desk::Desk;
use crate::support::Workshop;

const SIZE: [u32; 2] = [640, 480];
const PALETTE: &str =
    "palette = { sky = { '#000000', '#000000' }, scenery = 0, stone = { '#ff0000', '#00ff00', '#0000ff' } }";
const TOP: [u8; 3] = [255, 0, 0];

struct Picture(Workshop, Vec<[u8; 3]>);

fn shoot(desk: &Desk, blocks: &str, rest: &str) -> Picture {
    let workshop = Workshop::with(&format!("scene.add {{ {PALETTE}, blocks = {{ {blocks} }} }} {rest}"));
    let rgb = desk.shoot(&workshop, &["--size", "640x480"]);
    Picture(workshop, rgb)
}

impl Picture {
    fn at(&self, points: impl IntoIterator<Item = Vec3>) -> Vec<[u8; 3]> {
        let game = self.0.game();
        points
            .into_iter()
            .map(|point| pixel_of(&game, SIZE, point).as_uvec2())
            .map(|at| self.1[(at.y * SIZE[0] + at.x) as usize])
            .collect()
    }
}

#[test]
fn faces_have_exactly_their_colours() {
    let picture = shoot(&Desk::new(), "{ at = { 0, 0, 0 } }, { at = { 3, 0, 0 }, color = '#d8a48f' }", "");
    let points = [Vec3::Y, Vec3::Z, Vec3::X, vec3(6.0, 1.0, 0.0), Vec3::Y * 6.0].map(|point| point / 2.0);
    assert_eq!(picture.at(points), [TOP, [0, 255, 0], [0, 0, 255], [0xd8, 0xa4, 0x8f], [0; 3]]);
}

#[test]
fn a_higher_layer_is_drawn_over_a_nearer_block() {
    let (desk, blocks) = (Desk::new(), "{ at = { 5, 5, 5 } }, { at = { 0, 0, 0 }, color = '#ffffff', layer = LAYER }");
    let tops = ["0", "1"].map(|layer| shoot(&desk, &blocks.replace("LAYER", layer), "").at([Vec3::Y / 2.0])[0]);
    assert_eq!(tops, [TOP, [255; 3]]);
}
