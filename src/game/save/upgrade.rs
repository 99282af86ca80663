//! From format 1, which referred to things by their positions, to format 2.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::format::{Save, Thing, Token};

/// The kinds of things, in their order in format 1.
const KINDS: [&str; 8] = ["Node", "Part", "Joint", "Control", "Actor", "Figure", "Timer", "Constant"];
/// After `linear`, it numbered the curves by these, each as `in`, `out` and `in_out`.
const CURVES: [&str; 10] = ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "bounce", "elastic"];

/// It held a script's data as a list of bytes, which are these in postcard's encoding.
#[derive(Deserialize)]
enum OldToken<'a> {
    Nil,
    Integer(i64),
    Float(f64),
    Text(&'a [u8]),
    Flag(bool),
    Handle { kind: u32, index: u32 },
    Table(u32, u32),
    Again(u32),
    Root(u32, bool),
}

pub(super) fn from_format_1(place: Value) -> Option<Save> {
    let (checkpoint, old) = (&place["checkpoint"], Version(&place["checkpoint"]["version"]));
    let names = &old.0["names"];
    let controls: Vec<_> = names["Control"].as_array()?.iter().zip(old.0["values"].as_array()?).collect();
    let save = json!({
        "digest": checkpoint["digest"].as_u64().unwrap_or(0),
        "level": {
            "parts": names["Part"], "joints": names["Joint"], "controls": controls, "actors": names["Actor"],
            "props": names["Figure"], "timers": names["Timer"], "states": old.0["roots"], "tables": names["Constant"],
            "owners": old.0["owners"].as_array().unwrap_or(&Vec::new()),
        },
        "start": old.moment(old.0["start"].clone(), old.0["start_nodes"].clone())?,
        "now": old.moment(checkpoint["state"].clone(), checkpoint["nodes"].clone())?,
        "moves": place["moves"],
    });
    serde_json::from_value(save).ok()
}

struct Version<'a>(&'a Value);

impl Version<'_> {
    fn name(&self, kind: &str, index: u64) -> Option<&str> {
        self.0["names"][kind].get(index as usize)?.as_str()
    }

    fn by_name(&self, kind: &str, items: &Value) -> Option<Map<String, Value>> {
        let items = items.as_array()?.iter().zip(0..);
        items.map(|(item, index)| Some((self.name(kind, index)?.to_owned(), item.clone()))).collect()
    }

    fn moment(&self, mut state: Value, mut nodes: Value) -> Option<Value> {
        for (follow, channel) in
            state.get_mut("follows")?.as_array_mut()?.iter_mut().zip(self.0["followed"].as_array()?)
        {
            follow.as_object_mut()?.insert("channel".into(), channel.clone());
        }
        for (control, values) in state.get_mut("controls")?.as_array_mut()?.iter_mut().zip(self.0["values"].as_array()?)
        {
            control["value"] = values[control["value"].as_u64()? as usize].clone();
        }
        self.rewrite(&mut state)?;
        self.rewrite(&mut nodes)?;
        Some(json!({
            "outcome": state["outcome"], "random": state["random"], "focus": state["focus"],
            "held": state["held"].as_u64().and_then(|control| self.name("Control", control)),
            "controls": self.by_name("Control", &state["controls"])?,
            "joints": self.by_name("Joint", &state["joints"])?,
            "parts": self.by_name("Part", &state["parts"])?,
            "actors": self.by_name("Actor", &state["actors"])?,
            "timers": self.by_name("Timer", &state["timers"])?,
            "looks": self.by_name("Figure", &state["looks"])?,
            "links": state["edits"], "followers": state["follows"], "actions": state["runs"], "states": state["kept"],
            "nodes": nodes,
        }))
    }

    /// Puts names in place of numbers, in the fields that have them, however deep.
    fn rewrite(&self, value: &mut Value) -> Option<()> {
        if let Value::Array(items) = value {
            return items.iter_mut().try_for_each(|item| self.rewrite(item));
        }
        for (key, field) in value.as_object_mut().into_iter().flatten().filter(|(_, field)| !field.is_null()) {
            match key.as_str() {
                "channel" => *field = self.channel(field)?,
                "ease" => *field = curve(field.as_u64()? as usize)?.into(),
                "face" | "facing" => {
                    *field = field.as_str()?.replace("Pos", "+").replace("Neg", "-").to_lowercase().into()
                }
                "focus" => *field = json!(self.thing(field["kind"].as_str()?, field["index"].as_u64()? as u32)?),
                "kept" | "arguments" => *field = json!(self.tokens(&Vec::deserialize(&*field).ok()?)?),
                _ => self.rewrite(field)?,
            }
        }
        Some(())
    }

    fn channel(&self, channel: &Value) -> Option<Value> {
        Some(match (&channel["Joint"], &channel["Look"]) {
            (Value::Number(joint), _) => json!({ "Joint": self.name("Joint", joint.as_u64()?)? }),
            (_, look) => json!({ "Look": [self.name("Figure", look[0].as_u64()?)?, look[1].as_str()?.to_lowercase()] }),
        })
    }

    fn thing(&self, kind: &str, index: u32) -> Option<Thing> {
        let name = || self.name(kind, index.into()).map(str::to_owned);
        Some(match kind {
            "Node" => Thing::Node(index),
            "Part" => Thing::Part(name()?),
            "Joint" => Thing::Joint(name()?),
            "Control" => Thing::Control(name()?),
            "Actor" => Thing::Actor(name()?),
            "Figure" => Thing::Prop(name()?),
            "Timer" => Thing::Timer(name()?),
            _ => Thing::Table(index),
        })
    }

    fn tokens(&self, mut bytes: &[u8]) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        while !bytes.is_empty() {
            let token;
            (token, bytes) = postcard::take_from_bytes(bytes).ok()?;
            tokens.push(match token {
                OldToken::Nil => Token::Nil,
                OldToken::Integer(number) => Token::Integer(number),
                OldToken::Float(number) => Token::float(number),
                OldToken::Text(text) => Token::text(text),
                OldToken::Flag(flag) => Token::Flag(flag),
                OldToken::Handle { kind, index } => Token::Thing(self.thing(KINDS.get(kind as usize)?, index)?),
                OldToken::Table(items, keys) => Token::Table(items, keys),
                OldToken::Again(table) => Token::Again(table),
                OldToken::Root(root, follows) => Token::State(root, follows),
            });
        }
        Some(tokens)
    }
}

fn curve(number: usize) -> Option<String> {
    let Some(eased) = number.checked_sub(1) else { return Some("linear".into()) };
    Some(format!("{}_{}", CURVES.get(eased / 3)?, ["in", "out", "in_out"][eased % 3]))
}
