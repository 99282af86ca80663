//! The methods of `game` that play.

use mlua::Value;

use super::{Call, Methods, level_failed};
use crate::action;
use crate::fault::Fault;
use crate::game::Move;
use crate::pack::Files;
use crate::scene::NO_ROOM;
use crate::script::args::{Arg, Read};
use crate::script::{TweakValue, find_choice};
use crate::sim::Input;

impl Call<'_> {
    pub(super) fn control(&mut self) -> Read<usize> {
        Ok(self.game.sim().world().controls.find(&self.args.next("control").text()?)?)
    }

    fn value_of(&mut self, control: usize) -> Read<usize> {
        let sim = self.game.sim();
        find_choice(sim.world(), NO_ROOM, &sim.world().controls[control], &self.args.next("value"))
    }

    fn value_of_held(&mut self) -> Read<usize> {
        let held = self.game.sim().state().held;
        self.value_of(held.ok_or_else(|| Fault::new("no control is held"))?)
    }

    fn input(&mut self, input: Input) -> Read<()> {
        Ok(self.game.input(input)?)
    }
}

pub(super) fn register(methods: &Methods) -> Read<()> {
    // A step runs until the game is at rest, unless its options say otherwise.
    let step = |name, act: fn(&mut Call) -> Read<()>| {
        methods.add(name, move |call| {
            act(call)?;
            if call.args.next("options").options(&["wait"])?.get("wait").flag_or(true)? {
                call.game.rest();
            }
            Ok(())
        })
    };
    step("walk", |call| {
        let node = call.args.next("node").node(&call.game.sim().world().scene, NO_ROOM)?;
        call.input(Input::Walk(node))
    })?;
    step("use", |call| {
        let control = call.control()?;
        let value = call.value_of(control)?;
        call.input(Input::Use { control, value })
    })?;
    step("grab", |call| call.control().and_then(|control| call.input(Input::Grab(control))))?;
    step("drag", |call| call.value_of_held().and_then(|value| call.input(Input::Drag(value))))?;
    step("release", |call| call.value_of_held().and_then(|value| call.input(Input::Release(value))))?;
    step("undo", |call| Ok(call.game.play(&Move::Undo)?))?;
    step("redo", |call| Ok(call.game.play(&Move::Redo)?))?;
    step("restart", |call| Ok(call.game.play(&Move::Restart)?))?;
    step("eval", |call| Ok(call.game.play(&Move::Eval(call.args.next("code").text()?))?))?;
    step("jump", |call| Ok(call.game.play(&Move::Jump(call.args.next("room").text()?))?))?;
    step("skip", |call| {
        call.game.skip();
        Ok(())
    })?;
    step("reload", |call| {
        let mut files = Files::new(call.game.level().pack.clone());
        call.game.reload(&mut files).map_err(|fault| level_failed(&fault))
    })?;
    step("tweak", |call| {
        let (name, value) = (call.args.next("name").text()?, call.args.next("value"));
        let value = match value.value {
            Value::Boolean(on) => TweakValue::Switch(on),
            _ => TweakValue::Number(value.number()?),
        };
        Ok(call.game.tweak(&name, value)?)
    })?;
    methods.add("wait", |call| {
        match call.args.next("seconds").maybe(Arg::seconds)? {
            Some(seconds) => call.game.wait(action::ticks(seconds)),
            None => call.game.rest(),
        }
        Ok(())
    })
}
