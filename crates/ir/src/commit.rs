//! The one place where the graph changes.

use crate::error::{ensure, type_error};
use crate::graph::NEVER;
use crate::{Graph, Op, OpId, Patch, RegionId, RuleInfo, Step, Type, TypeError};
use std::mem::take;

impl Graph {
    pub(crate) fn from_source(mut patch: Patch) -> Result<Graph, TypeError> {
        let mut graph = Graph::default();
        graph.append(&mut patch, 0);
        graph.source_op_count = graph.arena.ops.iter().filter(|data| data.op.is_counted()).count();
        for (name, versions) in
            graph.functions.iter().map(|(f, _)| (&f.name, &graph.functions_by_name[&f.name]))
        {
            ensure!(versions.len() == 1, "function @{name} is defined twice");
        }
        graph.verify_calls()?;
        Ok(graph)
    }

    /// Calls are verified last, because a function may be defined after its callers.
    fn verify_calls(&self) -> Result<(), TypeError> {
        let view = self.source();
        for node in view.nodes() {
            let Some(name) = node.callee() else { continue };
            let place = node.location();
            let callee = view
                .function(name)
                .ok_or_else(|| type_error!("@{name} is not defined (called at {place})"))?;
            let body = view.region(callee.region);
            for (ours, theirs) in
                [(node.operands(), body.params().to_vec()), (node.results().collect(), body.results())]
            {
                let (ours, theirs) = (view.types(&ours), view.types(&theirs));
                ensure!(
                    Type::meet_all(&ours, &theirs).is_some(),
                    "a call has ({}) where @{name} has ({}) (called at {place})",
                    Type::list(&ours),
                    Type::list(&theirs)
                );
            }
        }
        Ok(())
    }

    /// Applies `patch`, removes the ops that it leaves unused, and records all that as one step.
    pub fn commit(&mut self, mut patch: Patch, rule: &'static RuleInfo, stage: &'static str) -> &Step {
        assert_eq!(patch.base, self.op_bound(), "a patch is committed to the graph it was made for");
        let step = self.steps.len() as u32 + 1;
        let op_count = self.head().op_count();

        let mut doomed = take(&mut patch.erased);
        for name in
            patch.removed_functions.iter().chain(patch.functions.iter().map(|function| &function.name))
        {
            for &index in self.functions_by_name.get(name).into_iter().flatten() {
                let (function, life) = &mut self.functions[index];
                if life.end == NEVER {
                    life.end = step;
                    doomed.extend(&self.arena.regions[function.region.index()].ops);
                }
            }
        }
        self.append(&mut patch, step);
        let new_ops = (patch.base as u32..self.op_bound() as u32).map(OpId);

        let mut suspects: Vec<OpId> = new_ops.clone().collect();
        for &(old, new) in &patch.replaced {
            let from = &mut self.arena.values[old.index()];
            from.forward = Some((step, new));
            suspects.extend(from.producer);
            let (uses, ancestors) = (take(&mut from.uses), from.ancestors);
            let to = &mut self.arena.values[new.index()];
            to.uses += uses;
            to.ancestors += ancestors + 1;
            to.predecessors.push(old);
        }
        // An op that is wholly replaced goes even if it has an effect: its successor has that now.
        let wholly_replaced = |id: &OpId| {
            let mut results = self.arena.ops[id.index()].results.clone();
            !results.is_empty() && results.all(|value| self.arena.values[value as usize].forward.is_some())
        };
        doomed.extend(patch.root.filter(wholly_replaced));

        let mut removed = self.sweep(doomed, suspects, step);
        removed.retain(|id| id.index() < patch.base);
        removed.sort_unstable();
        let added: Vec<OpId> = new_ops.filter(|&id| self.is_alive(id)).collect();
        self.inherit_labels(&patch);

        let counted =
            |ids: &[OpId]| ids.iter().filter(|id| self.arena.ops[id.index()].op.is_counted()).count();
        let op_count = op_count + counted(&added) - counted(&removed);
        self.steps.push(Step {
            rule,
            stage,
            root: patch.root,
            added,
            removed,
            replaced: patch.replaced,
            op_count,
        });
        &self.steps[step as usize - 1]
    }

    fn append(&mut self, patch: &mut Patch, step: u32) {
        self.arena.values.append(&mut patch.arena.values);
        self.arena.regions.append(&mut patch.arena.regions);
        for mut data in patch.arena.ops.drain(..) {
            let id = OpId(self.arena.ops.len() as u32);
            data.life = step..NEVER;
            for input in &data.inputs {
                let value = &mut self.arena.values[input.index()];
                debug_assert!(value.forward.is_none(), "a new op reads a value that was replaced");
                value.readers.push(id);
                value.uses += 1;
            }
            self.arena.regions[data.parent.index()].ops.push(id);
            for region in &data.regions {
                self.arena.regions[region.index()].owners.push(id);
            }
            self.arena.ops.push(data);
        }
        for function in patch.functions.drain(..) {
            self.functions_by_name.entry(function.name.clone()).or_default().push(self.functions.len());
            self.functions.push((function, step..NEVER));
        }
    }

    fn is_alive(&self, id: OpId) -> bool {
        self.arena.ops[id.index()].life.end == NEVER
    }

    /// Whether nothing is lost by removing the op at the latest step.
    pub fn is_unused(&self, id: OpId) -> bool {
        let data = &self.arena.ops[id.index()];
        data.results.clone().all(|value| self.arena.values[value as usize].uses == 0) && !self.has_effect(id)
    }

    /// Whether the op, or one in its regions, must stay although its results are unused.
    pub fn has_effect(&self, id: OpId) -> bool {
        let data = &self.arena.ops[id.index()];
        let inner = |region: &RegionId| {
            let ops = self.arena.regions[region.index()].ops.iter();
            ops.filter(|&&id| self.is_alive(id) && !matches!(self.arena.ops[id.index()].op, Op::Return(_)))
                .any(|&id| self.has_effect(id))
        };
        // An op without results can only be there for an effect.
        data.results.is_empty() || data.op.has_effect() || data.regions.iter().any(inner)
    }

    /// Removes the `doomed` ops, and the `suspects` and their producers as far as they are unused.
    fn sweep(&mut self, mut doomed: Vec<OpId>, mut suspects: Vec<OpId>, step: u32) -> Vec<OpId> {
        let mut removed = Vec::new();
        loop {
            let Some(id) = doomed.pop() else {
                let Some(id) = suspects.pop() else { return removed };
                doomed.extend((self.is_alive(id) && self.is_unused(id)).then_some(id));
                continue;
            };
            if !self.is_alive(id) {
                continue;
            }
            self.arena.ops[id.index()].life.end = step;
            removed.push(id);
            let data = &self.arena.ops[id.index()];
            for mut input in data.inputs.iter().copied() {
                while let Some((_, next)) = self.arena.values[input.index()].forward {
                    input = next;
                }
                let value = &mut self.arena.values[input.index()];
                value.uses -= 1;
                suspects.extend(value.producer.filter(|_| value.uses == 0));
            }
            for region in data.regions.iter().map(|region| &self.arena.regions[region.index()]) {
                if !region.owners.iter().any(|&owner| self.is_alive(owner)) {
                    doomed.extend(&region.ops);
                }
            }
        }
    }

    fn inherit_labels(&mut self, patch: &Patch) {
        for &(old, new) in &patch.replaced {
            let (from, to) = (&self.arena.values[old.index()], &self.arena.values[new.index()]);
            let is_fresh = to.producer.is_some_and(|id| id.index() >= patch.base);
            if is_fresh && from.producer.is_some_and(|id| !self.is_alive(id)) {
                self.arena.values[new.index()].label = from.label;
            }
        }
    }
}
