//! Fyrox textures of our own pixels, and their copies on the GPU. Colours are multiplied by their opacity,
//! so that clear pixels do not darken their neighbours when they are blended.

use fyrox::graphics::gpu_texture::{GpuTexture, GpuTextureDescriptor, GpuTextureKind};
use fyrox::graphics::sampler::{GpuSampler, GpuSamplerDescriptor};
use fyrox::graphics::server::GraphicsServer;
use fyrox::renderer::cache::texture::{convert_magnification_filter, convert_minification_filter, convert_wrap_mode};
use fyrox::resource::texture::{
    Texture, TextureKind, TextureMagnificationFilter, TextureMinificationFilter, TexturePixelKind, TextureResource,
    TextureWrapMode,
};
use glam::UVec2;
use image::RgbaImage;

use super::gpu::Drawn;
use crate::art::{self, Wrap};
use crate::maps::FxHashMap;

/// A texture that is drawn at its own size, or nearly. Its pixels are RGBA, with the top row first.
pub fn from_pixels(size: UVec2, pixels: Vec<u8>) -> TextureResource {
    let kind = TextureKind::Rectangle { width: size.x, height: size.y };
    let mut texture = Texture::from_bytes(kind, TexturePixelKind::RGBA8, pixels).expect("the pixels fill the size");
    texture.set_minification_filter(TextureMinificationFilter::Linear);
    texture.set_magnification_filter(TextureMagnificationFilter::Linear);
    texture.set_s_wrap_mode(TextureWrapMode::ClampToEdge);
    texture.set_t_wrap_mode(TextureWrapMode::ClampToEdge);
    texture.set_anisotropy_level(1.0);
    TextureResource::new_embedded(texture)
}

/// The same, for one that is drawn pixel for pixel. A software renderer reads that much faster.
pub fn unfiltered(size: UVec2, pixels: Vec<u8>) -> TextureResource {
    let resource = from_pixels(size, pixels);
    resource.data_ref().set_minification_filter(TextureMinificationFilter::Nearest);
    resource.data_ref().set_magnification_filter(TextureMagnificationFilter::Nearest);
    resource
}

/// With `is_opaque`, the picture's own opacity is ignored.
pub fn from_art(source: &art::Texture, is_opaque: bool) -> TextureResource {
    let premultiply = |&image::Rgba([red, green, blue, alpha])| {
        let alpha = if is_opaque { 255 } else { alpha };
        [red, green, blue, 255].map(|channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8)
    };
    let pixels = &source.picture.pixels;
    let resource = from_pixels(pixels.dimensions().into(), pixels.pixels().flat_map(premultiply).collect());
    let [across, down] = source.wrap.map(|wrap| match wrap {
        Wrap::ClampToEdge => TextureWrapMode::ClampToEdge,
        Wrap::MirroredRepeat => TextureWrapMode::MirroredRepeat,
        Wrap::Repeat => TextureWrapMode::Repeat,
    });
    let mut texture = resource.data_ref();
    texture.set_minification_filter(TextureMinificationFilter::LinearMipMapLinear);
    if source.is_blocky {
        texture.set_magnification_filter(TextureMagnificationFilter::Nearest);
    }
    texture.set_s_wrap_mode(across);
    texture.set_t_wrap_mode(down);
    drop(texture);
    resource
}

/// The textures that are on the GPU. Each stays there for as long as anything else holds its resource.
#[derive(Default)]
pub(super) struct Uploads(FxHashMap<u64, (TextureResource, GpuTexture, GpuSampler)>);

impl Uploads {
    /// A texture with a side over `largest` is made smaller.
    pub fn get(
        &mut self,
        server: &dyn GraphicsServer,
        resource: &TextureResource,
        largest: u32,
    ) -> Drawn<(GpuTexture, GpuSampler)> {
        if !self.0.contains_key(&resource.key()) {
            let uploaded = upload(server, &resource.data_ref(), largest)?;
            self.insert(server, resource, uploaded)?;
        }
        let (_, texture, sampler) = &self.0[&resource.key()];
        Ok((texture.clone(), sampler.clone()))
    }

    /// Lets a resource stand for a texture that is on the GPU already.
    pub fn insert(&mut self, server: &dyn GraphicsServer, resource: &TextureResource, uploaded: GpuTexture) -> Drawn {
        let texture = resource.data_ref();
        let sampler = server.create_sampler(GpuSamplerDescriptor {
            min_filter: convert_minification_filter(texture.minification_filter()),
            mag_filter: convert_magnification_filter(texture.magnification_filter()),
            s_wrap_mode: convert_wrap_mode(texture.s_wrap_mode()),
            t_wrap_mode: convert_wrap_mode(texture.t_wrap_mode()),
            ..Default::default()
        })?;
        self.0.insert(resource.key(), (resource.clone(), uploaded, sampler));
        Ok(())
    }

    pub fn drop_unused(&mut self) {
        self.0.retain(|_, (resource, ..)| resource.use_count() > 1);
    }
}

fn upload(server: &dyn GraphicsServer, texture: &Texture, largest: u32) -> Drawn<GpuTexture> {
    let size = texture.kind().rectangle_size().map_or(UVec2::ONE, |size| UVec2::new(size.x, size.y));
    let fitting = size.min(UVec2::splat(largest));
    let too_large = (fitting != size).then(|| RgbaImage::from_raw(size.x, size.y, texture.data().to_vec())).flatten();
    let smaller = too_large.map(|pixels| image::imageops::thumbnail(&pixels, fitting.x, fitting.y));
    let uploaded = server.create_texture(GpuTextureDescriptor {
        kind: GpuTextureKind::Rectangle { width: fitting.x as usize, height: fitting.y as usize },
        data: Some(smaller.as_deref().unwrap_or(texture.data())),
        ..Default::default()
    })?;
    if texture.minification_filter().is_using_mip_mapping() {
        server.generate_mipmap(&uploaded);
    }
    Ok(uploaded)
}
