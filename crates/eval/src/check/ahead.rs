//! Runs made ahead of the check, so that two workers without shared memory can take a side each.

use super::CheckOptions;
use super::entry::Entry;
use super::model::{Progress, run_written};
use super::samples::Search;
use stepdown_ir::{Graph, Tensor};

/// What the check will most likely run first. Where it runs something else, this is of no use and no harm.
#[derive(Clone, Debug)]
pub struct Ahead {
    /// The step that stands for the source.
    pub(super) baseline: usize,
    pub(super) inputs: Vec<Tensor>,
    /// Outputs from `run_source`, on any copy of the same graph.
    pub source: Option<Vec<Tensor>>,
    pub(super) result: Option<Vec<Tensor>>,
}

impl Ahead {
    fn of(entry: &Entry) -> Option<Ahead> {
        let mut search = Search::new(entry);
        search.baseline = search.after_foreign_ops().unwrap_or(0);
        Some(Ahead {
            baseline: search.baseline,
            inputs: search.propose()?.inputs,
            source: None,
            result: None,
        })
    }

    /// None after any failure, which the check itself will meet and explain.
    pub fn run_source(graph: &Graph, options: &CheckOptions) -> Option<Vec<Tensor>> {
        let entry = &Entry::all(graph, options).ok()?[0];
        let Ahead { baseline, inputs, .. } = Ahead::of(entry)?;
        entry.run(baseline, &inputs, None).ok()
    }

    pub fn run_result(
        graph: &Graph,
        written: &Graph,
        options: &CheckOptions,
        progress: Progress,
    ) -> Option<Ahead> {
        let entry = &Entry::all(graph, options).ok()?[0];
        let ahead = Ahead::of(entry)?;
        Some(Ahead { result: run_written(entry, written.head(), &ahead.inputs, progress).ok(), ..ahead })
    }
}
