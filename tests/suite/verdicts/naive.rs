//! A second search, with no shortcut: every input on every tick, and states told apart by all their bytes.

use std::collections::{HashMap, VecDeque};

use tribar::game::Stage;
use tribar::sim::{Input, Outcome, State};

pub struct Naive {
    ids: HashMap<Vec<u8>, usize>,
    pub fewest: Option<usize>,
    is_dead: Vec<bool>,
    is_won: Vec<bool>,
    edges: Vec<(usize, usize)>,
    /// For each edge, the control that it uses.
    controls: Vec<Option<usize>>,
}

fn bytes(state: &State) -> Vec<u8> {
    postcard::to_stdvec(state).unwrap()
}

/// Every input, and none, which lets a tick pass.
fn inputs(stage: &Stage) -> Vec<Option<Input>> {
    let mut sim = stage.sim_mut();
    let mut inputs: Vec<_> =
        sim.graph().layout().nodes().filter(|node| node.face().name() == "+y").map(Input::Walk).collect();
    let doors = sim.world().doors().filter(|(near, _)| sim.has_node_here(*near));
    inputs.extend(doors.map(|(_, far)| Input::Walk(far)));
    for control in 0..sim.world().controls.len() {
        inputs.push(Input::Grab(control));
        for value in sim.values_of(control) {
            inputs.push(Input::Use { control, value });
            inputs.extend(
                [Input::Drag(value), Input::Release(value)].into_iter().filter(|_| sim.state().held == Some(control)),
            );
        }
    }
    inputs.into_iter().map(Some).chain([None]).collect()
}

/// The states from which some edges lead to one of `ends`.
fn leading_to(edges: &[(usize, usize)], ends: &[bool]) -> Vec<bool> {
    let mut before = vec![Vec::new(); ends.len()];
    edges.iter().for_each(|(from, to)| before[*to].push(*from));
    let (mut leads, mut open): (_, Vec<_>) = (ends.to_vec(), (0..ends.len()).filter(|id| ends[*id]).collect());
    while let Some(id) = open.pop() {
        open.extend(before[id].iter().filter(|from| !std::mem::replace(&mut leads[**from], true)));
    }
    leads
}

impl Naive {
    /// There is none if the level has more than so many states, or can fail.
    pub fn search(mut stage: Stage, most: usize) -> Option<Self> {
        let mut states = vec![stage.start().clone()];
        let mut ids = HashMap::from([(bytes(&states[0]), 0)]);
        let (mut edges, mut waits, mut uses, mut open) =
            (Vec::new(), Vec::new(), HashMap::new(), VecDeque::from([(0, 0)]));
        let mut controls = Vec::new();
        while let Some((id, count)) = open.pop_front() {
            if uses.contains_key(&id) {
                continue;
            }
            uses.insert(id, count);
            if states[id].outcome != Outcome::Playing {
                continue;
            }
            stage.sim_mut().restore(&states[id]);
            for input in inputs(&stage) {
                stage.sim_mut().restore(&states[id]);
                match input {
                    Some(input) if stage.sim_mut().apply(input).is_err() => continue,
                    Some(_) => {}
                    None => _ = stage.leap(1),
                }
                stage.sim_mut().edit();
                stage.resolve().ok()?;
                let (state, fresh) = (stage.sim().state().clone(), states.len());
                let next = *ids.entry(bytes(&state)).or_insert(fresh);
                edges.push((id, next));
                controls.push(match input {
                    Some(Input::Use { control, .. } | Input::Grab(control)) => Some(control),
                    _ => None,
                });
                waits.extend(input.is_none().then_some((id, next)));
                if next == fresh {
                    states.push(state);
                }
                match input {
                    _ if uses.contains_key(&next) => {}
                    Some(Input::Use { .. } | Input::Grab(_)) => open.push_back((next, count + 1)),
                    _ => open.push_front((next, count)),
                }
            }
            if states.len() > most {
                return None;
            }
        }
        let ended = |name| states.iter().map(|state| state.outcome.name() == name).collect::<Vec<_>>();
        let (can_win, will_lose) = (leading_to(&edges, &ended("won")), leading_to(&waits, &ended("lost")));
        let fewest = uses.iter().filter(|(id, _)| states[**id].outcome == Outcome::Won).map(|(_, count)| *count).min();
        let is_dead = (0..states.len()).map(|id| !can_win[id] && !will_lose[id]).collect();
        Some(Self { ids, fewest, is_dead, is_won: ended("won"), edges, controls })
    }

    pub fn can_win_without(&self, control: usize) -> bool {
        let edges = self.edges.iter().zip(&self.controls).filter(|(_, used)| **used != Some(control));
        leading_to(&edges.map(|(edge, _)| *edge).collect::<Vec<_>>(), &self.is_won)[0]
    }

    pub fn has_a_dead_end(&self) -> bool {
        self.is_dead.contains(&true)
    }

    pub fn is_a_dead_end(&self, state: &State) -> bool {
        self.is_dead[self.ids[&bytes(state)]]
    }
}
