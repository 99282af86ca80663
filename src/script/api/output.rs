//! `ui` and `sound`.

use super::Api;
use crate::fault::{self, Fault};
use crate::limits;
use crate::script::args::{Arg, Read};
use crate::script::host::Cue;
use crate::script::host::Phase::{Handler, Loading};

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
        let name = call.arg("name").name()?;
        if !SOUNDS.contains(&name.as_str()) {
            let own = call.host().files.borrow().sounds();
            if !own.iter().any(|(known, _)| crate::pack::same_name(known, &name)) {
                return Err(Fault::new(fault::unknown(
                    "sound",
                    &name,
                    own.iter().map(|sound| &*sound.0).chain(SOUNDS),
                )));
            }
        }
        let options = call.arg("options").options(&["pitch", "volume"])?;
        let pitch = options.get("pitch").maybe(|pitch| pitch.within(-36.0, 36.0))?.unwrap_or(0.0);
        let volume = options.get("volume").maybe(|volume| volume.within(0.0, 1.0))?.unwrap_or(1.0);
        Ok(call.host().cue(Cue::Sound { name, pitch, volume })?)
    })
}
