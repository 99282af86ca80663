//! Naming what kept a search from ending.

use std::collections::{BTreeMap, BTreeSet};

use super::explorer::Explorer;
use crate::game::Data;

/// A summary that is cheap whatever the size of the data.
fn digest(data: &Data, depth: u32) -> String {
    match data {
        Data::Table(table) if depth == 0 => (table.0.len() + table.1.len()).to_string(),
        Data::Table(table) => {
            let values = table.0.iter().chain(table.1.iter().map(|(_, value)| value));
            values.take(64).fold(digest(data, 0), |text, value| text + "," + &digest(value, depth - 1))
        }
        scalar => format!("{scalar:?}"),
    }
}

/// The thing that takes the most values among some states.
pub(super) fn most_varied(explorer: &Explorer, samples: &[Box<[u8]>]) -> Option<String> {
    let mut values: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut note = |name: String, value: String| values.entry(name).or_default().extend([value]);
    for sample in samples {
        let state = explorer.shelf.unpack(sample);
        explorer.stage.sim_mut().restore(&state);
        for (name, data) in explorer.stage.states() {
            let owner = if name.is_empty() { "state".to_owned() } else { format!("state \"{name}\"") };
            let Data::Table(table) = &data else { continue };
            note(format!("`{owner}`"), table.0.iter().take(64).map(|item| digest(item, 1)).collect());
            for (key, value) in &table.1 {
                let key = if let Data::Text(key) = key { String::from_utf8_lossy(key) } else { "…".into() };
                note(format!("`{owner}.{key}`"), digest(value, 2));
            }
        }
        let sim = explorer.stage.sim();
        let world = sim.world();
        note("the random generator".into(), state.random.to_string());
        note("the list of running actions".into(), state.runs.len().to_string());
        for ((name, _), left) in world.timers.entries().zip(&state.timers).filter(|((_, timer), _)| !timer.deadline) {
            note(format!("the timer `{name}`"), format!("{left:?}"));
        }
        for ((name, _), joint) in world.joints.entries().zip(&state.joints) {
            note(format!("the position of `{name}`"), joint.position.to_string());
        }
        for ((name, _), actor) in world.actors.entries().zip(&state.actors) {
            note(format!("the place of `{name}`"), format!("{:?}", (actor.node, actor.stride)));
        }
    }
    values
        .into_iter()
        .filter(|(_, values)| values.len() > 1)
        .max_by_key(|(_, values)| values.len())
        .map(|(name, _)| name)
}
