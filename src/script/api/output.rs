//! `ui` and `sound`.

use super::{Api, Call};
use crate::fault::{self, Fault};
use crate::limits;
use crate::script::args::{Arg, Read};
use crate::script::host::Phase::{Handler, Loading};
use crate::script::host::{Cue, Host};

/// The sounds that every pack has. A pack's file of the same name takes the place of one.
const SOUNDS: [&str; 11] =
    ["ambience", "bird", "chime", "door", "lose", "note", "plate", "refuse", "step", "tap", "win"];

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("ui.say", Handler, |call| {
        let text = call.arg("text").text()?;
        let to_read = 2.5 + text.chars().count() as f64 / 14.0;
        let seconds = call.arg("seconds").maybe(Arg::seconds)?.unwrap_or(to_read);
        Ok(call.host().cue(Cue::Say { text, seconds })?)
    })?;
    api.add("ui.label", Loading, |call| {
        let rule = call.arg("rule");
        let callback = call.callback(&rule, "label".into())?;
        let labels = &mut call.host().registry.borrow_mut().labels;
        labels.push(callback);
        Ok(limits::at_most(labels.len(), limits::LABELS, "labels")?)
    })?;
    api.add("sound.play", Handler, |call| {
        let (name, pitch, volume) = sound(call)?;
        Ok(call.host().cue(Cue::Sound { name, pitch, volume })?)
    })?;
    api.add("sound.music", Loading, |call| {
        let rule = call.arg("rule");
        let callback = call.callback(&rule, "music".into())?;
        match call.host().registry.borrow_mut().music.replace(callback) {
            Some(_) => Err(Fault::new("a level has one rule for its music; let it return each name in turn")),
            None => Ok(()),
        }
    })
}

/// Reads the name of a sound that is built in or in the pack.
pub fn sound_name(host: &Host, name: &Arg) -> Read<String> {
    let name = name.name()?;
    if SOUNDS.contains(&name.as_str()) || host.known_sounds.borrow().contains(&name) {
        return Ok(name);
    }
    let own = host.files.borrow().sounds();
    if !own.iter().any(|(known, _)| crate::pack::same_name(known, &name)) {
        return Err(Fault::new(fault::unknown("sound", &name, own.iter().map(|sound| &*sound.0).chain(SOUNDS))));
    }
    host.known_sounds.borrow_mut().insert(name.clone());
    Ok(name)
}

/// Reads a sound's name and options, and returns its name, pitch and volume.
pub(super) fn sound(call: &mut Call) -> Read<(String, f64, f64)> {
    let name = call.arg("name");
    let name = sound_name(call.host(), &name)?;
    let options = call.arg("options").options(&["pitch", "volume"])?;
    let pitch = options.get("pitch").maybe(|pitch| pitch.within(-36.0, 36.0))?.unwrap_or(0.0);
    let volume = options.get("volume").maybe(|volume| volume.within(0.0, 1.0))?.unwrap_or(1.0);
    Ok((name, pitch, volume))
}
