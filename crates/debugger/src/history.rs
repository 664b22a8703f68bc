//! A sequence of graphs: our own rewrites, or the output of someone else's passes.

use std::rc::Rc;
use stepdown::Model;
use stepdown_ir::{Graph, Step, View};
use stepdown_layout::{Diff, Side};

/// A graph, with the name of what produced it.
pub struct Pass {
    pub name: String,
    /// What else there is to say about it, if anything.
    pub note: String,
    pub model: Rc<Model>,
}

#[derive(Clone, Copy)]
pub enum History<'g> {
    Rewrites(&'g Graph),
    /// Never empty. The first is step 0.
    Passes(&'g [Pass]),
}

impl<'g> History<'g> {
    pub fn last_step(self) -> usize {
        match self {
            History::Rewrites(graph) => graph.steps().len(),
            History::Passes(passes) => passes.len() - 1,
        }
    }

    pub fn view(self, step: usize) -> View<'g> {
        match self {
            History::Rewrites(graph) => graph.view(step),
            History::Passes(passes) => passes[step.min(self.last_step())].model.graph().source(),
        }
    }

    pub(crate) fn diff(self, from: usize, to: usize) -> Diff<'g> {
        let (before, after) = (self.view(from), self.view(to));
        let History::Rewrites(graph) = self else { return Diff::matching(before, after) };
        let is_copied = graph.steps().iter().take(to).skip(from).any(copies_functions);
        let matched = is_copied.then(|| Diff::matching(before, after));
        let shows_a_change = |diff: &Diff| Side::BOTH.iter().any(|&side| !diff.changed(side).is_empty());
        matched.filter(shows_a_change).unwrap_or_else(|| Diff::between(before, after))
    }
}

/// Such a step gives every op a new id, so only matching tells which of them it changed.
fn copies_functions(step: &Step) -> bool {
    step.root.is_none() && !step.added.is_empty()
}
