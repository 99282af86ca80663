//! Fyrox's graphics server, our two shaders, and the buffers that they draw from and into.

use std::cell::RefCell;

use fyrox::core::math::{Rect, TriangleDefinition};
use fyrox::core::{ImmutableString, algebra, color};
use fyrox::event_loop::ActiveEventLoop;
use fyrox::graphics::buffer::BufferUsage;
use fyrox::graphics::error::FrameworkError;
use fyrox::graphics::framebuffer::{Attachment, GpuFrameBuffer, ReadTarget, ResourceBindGroup, ResourceBinding};
use fyrox::graphics::geometry_buffer::{
    AttributeDefinition, AttributeKind, ElementsDescriptor, GpuGeometryBuffer, GpuGeometryBufferDescriptor,
    VertexBufferData, VertexBufferDescriptor,
};
use fyrox::graphics::gpu_texture::{GpuTexture, GpuTextureDescriptor, GpuTextureKind, PixelKind};
use fyrox::graphics::sampler::{GpuSampler, GpuSamplerDescriptor, MagnificationFilter, MinificationFilter, WrapMode};
use fyrox::graphics::server::SharedGraphicsServer;
use fyrox::graphics::uniform::StaticUniformBuffer;
use fyrox::graphics::{BlendFactor, BlendFunc, BlendParameters, DrawParameters, ElementRange};
use fyrox::graphics_gl::server::GlGraphicsServer;
use fyrox::renderer::cache::shader::{RenderPassContainer, RenderPassData};
use fyrox::renderer::cache::uniform::{UniformBlockLocation, UniformMemoryAllocator};
use fyrox::window::{Window, WindowAttributes};
use glam::{UVec2, Vec2, Vec4};
use glow::HasContext;

use super::canvas::{Canvas, Ink};
use super::stencil::Stencil;
use crate::fault::Fault;

pub type Drawn<T = ()> = Result<T, Fault>;

impl From<FrameworkError> for Fault {
    fn from(error: FrameworkError) -> Self {
        Self::new(format!("cannot draw: {error}"))
    }
}

/// Something to draw into.
pub struct Target {
    buffer: GpuFrameBuffer,
    pub size: UVec2,
    /// The window has none.
    pub texture: Option<GpuTexture>,
}

impl Target {
    fn viewport(&self) -> Rect<i32> {
        Rect::new(0, 0, self.size.x as i32, self.size.y as i32)
    }

    pub fn clear(&self, [red, green, blue]: [u8; 3]) {
        self.buffer.clear(self.viewport(), Some(color::Color::opaque(red, green, blue)), None, None);
    }

    pub fn clear_stencil(&self) {
        self.buffer.clear(self.viewport(), None, None, Some(0));
    }

    pub fn clear_depth_and_stencil(&self) {
        self.buffer.clear(self.viewport(), None, Some(1.0), Some(0));
    }

    /// RGBA, with the bottom row first.
    pub fn pixels(&self) -> Drawn<Vec<u8>> {
        self.buffer.read_pixels(ReadTarget::Color(0)).ok_or_else(|| Fault::new("cannot read the picture back"))
    }
}

pub struct Gpu {
    pub(super) solid: RenderPassData,
    flat: RenderPassData,
    lettering: RenderPassData,
    /// Like `flat`, without the texture that a software renderer is slow to read.
    plain: RenderPassData,
    sampler: GpuSampler,
    uniforms: RefCell<UniformMemoryAllocator>,
    canvas: GpuGeometryBuffer,
    pub is_software: bool,
    /// Last, since all the others need it in order to be dropped.
    server: SharedGraphicsServer,
}

/// The kind and the number of each vertex's attributes. Bytes stand for fractions.
pub(super) type Layout = [(AttributeKind, usize)];

fn geometry<V: bytemuck::Pod>(
    server: &SharedGraphicsServer,
    layout: &Layout,
    vertices: &[V],
    triangles: &[[u32; 3]],
) -> Drawn<GpuGeometryBuffer> {
    let attribute = |((kind, component_count), location): (&(AttributeKind, usize), u32)| {
        let normalized = matches!(kind, AttributeKind::UnsignedByte);
        AttributeDefinition { location, kind: *kind, component_count: *component_count, normalized, divisor: 0 }
    };
    let attributes: Vec<_> = layout.iter().zip(0..).map(attribute).collect();
    let usage = if vertices.is_empty() { BufferUsage::DynamicDraw } else { BufferUsage::StaticDraw };
    Ok(server.create_geometry_buffer(GpuGeometryBufferDescriptor {
        name: "mesh",
        usage,
        elements: ElementsDescriptor::Triangles(bytemuck::cast_slice::<_, TriangleDefinition>(triangles)),
        buffers: &[VertexBufferDescriptor {
            usage,
            attributes: &attributes,
            data: VertexBufferData::new(Some(vertices)),
        }],
    })?)
}

impl Gpu {
    pub fn open(event_loop: &ActiveEventLoop, window: WindowAttributes, vsync: bool) -> Drawn<(Window, Self)> {
        // Fyrox panics where there is no OpenGL configuration at all.
        let hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| {}));
        let open = std::panic::AssertUnwindSafe(|| GlGraphicsServer::new(vsync, None, event_loop, window, false));
        let opened = std::panic::catch_unwind(open);
        std::panic::set_hook(hook);
        let Ok(Ok((window, server))) = opened else {
            return Err(Fault::new("cannot open a window: this needs a driver for OpenGL 3.3, such as Mesa's"));
        };
        let pass = |source: &str| -> Drawn<_> {
            let pass =
                RenderPassContainer::from_str(&*server, source)?.render_passes.remove(&ImmutableString::new("Draw"));
            Ok(pass.expect("each shader has this pass"))
        };
        let flat = include_str!("flat.shader");
        let gl = server.as_any().downcast_ref::<GlGraphicsServer>();
        // SAFETY: the context is current, and the query takes no pointer.
        let renderer = gl.map(|server| unsafe { server.gl.get_parameter_string(glow::RENDERER) }).unwrap_or_default();
        let (limits, edge) = (server.capabilities(), WrapMode::ClampToEdge);
        let block = limits.max_uniform_block_size.min(1 << 16);
        let layout = [(AttributeKind::Float, 2), (AttributeKind::Float, 2), (AttributeKind::UnsignedByte, 4)];
        let gpu = Self {
            solid: pass(include_str!("solid.shader"))?,
            flat: pass(flat)?,
            lettering: pass(
                &flat.replace("texture(picture, texel)", "vec4(1.0, 1.0, 1.0, texture(picture, texel).r)"),
            )?,
            plain: pass(&flat.replace(" * texture(picture, texel)", ""))?,
            sampler: server.create_sampler(GpuSamplerDescriptor {
                min_filter: MinificationFilter::Linear,
                mag_filter: MagnificationFilter::Linear,
                s_wrap_mode: edge,
                t_wrap_mode: edge,
                ..Default::default()
            })?,
            uniforms: RefCell::new(UniformMemoryAllocator::new(block, limits.uniform_buffer_offset_alignment)),
            canvas: geometry::<super::canvas::Vertex>(&server, &layout, &[], &[])?,
            is_software: ["llvmpipe", "softpipe", "Software", "SwiftShader"].iter().any(|word| renderer.contains(word)),
            server,
        };
        Ok((window, gpu))
    }

    /// The window, as large as it is now.
    pub fn screen(&self, size: UVec2) -> Target {
        Target { buffer: self.server.back_buffer(), size, texture: None }
    }

    pub fn resize(&self, size: UVec2) {
        self.server.set_frame_size(size.into());
    }

    pub fn present(&self) -> Drawn {
        Ok(self.server.swap_buffers()?)
    }

    pub fn offscreen(&self, size: UVec2) -> Drawn<Target> {
        let texture = |kind| self.server.create_2d_render_target("target", kind, size.x as usize, size.y as usize);
        let (depth, color) = (Attachment::depth_stencil(texture(PixelKind::D24S8)?), texture(PixelKind::RGBA8)?);
        let buffer = self.server.create_frame_buffer(Some(depth), vec![Attachment::color(color.clone())])?;
        Ok(Target { buffer, size, texture: Some(color) })
    }

    /// A texture of one byte for each texel, which says how much ink shows there.
    pub fn stencil(&self, size: UVec2, coverage: &[u8]) -> Drawn<GpuTexture> {
        let kind = GpuTextureKind::Rectangle { width: size.x as usize, height: size.y as usize };
        let description =
            GpuTextureDescriptor { kind, pixel_kind: PixelKind::R8, data: Some(coverage), ..Default::default() };
        Ok(self.server.create_texture(description)?)
    }

    pub(super) fn geometry<V: bytemuck::Pod>(
        &self,
        layout: &Layout,
        vertices: &[V],
        triangles: &[[u32; 3]],
    ) -> Drawn<GpuGeometryBuffer> {
        geometry(&self.server, layout, vertices, triangles)
    }

    /// Sends blocks of numbers to the shaders, in place of those sent before.
    pub(super) fn upload<'a>(&self, blocks: impl Iterator<Item = &'a [Vec4]>) -> Drawn<Vec<UniformBlockLocation>> {
        let mut uniforms = self.uniforms.borrow_mut();
        uniforms.clear();
        let allocate = |block: &[Vec4]| {
            let push =
                |buffer: StaticUniformBuffer<128>, row: &Vec4| buffer.with(&algebra::Vector4::from(row.to_array()));
            uniforms.allocate(block.iter().fold(StaticUniformBuffer::new(), push))
        };
        let places = blocks.map(allocate).collect();
        uniforms.upload(&*self.server)?;
        Ok(places)
    }

    pub(super) fn draw(&self, target: &Target, call: Call) -> Drawn {
        let uniforms = self.uniforms.borrow();
        let blocks = call.blocks.iter().zip(0..).map(|(block, slot)| uniforms.block_to_binding(*block, slot));
        let texture = call.texture.map(|texture| ResourceBinding::texture(texture, &self.sampler, 0));
        let bindings: smallvec::SmallVec<[_; 2]> = blocks.chain(texture).collect();
        // The picture's own alpha stays 1, so that nothing shows through the window.
        let (color, alpha) =
            ((BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha), (BlendFactor::Zero, BlendFactor::One));
        let over =
            BlendParameters { func: BlendFunc::new_separate(color.0, color.1, alpha.0, alpha.1), ..Default::default() };
        let parameters = call
            .stencil
            .applied(DrawParameters { blend: call.blends.then_some(over), ..call.pass.draw_params.clone() });
        let groups = [ResourceBindGroup { bindings: &bindings }];
        _ = target.buffer.draw(
            call.geometry,
            target.viewport(),
            &call.pass.program,
            &parameters,
            &groups,
            call.range,
        )?;
        Ok(())
    }

    /// Draws a canvas that is `size` units large over the whole target.
    pub fn paint(&self, target: &Target, canvas: &Canvas, size: Vec2, glyphs: Option<&GpuTexture>) -> Drawn {
        if canvas.triangles.is_empty() {
            return Ok(());
        }
        self.canvas.set_buffer_data_of_type(0, &canvas.vertices);
        self.canvas.set_triangles(bytemuck::cast_slice(&canvas.triangles));
        let blocks = self.upload([&[size.extend(0.0).extend(0.0)][..]].into_iter())?;
        for (ink, offset, count) in canvas.runs().filter(|(_, _, count)| *count > 0) {
            let (pass, texture) = match ink {
                Ink::Opaque | Ink::Plain => (&self.plain, None),
                Ink::Glyphs => (&self.lettering, glyphs),
                Ink::Picture(texture) => (&self.flat, Some(texture)),
            };
            let (range, blends) = (ElementRange::Specific { offset, count }, matches!(ink, Ink::Plain | Ink::Glyphs));
            let (geometry, stencil) = (&self.canvas, Stencil::Ignore);
            self.draw(target, Call { pass, geometry, range, blocks: &blocks, texture, blends, stencil })?;
        }
        Ok(())
    }
}

pub(super) struct Call<'a> {
    pub pass: &'a RenderPassData,
    pub geometry: &'a GpuGeometryBuffer,
    pub range: ElementRange,
    pub blocks: &'a [UniformBlockLocation],
    pub texture: Option<&'a GpuTexture>,
    pub blends: bool,
    pub stencil: Stencil,
}
