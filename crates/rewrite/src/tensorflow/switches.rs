//! Recovering loops and branches from TensorFlow 1's `Enter`, `Merge`, `Switch`, `NextIteration` and `Exit`.
//!
//! Each value is first given the context that it is computed in. The function is then built again from its
//! results, one context at a time, without the control edges, which only served to tell the contexts.

use super::prelude::*;
use super::structure::opaque;
use crate::prepare::replace_function;
use crate::{Dialect, Settings};
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::{Attrs, Body, Builder, Error, Function, MAX_NESTING};

pub const RULES: &[Rule] = &[Rule {
    operators: Some((Dialect::TensorFlow, "Enter Exit LoopCond Merge NextIteration Switch _SwitchN")),
    ..function_rule!(
        recover_tf_control_flow,
        Exact,
        "A cycle through `NextIteration` is a loop, and a `Merge` of the sides of a `Switch` a branch."
    )
}];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Kind {
    Function,
    /// The name of the frame.
    Loop(String),
    /// The value that chooses, which of its results this is, and how many a `_SwitchN` has.
    Branch(Value, usize, Option<usize>),
}

/// An index into `Contexts::all`.
type Context = usize;

#[derive(Default)]
struct Loop<'g> {
    /// For each part of the state: its `Merge`, its first value, and the token of its `NextIteration`.
    state: Vec<(Node<'g>, Value, Value)>,
    test: Option<Value>,
}

struct Contexts<'g> {
    graph: View<'g>,
    /// Each with its parent and its depth.
    all: Vec<(Kind, Context, usize)>,
    ids: FxHashMap<(Kind, Context), Context>,
    of: FxHashMap<Value, Context>,
    loops: FxHashMap<Context, Loop<'g>>,
    /// What is handed to the next iteration, by token.
    next: FxHashMap<Value, Value>,
}

fn kind_of<'g>(node: Node<'g>) -> &'g str {
    Dialect::of(node.op).map_or("", |(_, name)| name)
}

fn is_control(graph: View, value: Value) -> bool {
    matches!(graph.full_type(value), Type::Opaque(text) if &**text == "!tf_executor.control")
}

fn data(graph: View, values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    values.into_iter().filter(|&value| !is_control(graph, value)).collect()
}

fn tangled(node: Node) -> Skip {
    let error = Error::unsupported(format!(
        "cannot convert `{}`: it does not fit the loop or branch around it",
        node.name()
    ));
    Skip::Failed(node.blame(error.help(
        "use only what a loop or a branch gives as a whole, or export with TensorFlow 2's control flow",
    )))
}

/// MLIR's short form of an `Enter` has the name among its loose tokens.
fn frame_name(enter: Node) -> Option<String> {
    let attrs = enter.attrs();
    let quoted = || {
        attrs
            .read::<Vec<std::sync::Arc<str>>>("syntax")
            .ok()?
            .iter()
            .find(|token| token.starts_with('"'))
            .map(|token| token.to_string())
    };
    attrs.get("frame_name").and_then(|name| name.as_str()).map(String::from).or_else(quoted)
}

impl<'g> Contexts<'g> {
    fn context(&self, value: Value) -> Context {
        self.of.get(&value).copied().unwrap_or(0)
    }

    fn child(&mut self, parent: Context, kind: Kind) -> Option<Context> {
        let depth = Some(self.all[parent].2 + 1).filter(|&depth| depth < MAX_NESTING)?;
        Some(*self.ids.entry((kind.clone(), parent)).or_insert_with(|| {
            self.all.push((kind, parent, depth));
            self.all.len() - 1
        }))
    }

    fn made_by(&self, value: Value, kind: &str) -> Option<Node<'g>> {
        self.graph.producer(value).filter(|&node| kind_of(node) == kind)
    }

    fn deepest(&self, values: impl Iterator<Item = Value>) -> Context {
        values.map(|value| self.context(value)).max_by_key(|&context| self.all[context].2).unwrap_or(0)
    }

    /// Finds the contexts of the results of `node`, whose inputs have theirs.
    fn place(&mut self, node: Node<'g>) -> Option<()> {
        let (graph, inputs) = (self.graph, data(self.graph, node.inputs()));
        let mut context = self.deepest(node.inputs());
        let source = inputs.iter().find_map(|&input| self.made_by(input, "NextIteration.Source"));
        match (kind_of(node), &inputs[..], source) {
            ("Enter" | "Exit" | "Merge" | "Switch", ..)
                if node.inputs().len() == 0 || node.results().len() == 0 =>
            {
                return None;
            }
            ("Enter", [_], _) => context = self.child(context, Kind::Loop(frame_name(node)?))?,
            ("Exit", &[value], _) => context = self.all[self.context(value)].1,
            ("LoopCond", &[test], _) => self.loops.entry(context).or_default().test = Some(test),
            ("NextIteration.Sink", &[token, value], _) => _ = self.next.insert(token, value),
            ("Merge", [_, _], Some(source)) => {
                let enter = inputs.iter().find_map(|&input| self.made_by(input, "Enter"))?;
                self.loops.entry(context).or_default().state.push((
                    node,
                    enter.operand(0),
                    source.results().nth(1)?,
                ));
            }
            ("Merge", [_, _, ..], None) => context = self.all[self.deepest(inputs.into_iter())].1,
            (kind @ ("Switch" | "_SwitchN"), &[_, mut chooser], _)
                if self.made_by(chooser, "LoopCond").is_none() =>
            {
                while let Some(identity) = self.made_by(chooser, "Identity") {
                    chooser = identity.inputs().next()?;
                }
                let sides = data(graph, node.results());
                let count =
                    node.attrs().read("num_outs").ok().or(Some(sides.len())).filter(|_| kind != "Switch");
                for (side, &result) in sides.iter().enumerate() {
                    let branch = self.child(context, Kind::Branch(chooser, side, count))?;
                    self.of.insert(result, branch);
                }
            }
            _ => {}
        }
        node.results().for_each(|result| _ = self.of.entry(result).or_insert(context));
        Some(())
    }

    /// The loop that an `Exit` leaves.
    fn left_by(&self, exit: Node) -> Option<(Context, &Loop<'g>)> {
        let context = self.context(exit.inputs().next()?);
        Some((context, self.loops.get(&context)?))
    }

    /// What must be there before `node` is built. For a loop or a branch, that is all within it too.
    fn needs(&self, node: Node) -> Vec<Value> {
        let inputs = data(self.graph, node.inputs());
        match kind_of(node) {
            "Exit" => self.left_by(node).map_or(Vec::new(), |(_, whole)| {
                let ends = whole
                    .state
                    .iter()
                    .flat_map(|(_, first, token)| [Some(*first), self.next.get(token).copied()]);
                ends.flatten().chain(whole.test).collect()
            }),
            "Merge" if inputs.iter().any(|&input| self.made_by(input, "NextIteration.Source").is_some()) => {
                Vec::new()
            }
            "Merge" => match self.all[self.deepest(inputs.iter().copied())].0 {
                Kind::Branch(chooser, ..) => [vec![chooser], inputs].concat(),
                _ => inputs,
            },
            "Switch" | "_SwitchN" => inputs.into_iter().take(1).collect(),
            _ => inputs,
        }
    }
}

/// What each old value has become, in the region being built or one around it.
#[derive(Clone, Default)]
struct Built<'b> {
    here: FxHashMap<Value, Value>,
    outer: Option<&'b Built<'b>>,
}

impl Built<'_> {
    fn get(&self, value: Value) -> Option<Value> {
        self.here.get(&value).copied().or_else(|| self.outer?.get(value))
    }

    fn all(&self, values: &[Value], user: Node) -> Result<Vec<Value>, Skip> {
        values.iter().map(|&value| self.get(value).ok_or_else(|| tangled(user))).collect()
    }
}

impl<'g> Contexts<'g> {
    /// Builds, of what `targets` need, all that is computed in `context`.
    fn build(
        &self,
        builder: &mut Builder,
        built: &mut Built,
        context: Context,
        targets: &[Value],
    ) -> Result<(), Skip> {
        let mut seen = FxHashSet::default();
        let mut stack: Vec<(Value, bool)> = targets.iter().rev().map(|&value| (value, false)).collect();
        while let Some((value, is_ready)) = stack.pop() {
            let Some(node) = self.graph.producer(value).filter(|_| built.get(value).is_none()) else {
                continue;
            };
            if is_ready && self.context(value) == context {
                self.op(builder, built, node, value)?;
            } else if !is_ready && seen.insert(value) {
                stack.push((value, true));
                stack.extend(self.needs(node).into_iter().rev().map(|input| (input, false)));
            }
        }
        Ok(())
    }

    /// A region that computes `targets` in `context`. `params` are the old values that its parameters stand for.
    fn region(
        &self,
        builder: &mut Builder,
        outer: &Built,
        (context, owner): (Context, Node),
        params: &[Value],
        targets: &[Value],
    ) -> Result<Body, Skip> {
        let here = params.iter().copied().zip(builder.open_region(&self.graph.types(params))?).collect();
        let mut built = Built { here, outer: Some(outer) };
        self.build(builder, &mut built, context, targets)?;
        // The ops of a loop or branch share the scope of its `Exit` or `Merge`.
        let scope = owner
            .location()
            .path
            .as_deref()
            .and_then(|path| path.rsplit_once('/'))
            .map(|(scope, _)| scope.into());
        builder.location = stepdown_ir::Location { path: scope, ..(**owner.location()).clone() }.into();
        Ok(builder.close_region(&built.all(targets, owner)?)?)
    }

    fn op(
        &self,
        builder: &mut Builder,
        built: &mut Built,
        node: Node<'g>,
        wanted: Value,
    ) -> Result<(), Skip> {
        let inputs = data(self.graph, node.operands());
        let is_first = node.results().next() == Some(wanted);
        let value = match (kind_of(node), &inputs[..]) {
            ("Exit", &[input]) => {
                let switch = self.made_by(input, "Switch").filter(|switch| switch.result() == input);
                let state = switch.and_then(|switch| switch.inputs().next()).ok_or_else(|| tangled(node))?;
                self.final_state(builder, built, node, state)?
            }
            ("Merge", [_, _, ..]) if is_first => self.branch(builder, built, node, &inputs)?,
            ("Enter" | "LoopCond" | "Switch" | "_SwitchN", &[input, ..]) => built.all(&[input], node)?[0],
            ("Merge", &[input]) if is_first => built.all(&[input], node)?[0],
            ("Merge" | "Exit" | "NextIteration.Source", _) => return Err(tangled(node)),
            _ => return self.copy(builder, built, node),
        };
        built.here.insert(wanted, value);
        Ok(())
    }

    fn copy(&self, builder: &mut Builder, built: &mut Built, node: Node) -> Result<(), Skip> {
        let (graph, results) = (self.graph, data(self.graph, node.results()));
        builder.location = Default::default();
        let mut bodies = Vec::new();
        for (region, body) in node.regions().zip(node.bodies()) {
            bodies.push(builder.copy_region(region, &built.all(&body.captures, node)?)?);
        }
        builder.location = node.location().clone();
        let operands = built.all(&data(graph, node.operands()), node)?;
        let copies = builder.add(node.op.clone(), &operands, &bodies, &graph.types(&results))?;
        builder.set_origin(node.id);
        built.here.extend(results.into_iter().zip(copies));
        Ok(())
    }

    /// What the loop that `exit` leaves ends with for the `Merge` whose result is `state`.
    fn final_state(
        &self,
        builder: &mut Builder,
        built: &mut Built,
        exit: Node,
        state: Value,
    ) -> Result<Value, Skip> {
        if let Some(&last) = built.here.get(&state) {
            return Ok(last);
        }
        let (context, whole) = self.left_by(exit).ok_or_else(|| tangled(exit))?;
        let params: Vec<Value> = whole.state.iter().map(|(merge, ..)| merge.result()).collect();
        let next =
            whole.state.iter().map(|(.., token)| self.next.get(token).copied()).collect::<Option<Vec<_>>>();
        let (test, next) = whole.test.zip(next).ok_or_else(|| tangled(exit))?;
        let bodies = [
            self.region(builder, built, (context, exit), &params, &[test])?,
            self.region(builder, built, (context, exit), &params, &next)?,
        ];
        let first = built.all(&whole.state.iter().map(|&(_, first, _)| first).collect::<Vec<_>>(), exit)?;
        let last = builder.add(
            opaque("tf.WhileRegion", Attrs::default()),
            &first,
            &bodies,
            &self.graph.types(&params),
        )?;
        builder.set_origin(exit.id);
        built.here.extend(params.into_iter().zip(last));
        Ok(built.all(&[state], exit)?[0])
    }

    fn branch(
        &self,
        builder: &mut Builder,
        built: &Built,
        merge: Node,
        inputs: &[Value],
    ) -> Result<Value, Skip> {
        let (Kind::Branch(chooser, _, count), parent, depth) =
            self.all[self.deepest(inputs.iter().copied())].clone()
        else {
            return Err(tangled(merge));
        };
        let sides: Vec<usize> = count.map_or(vec![1, 0], |count| (0..count.min(inputs.len() + 1)).collect());
        let mut bodies = Vec::new();
        for side in sides {
            let context = self.ids.get(&(Kind::Branch(chooser, side, count), parent)).copied();
            // A constant may have lost the control edge that tied it to its side.
            let own = inputs.iter().find(|&&input| Some(self.context(input)) == context);
            let loose = || inputs.iter().find(|&&input| self.all[self.context(input)].2 < depth);
            let input = *own.or_else(loose).ok_or_else(|| tangled(merge))?;
            bodies.push(self.region(
                builder,
                built,
                (context.unwrap_or(usize::MAX), merge),
                &[],
                &[input],
            )?);
        }
        let op = opaque(if count.is_some() { "tf.CaseRegion" } else { "tf.IfRegion" }, Attrs::default());
        let result =
            builder.add(op, &built.all(&[chooser], merge)?, &bodies, &self.graph.types(&[merge.result()]))?;
        builder.set_origin(merge.id);
        Ok(result[0])
    }
}

fn recover_tf_control_flow(graph: View, function: &Function, _: &Settings) -> Outcome {
    let region = graph.region(function.region);
    let nodes = region.nodes();
    let is_dataflow = |node: &Node| {
        node.name().starts_with("tf_executor.") || node.results().any(|result| is_control(graph, result))
    };
    nodes.iter().any(is_dataflow).matched()?;
    let (ids, of, loops, next) = Default::default();
    let mut contexts = Contexts { graph, all: vec![(Kind::Function, 0, 0)], ids, of, loops, next };
    for &node in &nodes {
        contexts.place(node).ok_or_else(|| tangled(node))?;
    }
    let has_effect = |node: &&Node| {
        let is_idle = matches!(
            kind_of(**node),
            "" | "Assert" | "ControlTrigger" | "NextIteration.Sink" | "NoOp" | "PrintV2"
        );
        !is_idle && (node.has_effect() || data(graph, node.results()).is_empty())
    };
    replace_function(graph, function.clone(), &region.param_types(), |builder, params| {
        let mut built = Built {
            here: region.params().iter().copied().zip(params.iter().copied()).collect(),
            outer: None,
        };
        contexts.build(builder, &mut built, 0, &region.results())?;
        for &node in nodes.iter().filter(has_effect) {
            if node.results().all(|result| built.get(result).is_none()) {
                contexts.build(builder, &mut built, 0, &data(graph, node.inputs()))?;
                contexts.copy(builder, &mut built, node)?;
            }
        }
        built.all(&region.results(), region.terminator())
    })
}
