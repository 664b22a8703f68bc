//! Applies rules from a worklist, and commits their patches.

use crate::analysis::holds_tensor_code;
use crate::pipeline::{PASSES, Pass, TO_STABLEHLO, all_rules};
use crate::simplify::sharing::SeenOps;
use crate::{Action, Outcome, Rule, Settings, Skip, export_check, prepare, raise};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use stepdown_ir::{Error, Function, Graph, Node, OpId, OpTag, Patch, Region, Result, View};

/// Within a pass, an op may be rewritten, and what it becomes rewritten again, this many times.
const MAX_GENERATIONS: u16 = 1000;
/// The users of a value are looked at again when it loses one, unless there are more than this.
const FEW_USERS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: &'static str,
    pub steps: usize,
    /// The share of the passes that are done, from 0 to 1.
    pub fraction: f32,
}

/// Rewrites `graph` into LiteRT operators. After an error it holds the history up to there.
pub fn run(graph: &mut Graph, settings: &Settings, progress: &mut dyn FnMut(Progress)) -> Result<()> {
    check_settings(graph.head(), settings)?;
    if !settings.changes_tflite() && graph.head().nodes().all(stepdown_tflite::is_writable) {
        return Ok(());
    }
    let raises = graph.is_from_tflite() || settings.optimize || graph.head().nodes().any(raise::is_stranded);
    let passes: Vec<&Pass> = PASSES.iter().filter(|pass| raises || pass.stage != "raise").collect();
    run_passes(graph, &passes, settings, progress)?;
    export_check::check(graph.head(), settings)
}

/// Rewrites `graph` into StableHLO that other tools take.
pub fn to_stablehlo(
    graph: &mut Graph,
    settings: &Settings,
    progress: &mut dyn FnMut(Progress),
) -> Result<()> {
    check_settings(graph.head(), settings)?;
    let passes: Vec<&Pass> =
        PASSES.iter().take_while(|pass| pass.stage != "raise").chain(TO_STABLEHLO).collect();
    run_passes(graph, &passes, settings, progress)?;
    export_check::check_plain(graph.head())
}

fn check_settings(view: View, settings: &Settings) -> Result<()> {
    for name in &settings.disabled {
        rule_named(name, settings)?;
    }
    prepare::check_source(view, settings)
}

fn run_passes(
    graph: &mut Graph,
    passes: &[&Pass],
    settings: &Settings,
    progress: &mut dyn FnMut(Progress),
) -> Result<()> {
    let mut order = Order::default();
    for (index, pass) in passes.iter().enumerate().filter(|(_, pass)| (pass.applies)(settings)) {
        let refines = pass.rules().any(|rule| rule.info.name == "refine_shapes");
        let imported = passes[..index].iter().any(|pass| pass.stage == "import");
        // Shapes are refined a second time only for what importing has brought to light.
        if refines && imported && graph.steps().last().is_none_or(|step| step.stage != "import") {
            continue;
        }
        let fraction = index as f32 / passes.len() as f32;
        let extra =
            settings.extra_rules.iter().filter(|(stage, _)| *stage == pass.stage).map(|&(_, rule)| rule);
        let enabled = |rule: &&Rule| !settings.disabled.iter().any(|name| name == rule.info.name);
        let rules = extra.chain(pass.rules()).filter(enabled).collect();
        let mut report = |steps| progress(Progress { stage: pass.stage, steps, fraction });
        Driver::new(graph, rules, pass.stage).run(settings, &mut order, &mut report)?;
        if pass.stage == "raise" {
            raise::check_loops(graph.head())?;
        } else if refines && !graph.is_from_tflite() {
            export_check::check_refined(graph.head(), imported)?;
        }
    }
    Ok(())
}

/// Makes the module that another model embeds one flat function, for arguments of `types`.
pub(crate) fn specialize(graph: &mut Graph, types: &[stepdown_ir::Type]) -> Result<(), Skip> {
    let (settings, pass) = (Settings::default(), &PASSES[0]);
    prepare::check_source(graph.head(), &settings)?;
    Driver::new(graph, pass.rules().collect(), pass.stage).run(
        &settings,
        &mut Order::default(),
        &mut |_| {},
    )?;
    let patch = prepare::shapes::for_arguments(graph.head(), graph.head().entries()[0], types)?;
    static REFINE: Rule = prepare::shapes::REFINE;
    graph.commit(patch, &REFINE.info, pass.stage);
    Ok(())
}

/// Applies only the rules called `names`, together, until none of them applies.
pub fn apply(graph: &mut Graph, names: &[&str], settings: &Settings) -> Result<()> {
    let chosen = names.iter().map(|name| rule_named(name, settings)).collect::<Result<Vec<_>>>()?;
    let stage = chosen.first().map_or("prepare", |&(stage, _)| stage);
    prepare::check_source(graph.head(), settings)?;
    let rules = chosen.into_iter().map(|(_, rule)| rule).collect();
    Driver::new(graph, rules, stage).run(settings, &mut Order::default(), &mut |_| {})
}

fn rule_named(name: &str, settings: &Settings) -> Result<(&'static str, &'static Rule)> {
    let mut known = all_rules().into_iter().chain(settings.extra_rules.iter().copied());
    known.find(|(_, rule)| rule.info.name == name).ok_or_else(|| {
        Error::usage(format!("there is no rule called `{name}`"))
            .help("`stepdown steps MODEL` shows the rules in use")
    })
}

struct Driver<'g> {
    graph: &'g mut Graph,
    rules: Vec<&'static Rule>,
    by_root: FxHashMap<OpTag, Vec<&'static Rule>>,
    stage: &'static str,
    is_early: bool,
    has_open_sizes: bool,
    queue: VecDeque<OpId>,
    queued: Vec<bool>,
    /// For each op, how many rewrites of this pass led to it.
    generations: Vec<u16>,
    seen: SeenOps,
}

impl<'g> Driver<'g> {
    fn new(graph: &'g mut Graph, rules: Vec<&'static Rule>, stage: &'static str) -> Self {
        let (by_root, queue, queued, generations, seen) = Default::default();
        let is_early = matches!(stage, "prepare" | "import" | "raise");
        let has_open_sizes = stage != "raise" && graph.is_from_tflite();
        Driver { graph, rules, by_root, stage, is_early, has_open_sizes, queue, queued, generations, seen }
    }

    fn run(mut self, settings: &Settings, order: &mut Order, progress: &mut dyn FnMut(usize)) -> Result<()> {
        progress(self.graph.steps().len());
        self.rewrite_functions(settings)?;
        if self.rules.iter().all(|rule| matches!(rule.action, Action::Function(_))) {
            return Ok(());
        }
        // The worklist revisits only close neighbours of a change, so a last sweep must find nothing.
        loop {
            let before = self.graph.steps().len();
            let ops = order.of(self.graph.head());
            self.queued.resize(self.graph.op_bound(), false);
            ops.iter().for_each(|id| self.queued[id.index()] = true);
            self.queue.extend(ops);

            while let Some(id) = self.queue.pop_front() {
                self.queued[id.index()] = false;
                if !self.rewrite(id)? {
                    continue;
                }
                self.revisit_last_step();
                self.count_generation(id)?;
                let steps = self.graph.steps().len();
                if steps.is_multiple_of(1024) {
                    progress(steps);
                }
            }
            if self.graph.steps().len() == before {
                return Ok(());
            }
        }
    }

    fn rewrite_functions(&mut self, settings: &Settings) -> Result<()> {
        for rule in &self.rules {
            let Action::Function(rewrite) = rule.action else { continue };
            let entries: Vec<Function> = self.graph.head().entries().into_iter().cloned().collect();
            for function in entries {
                if let Some(patch) = accepted(rewrite(self.graph.head(), &function, settings), rule)? {
                    self.graph.commit(patch, &rule.info, self.stage);
                }
            }
        }
        Ok(())
    }

    /// Commits the patch of the first rule that applies to the op, if any does.
    fn rewrite(&mut self, id: OpId) -> Result<bool> {
        let view = self.graph.head();
        let node = view.node(id);
        // Reducers and comparators stay as they are once prepared, for their op's lowering to read.
        if !view.contains(id) || !(self.is_early || holds_tensor_code(node.parent())) {
            return Ok(false);
        }
        // An operator of a `.tflite` may keep sizes that are not known, which rules would take to be equal.
        let is_open = |value| raise::is_open(view.full_type(value));
        if self.has_open_sizes && node.inputs().chain(node.results()).any(is_open) {
            return Ok(false);
        }
        // A layout is only a matter of speed, so one that does not settle is left as it is.
        let generation = self.generations.get(id.index()).copied().unwrap_or(0);
        if generation >= MAX_GENERATIONS / 4 && self.stage == "arrange" && !cfg!(debug_assertions) {
            return Ok(false);
        }
        let tag = node.tag();
        let candidates = self.by_root.entry(tag).or_insert_with(|| {
            let starts_here = |rule: &&Rule| match rule.action {
                Action::Op { root, .. } => root.is_none_or(|root| root == tag),
                Action::Share => true,
                Action::Function(_) => false,
            };
            self.rules.iter().copied().filter(starts_here).collect()
        });
        // A rule would take the integers for the numbers that they stand for.
        let is_off_limits = !candidates.is_empty()
            && node.takes_only_tensors()
            && node.is_quantized()
            && self.stage != "raise";
        let may_try = |rule: &&&Rule| !is_off_limits || rule.action.takes_quantized_types();
        for &rule in candidates.iter().filter(may_try) {
            let outcome =
                if let Action::Op { apply, .. } = rule.action { apply(node) } else { self.seen.share(node) };
            // Nearly every try ends here, before the outcome has been copied.
            if matches!(outcome, Err(Skip::NoMatch)) {
                continue;
            }
            if let Some(patch) = accepted(outcome, rule).map_err(|error| node.blame(error))? {
                self.graph.commit(patch, &rule.info, self.stage);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Queues the new ops first, in their order, then the old ops whose surroundings changed.
    fn revisit_last_step(&mut self) {
        let view = self.graph.head();
        let step = &self.graph.steps()[view.step() - 1];
        self.queued.resize(self.graph.op_bound(), false);
        for &id in step.added.iter().rev() {
            self.queued[id.index()] = true;
            self.queue.push_front(id);
        }
        let before = self.graph.view(view.step() - 1);
        let readers = step.replaced.iter().flat_map(|&(old, _)| few_users(before, old));
        let released = step.removed.iter().flat_map(|&id| view.node(id).inputs());
        let neighbours = released.filter(|&value| (1..=FEW_USERS).contains(&view.use_count(value)));
        for id in readers.chain(neighbours.flat_map(|value| few_users(view, value))).map(|node| node.id) {
            if !std::mem::replace(&mut self.queued[id.index()], true) {
                self.queue.push_back(id);
            }
        }
    }

    /// Stops rules that undo each other. Calls are exempt: they may nest deeply, and are known to end.
    fn count_generation(&mut self, root: OpId) -> Result<()> {
        let root = self.graph.head().node(root);
        let parent = self.generations.get(root.id.index()).copied().unwrap_or(0);
        let generation = parent + u16::from(root.callee().is_none());
        let first_new = self.graph.steps().last().and_then(|step| step.added.first());
        self.generations.resize(first_new.map_or(self.graph.op_bound(), |id| id.index()), 0);
        self.generations.resize(self.graph.op_bound(), generation);
        if generation > MAX_GENERATIONS { Err(root.blame(self.endless())) } else { Ok(()) }
    }

    fn endless(&self) -> Error {
        let recent = self.graph.steps().iter().rev().take(100);
        let names: std::collections::BTreeSet<&str> = recent.map(|step| step.rule.name).collect();
        Error::internal(format!(
            "the {} stage does not settle; these rules keep firing: {}",
            self.stage,
            Vec::from_iter(names).join(", ")
        ))
        .help("switch one of them off with --disable, and please report this")
    }
}

/// Finding users walks all that a value has ever had, so a long history is left to the last sweep.
fn few_users(view: View, value: stepdown_ir::Value) -> Vec<Node> {
    let is_short = view.history_length(value) <= 8 * FEW_USERS && view.ancestor_count(value) <= 256;
    if is_short { view.users(value) } else { Vec::new() }
}

/// The ops of the entry functions at one step. A pass begins at the step at which the last one ended.
#[derive(Default)]
struct Order {
    step: Option<usize>,
    ops: Vec<OpId>,
}

impl Order {
    fn of(&mut self, view: View) -> &[OpId] {
        if self.step.replace(view.step()) != Some(view.step()) {
            self.ops.clear();
            view.entries().into_iter().for_each(|entry| collect(view.region(entry.region), &mut self.ops));
        }
        &self.ops
    }
}

/// Inner ops come before the op that holds them, so that it sees its regions simplified.
fn collect(region: Region, ops: &mut Vec<OpId>) {
    for node in region.nodes() {
        node.regions().for_each(|inner| collect(inner, ops));
        ops.push(node.id);
    }
}

fn accepted(outcome: Outcome, rule: &Rule) -> Result<Option<Patch>> {
    match outcome {
        Ok(patch) => Ok(Some(patch)),
        Err(Skip::NoMatch | Skip::Waiting | Skip::Refused(_)) => Ok(None),
        Err(Skip::Failed(mut error)) => {
            if error.kind == stepdown_ir::ErrorKind::Internal {
                error
                    .diagnostics
                    .iter_mut()
                    .for_each(|d| d.message = format!("rule {}: {}", rule.info.name, d.message));
            }
            Err(error)
        }
    }
}
