//! Build mode: from the pointer to changes of the scene's file and of the script.

mod choices;
mod history;
mod mechanisms;
mod moving;
mod outlines;
mod panel;
mod selection;
mod stops;

use std::sync::Arc;

use glam::{IVec3, Vec2, Vec3};

pub use choices::Choice;
pub use history::History;

use super::draw::view::View;
use super::draw::viewer::Viewer;
use super::pointing::Pointing;
use crate::game::Game;
use crate::graph::Hit;
use crate::lattice::{Cell, Dir, Pose};
use crate::pack::Source;
use crate::scene::edit::{Edit, Span};
use crate::scene::{Block, NO_ROOM, NodeId, PartId, Role, Scene, Shape};
use crate::sim::Sim;
use choices::Tool;
use mechanisms::Mechanisms;
use moving::Clipboard;
use selection::Blocks;
use stops::Stops;

/// The edits to make, or why there are none.
type Edits = Result<Vec<Edit>, String>;

/// What is to be written.
pub enum Change {
    Scene(Vec<Edit>),
    /// The level's script, as it is to become.
    Script(String),
}

impl Change {
    const NONE: Self = Self::Scene(Vec::new());

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Scene(edits) if edits.is_empty())
    }
}

const NO_NODE: &str = "click a face that can be walked on";

/// The longest side of what one drag adds.
const REACH: i32 = 200;

/// What a name is being typed for.
enum Prompt {
    Part,
    Mark(Option<String>, Cell, Dir),
}

/// A drag in progress.
struct Stroke {
    from: Vec2,
    /// The first cell to add, and the face that it is added on.
    start: (Cell, Dir),
    with_shift: bool,
    blocks: Blocks,
}

/// A block by its part, cell, shape and facing, which an edit elsewhere leaves as they are.
type BlockName = (String, Cell, (String, Dir));

pub struct Builder {
    tool: Tool,
    shape: String,
    shows_shapes: bool,
    facing: Dir,
    color: Option<usize>,
    part: String,
    selection: Vec<BlockName>,
    /// The selection as the scene still has it, while an edit that moves it is on its way.
    confirmed: Vec<BlockName>,
    first_end: Option<(NodeId, Vec2)>,
    prompt: Option<Prompt>,
    stroke: Option<Stroke>,
    under: Option<Hit>,
    ghost: Option<Span>,
    /// The blocks that are not in the file.
    scripted: Blocks,
    /// The file, as the level last read it.
    source: Arc<Source>,
    clipboard: Option<Clipboard>,
    /// Those of the chosen part.
    stops: Stops,
    mechanisms: Mechanisms,
}

fn name_of(scene: &Scene, index: usize) -> BlockName {
    let block = &scene.blocks[index];
    (
        scene.written_name(block.part as PartId).to_owned(),
        block.cell,
        (scene.shape_name(block).to_owned(), block.facing),
    )
}

impl Builder {
    pub fn new(game: &Game) -> Result<Self, String> {
        let mut builder = Self {
            tool: Tool::Add,
            shape: "cube".into(),
            shows_shapes: false,
            facing: Dir::NegZ,
            color: None,
            part: String::new(),
            selection: Vec::new(),
            confirmed: Vec::new(),
            first_end: None,
            prompt: None,
            stroke: None,
            under: None,
            ghost: None,
            scripted: Blocks::new(),
            source: history::editable_scene(game)?,
            clipboard: None,
            stops: Stops::default(),
            mechanisms: Mechanisms::new(),
        };
        builder.renew(game).map(|()| builder)
    }

    /// Takes up the scene as it is after a reload.
    pub fn renew(&mut self, game: &Game) -> Result<(), String> {
        let source = history::editable_scene(game)?;
        let sim = game.sim();
        let (scene, room) = (&sim.world().scene, sim.state().room);
        let written = scene.alone(&source, &mut game.blueprint().files.clone()).map_err(|fault| fault.headline())?;
        let is_written = |index: &usize| {
            let is_twin = |other: usize| {
                name_of(&written, other) == name_of(scene, *index)
                    && written.blocks[other].paint == scene.blocks[*index].paint
            };
            Arc::ptr_eq(&written, scene) || written.blocks_at(NO_ROOM, scene.blocks[*index].cell).any(is_twin)
        };
        self.scripted = scene.blocks_of(room).filter(|index| !is_written(index)).collect();
        (self.first_end, self.stroke, self.under, self.ghost) = (None, None, None, None);
        self.source = source;
        self.select(scene, &self.selected(&sim));
        if scene.own_part(room, &self.part).is_none() {
            self.part.clear();
        }
        self.find_stops(&sim);
        self.mechanisms.renew(game);
        Ok(())
    }

    fn find_stops(&mut self, sim: &Sim) {
        self.stops = self.chosen_part(sim).map(|part| Stops::of(sim, part)).unwrap_or_default();
    }

    /// Takes back what was expected of edits that were not made.
    pub fn refused(&mut self) {
        self.selection.clone_from(&self.confirmed);
        self.mechanisms.refused();
    }

    /// Drops what is half done, and returns whether anything was.
    pub fn back(&mut self) -> bool {
        if self.mechanisms.back() {
            return true;
        } else if self.tool == Tool::Paste {
            self.tool = Tool::Select;
            return true;
        }
        self.confirmed.clear();
        std::mem::take(&mut self.shows_shapes)
            | self.prompt.take().is_some()
            | self.first_end.take().is_some()
            | !std::mem::take(&mut self.selection).is_empty()
    }

    /// It names blocks by their cells, which an undo may have emptied.
    pub fn drop_selection(&mut self) {
        self.selection.clear();
    }

    fn select(&mut self, scene: &Scene, blocks: &Blocks) {
        self.selection = blocks.iter().map(|index| name_of(scene, *index)).collect();
        self.confirmed.clone_from(&self.selection);
    }

    fn selected(&self, sim: &Sim) -> Blocks {
        let scene = &sim.world().scene;
        self.selection
            .iter()
            .flat_map(|name| {
                scene.blocks_at(sim.state().room, name.1).filter(move |index| name_of(scene, *index) == *name)
            })
            .collect()
    }

    fn editable(&self, blocks: Blocks) -> Result<Blocks, String> {
        if blocks.is_disjoint(&self.scripted) {
            Ok(blocks)
        } else {
            Err("a script made those blocks, so only the script can change them".into())
        }
    }

    /// There is none for the ground.
    fn chosen_part(&self, sim: &Sim) -> Option<PartId> {
        sim.world().scene.own_part(sim.state().room, &self.part).filter(|_| !self.part.is_empty())
    }

    /// The selection, or else the chosen part.
    fn chosen(&self, sim: &Sim) -> Result<Blocks, String> {
        let of_part = || Some(selection::whole_part(&sim.world().scene, self.chosen_part(sim)?));
        self.editable(
            Some(self.selected(sim))
                .filter(|blocks| !blocks.is_empty())
                .or_else(of_part)
                .ok_or("select some blocks first, or choose a part")?,
        )
    }

    fn has_facing(&self, sim: &Sim) -> bool {
        sim.world().scene.shape(sim.state().room, &self.shape) != Ok(Shape::Cube)
    }

    /// Whether the chosen shape hangs on a block's side, like a window, and so shares its cell.
    fn is_hung(&self, sim: &Sim) -> bool {
        let scene = &sim.world().scene;
        matches!(scene.shape(sim.state().room, &self.shape), Ok(Shape::Ornament(model)) if scene.models[model as usize].is_hung())
    }

    /// The cell that a click would fill, and the face that it is on. Over the sky, that is at height 0.
    fn start(&self, sim: &Sim, view: &View, at: Vec2) -> (Cell, Dir) {
        let Some(hit) = self.under else {
            return (view.on_plane(at, Vec3::Y / 2.0, Vec3::Y).round().as_ivec3().with_y(0), Dir::PosY);
        };
        let cell = sim.settled_graph().layout().block(hit.block).cell;
        (if self.tool == Tool::Add && self.is_hung(sim) { cell } else { cell + hit.face.vector() }, hit.face)
    }

    pub fn point(&mut self, pointing: Pointing, sim: &Sim, viewer: &Viewer) -> Result<Change, String> {
        let (Pointing::Move(at) | Pointing::Press(at, _) | Pointing::Release(at)) = pointing else {
            (self.stroke, self.under, self.ghost) = (None, None, None);
            return Ok(Change::NONE);
        };
        let takes_ornaments = matches!(self.tool, Tool::Erase | Tool::Paint | Tool::Select);
        let counts = |block: &Block| {
            (takes_ornaments || block.shape.is_solid() || block.shape == Shape::Ladder)
                && block.cell.y as f32 >= viewer.extent.lowest_seen()
        };
        self.under = sim.settled_graph().layout().cast(viewer.view.ray(at), counts);
        if self.tool.edits_the_script() {
            return self.point_at_mechanisms(pointing, sim, at);
        }
        let start = self.start(sim, &viewer.view, at);
        if let Pointing::Press(_, with_shift) = pointing {
            self.stroke = Some(Stroke { from: at, start, with_shift, blocks: Blocks::new() });
        }
        self.stroke.iter_mut().for_each(|stroke| stroke.blocks.extend(self.under.map(|hit| hit.block)));
        self.ghost =
            Some(self.stroke.as_ref().map_or(Span::new(start.0, start.0), |stroke| stroke.span(&viewer.view, at)));
        match self.stroke.take_if(|_| matches!(pointing, Pointing::Release(_))) {
            Some(stroke) => self.finish(stroke, sim, &viewer.view, at).map(Change::Scene),
            None => Ok(Change::NONE),
        }
    }

    fn point_at_mechanisms(&mut self, pointing: Pointing, sim: &Sim, at: Vec2) -> Result<Change, String> {
        let block = self.under.map(|hit| hit.block);
        let node = self.under.and_then(|hit| sim.settled_graph().layout().node_hit(&hit, Dir::PosY));
        match (self.tool, pointing) {
            (Tool::Mechanism, Pointing::Press(..)) => return self.mechanisms.click(sim, block, node),
            (Tool::Wire, Pointing::Press(..)) => self.mechanisms.begin_wire(sim, block, at)?,
            (Tool::Wire, Pointing::Release(_)) => return self.mechanisms.drop_wire(sim, block),
            _ => self.mechanisms.drag_wire(at),
        }
        Ok(Change::NONE)
    }

    fn finish(&mut self, stroke: Stroke, sim: &Sim, view: &View, at: Vec2) -> Edits {
        let (scene, layout) = (&sim.world().scene, sim.settled_graph().layout());
        let regions = |blocks| self.editable(blocks).map(|blocks| selection::regions(scene, &blocks).into_iter());
        let node = self.under.and_then(|hit| layout.node_hit(&hit, Dir::PosY)).ok_or(NO_NODE);
        Ok(match self.tool {
            Tool::Add => vec![self.addition(sim, stroke.span(view, at), stroke.start.1)],
            Tool::Erase => selection::removal(scene, &self.editable(stroke.blocks)?),
            Tool::Paint => regions(stroke.blocks)?.map(|region| Edit::Paint(region, self.color_name())).collect(),
            Tool::Select => {
                let clicked = stroke.blocks.first().filter(|_| stroke.from.distance(at) < 5.0);
                let mut blocks = clicked.map_or_else(|| stroke.blocks.clone(), |seed| selection::piece(scene, *seed));
                blocks.extend(self.selected(sim).into_iter().filter(|_| stroke.with_shift));
                self.select(scene, &(&blocks - &self.scripted));
                Vec::new()
            }
            Tool::Join => self.join(sim, view, (node?, at))?,
            Tool::Mark => {
                let (part, cell, face) = selection::mark_on(scene, node?);
                self.prompt = Some(Prompt::Mark(part, cell, face));
                Vec::new()
            }
            Tool::Pivot => vec![self.pivot(sim, view, at, stroke.with_shift)?],
            Tool::Mechanism | Tool::Wire => Vec::new(),
            Tool::Paste => self.paste(sim, self.start(sim, view, at).0)?,
        })
    }

    fn color_name(&self) -> Option<String> {
        self.color.map(|role| Role::NAMED[role].0.to_owned())
    }

    fn addition(&self, sim: &Sim, span: Span, face: Dir) -> Edit {
        let scene = &sim.world().scene;
        let pose = sim
            .settled_graph()
            .layout()
            .stance(self.chosen_part(sim).unwrap_or(scene.rooms[sim.state().room].ground))
            .pose;
        let facing = match face {
            _ if self.is_hung(sim) => face,
            Dir::PosY | Dir::NegY => self.facing,
            _ if self.shape == "ladder" => -face,
            _ => self.facing,
        };
        let up = Some(pose.local_dir(if facing.axis() == 1 { self.facing } else { Dir::PosY }))
            .filter(|up| *up != Dir::PosY);
        let turned = [
            ("shape", Some(self.shape.clone())),
            ("facing", Some(pose.local_dir(facing).to_string())),
            ("up", up.map(|up| up.to_string())),
        ];
        let keys = turned.into_iter().filter(|_| self.has_facing(sim)).chain([("color", self.color_name())]);
        let span = Span::new(pose.local_cell(span.low), pose.local_cell(span.high));
        Edit::Add { part: self.part.clone(), span, style: keys.filter_map(|(key, word)| Some((key, word?))).collect() }
    }

    fn join(&mut self, sim: &Sim, view: &View, end: (NodeId, Vec2)) -> Edits {
        let Some(stays) = self.first_end.take() else {
            self.first_end = Some(end);
            return Ok(Vec::new());
        };
        let (scene, block) = (&sim.world().scene, end.0.block());
        let candidates =
            [self.selected(sim), selection::whole_part(scene, scene.part_of(end.0)), selection::piece(scene, block)];
        let blocks =
            candidates.into_iter().find(|blocks| blocks.contains(&block) && !blocks.contains(&stays.0.block()));
        let blocks = self.editable(blocks.ok_or("both ends are on one piece; select the blocks that should move")?)?;
        self.move_blocks(sim, &blocks, &Pose::shifted(selection::meeting(sim.settled_graph(), view, stays, end)?))
    }

    fn pivot(&mut self, sim: &Sim, view: &View, at: Vec2, at_corner: bool) -> Result<Edit, String> {
        let (hit, layout) = (self.under.ok_or("click a block")?, sim.settled_graph().layout());
        let own = Some(layout.block(hit.block).part as PartId).filter(|part| !layout.scene().is_ground(*part));
        let part = self.chosen_part(sim).or(own).ok_or("choose a part first")?;
        let (centre, normal) = (layout.block(hit.block).cell.as_vec3(), hit.face.vector().as_vec3());
        let corner = centre + (view.on_plane(at, centre + normal / 2.0, normal) - centre).signum() / 2.0;
        let pivot =
            layout.stance(part).pose.affine().inverse().transform_point3(if at_corner { corner } else { centre });
        self.part = layout.scene().written_name(part).to_owned();
        Ok(Edit::Pivot(self.part.clone(), (pivot * 2.0).round().as_dvec3() / 2.0))
    }
}

impl Stroke {
    /// A bar along the axis that the drag follows best or, with Shift, a slab on the first face.
    fn span(&self, view: &View, at: Vec2) -> Span {
        let (start, normal) = (self.start.0, self.start.1.vector().as_vec3());
        let slab = view.on_plane(at, Vec3::ZERO, normal) - view.on_plane(self.from, Vec3::ZERO, normal);
        let on_screen = |axis: &Vec3| view.pixel(*axis) - view.pixel(Vec3::ZERO);
        let fit = |axis: &Vec3| (at - self.from).dot(on_screen(axis).normalize_or_zero()).abs();
        let axis = Vec3::AXES.into_iter().max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or_default();
        let bar = axis * (at - self.from).dot(on_screen(&axis)) / on_screen(&axis).length_squared().max(1e-3);
        let reach = (if self.with_shift { slab } else { bar }).round().as_ivec3();
        Span::new(start, start + reach.clamp(IVec3::splat(-REACH), IVec3::splat(REACH)))
    }
}
