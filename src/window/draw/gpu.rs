//! Fyrox's graphics server, the targets that it draws into, and one draw.

use std::cell::{RefCell, RefMut};
use std::collections::hash_map::Entry;

use fyrox::core::math::Rect;
use fyrox::core::{ImmutableString, algebra, color};
use fyrox::graphics::buffer::BufferUsage;
use fyrox::graphics::error::FrameworkError;
use fyrox::graphics::framebuffer::{Attachment, GpuFrameBuffer, ReadTarget, ResourceBindGroup, ResourceBinding};
use fyrox::graphics::geometry_buffer::{
    AttributeDefinition, AttributeKind, ElementsDescriptor, GpuGeometryBuffer, GpuGeometryBufferDescriptor,
    VertexBufferData, VertexBufferDescriptor,
};
use fyrox::graphics::gpu_texture::PixelKind;
use fyrox::graphics::server::SharedGraphicsServer;
use fyrox::graphics::uniform::{DynamicUniformBuffer, StaticUniformBuffer};
use fyrox::graphics::{BlendFactor, BlendFunc, BlendParameters, CullFace, DrawParameters, ElementRange, ScissorBox};
use fyrox::graphics_gl::server::GlGraphicsServer;
use fyrox::material::shader::ShaderResource;
use fyrox::renderer::cache::TimeToLive;
use fyrox::renderer::cache::geometry::GeometryCache;
use fyrox::renderer::cache::shader::RenderPassContainer;
use fyrox::renderer::cache::uniform::{UniformBlockLocation, UniformMemoryAllocator};
use fyrox::resource::texture::TextureResource;
use fyrox::scene::mesh::surface::SurfaceResource;
use glam::{Mat4, UVec2, Vec2, Vec4};
use glow::HasContext;

use super::canvas::{Area, Canvas, Ink};
use super::stencil::Stencil;
use super::textures::{self, Uploads};
use super::{canvas, shaders};
use crate::fault::Fault;
use crate::limits;
use crate::maps::FxHashMap;

pub type Drawn<T = ()> = Result<T, Fault>;

/// A surface leaves the GPU once it has not been drawn for so many frames.
const SURFACE_FRAMES: f32 = 3.0;

impl From<FrameworkError> for Fault {
    fn from(error: FrameworkError) -> Self {
        Self::new(format!("cannot draw: {error}"))
    }
}

/// Something to draw into.
pub struct Target {
    buffer: GpuFrameBuffer,
    pub size: UVec2,
    /// Shows what has been drawn, with the bottom row first. The window has none.
    pub texture: Option<TextureResource>,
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

    fn scissor_box(&self, area: Area) -> ScissorBox {
        let (low, high) = (area.min.floor().as_ivec2(), area.max.ceil().as_ivec2());
        ScissorBox { x: low.x, y: self.size.y as i32 - high.y, width: high.x - low.x, height: high.y - low.y }
    }
}

pub struct Gpu {
    /// By the key of their shader.
    programs: RefCell<FxHashMap<u64, RenderPassContainer>>,
    surfaces: RefCell<GeometryCache>,
    textures: RefCell<Uploads>,
    uniforms: RefCell<UniformMemoryAllocator>,
    canvas: GpuGeometryBuffer,
    pub is_software: bool,
    /// The most pixels that a side of a target or a texture can have.
    pub largest_side: u32,
    /// Last, since all the others need it in order to be dropped.
    server: SharedGraphicsServer,
}

/// The renderer's name, and the largest side of a target.
fn ask_driver(gl: &glow::Context) -> (String, u32) {
    let mut viewport = [0; 2];
    // SAFETY: the context is current, and the viewport's limit is two numbers.
    unsafe {
        gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport);
        let texture = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE);
        (gl.get_parameter_string(glow::RENDERER), texture.min(viewport[0]).min(viewport[1]).max(1) as u32)
    }
}

fn canvas_buffer(server: &SharedGraphicsServer) -> Drawn<GpuGeometryBuffer> {
    let attribute = |location, kind, component_count| {
        let normalized = matches!(kind, AttributeKind::UnsignedByte);
        AttributeDefinition { location, kind, component_count, normalized, divisor: 0 }
    };
    let attributes = [
        attribute(0, AttributeKind::Float, 2),
        attribute(1, AttributeKind::Float, 2),
        attribute(2, AttributeKind::UnsignedByte, 4),
    ];
    let (usage, data) = (BufferUsage::DynamicDraw, VertexBufferData::new::<canvas::Vertex>(Some(&[])));
    Ok(server.create_geometry_buffer(GpuGeometryBufferDescriptor {
        name: "canvas",
        usage,
        elements: ElementsDescriptor::Triangles(&[]),
        buffers: &[VertexBufferDescriptor { usage, attributes: &attributes, data }],
    })?)
}

impl Gpu {
    pub fn new(server: SharedGraphicsServer) -> Drawn<Self> {
        let gl = server
            .as_any()
            .downcast_ref::<GlGraphicsServer>()
            .ok_or_else(|| Fault::new("cannot draw without OpenGL"))?;
        let ((renderer, largest_side), limits) = (ask_driver(&gl.gl), server.capabilities());
        let block = limits.max_uniform_block_size.min(1 << 16);
        Ok(Self {
            programs: RefCell::default(),
            surfaces: RefCell::default(),
            textures: RefCell::default(),
            uniforms: RefCell::new(UniformMemoryAllocator::new(block, limits.uniform_buffer_offset_alignment)),
            canvas: canvas_buffer(&server)?,
            is_software: ["llvmpipe", "softpipe", "Software", "SwiftShader"].iter().any(|word| renderer.contains(word)),
            largest_side,
            server,
        })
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

    /// Frees what the last frames have not needed.
    pub fn end_frame(&self) {
        self.surfaces.borrow_mut().update(1.0);
        self.textures.borrow_mut().drop_unused();
    }

    pub fn offscreen(&self, size: UVec2) -> Drawn<Target> {
        if size.max_element() > self.largest_side {
            let (wanted, largest) = (size.max_element(), self.largest_side);
            return Err(Fault::new(format!("cannot draw {wanted} pixels on a side: this GPU's limit is {largest}")));
        }
        let texture = |kind| self.server.create_2d_render_target("target", kind, size.x as usize, size.y as usize);
        let (depth, color) = (Attachment::depth_stencil(texture(PixelKind::D24S8)?), texture(PixelKind::RGBA8)?);
        let buffer = self.server.create_frame_buffer(Some(depth), vec![Attachment::color(color.clone())])?;
        let resource = textures::from_pixels(UVec2::ONE, vec![0; 4]);
        self.textures.borrow_mut().insert(&*self.server, &resource, color)?;
        Ok(Target { buffer, size, texture: Some(resource) })
    }

    /// Begins new blocks of numbers for the shaders, in place of those sent before.
    pub(super) fn uniforms(&self) -> Uniforms<'_> {
        let mut allocator = self.uniforms.borrow_mut();
        allocator.clear();
        Uniforms { allocator, server: &self.server }
    }

    pub(super) fn draw(&self, target: &Target, call: Call) -> Drawn {
        let (server, mut programs, mut surfaces) =
            (&*self.server, self.programs.borrow_mut(), self.surfaces.borrow_mut());
        let program = match programs.entry(call.shader.key()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(missing) => missing.insert(RenderPassContainer::new(server, &call.shader.data_ref())?),
        };
        let pass = program.get(&ImmutableString::new("Draw"))?;
        let geometry = match call.geometry {
            Geometry::Surface(data) => surfaces.get(server, data, TimeToLive(SURFACE_FRAMES))?,
            Geometry::Canvas => &self.canvas,
        };
        let uniforms = self.uniforms.borrow();
        let mut bindings: smallvec::SmallVec<[_; 4]> =
            call.blocks.iter().zip(0..).map(|(block, slot)| uniforms.block_to_binding(*block, slot)).collect();
        if let Some(texture) = call.texture {
            let (texture, sampler) = self.textures.borrow_mut().get(server, texture, self.largest_side)?;
            bindings.push(ResourceBinding::texture(&texture, &sampler, 0));
        }
        let parameters = call.stencil.applied(DrawParameters {
            blend: call.blend.parameters(),
            cull_face: call.cull,
            scissor_box: call.clip.map(|area| target.scissor_box(area)),
            ..pass.draw_params.clone()
        });
        let groups = [ResourceBindGroup { bindings: &bindings }];
        _ = target.buffer.draw(geometry, target.viewport(), &pass.program, &parameters, &groups, call.range)?;
        Ok(())
    }

    /// Draws a canvas that is `size` units large over the whole target.
    pub fn paint(&self, target: &Target, canvas: &Canvas, size: Vec2) -> Drawn {
        if canvas.triangles.is_empty() {
            return Ok(());
        }
        self.canvas.set_buffer_data_of_type(0, &canvas.vertices);
        self.canvas.set_triangles(bytemuck::cast_slice(&canvas.triangles));
        let mut uniforms = self.uniforms();
        let blocks = &[uniforms.push(&[size.extend(0.0).extend(0.0)])];
        uniforms.upload()?;
        for (run, count) in canvas.runs().filter(|(_, count)| *count > 0) {
            let (shader, texture, blend) = match &run.ink {
                Ink::Opaque => (&*shaders::FLAT, None, Blend::None),
                Ink::Plain => (&*shaders::FLAT, None, Blend::Straight),
                Ink::OpaquePicture(texture) => (&*shaders::FLAT_TEXTURED, Some(texture), Blend::None),
                Ink::Picture(texture) => (&*shaders::FLAT_TEXTURED, Some(texture), Blend::Premultiplied),
            };
            let (geometry, range) = (Geometry::Canvas, ElementRange::Specific { offset: run.first, count });
            let (cull, stencil, clip) = (None, Stencil::Ignore, run.clip);
            self.draw(target, Call { shader, geometry, range, blocks, texture, blend, cull, stencil, clip })?;
        }
        Ok(())
    }
}

pub(super) struct Uniforms<'a> {
    allocator: RefMut<'a, UniformMemoryAllocator>,
    server: &'a SharedGraphicsServer,
}

impl Uniforms<'_> {
    pub fn push(&mut self, rows: &[Vec4]) -> UniformBlockLocation {
        let push = |buffer: StaticUniformBuffer<160>, row: &Vec4| buffer.with(&algebra::Vector4::from(row.to_array()));
        self.allocator.allocate(rows.iter().fold(StaticUniformBuffer::new(), push))
    }

    /// A block must be as large as the shader says, however few bones there are.
    pub fn push_bones(&mut self, bones: &[Mat4]) -> UniformBlockLocation {
        let mut buffer = DynamicUniformBuffer::new();
        for bone in bones.iter().chain(std::iter::repeat(&Mat4::ZERO)).take(limits::SKIN_JOINTS) {
            buffer.push(&algebra::Matrix4::from(bone.to_cols_array_2d()));
        }
        self.allocator.allocate(buffer)
    }

    pub fn upload(mut self) -> Drawn {
        Ok(self.allocator.upload(&**self.server)?)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Blend {
    None,
    Straight,
    /// For colours that have been multiplied by their opacity.
    Premultiplied,
}

impl Blend {
    fn parameters(self) -> Option<BlendParameters> {
        let source = match self {
            Self::None => return None,
            Self::Straight => BlendFactor::SrcAlpha,
            Self::Premultiplied => BlendFactor::One,
        };
        // The picture's own alpha stays 1, so that nothing shows through the window.
        let func = BlendFunc::new_separate(source, BlendFactor::OneMinusSrcAlpha, BlendFactor::Zero, BlendFactor::One);
        Some(BlendParameters { func, ..Default::default() })
    }
}

pub(super) enum Geometry<'a> {
    Surface(&'a SurfaceResource),
    /// The canvas that is being painted.
    Canvas,
}

pub(super) struct Call<'a> {
    pub shader: &'a ShaderResource,
    pub geometry: Geometry<'a>,
    pub range: ElementRange,
    pub blocks: &'a [UniformBlockLocation],
    pub texture: Option<&'a TextureResource>,
    pub blend: Blend,
    pub cull: Option<CullFace>,
    pub stencil: Stencil,
    /// In the target's pixels.
    pub clip: Option<Area>,
}
