//! Which rules need not be asked again, since all that they read is as it was.

use std::sync::Arc;

use crate::sim::Sim;

/// A rule that reads only the kept tables and the controls' values answers the same until one of those changes.
#[derive(Default)]
pub(super) struct Answers {
    /// For each subject, whether its rules read no more than that, and the state has their answer.
    pub standing: Vec<bool>,
    kept: Option<Arc<[u8]>>,
    values: Vec<usize>,
    restores: u64,
}

impl Answers {
    /// Forgets the answers, unless they still stand.
    pub fn review(&mut self, sim: &Sim, subjects: usize) {
        let (kept, values) = (&sim.state().kept, sim.state().controls.iter().map(|control| control.value));
        if self.restores != sim.restores()
            || self.kept.as_ref() != Some(kept)
            || !values.clone().eq(self.values.iter().copied())
        {
            self.standing.clear();
            self.values.clear();
            self.values.extend(values);
            (self.kept, self.restores) = (Some(kept.clone()), sim.restores());
        }
        self.standing.resize(subjects, false);
    }
}
