//! What an op holds before and after a change.

use crate::summary::Summary;
use crate::{History, Opened, Ref};
use serde::Serialize;
use stepdown::Options;
use stepdown_ir::{Elem, Error, Result, Tensor, Value};
use stepdown_layout::Side;

pub struct Tensors {
    before: Option<Tensor>,
    after: Option<Tensor>,
}

#[derive(Debug, Serialize)]
pub struct Values {
    pub before: Option<Summary>,
    pub after: Option<Summary>,
    pub difference: Option<Summary>,
}

impl Opened {
    /// The first result of `op`, and what stands for it on the other side of the steps `from` to `to`.
    pub fn tensors(&self, op: Ref, from: usize, to: usize, options: &Options) -> Result<Tensors> {
        let tensor = |(step, value)| {
            let view = self.history().view(step);
            match view.constant(value) {
                Some(weight) => stepdown_eval::load(weight),
                None => {
                    Ok(stepdown_eval::values(view, &self.model_at(step).check_options(options)?, &[value])?
                        .remove(0))
                }
            }
        };
        let [before, after] =
            self.history().counterparts(op, from, to)?.map(|place| place.map(tensor).transpose());
        Ok(Tensors { before: before?, after: after? })
    }
}

impl History<'_> {
    /// The value before and after, each with its step.
    fn counterparts(self, op: Ref, from: usize, to: usize) -> Result<[Option<(usize, Value)>; 2]> {
        let asked = if self.is_one() { Ref { step: to, ..op } } else { op };
        let (step, item) = self.find(asked)?;
        let value =
            *item.results(self.view(step)).first().ok_or_else(|| Error::usage("the op has no result"))?;
        let twin = |side: Side| {
            let diff = self.diff(from, to);
            diff.twin(side, item)?.results(diff.view(side.other())).first().copied()
        };
        let (before, after) = if from == to || !(from..=to).contains(&step) {
            (None, Some((step, value)))
        } else if step == to {
            let old = twin(Side::After).or_else(|| self.predecessor(value, from, to));
            (old.map(|old| (from, old)), Some((to, value)))
        } else {
            let new = twin(Side::Before)
                .or(self.is_one().then(|| self.view(to).resolve(value)).filter(|&new| new != value));
            (Some((step, value)), new.filter(|&new| self.holds(to, new)).map(|new| (to, new)))
        };
        Ok([before, after])
    }

    fn is_one(self) -> bool {
        matches!(self, History::Rewrites(_))
    }

    fn holds(self, step: usize, value: Value) -> bool {
        self.view(step).producer(value).is_none_or(|node| self.view(step).contains(node.id))
    }

    fn predecessor(self, value: Value, from: usize, to: usize) -> Option<Value> {
        let History::Rewrites(graph) = self else { return None };
        let replaced = graph.steps()[from..to].iter().flat_map(|step| &step.replaced).map(|&(old, _)| old);
        replaced.into_iter().find(|&old| self.holds(from, old) && graph.view(to).resolve(old) == value)
    }
}

impl Tensors {
    /// `slice` picks the plane that the heat maps show.
    pub fn summarize(&self, slice: usize) -> Values {
        let pair = self
            .before
            .as_ref()
            .zip(self.after.as_ref())
            .filter(|(before, after)| before.shape() == after.shape());
        let difference = pair.map(|(before, after)| {
            let pairs = before.scalars().zip(after.scalars()).map(|(old, new)| (old.to_f64(), new.to_f64()));
            // Equal infinities do not differ.
            let differences = pairs.map(|(old, new)| if old == new { 0.0 } else { (new - old) as f32 });
            Tensor::new(Elem::F32, before.shape(), differences.collect())
        });
        let summary = |tensor: &Option<Tensor>| tensor.as_ref().map(|tensor| Summary::of(tensor, slice));
        Values {
            before: summary(&self.before),
            after: summary(&self.after),
            difference: summary(&difference),
        }
    }
}
