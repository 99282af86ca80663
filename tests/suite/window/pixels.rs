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
    desk.run(&workshop, &["shot", "level", "--size", "640x480", "-o", "shot.png"]).expect(0, "");
    let file = std::io::BufReader::new(std::fs::File::open(workshop.path("shot.png")).unwrap());
    let mut rgb = vec![[0; 3]; 640 * 480];
    png::Decoder::new(file).read_info().unwrap().next_frame(rgb.as_flattened_mut()).unwrap();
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

/// Two bars that meet on screen, the second `k` cells nearer.
fn bars(k: i32) -> String {
    format!(
        "{{ from = {{ -2, 0, 0 }}, to = {{ 0, 0, 0 }} }}, {{ from = {{ {}, {k}, {k} }}, to = {{ {}, {k}, {k} }} }}",
        1 + k,
        3 + k
    )
}

#[test]
fn a_seam_is_unbroken_and_cuts_no_walker_whichever_side_is_nearer() {
    let desk = Desk::new();
    for k in [-4, 4] {
        let across = |offset: Vec3| (0..300).map(move |step| offset + Vec3::X * (step as f32 / 100.0 - 1.0));
        let picture = shoot(&desk, &bars(k), "");
        assert!(picture.at(across(Vec3::Y / 2.0)).iter().all(|color| *color == TOP), "the top, k = {k}");
        assert!(picture.at(across(Vec3::Z / 2.0)).iter().all(|color| *color == [0, 255, 0]), "the side, k = {k}");
        for side in [0, 1] {
            let [real, seeming] = [0, k].map(|k| {
                shoot(&desk, &bars(k), &format!("level.player {{ at = {{ {}, {1}, {1} }} }}", side * (1 + k), side * k))
            });
            let differing = real
                .1
                .iter()
                .zip(&seeming.1)
                .filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 60));
            assert_eq!(differing.count(), 0, "the walker on side {side}, k = {k}");
        }
    }
}
