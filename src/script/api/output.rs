//! `ui` and `sound`.

use super::{Api, Call};
use crate::action::{Action, Effect};
use crate::fault::{self, Fault};
use crate::limits;
use crate::scene::NO_ROOM;
use crate::script::args::{Arg, Read};
use crate::script::host::Phase::{Handler, Loading};
use crate::script::host::{Cue, Host};

/// The sounds that every pack has. A pack's file of the same name takes the place of one.
const SOUNDS: [&str; 13] = [
    "ambience", "bird", "chime", "door", "evening", "lose", "morning", "note", "plate", "refuse", "step", "tap", "win",
];

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("ui.say", Handler, |call| {
        let text = call.arg("text").text()?;
        let to_read = 2.5 + text.chars().count() as f64 / 14.0;
        let seconds = call.arg("seconds").maybe(Arg::seconds)?.unwrap_or(to_read);
        present(call, Effect::Caption { text: text.as_str().into(), seconds }, Cue::Say { text, seconds })
    })?;
    api.add("ui.label", Loading, |call| {
        let rule = call.arg("rule");
        let callback = call.callback(&rule, "label".into())?;
        let registry = &mut *call.host().registry.borrow_mut();
        registry.labels.push(callback);
        let own = registry.labels.iter().filter(|label| registry.callbacks[**label].room == call.room);
        Ok(limits::at_most(own.count(), limits::LABELS, "labels")?)
    })?;
    api.add("sound.play", Handler, |call| {
        let (name, pitch, volume) = sound(call)?;
        present(call, Effect::Sound { name: name.as_str().into(), pitch, volume }, Cue::Sound { name, pitch, volume })
    })?;
    api.add("sound.music", Loading, |call| {
        let rule = call.arg("rule");
        let callback = call.callback(&rule, "music".into())?;
        let registry = &mut *call.host().registry.borrow_mut();
        if registry.music.iter().any(|other| registry.callbacks[*other].room == call.room) {
            return Err(Fault::new("there is a rule for the music already; let it return each name in turn"));
        }
        registry.music.push(callback);
        Ok(())
    })
}

/// What a room's function says or plays while it loads is kept until the room is first entered.
fn present(call: &Call, later: Effect, now: Cue) -> Read<()> {
    if call.room != NO_ROOM && call.host().phase.get() == Loading {
        Ok(call.sim().run(Action::Effect(later), None, false, call.room)?)
    } else {
        Ok(call.host().cue(now)?)
    }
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
