//! Props, the camera, and the properties that tweens and rules change.

use glam::DVec3;

use super::action::pace;
use super::{Api, Call};
use crate::action::{Channel, Property};
use crate::fault::Fault;
use crate::limits;
use crate::scene::{GROUND, NodeId, Paint, Role, Scene};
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
            _ => target.node(&call.sim().world().scene).map(super::node_handle),
        })?;
        call.sim().edit().focus = focus;
        Ok(())
    })
}

/// The channel of one property of a joint, a prop, an actor or the camera.
pub(super) fn channel(world: &World, target: Handle, property: &Arg) -> Read<Channel> {
    let look = |figure: usize| Ok(Channel::Look(figure as u32, property.keyword(&Property::NAMED)?));
    match target.kind {
        Kind::Joint => property.keyword(&[("position", Channel::Joint(target.index))]),
        Kind::Figure => look(target.index as usize),
        Kind::Actor => look(world.actors[target.index as usize].figure),
        other => Err(Fault::new(format!(
            "only a joint, a prop, an actor or the camera can be tweened, not this {}",
            other.name()
        ))),
    }
}

fn shade(scene: &Scene, paint: Paint) -> DVec3 {
    DVec3::from_array(scene.palette.tones(paint)[0].map(f64::from)) / 255.0
}

pub(in crate::script) fn read_value(scene: &Scene, channel: Channel, arg: &Arg) -> Read<DVec3> {
    match channel {
        Channel::Joint(_) => Ok(DVec3::X * f64::from(arg.coordinate()?)),
        Channel::Look(_, Property::Position | Property::Rotation) => arg.triple(),
        Channel::Look(_, Property::Scale) if arg.value.is_table() => arg.triple(),
        Channel::Look(_, Property::Scale) => Ok(DVec3::splat(arg.within(0.0, limits::COORDINATE.into())?)),
        Channel::Look(_, Property::Color) => Ok(shade(scene, Paint::try_from(arg.text()?)?)),
        Channel::Look(_, Property::Opacity) => Ok(DVec3::X * arg.within(0.0, 1.0)?),
    }
}

pub(super) fn model(scene: &Scene, options: &Options) -> Read<Option<usize>> {
    options.get("model").maybe(|name| Ok(scene.models.find(&name.text()?)?))
}

/// A figure's look as its options give it, but for its position.
pub(super) fn initial_look(scene: &Scene, options: &Options, model: Option<usize>) -> Read<Look> {
    let paint = model.and_then(|model| scene.models[model].paint).unwrap_or(Paint::Role(Role::Accent));
    let mut look = [DVec3::ZERO, DVec3::ZERO, DVec3::ONE, shade(scene, paint), DVec3::X];
    for (key, property) in Property::NAMED {
        let given = options.get(key).maybe(|arg| read_value(scene, Channel::Look(0, property), arg))?;
        look[property as usize] = given.unwrap_or(look[property as usize]);
    }
    Ok(look)
}

fn prop(call: &mut Call) -> Read<Handle> {
    let keys = ["name", "model", "at", "parent", "rotation", "scale", "color", "opacity", "layer"];
    let options = call.arg("options").options(&keys)?;
    let mut sim = call.sim();
    let (world, at, parent) = (sim.world(), options.get("at"), options.get("parent"));
    let model = model(&world.scene, &options)?;
    let mut look = initial_look(&world.scene, &options, model)?;
    let mut anchor = match parent.as_handle().map(|handle| (handle.kind, handle.index as usize)) {
        Some((Kind::Figure, figure)) if figure != CAMERA => Anchor::Figure(figure),
        Some((Kind::Actor, actor)) => Anchor::Figure(world.actors[actor].figure),
        Some((Kind::Node, node)) => Anchor::Node(NodeId(node as u32)),
        _ => Anchor::Part(parent.maybe(|part| part.part(&world.scene))?.unwrap_or(GROUND)),
    };
    if at.value.is_table() || at.value.is_nil() {
        look[Property::Position as usize] = at.maybe(Arg::triple)?.unwrap_or_default();
    } else if parent.value.is_nil() {
        anchor = Anchor::Node(at.node(&world.scene)?);
    } else {
        return at.wrong("three numbers when there is a `parent`");
    }
    let figure = Figure { model, anchor, layer: options.get("layer").maybe(Arg::layer)? };
    let index = sim.add_figure(&options.get("name").name()?, figure, look)?;
    Ok(call.declared(Kind::Figure, index))
}

fn follow(call: &mut Call) -> Read<()> {
    let (property, rule) = (call.arg("property"), call.arg("rule"));
    let channel = channel(call.sim().world(), call.this, &property)?;
    let (pace, ease) = pace(&call.arg("options").options(&["time", "speed", "ease"])?)?;
    rule.function()?;
    let follower = call.sim().add_follower(Follower { channel, pace, ease })?;
    call.rule(Subject::Follow(follower), &rule)
}
