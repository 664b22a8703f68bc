//! The timeline: which rule made each step.

use crate::mention::{Few, Mention};
use crate::{History, Pass};
use rustc_hash::FxHashMap;
use serde::Serialize;
use stepdown_ir::{Numerics, Op, RuleInfo, Sorting};
use stepdown_layout::{Face, Item, Side};

#[derive(Debug, Serialize)]
pub struct Rule {
    pub name: String,
    pub stage: &'static str,
    pub summary: String,
    pub numerics: Option<Numerics>,
    pub source: Option<String>,
}

impl Rule {
    pub fn of(stage: &'static str, info: &RuleInfo) -> Rule {
        let source = Some(format!("{}:{}", info.file, info.line));
        Rule {
            name: info.name.into(),
            stage,
            summary: info.summary.into(),
            numerics: Some(info.numerics),
            source,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Input {
    pub name: String,
    pub shape: Vec<Option<usize>>,
    pub elem: &'static str,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// Each pair of a stage and a rule that made a step, in order of the first.
    pub rules: Vec<Rule>,
    /// Step `n` is at index `n - 1`.
    pub rule_of: Vec<u32>,
    /// After each step, from 0.
    pub op_counts: Vec<u32>,
    pub inputs: Vec<Input>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub removed: Few<Mention>,
    pub added: Few<Mention>,
}

impl History<'_> {
    pub fn outline(self) -> Outline {
        let op_counts = (0..=self.last_step()).map(|step| self.view(step).op_count() as u32).collect();
        let mut outline = Outline { op_counts, inputs: self.inputs(), ..Outline::default() };
        match self {
            History::Rewrites(graph) => {
                let mut known = FxHashMap::default();
                for step in graph.steps() {
                    outline.rule_of.push(*known.entry((step.stage, step.rule.name)).or_insert_with(|| {
                        outline.rules.push(Rule::of(step.stage, step.rule));
                        outline.rules.len() as u32 - 1
                    }));
                }
            }
            History::Passes(passes) => {
                // Each keeps its own row: their order is what one looks for.
                let rule = |pass: &Pass| {
                    let summary = format!(
                        "Ops are matched with the step before by location and structure. {}",
                        pass.note
                    );
                    Rule { name: pass.name.clone(), stage: "passes", summary, numerics: None, source: None }
                };
                outline.rules = passes[1..].iter().map(rule).collect();
                outline.rule_of = (0..outline.rules.len() as u32).collect();
            }
        }
        outline
    }

    fn inputs(self) -> Vec<Input> {
        let view = self.view(0);
        let params = view.entries().first().map_or(&[][..], |entry| view.region(entry.region).params());
        let input = |&value| {
            let ty = view.full_type(value).as_tensor()?;
            let shape = ty.dims().iter().map(|dim| dim.size()).collect();
            Some(Input { name: Face::of(view, Item::Param(value)).title, shape, elem: ty.elem.name() })
        };
        params.iter().filter_map(input).collect()
    }

    /// A few words that tell `step` from other steps of its rule.
    pub fn label(self, step: usize) -> String {
        let (before, after) = (self.view(step.saturating_sub(1)), self.view(step));
        let record = step.checked_sub(1).and_then(|index| after.graph().steps().get(index));
        let Some(root) = record.and_then(|record| record.root) else {
            return format!("{} → {} ops", before.op_count(), after.op_count());
        };
        let path = before.node(root).location().path.as_deref().unwrap_or_default();
        match path.rmatch_indices('/').nth(1) {
            Some((start, _)) => path[start + 1..].to_owned(),
            None => Face::of(before, Item::Op(root)).title,
        }
    }

    pub fn change(self, from: usize, to: usize) -> Change {
        let diff = self.diff(from, to);
        let list = |side, step| {
            let mut ops = diff.changed(side).to_vec();
            ops.retain(|&id| !diff.is_inside_change(side, id));
            // Constants say least about a change.
            ops.order_by_key(|&id| matches!(diff.view(side).node(id).op, Op::Constant(_)));
            self.mention_ops(step, ops)
        };
        Change { removed: list(Side::Before, from), added: list(Side::After, to) }
    }
}
