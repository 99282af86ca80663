//! Our Fyrox materials: one for blocks and pieces, and one for each way in which a file's surface can look.

use std::sync::LazyLock;

use fyrox::material::shader::ShaderResource;
use fyrox::material::{Material, MaterialProperty, MaterialResource};
use fyrox::resource::texture::TextureResource;
use glam::UVec2;

use super::{shaders, textures};
use crate::art::{self, Alpha};
use crate::maps::FxHashMap;

/// Three flat tones, which the vertices carry.
pub static PLAIN: LazyLock<MaterialResource> =
    LazyLock::new(|| MaterialResource::new_embedded(Material::from_shader(shaders::SOLID.clone())));

/// What a file's surface asks of its material.
pub struct Finish<'a> {
    pub texture: Option<&'a art::Texture>,
    /// Whether the texture gives only the outline, and not the colour.
    pub is_stencil: bool,
    pub alpha: Alpha,
    pub is_two_sided: bool,
    pub is_skinned: bool,
}

/// A picture's hash, how it is sampled, and whether it is opaque.
type TextureKey = (u128, [u32; 2], bool, bool);

/// Surfaces that look alike share a material, so that they can be merged.
#[derive(Default)]
pub struct Materials {
    textures: FxHashMap<TextureKey, TextureResource>,
    materials: FxHashMap<(u64, u32, [bool; 4]), MaterialResource>,
}

impl Materials {
    pub fn texture(&mut self, texture: &art::Texture, is_opaque: bool) -> TextureResource {
        let key = (texture.picture.hash, texture.wrap.map(|wrap| wrap.as_gl_enum()), texture.is_blocky, is_opaque);
        self.textures.entry(key).or_insert_with(|| textures::from_art(texture, is_opaque)).clone()
    }

    pub fn get(&mut self, finish: &Finish) -> MaterialResource {
        static WHITE: LazyLock<TextureResource> = LazyLock::new(|| textures::from_pixels(UVec2::ONE, vec![255; 4]));
        let texture =
            finish.texture.map_or(WHITE.clone(), |texture| self.texture(texture, finish.alpha == Alpha::Opaque));
        let cutoff: f32 = match finish.alpha {
            Alpha::Opaque => 0.0,
            Alpha::Cutoff(cutoff) => cutoff,
            // What cannot be seen must not hide what is drawn after it.
            Alpha::Blend => 0.004,
        };
        let flags = [finish.alpha == Alpha::Blend, finish.is_two_sided, finish.is_stencil, finish.is_skinned];
        let make = || {
            let shader = if finish.is_skinned { &shaders::SKINNED } else { &shaders::FILE };
            let mut material = Material::from_shader(ShaderResource::clone(shader));
            material.bind("picture", texture.clone());
            material.set_property("cutoff", cutoff);
            for (name, flag) in ["isTranslucent", "isTwoSided", "isStencil"].into_iter().zip(flags) {
                material.set_property(name, flag);
            }
            MaterialResource::new_embedded(material)
        };
        self.materials.entry((texture.key(), cutoff.to_bits(), flags)).or_insert_with(make).clone()
    }

    /// Forgets the materials, and the textures of all but some pictures.
    pub fn keep_pictures(&mut self, is_kept: impl Fn(u128) -> bool) {
        self.materials.clear();
        self.textures.retain(|(hash, ..), _| is_kept(*hash));
    }
}

/// A material's values, read once for a frame.
pub struct Shading {
    pub shader: ShaderResource,
    pub texture: Option<TextureResource>,
    pub cutoff: f32,
    pub is_translucent: bool,
    pub is_two_sided: bool,
    pub is_stencil: bool,
}

impl Shading {
    pub fn of(material: &Material) -> Self {
        let property = |name: &str| material.property_group_ref("properties")?.property_ref(name);
        let flag = |name| property(name).and_then(MaterialProperty::as_bool).unwrap_or_default();
        Self {
            shader: material.shader().clone(),
            texture: material.texture("picture"),
            cutoff: property("cutoff").and_then(MaterialProperty::as_float).unwrap_or_default(),
            is_translucent: flag("isTranslucent"),
            is_two_sided: flag("isTwoSided"),
            is_stencil: flag("isStencil"),
        }
    }
}
