//! The steps of stories, and `level.watch`.

use mlua::{Table, Value};

use super::{Api, Call, output};
use crate::action::{Action, Effect, Question, Until};
use crate::fault::Fault;
use crate::limits;
use crate::script::args::{Arg, Read};
use crate::script::host::Phase::Loading;
use crate::script::host::{Subject, Topic};
use crate::sim::{Choice, Control, Grip, Kind};

/// These declare something, so they are made while loading. The action holds its position or its handle.
pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("level.watch", Loading, |call| {
        let watch = add_watch(call)?;
        call.listen(Topic::Watch(watch))?;
        let from = call.arg("options").options(&["from"])?.get("from");
        if !from.value.is_nil() {
            let packed =
                call.shared.kept.borrow().pack_values(call.lua, "`from`", &[from.value].into_iter().collect())?;
            call.sim().edit().watched[watch] = Some(packed.into());
        }
        Ok(())
    })?;
    api.add("action.call", Loading, |call| {
        let function = call.arg("handler");
        let (identity, callback) = (identity(call, &function)?, call.callback(&function, "action.call".into())?);
        let index = call.sim().add_call(identity);
        call.host().registry.borrow_mut().handlers.insert(Topic::Call(index), vec![callback]);
        step(call, "call", [Value::Integer(index as i64)])
    })?;
    api.add("action.wait", Loading, |call| {
        let watch = add_watch(call)?;
        step(call, "wait", [Value::Integer(watch as i64)])
    })?;
    api.add("action.ask", Loading, ask)
}

fn step<const N: usize>(call: &Call, kind: &str, arguments: [Value; N]) -> Read<Table> {
    let table = call.lua.create_sequence_from([call.lua.pack(kind)?].into_iter().chain(arguments))?;
    table.raw_set("n", N + 1)?;
    Ok(table)
}

/// A hash of a function's text, and of the level's line that led to its being declared.
fn identity(call: &Call, function: &Arg) -> Read<u64> {
    let (info, chunks, mut hasher) =
        (function.function()?.info(), &call.shared.chunks, xxhash_rust::xxh3::Xxh3Default::new());
    if let Some(place) = info.source.zip(info.line_defined).and_then(|(chunk, line)| chunks.place(&chunk, line)) {
        let lines = place.source.text.lines().take(info.last_line_defined.unwrap_or(place.line));
        lines.skip(place.line.saturating_sub(1)).for_each(|line| hasher.update(line.trim().as_bytes()));
    }
    if let Some(outermost) = chunks.stack(call.lua).last() {
        hasher.update(outermost.site().text.trim().as_bytes());
    }
    Ok(hasher.digest())
}

fn add_watch(call: &mut Call) -> Read<usize> {
    let rule = call.arg("rule");
    let (identity, callback) = (identity(call, &rule)?, call.callback(&rule, "watch".into())?);
    let watch = call.sim().add_watch(identity);
    call.host().registry.borrow_mut().rules.push((Subject::Watch(watch), callback));
    Ok(watch)
}

fn ask(call: &mut Call) -> Read<Table> {
    let (name, text) = (call.arg("name"), call.arg("text"));
    let name = call.new_name(&name)?;
    text.text()?;
    let answers = call.arg("answers").list(limits::ANSWERS, |answer| match &answer.value {
        Value::Table(pair) => Ok((Arg::new(pair.raw_get(1)?, "answer").text()?, pair.raw_get(2)?)),
        Value::String(_) => Ok((answer.text()?, Value::Boolean(false))),
        _ => answer.wrong("a text, or a text and an action, as in { \"Yes\", action.say \"Good.\" }"),
    })?;
    let (texts, branches): (Vec<_>, Vec<Value>) = answers.into_iter().unzip();
    if texts.is_empty() || (1..texts.len()).any(|index| texts[..index].contains(&texts[index])) {
        return Err(Fault::new("a question needs answers, each with a text of its own"));
    }
    let values = texts.into_iter().map(Choice::Text).collect();
    let control =
        Control { room: call.room, values, grip: Grip::Tap, figures: Vec::new(), parts: Vec::new(), is_question: true };
    let index = call.sim().add_control(&name, control, 0)?;
    let handle = call.lua.pack(call.declared(Kind::Control, index))?;
    let branches = branches.into_iter().map(|branch| if branch.is_nil() { Value::Boolean(false) } else { branch });
    let question = step(call, "ask", [handle, text.value, Value::Table(call.lua.create_sequence_from(branches)?)])?;
    let step = super::action::check(call, &Value::Table(question.clone()))?;
    call.sim().note_step(step);
    Ok(question)
}

/// Reads the arguments of a step of this kind, if it is one of a story's. `inner` reads an action within it.
pub(super) fn read(kind: &str, call: &mut Call, mut inner: impl FnMut(&Arg) -> Read<Action>) -> Read<Option<Action>> {
    let (calls, watches) = {
        let sim = call.sim();
        (sim.world().calls.len() as i64, sim.world().watches.len() as i64)
    };
    Ok(Some(match kind {
        "call" => Action::call(call.arg("step").whole(0, calls - 1)? as u32),
        "wait" => Action::wait(Until::Holds(call.arg("step").whole(0, watches - 1)? as u32)),
        "walk" => Action::walk(call.arg("actor").handle(Kind::Actor)? as u32, call.node("node")?.0),
        "say" => Action::say(call.arg("text").text()?.into()),
        "sound" => {
            let (name, pitch, volume) = output::sound(call)?;
            Action::Effect(Effect::Sound { name: name.into(), pitch, volume })
        }
        "ask" => {
            let (control, text) = (call.arg("question").handle(Kind::Control)?, call.arg("text").text()?.into());
            let branch =
                |branch: &Arg| if branch.value == Value::Boolean(false) { Ok(Action::NOTHING) } else { inner(branch) };
            let branches = call.arg("answers").list(limits::CONTROL_VALUES, branch)?;
            let declared = call.sim().world().controls[control].clone();
            if !declared.is_question || declared.values.len() != branches.len() {
                return Err(Fault::new("make a question with `action.ask`"));
            }
            Action::Ask(Box::new(Question { control: control as u32, text, branches, answer: None }))
        }
        _ => return Ok(None),
    }))
}
