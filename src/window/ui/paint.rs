//! From what fyrox-ui has drawn to our own canvas. Its renderer cannot be had without the rest of the engine.

use fyrox::core::algebra::Point2;
use fyrox::gui::brush::Brush;
use fyrox::gui::draw::{CommandTexture, DrawingContext};
use fyrox::resource::texture::TextureResource;
use glam::UVec2;

use super::shape::area_of;
use crate::window::draw::canvas::{Canvas, Ink, Vertex};
use crate::window::draw::textures;

/// In the window's pixels.
pub fn canvas_of(context: &DrawingContext) -> Canvas {
    let mut canvas = Canvas::new(1.0);
    for command in context.get_commands() {
        // Our widgets have no gradients.
        let Brush::Solid(tint) = command.brush else { continue };
        if tint.a == 0 {
            continue;
        }
        canvas
            .use_ink(texture_of(&command.texture).map_or(Ink::Plain, Ink::Picture), Some(area_of(command.clip_bounds)));
        let triangles = &context.get_triangles()[command.triangles.clone()];
        let corners = || triangles.iter().flat_map(|triangle| triangle.0);
        let (Some(lowest), Some(highest)) = (corners().min(), corners().max()) else { continue };
        let first = canvas.vertices.len() as u32;
        canvas.triangles.extend(triangles.iter().map(|triangle| triangle.0.map(|corner| first + corner - lowest)));
        for vertex in &context.get_vertices()[lowest as usize..=highest as usize] {
            let color = vertex.color.as_frgba().component_mul(&tint.as_frgba()) * 255.0;
            canvas.vertices.push(Vertex {
                at: command.transform.transform_point(&Point2::from(vertex.pos)).into(),
                texel: vertex.tex_coord.into(),
                color: color.map(|channel| channel.round() as u8).into(),
            });
        }
    }
    canvas
}

fn texture_of(texture: &CommandTexture) -> Option<TextureResource> {
    match texture {
        CommandTexture::None => None,
        CommandTexture::Texture(texture) => Some(texture.clone()),
        CommandTexture::Font { font, height, page_index } => {
            let mut font = font.data_ref();
            let size = UVec2::splat(font.page_size() as u32);
            let page = font.atlases.get_mut(height)?.pages.get_mut(*page_index)?;
            if std::mem::take(&mut page.modified) {
                let white = page.pixels.iter().flat_map(|coverage| [*coverage; 4]).collect();
                page.texture = Some(textures::from_pixels(size, white).into_untyped());
            }
            page.texture.as_ref()?.try_cast()
        }
    }
}
