//! Choosing and checking a model's walk and idle animations.

use glam::Vec4;
use gltf::Animation;
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Channel, Interpolation, Property};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use super::accessors::{self, must_be_finite};
use super::document::Parsed;
use crate::limits;

/// The animation with the shortest name that has one of these words, trying each in turn: `Walk` before `Armature|WalkBack`.
fn choose<'a>(parsed: &'a Parsed, words: &[&str]) -> Option<Animation<'a>> {
    let name = |animation: &Animation| animation.name().unwrap_or_default().to_lowercase();
    words.iter().find_map(|word| {
        let named = parsed.document.animations().filter(|animation| name(animation).contains(word));
        named.min_by_key(|animation| name(animation).len())
    })
}

/// Leaves `root` with no animations but `walk` and `idle`, and appends the data that they need to `buffer`.
pub(super) fn keep_walk_and_idle(parsed: &Parsed, root: &mut Root, buffer: &mut Vec<u8>) -> Result<(), String> {
    let (written, mut keys) = (std::mem::take(&mut root.animations), 0);
    for (name, words) in [("walk", &["walk", "run"][..]), ("idle", &["idle"])] {
        let Some(animation) = choose(parsed, words) else { continue };
        let source = &written[animation.index()];
        // The library's validation does not look at what a channel moves.
        let is_lost = |target: &json::animation::Target| {
            target.node.value() >= root.nodes.len() || target.path == Checked::Invalid
        };
        if source.channels.iter().any(|channel| is_lost(&channel.target)) {
            return Err(format!("its {name} animation moves something that it does not have"));
        }
        limits::at_most(source.channels.len(), 3 * limits::MODEL_NODES, "channels in an animation")?;
        let mut kept =
            json::Animation { name: Some(name.into()), channels: Vec::new(), samplers: Vec::new(), ..source.clone() };
        for (channel, written) in animation.channels().zip(&source.channels) {
            if channel.target().property() == Property::MorphTargetWeights {
                continue;
            }
            let mut sampler = source.samplers[written.sampler.value()].clone();
            let times = check(parsed, &channel)?;
            keys += times.len();
            limits::at_most(keys, limits::MODEL_KEYS, "keys in a model's animations")?;
            // Fyrox takes an animation's length from here.
            root.accessors[sampler.input.value()].max = Some(serde_json::json!([times.last()]));
            if let Some(rotations) = aligned_rotations(parsed, &channel) {
                sampler.output = append(root, buffer, sampler.output, &rotations);
            }
            kept.channels.push(json::animation::Channel {
                sampler: Index::push(&mut kept.samplers, sampler),
                ..written.clone()
            });
        }
        root.animations.push(kept);
    }
    Ok(())
}

/// Returns the times of a channel's keys.
fn check(parsed: &Parsed, channel: &Channel) -> Result<Vec<f32>, String> {
    let sampler = channel.sampler();
    let keys = parsed.check(&sampler.input(), accessors::NUMBERS, "animation's times")?;
    limits::at_most(keys, limits::CHANNEL_KEYS, "keys in one channel of an animation")?;
    let format =
        if channel.target().property() == Property::Rotation { accessors::ROTATIONS } else { accessors::VECTORS };
    let values_per_key = if sampler.interpolation() == Interpolation::CubicSpline { 3 } else { 1 };
    if parsed.check(&sampler.output(), format, "animation's values")? != keys * values_per_key {
        return Err("an animation's times and values differ in number".into());
    }
    let reader = channel.reader(|buffer| parsed.buffer(&buffer));
    match reader.read_outputs() {
        Some(ReadOutputs::Translations(values) | ReadOutputs::Scales(values)) => {
            must_be_finite(values.flatten(), "animation's values")?
        }
        Some(ReadOutputs::Rotations(values)) => must_be_finite(values.into_f32().flatten(), "animation's values")?,
        _ => {}
    }
    let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
    must_be_finite(times.iter().copied(), "animation's times")?;
    if !times.is_sorted() || times.last().is_none_or(|end| *end < 0.0) {
        return Err("an animation's times are out of order".into());
    }
    Ok(times)
}

/// A rotation has two quaternions, q and -q. Fyrox blends their numbers one by one, so each key must have the one
/// that is nearer to the key before, or a limb would spin the long way round.
fn aligned_rotations(parsed: &Parsed, channel: &Channel) -> Option<Vec<Vec4>> {
    let ReadOutputs::Rotations(values) = channel.reader(|buffer| parsed.buffer(&buffer)).read_outputs()? else {
        return None;
    };
    let align = |last: &mut Vec4, next: Vec4| {
        *last = if last.dot(next) < 0.0 { -next } else { next };
        Some(*last)
    };
    let is_linear = channel.sampler().interpolation() == Interpolation::Linear;
    is_linear.then(|| values.into_f32().map(Vec4::from).scan(Vec4::ZERO, align).collect())
}

/// Adds an accessor like another, with new values in the buffer that will be the document's last.
fn append(
    root: &mut Root,
    buffer: &mut Vec<u8>,
    like: Index<json::Accessor>,
    values: &[Vec4],
) -> Index<json::Accessor> {
    let view = json::buffer::View {
        buffer: Index::new(root.buffers.len() as u32),
        byte_length: (16 * values.len()).into(),
        byte_offset: Some(buffer.len().into()),
        byte_stride: None,
        name: None,
        target: None,
        extensions: None,
        extras: None,
    };
    buffer.extend(values.iter().flat_map(Vec4::to_array).flat_map(f32::to_le_bytes));
    let accessor = json::Accessor {
        buffer_view: Some(root.push(view)),
        byte_offset: None,
        component_type: Checked::Valid(GenericComponentType(ComponentType::F32)),
        normalized: false,
        sparse: None,
        ..root.accessors[like.value()].clone()
    };
    root.push(accessor)
}
