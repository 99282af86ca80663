//! The triangles of blocks.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, IVec3, Mat3, Vec2, Vec3, vec2, vec3};

use super::forms::sweep;
use super::triangles::{Corner, Triangles};
use crate::lattice::{Cell, Dir};
use crate::maps::FxHashSet;
use crate::scene::edit::Span;
use crate::scene::{Block, NodeId, Palette, PartId, Rgb, Scene, Shape};

const STEPS: usize = 5;
/// With more blocks, squares are merged into rectangles. That is faster, and their edges are not quite exact.
const MERGED_FROM: usize = 5000;

/// One side of a box of cubes, a little larger, so that no crack opens beside a smaller neighbour.
fn merged_face(mesh: &mut Triangles, span: Span, face: Dir) {
    let (out, [a, _, b, _]) = (face.vector(), face.sides().map(Dir::vector));
    let corner = |toward: IVec3| {
        let cell = IVec3::select((toward + out).cmpgt(IVec3::ZERO), span.high, span.low);
        cell.as_vec3() + out.as_vec3() / 2.0 + toward.as_vec3() * 0.502
    };
    mesh.flat([-a - b, a - b, a + b, b - a].map(corner), out.as_vec3());
}

/// Where the model of an ornament stands: on the floor of its cell.
pub fn ornament_place(block: &Block) -> Affine3A {
    let (up, facing) = (block.up.vector().as_vec3(), block.facing.vector().as_vec3());
    Affine3A::from_mat3_translation(Mat3::from_cols(up.cross(facing), up, facing), block.cell.as_vec3() - up / 2.0)
}

/// Whether a block shows a whole square on a face.
pub fn is_square(block: &Block, face: Dir) -> bool {
    block.is_flat(face) || block.shape == Shape::Arch && face != -block.up && face.axis() != block.facing.axis()
}

/// Makes the meshes of one scene. Only blocks of one part cover or shade one another, since parts move.
pub struct BlockMesher<'a> {
    pub scene: &'a Scene,
    pub palette: &'a Palette,
    /// The parts whose colour follows a rule.
    pub recolored: &'a FxHashSet<PartId>,
    pub left_out: &'a FxHashSet<NodeId>,
    /// Blocks, each with a cell that seems to be filled beside it.
    pub across_seams: &'a FxHashSet<(usize, Cell)>,
}

impl BlockMesher<'_> {
    fn has(&self, block: &Block, cell: Cell, test: impl Fn(&Block) -> bool) -> bool {
        self.scene
            .blocks_near(block, cell)
            .map(|index| &self.scene.blocks[index])
            .any(|other| other.part == block.part && test(other))
    }

    /// A block that has its part's colour has none of its own, if that follows a rule.
    pub fn tones(&self, block: &Block) -> Option<[Rgb; 3]> {
        let part = block.part as PartId;
        let is_ruled = self.recolored.contains(&part) && block.paint == self.scene.paint_of(part);
        (!is_ruled).then(|| self.palette.tones(block.paint))
    }

    /// Adds blocks. `faces` are the directions that can come into view.
    pub fn add(&self, mesh: &mut Triangles, blocks: &[u32], faces: &[Dir]) {
        let mut plain: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
        for (index, block) in blocks.iter().map(|index| (*index as usize, &self.scene.blocks[*index as usize])) {
            let tones = self.tones(block);
            mesh.tones = tones;
            for &face in faces.iter().filter(|face| is_square(block, **face)) {
                let is_covered = self.has(block, block.cell + face.vector(), |other| is_square(other, -face));
                if is_covered || self.left_out.contains(&NodeId::new(index, face)) {
                    continue;
                }
                let corners = self.square(index, face);
                let is_plain = block.shape == Shape::Cube && corners.iter().all(|corner| corner.shadow == 0.0);
                match is_plain && self.scene.blocks.len() > MERGED_FROM {
                    true => plain.entry((face, tones)).or_default().push(block.cell),
                    false => mesh.polygon(&corners),
                }
            }
            if block.shape != Shape::Cube {
                self.shape(mesh, block);
                mesh.place(Affine3A::IDENTITY);
            }
        }
        for ((face, tones), cells) in plain {
            mesh.tones = tones;
            Span::cover(cells).into_iter().for_each(|span| merged_face(mesh, span, face));
        }
    }

    fn square(&self, index: usize, face: Dir) -> [Corner; 4] {
        let block = &self.scene.blocks[index];
        let is_filled = |offset: IVec3| {
            self.has(block, block.cell + offset, |other| other.shape.is_boxy())
                || self.across_seams.contains(&(index, block.cell + offset))
        };
        let (out, [a, _, b, _]) = (face.vector(), face.sides().map(Dir::vector));
        let shadow = |a: IVec3, b: IVec3| {
            let walls = [a, b, a + b].map(|offset| is_filled(out + offset));
            let goes_on = |side: usize| walls[side] || is_filled([a, b][side]);
            match walls {
                [false, false, false] => 0.0,
                // An open edge may be one side of a seam, and the other side has no shadow to match.
                _ if !goes_on(0) || !goes_on(1) => 0.0,
                [true, true, _] => 1.0,
                [true, _, true] | [_, true, true] => 0.85,
                _ => 0.7,
            }
        };
        let mut corners = [(-a, -b), (a, -b), (a, b), (-a, b)].map(|(a, b)| Corner {
            at: block.cell.as_vec3() + (out + a + b).as_vec3() / 2.0,
            normal: out.as_vec3(),
            shadow: if self.palette.corners > 0.0 { shadow(a, b) } else { 0.0 },
        });
        // The diagonal runs across the shadow, which keeps that round.
        if corners[0].shadow + corners[2].shadow > corners[1].shadow + corners[3].shadow {
            corners.rotate_left(1);
        }
        corners
    }

    /// All of a shape but its squares.
    fn shape(&self, mesh: &mut Triangles, block: &Block) {
        let (centre, up, facing) = (block.cell.as_vec3(), block.up.vector().as_vec3(), block.facing.vector().as_vec3());
        let frame = |x: Vec3, z: Vec3| Affine3A::from_mat3_translation(Mat3::from_cols(x, up, z), centre);
        // Slopes are drawn from the side, with x uphill. All else looks along z.
        let is_slope = matches!(block.shape, Shape::Stairs | Shape::Ramp | Shape::Bend);
        let place = if is_slope { frame(facing, facing.cross(up)) } else { frame(up.cross(facing), facing) };
        mesh.place(place);
        let mut slope = |corner: Vec2, outline: Vec<Vec2>| {
            mesh.walls(&outline);
            mesh.caps(&[&[corner][..], &outline].concat());
        };
        match block.shape {
            Shape::Cube => {}
            Shape::Stairs => {
                let point = |index: usize| vec2(index.div_ceil(2) as f32, (index / 2) as f32) / STEPS as f32;
                slope(vec2(0.5, -0.5), (0..=2 * STEPS).map(|index| 0.5 - point(index)).collect());
            }
            Shape::Ramp => {
                slope(vec2(0.5, -0.5), sweep(0.0, -FRAC_PI_2, 10).map(|out| out + vec2(-0.5, 0.5)).collect())
            }
            Shape::Bend => slope(vec2(-0.5, -0.5), sweep(0.0, FRAC_PI_2, 10).map(|out| out - 0.5).collect()),
            Shape::Arch => {
                let vault: Vec<_> = sweep(PI, 0.0, 16).map(|out| vec2(out.x / 2.0, out.y * 0.68 - 0.5)).collect();
                let (left, right) = (vec2(-0.5, 0.5), vec2(0.5, 0.5));
                mesh.walls(&vault);
                mesh.caps(&[&[left], &vault[..=8], &[right]].concat());
                mesh.caps(&[&[right], &vault[8..]].concat());
            }
            Shape::Ladder => {
                [-0.3, 0.24].into_iter().for_each(|x| mesh.cuboid(vec3(x, -0.5, 0.42), vec3(x + 0.06, 0.5, 0.5)));
                let rungs = [-0.4, -0.15, 0.1, 0.35];
                rungs.into_iter().for_each(|y| mesh.cuboid(vec3(-0.24, y, 0.44), vec3(0.24, y + 0.05, 0.49)));
            }
            Shape::Wall => mesh.cuboid(vec3(-0.5, -0.5, 0.38), Vec3::splat(0.5)),
            Shape::Railing => {
                let posts = [-0.4, -0.15, 0.1, 0.35];
                posts.into_iter().for_each(|x| mesh.cuboid(vec3(x, -0.5, 0.43), vec3(x + 0.05, -0.15, 0.48)));
                mesh.cuboid(vec3(-0.5, -0.15, 0.41), vec3(0.5, -0.09, 0.5));
            }
            Shape::Ornament(model) => {
                for piece in self.scene.models[model as usize].pieces() {
                    mesh.tones = piece.paint.map_or(self.tones(block), |paint| Some(self.palette.tones(paint)));
                    mesh.piece(piece, ornament_place(block));
                }
            }
        }
    }

    /// The pale rings on the water round a block that stands in it.
    pub fn add_ripples(&self, mesh: &mut Triangles, block: &Block, water: f32) {
        if !block.shape.is_solid() || block.cell.y != (water + 0.49).floor() as i32 {
            return;
        }
        mesh.tones = Some([[255; 3]; 3]);
        let is_dry = |offset: IVec3| self.has(block, block.cell + offset, |other| other.shape.is_solid());
        for out in Dir::PosY.sides().map(Dir::vector).into_iter().filter(|out| !is_dry(*out)) {
            let along = out.cross(IVec3::Y);
            // A ring goes on round an outer corner, and stops short in an inner one.
            let turn = |side: IVec3| {
                if !is_dry(side) {
                    1.0
                } else if is_dry(side + out) {
                    -1.0
                } else {
                    0.0
                }
            };
            let point = |side: IVec3, far: f32| {
                (block.cell.as_vec3() + out.as_vec3() * (0.5 + far) + side.as_vec3() * (0.5 + far * turn(side)))
                    .with_y(water)
            };
            for (near, far) in [(0.0, 0.12), (0.34, 0.38)] {
                mesh.flat([point(along, near), point(along, far), point(-along, far), point(-along, near)], Vec3::Y);
            }
        }
    }
}
