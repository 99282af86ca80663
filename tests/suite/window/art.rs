//! How a pack's own models and pictures look.

use glam::{Affine3A, Quat, Vec3, vec3};
use serde_json::json;
use tribar::window::pixel_of;

use super::desk::{Desk, SIZE};
use crate::gltf::{Gltf, png};
use crate::support::{LEVEL, Workshop};

/// On black. A colour is halved on left faces, and loses its green on right ones.
const PLAIN: &str = "scene.add { palette = { sky = { '#000000', '#000000' }, scenery = 0, mist = 0, corners = 0,
    shade = { '#808080', '#ff00ff' }, stone = '#404040', roof = { '#112233', '#445566', '#778899' } } }";
const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
const PUPPET: [u8; 3] = [255, 0, 255];

fn colors_at<const N: usize>(desk: &Desk, workshop: &Workshop, points: [Vec3; N]) -> [[u8; 3]; N] {
    let (pixels, game) = (desk.shoot(workshop, &[]), workshop.game());
    points.map(|point| pixel_of(&game, SIZE, point).as_uvec2()).map(|at| pixels[(at.y * SIZE[0] + at.x) as usize])
}

/// Boxes in random nested nodes, whose meshes are listed in another order; and the same boxes as pieces.
fn random_boxes(random: &mut fastrand::Rng) -> (Gltf, String) {
    let (mut file, mut pieces, mut places) = (Gltf::new(), String::new(), Vec::<Affine3A>::new());
    let count = random.usize(2..6);
    let mut meshes = Vec::new();
    for index in 0..count {
        let mut vector = |low: f32, high: f32| Vec3::from_array([(); 3].map(|()| low + (high - low) * random.f32()));
        let (size, at, scale, angle) = (vector(0.3, 0.9), vector(-0.7, 0.7), vector(0.7, 1.2).x, vector(-3.0, 3.0).x);
        let mut place = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(angle), at);
        file.add("nodes", json!({ "mesh": count - 1 - index, "translation": at, "scale": ([scale; 3]), "rotation": Quat::from_rotation_y(angle) }));
        if let Some(parent) = index.checked_sub(1).filter(|_| random.bool()) {
            file.json["nodes"][parent]["children"] = json!([index]);
            place = places[parent] * place;
        }
        places.push(place);
        let mut primitive = file.cuboid(size, random.bool());
        // A fifth of full light is 0x7c on the screen.
        let color = match random.u8(..4) {
            0 => "",
            1 => {
                primitive["material"] = file.add("materials", json!({ "name": "Roof.001" })).into();
                ", color = 'roof'"
            }
            2 => {
                primitive["material"] = file
                    .add("materials", json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0.2, 0, 1] } }))
                    .into();
                ", color = '#ff7c00'"
            }
            _ => {
                primitive["attributes"]["COLOR_0"] = file.floats(&[[0.2, 1.0, 1.0]; 24]).into();
                ", color = '#7cffff'"
            }
        };
        meshes.insert(0, json!({ "primitives": [primitive] }));
        let (scale, turn, at) = place.to_scale_rotation_translation();
        let [size, at] = [size * scale, at].map(|vector| format!("{{ {}, {}, {} }}", vector.x, vector.y, vector.z));
        let degrees = turn.to_euler(glam::EulerRot::YXZ).0.to_degrees();
        pieces += &format!("{{ size = {size}, at = {at}, rotation = {{ 0, {degrees}, 0 }}{color} }},");
    }
    file.json["meshes"] = meshes.into();
    (file, format!("{{ pieces = {{ {pieces} }} }}"))
}

#[test]
fn random_files_look_like_the_same_boxes_written_as_pieces() {
    let (desk, workshop) = (Desk::new(), Workshop::new());
    // Far corners frame both pictures alike.
    let mut levels = [(); 2].map(|()| format!("{PLAIN} scene.add {{ blocks = {{ {{ at = {{ -5, 0, -5 }} }}, {{ at = {{ 23, 0, 23 }} }}, {{ at = {{ -5, 0, 23 }} }}, {{ at = {{ 23, 0, -5 }} }} }} }}"));
    let mut props = String::new();
    for seed in 0..16 {
        let (file, pieces) = random_boxes(&mut fastrand::Rng::with_seed(seed));
        let (name, at) = (
            format!("m{seed}.{}", if seed % 2 == 0 { "glb" } else { "gltf" }),
            format!("{{ {}, 0, {} }}", seed % 4 * 6, seed / 4 * 6),
        );
        file.write(&workshop, &name);
        for (level, model) in levels.iter_mut().zip([format!("{{ file = '{name}' }}"), pieces]) {
            *level += &format!("scene.add {{ models = {{ m{seed} = {model} }} }}\n");
        }
        match seed % 3 {
            0 => props += &format!("scene.prop {{ name = 'p{seed}', model = 'm{seed}', at = {at}, color = '#ffff00', scale = {{ -1, 1, 1 }} }}\n"),
            _ => props.insert_str(0, &format!("scene.add {{ blocks = {{ {{ at = {at}, shape = 'm{seed}', facing = '-x', color = '#00ff80' }} }} }}\n")),
        }
    }
    let [files, pieces] = levels.map(|level| {
        workshop.write(LEVEL, level + &props);
        desk.shoot(&workshop, &[])
    });
    let differs = |(one, other): &(&[u8; 3], &[u8; 3])| one.iter().zip(*other).any(|(a, b)| a.abs_diff(*b) > 6);
    let (wrong, drawn) =
        (files.iter().zip(&pieces).filter(differs).count(), pieces.iter().filter(|pixel| **pixel != [0; 3]).count());
    assert!(drawn > 10_000 && wrong * 100 < drawn, "{wrong} of {drawn} pixels differ");
}

#[test]
fn a_texture_is_shaded_moved_by_its_transform_and_cut_out() {
    let workshop = Workshop::with(&format!(
        "{PLAIN} scene.add {{ models = {{ m = {{ file = 'm.glb', height = 4 }} }}, blocks = {{ {{ at = {{ 0, 0, 0 }}, shape = 'm' }} }} }}"
    ));
    workshop.write("models/skin.png", png(2, &QUARTERS));
    let (desk, mut file) = (Desk::new(), Gltf::textured("skin.png"));
    // The left face's top left and lower right, and the top face's top left.
    let points = [vec3(-1.0, 2.5, 2.0), vec3(1.0, 0.2, 2.0), vec3(-1.0, 3.5, -1.0)];
    file.write(&workshop, "m.glb");
    assert_eq!(colors_at(&desk, &workshop, points), [[128, 0, 0], [128; 3], [255, 0, 0]]);
    file.json["materials"][0]["alphaMode"] = json!("MASK");
    file.write(&workshop, "m.glb");
    assert_eq!(colors_at(&desk, &workshop, points), [[128, 0, 0], [0; 3], [255, 0, 0]]);
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "offset": [0.5, 0] } });
    file.write(&workshop, "m.glb");
    assert_eq!(colors_at(&desk, &workshop, points), [[0, 128, 0], [0, 0, 128], [0, 255, 0]]);
}

#[test]
fn a_mural_hangs_upright_on_a_face_and_a_backdrop_fills_the_window() {
    let workshop = Workshop::with(&format!(
        "{PLAIN} scene.add {{ backdrop = 'sky.png', models = {{ m = {{ file = 'm.png', height = 2 }} }}, blocks = {{
           {{ from = {{ 0, 0, 0 }}, to = {{ 1, 1, 1 }} }}, {{ at = {{ 0, 0, 1 }}, shape = 'm' }}, {{ at = {{ 0, 1, 1 }}, shape = 'm', facing = '+y' }} }} }}"
    ));
    workshop.write("pictures/m.png", png(2, &QUARTERS));
    workshop.write("pictures/sky.png", png(1, &[[9, 90, 200, 255]]));
    let points = [
        vec3(0.0, 1.0, 1.5),
        vec3(1.0, 1.0, 1.5),
        vec3(0.0, 0.0, 1.5),
        vec3(1.0, 0.0, 1.5),
        vec3(1.0, 1.5, 0.0),
        vec3(4.0, 0.0, -4.0),
    ];
    let expected = [[128, 0, 0], [0, 128, 0], [0, 0, 128], [32; 3], [0, 255, 0], [9, 90, 200]];
    assert_eq!(colors_at(&Desk::new(), &workshop, points), expected);
}

#[test]
fn an_actor_idles_and_walks_by_its_file_which_reloads_on_save() {
    let workshop = Workshop::with(&format!(
        "{PLAIN} scene.add {{ models = {{ m = {{ file = 'm.glb' }} }}, blocks = {{ {{ from = {{ 0, 0, 0 }}, to = {{ 0, 0, 3 }} }} }} }}
         level.player {{ at = {{ 0, 0, 0 }}, model = 'm', facing = '+z', speed = 0.01 }}"
    ));
    let mut file = Gltf::puppet();
    file.write(&workshop, "m.glb");
    let (desk, game) = (Desk::new(), workshop.game());
    let [at_rest, idling, walking] =
        [vec3(-0.4, 1.5, 0.0), vec3(1.3, 1.5, -0.3), vec3(0.0, 3.5, 0.0)].map(|top| pixel_of(&game, SIZE, top));
    let window = desk.play(&workshop, &["level"], "opened level");
    window.expect_pixel(idling, |color| color == PUPPET);
    window.expect_pixel(at_rest, |color| color == [0; 3]);
    file.json["materials"][0]["name"] = json!("roof");
    file.write(&workshop, "m.glb");
    window.expect_pixel(idling, |color| color == [0x11, 0x22, 0x33]);
    workshop.write("models/m.glb", "spoilt");
    window.expect_widget("error", |error| error.text.contains("models/m.glb: this is no glTF"));
    Gltf::puppet().write(&workshop, "m.glb");
    window.expect_pixel(idling, |color| color == PUPPET);
    window.keys("Down");
    window.expect_pixel(walking, |color| color == PUPPET);
}

#[test]
fn a_damaged_model_that_passes_the_checks_can_be_drawn() {
    let (workshop, mut models, mut actors) = (Workshop::new(), String::new(), String::new());
    workshop.write("models/skin.png", png(2, &QUARTERS));
    for (index, (bytes, _)) in crate::art::damaged_files(1000).into_iter().filter(|(_, loads)| *loads).enumerate() {
        workshop.write(&format!("models/{index}.glb"), bytes);
        models += &format!(
            "scene.add {{ models = {{ m{index} = {{ file = '{index}.glb' }} }}, blocks = {{ {{ at = {{ {index}, 0, 0 }} }}, {{ at = {{ {index}, 3, 0 }}, shape = 'm{index}' }} }} }}\n"
        );
        actors += &format!("level.actor {{ name = 'a{index}', at = {{ {index}, 0, 0 }}, model = 'm{index}' }}\n");
    }
    workshop.write(LEVEL, models + &actors);
    let ran = Desk::new().run(&workshop, &["play", "level", "--frames", "2"]).expect(0, "frame times");
    assert!(!ran.err.contains("error") && !ran.err.contains("panic"), "{ran:?}");
}
