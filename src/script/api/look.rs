//! Props, the camera, and the properties that tweens and rules change.

use glam::DVec3;

use super::action::pace;
use super::plain::{count_plain, read_plain};
use super::{Api, Call};
use crate::action::{Channel, Property};
use crate::fault::Fault;
use crate::limits;
use crate::scene::{NO_ROOM, NodeId, Paint, Palette, PaletteSpec, Role, RoomId, Scene};
use crate::script::args::{Arg, Options, Read};
use crate::script::host::Phase::{Handler, Loading};
use crate::script::host::Subject;
use crate::sim::{Anchor, CAMERA, Figure, Follower, Handle, Kind, Look, World};

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("scene.prop", Loading, prop)?;
    for path in ["joint:follow", "prop:follow", "actor:follow", "camera.follow"] {
        api.add(path, Loading, follow)?;
    }
    api.add("camera.focus", Handler, |call| {
        let focus = call.arg("target").maybe(|target| match target.as_handle() {
            Some(handle) if matches!(handle.kind, Kind::Actor | Kind::Part) => Ok(handle),
            Some(handle) if handle.kind == Kind::Figure && handle.index as usize != CAMERA => Ok(handle),
            _ => target.node(&call.sim().world().scene, call.room).map(super::node_handle),
        })?;
        match call.room {
            NO_ROOM => call.sim().edit().focus = focus,
            room => call.sim().edit_room(room).focus = focus,
        }
        Ok(())
    })
}

/// The channel of one property of a joint, a prop, an actor or the camera of a room.
pub(super) fn channel(world: &World, room: RoomId, target: Handle, property: &Arg) -> Read<Channel> {
    let look = |figure: usize| Ok(Channel::Look(figure as u32, property.keyword(&Property::NAMED)?));
    match target.kind {
        Kind::Joint => property.keyword(&[("position", Channel::Joint(target.index))]),
        Kind::Figure if target.index as usize == CAMERA => look(world.cameras[room]),
        Kind::Figure => look(target.index as usize),
        Kind::Actor => look(world.actors[target.index as usize].figure),
        other => Err(Fault::new(format!(
            "only a joint, a prop, an actor or the camera can be tweened, not this {}",
            other.name()
        ))),
    }
}

fn shade(palette: &Palette, paint: Paint) -> DVec3 {
    DVec3::from_array(palette.tones(paint)[0].map(f64::from)) / 255.0
}

pub(in crate::script) fn read_value(world: &World, channel: Channel, arg: &Arg) -> Read<DVec3> {
    match channel {
        Channel::Joint(_) => Ok(DVec3::X * f64::from(arg.coordinate()?)),
        Channel::Look(figure, property) => {
            read_look(&world.scene.rooms[world.figures[figure as usize].home].scenery.palette, property, arg)
        }
    }
}

fn read_look(palette: &Palette, property: Property, arg: &Arg) -> Read<DVec3> {
    match property {
        Property::Position | Property::Rotation => arg.triple(),
        Property::Scale if arg.value.is_table() => arg.triple(),
        Property::Scale => Ok(DVec3::splat(arg.within(0.0, limits::COORDINATE.into())?)),
        Property::Color => Ok(shade(palette, Paint::try_from(arg.text()?)?)),
        Property::Opacity => Ok(DVec3::X * arg.within(0.0, 1.0)?),
    }
}

/// Nil and false stand for the scene's own.
pub(in crate::script) fn read_palette(arg: &Arg) -> Read<Option<Palette>> {
    if matches!(arg.value, mlua::Value::Nil | mlua::Value::Boolean(false)) {
        return Ok(None);
    }
    count_plain(&arg.value)?;
    Ok(Some(read_plain::<PaletteSpec>(arg.value.clone())?.0))
}

/// What a rule gives a prop for its parent. Nil and false stand for the one that it was declared with.
pub(in crate::script) fn read_parent(world: &World, figure: usize, arg: &Arg, room: RoomId) -> Read<Anchor> {
    Ok(match arg.as_handle().map(|handle| (handle.kind, handle.index as usize)) {
        _ if matches!(arg.value, mlua::Value::Nil | mlua::Value::Boolean(false)) => world.figures[figure].anchor,
        Some((Kind::Actor, actor)) => Anchor::Actor(actor),
        Some((Kind::Part, part)) => Anchor::Part(part),
        // So no prop can come to hang from itself.
        Some((Kind::Figure, parent)) if parent != CAMERA && parent < figure => Anchor::Figure(parent),
        Some((Kind::Node, _)) | None => Anchor::Node(arg.node(&world.scene, room)?),
        _ => return arg.wrong("an actor, a node, a part, or a prop that was declared before this one"),
    })
}

pub(super) fn model(scene: &Scene, room: RoomId, options: &Options) -> Read<Option<usize>> {
    options.get("model").maybe(|name| Ok(scene.find_in(room, &scene.models, &name.text()?)?))
}

/// A figure's look as its options give it, but for its position. Its colours are those of its `home`.
pub(super) fn initial_look(scene: &Scene, home: RoomId, options: &Options, model: Option<usize>) -> Read<Look> {
    let palette = &scene.rooms[home].scenery.palette;
    let paint = model.and_then(|model| scene.models[model].paint).unwrap_or(Paint::Role(Role::Accent));
    let mut look = [DVec3::ZERO, DVec3::ZERO, DVec3::ONE, shade(palette, paint), DVec3::X];
    for (key, property) in Property::NAMED {
        let given = options.get(key).maybe(|arg| read_look(palette, property, arg))?;
        look[property as usize] = given.unwrap_or(look[property as usize]);
    }
    Ok(look)
}

fn prop(call: &mut Call) -> Read<Handle> {
    let keys = ["name", "model", "at", "parent", "rotation", "scale", "color", "opacity", "layer"];
    let options = call.arg("options").options(&keys)?;
    let (name, room, mut sim) = (call.new_name(&options.get("name"))?, call.room, call.sim());
    let (world, at, parent) = (sim.world(), options.get("at"), options.get("parent"));
    let mut anchor = match parent.as_handle().map(|handle| (handle.kind, handle.index as usize)) {
        Some((Kind::Figure, figure)) if figure != CAMERA => Anchor::Figure(figure),
        Some((Kind::Actor, actor)) => Anchor::Figure(world.actors[actor].figure),
        Some((Kind::Node, node)) => Anchor::Node(NodeId(node as u32)),
        _ => {
            Anchor::Part(parent.maybe(|part| part.part(&world.scene, room))?.unwrap_or(world.scene.rooms[room].ground))
        }
    };
    let mut position = DVec3::ZERO;
    if at.value.is_table() || at.value.is_nil() {
        position = at.maybe(Arg::triple)?.unwrap_or_default();
    } else if parent.value.is_nil() {
        anchor = Anchor::Node(at.node(&world.scene, room)?);
    } else {
        return at.wrong("three numbers when there is a `parent`");
    }
    let (model, home) = (model(&world.scene, room, &options)?, sim.room_of_anchor(anchor));
    let mut look = initial_look(&world.scene, home, &options, model)?;
    look[Property::Position as usize] = position;
    let figure = Figure { model, anchor, layer: options.get("layer").maybe(Arg::layer)?, home, has_parent_rule: false };
    let index = sim.add_figure(&name, figure, look)?;
    Ok(call.declared(Kind::Figure, index))
}

fn follow(call: &mut Call) -> Read<()> {
    let property = call.arg("property");
    let is_a_prop = call.this.kind == Kind::Figure && call.index() != CAMERA;
    if is_a_prop && property.keyword(&[("parent", ())]).is_ok() {
        let rule = call.arg("rule");
        call.sim().declare().figures[call.index()].has_parent_rule = true;
        return call.only_rule(Subject::Parent(call.index()), &rule);
    }
    let channel = channel(call.sim().world(), call.room, call.this, &property)?;
    follow_channel(call, channel)
}

/// Reads a rule and a pace, and has a channel follow that.
pub(super) fn follow_channel(call: &mut Call, channel: Channel) -> Read<()> {
    let rule = call.arg("rule");
    let (pace, ease) = pace(&call.arg("options").options(&["time", "speed", "ease"])?)?;
    rule.function()?;
    let follower = call.sim().add_follower(Follower { channel, pace, ease })?;
    call.rule(Subject::Follow(follower), &rule)
}
