//! Sets of blocks, and the edits that move or change them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec3, Vec2};

use crate::graph::Graph;
use crate::lattice::{Cell, Dir, column};
use crate::scene::edit::{Edit, Region, Span};
use crate::scene::{NodeId, PartId, Port, Scene};
use crate::window::draw::view::View;

pub type Blocks = BTreeSet<usize>;

/// The blocks of one part that touch one another, starting from one.
pub fn piece(scene: &Scene, seed: usize) -> Blocks {
    let (mut found, mut open) = (Blocks::from([seed]), vec![seed]);
    while let Some(index) = open.pop() {
        let block = &scene.blocks[index];
        // A stair's lower end touches its path only along an edge.
        let near =
            Span::new(block.cell - 1, block.cell + 1).cells().filter(|cell| (cell - block.cell).length_squared() <= 2);
        for other in near.flat_map(|cell| scene.blocks_near(block, cell)) {
            let (it, is_edge) = (&scene.blocks[other], (scene.blocks[other].cell - block.cell).length_squared() == 2);
            let is_slope = |block: &crate::scene::Block| block.shape.is_solid() && !block.shape.is_boxy();
            if it.part == block.part && (!is_edge || is_slope(it) || is_slope(block)) && found.insert(other) {
                open.push(other);
            }
        }
    }
    found
}

/// One region for each part and shape, and for each facing of those that can share a cell.
pub fn regions(scene: &Scene, blocks: &Blocks) -> Vec<Region> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for block in blocks.iter().map(|index| &scene.blocks[*index]) {
        let facing = (!block.shape.is_solid()).then_some(block.facing);
        groups
            .entry((scene.written_name(block.part as PartId), scene.shape_name(block), facing))
            .or_default()
            .push(block.cell);
    }
    let region = |((part, shape, facing), cells): ((&str, &str, _), _)| Region {
        part: part.into(),
        spans: Span::cover(cells),
        shape: Some(shape.into()),
        facing,
    };
    groups.into_iter().map(region).collect()
}

/// Removes blocks, and the marks on them.
pub fn removal(scene: &Scene, blocks: &Blocks) -> Vec<Edit> {
    let marks = scene.marks.entries().filter(|(_, node)| blocks.contains(&node.block()));
    regions(scene, blocks)
        .into_iter()
        .map(Edit::Remove)
        .chain(marks.map(|(name, node)| Edit::RemoveMark(scene.local(scene.room_of(*node), name).into())))
        .collect()
}

/// What a scene's file says of a mark on a node: its part if another shares the cell, its cell, and its face.
pub fn mark_on(scene: &Scene, node: NodeId) -> (Option<String>, Cell, Dir) {
    let block = &scene.blocks[node.block()];
    let is_shared = scene.blocks_near(block, block.cell).any(|other| scene.blocks[other].part != block.part);
    (is_shared.then(|| scene.written_name(block.part as PartId).to_owned()), block.cell, node.face())
}

/// A part's blocks, and those of the parts nested in it.
pub fn whole_part(scene: &Scene, part: PartId) -> Blocks {
    (0..scene.blocks.len())
        .filter(|index| !scene.is_ground(part) && scene.is_within(scene.blocks[*index].part as PartId, part))
        .collect()
}

/// The edges of a node where its path ends, each with how poor an end it is for a click at a pixel,
/// and whether it lies straight ahead.
fn ends(graph: &Graph, view: &View, (node, at): (NodeId, Vec2)) -> Vec<(Port, f32, bool)> {
    let ((block, up), links) = (graph.layout().face(node), graph.links(node));
    let exits: Vec<Dir> = links.iter().filter_map(|link| Some(link.ports?.0.out)).collect();
    let end = |port: &Port| {
        let is_ahead = exits.is_empty() || exits.contains(&-port.out);
        (*port, view.pixel(port.point()).distance(at) / view.scale + f32::from(!is_ahead), is_ahead)
    };
    block.ports(up).iter().filter(|port| !exits.contains(&port.out)).map(end).collect()
}

/// The shortest move of the second node that makes its end meet the first one's on screen.
pub fn meeting(graph: &Graph, view: &View, stays: (NodeId, Vec2), moves: (NodeId, Vec2)) -> Result<IVec3, String> {
    let (staying, moving) = (ends(graph, view, stays), ends(graph, view, moves));
    let pairs = staying.iter().flat_map(|a| moving.iter().filter(|b| a.2 || b.2).map(move |b| (a.0, b.0, a.1 + b.1)));
    let best = pairs.filter(|(a, b, _)| a.up == b.up && a.out == -b.out).min_by(|x, y| x.2.total_cmp(&y.2));
    let (a, b, _) = best.ok_or("these two have no free ends that face each other")?;
    let gap = (a.at - b.at) / 2;
    if column(gap) == glam::IVec2::ZERO {
        return Err("these two meet on screen already; if they do not link, something hides the seam".into());
    }
    // Of all the moves that look the same, the shortest keeps the depth as it was built.
    Ok(gap - (gap.element_sum() as f32 / 3.0).round() as i32)
}
