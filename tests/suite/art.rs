//! A pack's own models and pictures, as far as they need no window.

use serde_json::json;
use tribar::pack::Files;

use crate::gltf::{Gltf, png};
use crate::support::{LEVEL, Workshop};

const SCENE: &str = "scenes/level.toml";
const RED: [u8; 4] = [255, 0, 0, 255];

/// A level that can be won, whose scene has a model on its third line.
fn with_model(model: &str) -> Workshop {
    let workshop = Workshop::with("scene.load 'level' level.player { at = { 0, 0, 0 } } level.goal { 1, 0, 0 }");
    workshop.write(SCENE, format!("blocks = [{{ from = [0, 0, 0], to = [1, 0, 0] }}]\n[models]\nm = {model}\n"));
    workshop
}

#[test]
fn check_names_a_missing_or_broken_file_and_the_line_that_asks_for_it() {
    let changed = |change: fn(&mut Gltf)| {
        let mut file = Gltf::puppet();
        change(&mut file);
        file.binary()
    };
    let cases = [
        (Gltf::puppet().binary()[..900].to_vec(), "models/m.glb: this file is cut short"),
        (b"solid cube".to_vec(), "models/m.glb: this is no glTF 2.0 file"),
        (Gltf::textured("skin.PNG").binary(), "there is no file `models/skin.PNG`; did you mean `models/skin.png`?"),
        (Gltf::textured("half.png").binary(), "its texture `half.png`: this picture is damaged"),
        (Gltf::textured("wide.png").binary(), "too many pixels on a picture's side: the limit is 4096"),
        (Gltf::textured("../../secret.png").binary(), "`../../secret.png`, which is outside the pack"),
        (Gltf::textured("..%2F..%2Fsecret.png").binary(), "which is outside the pack"),
        (Gltf::textured("/secret.png").binary(), "which is outside the pack"),
        (Gltf::textured("file:///secret.png").binary(), "which is outside the pack"),
        (changed(|file| file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])), "it needs KHR_draco"),
        (changed(|file| file.json["nodes"][1]["children"] = json!([1])), "a node is its own ancestor"),
        (
            changed(|file| file.json["nodes"] = json!(vec![json!({}); 2001])),
            "too many nodes in a model: the limit is 2000",
        ),
        (changed(|file| file.json["accessors"][0]["count"] = json!(25)), "its positions are missing or cut short"),
    ];
    let workshop = with_model("{ file = 'm.glb' }");
    workshop.run(&["check"]).expect(1, "level.toml:3: there is no file `models/m.glb`");
    workshop.write("../secret.png", png(1, &[RED]));
    workshop.write("models/skin.png", png(1, &[RED]));
    workshop.write("models/half.png", &png(8, &[RED; 64])[..45]);
    workshop.write("models/wide.png", png(4097, &[RED; 4097]));
    for (bytes, words) in cases {
        workshop.write("models/m.glb", bytes);
        workshop.run(&["check"]).expect(1, "level.toml:3: ").expect(1, words);
    }
    workshop.write("models/m.glb", Gltf::textured("./skin.png").binary());
    workshop.run(&["check"]).expect(0, "");
}

#[test]
fn a_model_is_refused_if_its_keys_do_not_fit() {
    for (model, words) in [
        ("{ file = 'm.obj' }", "`m.obj` is neither a model"),
        ("{ file = '../scenes/m.glb' }", "leads outside the pack"),
        ("{}", "needs either `pieces` or a `file`"),
        ("{ pieces = [], scale = 2 }", "go with a `file`"),
        ("{ file = 'm.GLB', scale = 2, height = 1 }", "not both"),
        ("{ file = 'm.GLB', scale = 0 }", "must be above 0"),
    ] {
        let workshop = with_model(model);
        Gltf::puppet().write(&workshop, "m.GLB");
        workshop.run(&["check"]).expect(1, words);
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_a_texture_out_of_the_pack() {
    let workshop = with_model("{ file = 'm.glb' }");
    Gltf::textured("skin.png").write(&workshop, "m.glb");
    workshop.write("../secret.png", png(1, &[RED]));
    std::os::unix::fs::symlink(workshop.path("../secret.png"), workshop.path("models/skin.png")).unwrap();
    workshop.run(&["check"]).expect(1, "models/skin.png: this link leads outside the pack");
}

#[test]
fn ornaments_of_files_count_toward_a_limit() {
    let workshop = with_model("{ file = 'm.glb' }");
    Gltf::puppet().write(&workshop, "m.glb");
    workshop.edit(SCENE, "blocks = [", "blocks = [{ from = [0, 1, 0], to = [500, 1, 500], shape = 'm' }, ");
    workshop.run(&["check"]).expect(1, "level.toml:1: too many triangles of ornaments: the limit is 2000000");
}

#[test]
fn art_travels_in_the_zip() {
    let workshop = with_model("{ file = 'm.gltf' }");
    workshop.edit(LEVEL, "level.player", "scene.add { backdrop = 'sky.png' } level.player");
    Gltf::textured("Textures\\skin.png").write(&workshop, "m.gltf");
    workshop.write("models/Textures/skin.png", png(1, &[RED]));
    workshop.write("pictures/sky.png", png(1, &[RED]));
    workshop.write("models/source.blend", "not wanted");
    workshop.run(&["pack", "-o", "../shared.zip"]).expect(0, "with 6 files");
    for folder in ["models", "pictures"] {
        std::fs::remove_dir_all(workshop.path(folder)).unwrap();
    }
    workshop.run(&["check", "../shared.zip"]).expect(0, "");
}

#[test]
fn a_scene_whose_text_is_unchanged_takes_up_a_changed_file() {
    let workshop = with_model("{ file = 'm.glb' }");
    let mut file = Gltf::puppet();
    file.write(&workshop, "m.glb");
    let mut game = workshop.game();
    file.json["nodes"][1]["translation"] = json!([0, 8, 0]);
    file.write(&workshop, "m.glb");
    game.reload(&mut Files::new(game.level().pack.clone())).unwrap();
    let models = game.sim().world().scene.models.clone();
    assert_eq!(models[models.find("m").unwrap()].bounds().1.y, 4.0);
}

/// Seeded damage to sound files: what each has become, and whether it still loads.
pub fn damaged_files(count: u64) -> Vec<(Vec<u8>, bool)> {
    let workshop = with_model("{ file = 'm.glb' }");
    workshop.write("models/skin.png", png(1, &[RED]));
    let damaged = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut file = if seed % 3 == 0 { Gltf::textured("skin.png") } else { Gltf::puppet() };
        (0..random.u8(1..3)).for_each(|_| file.damage(&mut random));
        file.write(&workshop, "m.glb");
        let fault = workshop.load().err();
        assert!(fault.as_ref().is_none_or(|fault| fault.sites[0].line == 3), "seed {seed}: {fault:?}");
        (file.binary(), fault.is_none())
    };
    (0..count).map(damaged).collect()
}

#[test]
fn a_damaged_model_loads_or_gives_a_located_error() {
    let loading = damaged_files(4000).iter().filter(|(_, loads)| *loads).count();
    assert!((400..3600).contains(&loading), "{loading}");
}
