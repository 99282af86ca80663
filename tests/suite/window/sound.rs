//! The real window's sound, through an ALSA device that writes to a file.

use super::desk::Desk;
use crate::sounds::{SECOND, wav};
use crate::support::{Workshop, wait_until};

/// Like a sound server that has gone, the null device takes samples without making anyone wait.
const DEVICE: &str = r#"pcm.!default { type file slave.pcm { type null } format raw
  file "|echo opened >> openings; cat >> heard" }"#;

const LEVEL: &str = r#"
scene.add { blocks = { { at = { 0, 0, 0 } } } }
function play_all()
  for _, name in ipairs { "empty", "frame", "packet", "second", "slow", "six", "vorbis" } do
    for _, pitch in ipairs { 0, 2, 36 } do sound.play(name, { pitch = pitch, volume = 0.001 }) end
  end
end
"#;

#[test]
fn no_sound_stops_the_others_and_a_failed_device_is_opened_again() {
    let (desk, workshop) = (Desk::new(), Workshop::with(LEVEL));
    workshop.write("../alsa.conf", DEVICE);
    for (name, rate, channels, frames) in [
        ("empty", 44_100, 1, 0),
        ("frame", 44_100, 1, 1),
        ("packet", 44_100, 2, 1152),
        ("second", 44_100, 1, 44_100),
        ("slow", 22_050, 2, 44_100),
        ("six", 48_000, 6, 24_000),
    ] {
        workshop.write(&format!("sounds/{name}.wav"), wav(rate, channels, frames, 440.0));
    }
    workshop.write("sounds/vorbis.ogg", SECOND);
    workshop.write("sounds/ambience.wav", wav(8000, 1, 1, 440.0));
    workshop.write("sounds/loud.wav", wav(44_100, 1, 4410, 440.0));
    let mut command = workshop.command(&["play", "--verbose", "level"]);
    // ALSA would split the whole path at its spaces.
    command.env("ALSA_CONFIG_PATH", "../alsa.conf");
    let window = desk.open(command, "opened level");
    let read = |path| std::fs::read(workshop.path(path)).unwrap_or_default();
    let openings = || read("openings").iter().filter(|byte| **byte == b'\n').count();

    window.confirm("play_all()or(1)", "1");
    let before = openings();
    wait_until("the device is opened again", || openings() >= before + 2);
    let is_loud = |sample: &[u8]| i16::from_le_bytes([sample[0], sample[1]]) > 2000;
    assert!(!read("heard").chunks_exact(2).any(is_loud));
    window.confirm("sound.play('loud')and(2)", "2");
    wait_until("the loud sound is heard", || read("heard").chunks_exact(2).any(is_loud));
    window.quit();
}

#[test]
fn music_loops_in_place_of_the_ambience_and_fades_out() {
    let level = "local state = level.state { music = false } sound.music(function() return state.music end)";
    let (desk, workshop) = (Desk::new(), Workshop::with(level));
    workshop.write("../alsa.conf", DEVICE);
    workshop.write("sounds/ambience.wav", wav(8000, 1, 1, 440.0));
    workshop.write("sounds/theme.wav", wav(44_100, 1, 441, 1000.0));
    let mut command = workshop.command(&["play", "--verbose", "level"]);
    command.env("ALSA_CONFIG_PATH", "../alsa.conf");
    let window = desk.open(command, "opened level");
    // The loudest sample of the last half second, which is many times the theme's length.
    let peak = || {
        let heard = std::fs::read(workshop.path("heard")).unwrap_or_default();
        let samples = heard.chunks_exact(2).rev().take(44_100).map(|bytes| i16::from_le_bytes([bytes[0], bytes[1]]));
        samples.max().unwrap_or_default()
    };
    for (music, is_loud) in [("'theme'", true), ("false", false), ("'morning'", true)] {
        window.keys("F4");
        window.xdotool(&format!("type state.music={music}"));
        window.keys("Return F4");
        wait_until(&format!("{music} is heard"), || if is_loud { peak() > 500 } else { peak() < 10 });
    }
    window.quit();
}
