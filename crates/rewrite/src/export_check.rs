//! Holds the final graph against what LiteRT runs, and explains every op that stands in the way.

use crate::analysis::{has_size, holds_tensor_code};
use crate::import::{is_foreign, is_waiting};
use crate::pipeline::all_rules;
use crate::prepare::each_op;
use crate::{Action, Refusal, Rule, Settings, Skip, why_not};
use rustc_hash::FxHashMap;
use stepdown_ir::{Diagnostic, Dim, Elem, Error, ErrorKind, Node, Op, Region, Result, Type, View};

const REWRITE_IT: &str =
    "write this part of the model with other operations, or compute it outside the model";

pub fn check(view: View, settings: &Settings) -> Result<()> {
    let mut offenders = Vec::new();
    for function in view.entries() {
        visit(view.region(function.region), &mut |node| {
            offenders.extend(objection(node, settings).map(|why| (node, why)))
        });
    }
    report("convert", offenders)
}

/// Rules take equal sizes to be proven equal, so none may be a bare `?` when they run.
/// Until they are `imported`, the sizes that foreign ops declare are only hints.
pub fn check_refined(view: View, imported: bool) -> Result<()> {
    let is_open = |value| has_size(view, value, Dim::UNKNOWN);
    let mut offenders = Vec::new();
    for function in view.entries() {
        each_op(view.region(function.region), &mut |node| {
            // Only the op where a size is lost is at fault, or the first to read an input that has none.
            let is_inherited =
                |input| is_open(input) && (view.producer(input).is_some() || node.parent().owner().is_some());
            let is_counted_on = |value| {
                is_open(value)
                    && view
                        .users(value)
                        .iter()
                        .any(|user| !is_foreign(user.op) && user.tag() != stepdown_ir::OpTag::Return)
            };
            if is_foreign(node.op) {
                offenders.extend(
                    (imported && node.results().any(is_counted_on)).then(|| (node, no_lowering(node.op))),
                );
            } else if node.inputs().chain(node.results()).any(is_open) && !node.inputs().any(is_inherited) {
                let lost = Refusal {
                    reason: "a size around it does not follow from the inputs' shapes".into(),
                    remedy: Some("give the tensor a fixed size and pad it, or fix the inputs with --shape"),
                };
                offenders.push((
                    node,
                    if matches!(node.op, Op::CustomCall(_) | Op::Opaque(_)) {
                        no_lowering(node.op)
                    } else {
                        lost
                    },
                ));
            }
        });
    }
    report("convert", offenders)
}

/// Holds a raised graph against what other tools take.
pub fn check_plain(view: View) -> Result<()> {
    let mut offenders = Vec::new();
    for function in view.entries() {
        each_op(view.region(function.region), &mut |node| {
            offenders.extend(crate::raise::plain::objection(node).map(|why| (node, why)))
        });
    }
    report("raise", offenders)
}

/// One entry for each kind of problem, however often it occurs.
fn report(goal: &str, offenders: Vec<(Node, Refusal)>) -> Result<()> {
    let (mut diagnostics, mut index) = (Vec::<Diagnostic>::new(), FxHashMap::default());
    for (node, Refusal { reason, remedy }) in offenders {
        let message = format!("cannot {goal} {}: {reason}", title(node));
        let at = *index.entry(message.clone()).or_insert_with(|| {
            let (location, help) = ((**node.location()).clone(), Some(remedy.unwrap_or(REWRITE_IT).into()));
            diagnostics.push(Diagnostic { message, location, help, ops: Vec::new() });
            diagnostics.len() - 1
        });
        diagnostics[at].ops.push(node.id);
    }
    for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.ops.len() > 1) {
        diagnostic.message += &format!(" ({} times; the first is shown)", diagnostic.ops.len());
    }
    if diagnostics.is_empty() { Ok(()) } else { Err(Error { kind: ErrorKind::Unsupported, diagnostics }) }
}

fn visit<'g>(region: Region<'g>, each: &mut dyn FnMut(Node<'g>)) {
    for node in region.nodes() {
        each(node);
        node.regions()
            .filter(|&inner| is_foreign(node.op) || holds_tensor_code(inner))
            .for_each(|inner| visit(inner, each));
    }
}

fn title(node: Node) -> String {
    match node.op {
        Op::CustomCall(call) => format!("the custom call `{}`", call.call_target_name),
        Op::Opaque(op) if let Some(code) = op.attrs.get("custom_code").and_then(|code| code.as_str()) => {
            format!("the custom op `{code}`")
        }
        Op::Return(_) => "the model's inputs and outputs".into(),
        _ => format!("`{}`", node.name()),
    }
}

fn objection(node: Node, settings: &Settings) -> Option<Refusal> {
    let view = node.view;
    let refusal = |reason: String, remedy| Some(Refusal { reason, remedy });
    let params = if let Op::Return(_) = node.op { node.parent().params() } else { &[] };
    let types: Vec<&Type> = node
        .inputs()
        .chain(node.results())
        .chain(params.iter().copied())
        .map(|v| view.full_type(v))
        .collect();
    let tensors: Vec<_> = types.iter().filter_map(|ty| ty.as_tensor()).collect();
    let foreign = types.iter().find(|ty| ty.as_tensor().is_none());
    let unknown_type = || refusal(format!("LiteRT has no values of type {}", foreign?), None);
    match node.op {
        Op::Constant(_) => return None,
        // A list stays only because an op that reads it does.
        Op::Tuple(_) if view.users(node.result()).iter().any(|user| is_foreign(user.op)) => return None,
        _ if stepdown_tflite::is_writable(node) => return None,
        // In the subgraph of a foreign operator, only other such operators are due to be rewritten yet.
        op if !is_foreign(op) && !holds_tensor_code(node.parent()) => return None,
        Op::Return(_) => return unknown_type().filter(|_| !is_waiting(node)),
        op if op.is_lite() => {
            let (operands, results) = tensors.split_at(node.inputs().len());
            return refusal(stepdown_tflite::support::accepts(op, operands, results).err()?, None);
        }
        _ => {}
    }
    if let Some(refusal) = crate::tensorflow::refusal(node) {
        return Some(refusal);
    }
    // An operator that only waits for another is not at fault.
    let waits = |(_, rule): (&str, &Rule)| match rule.action {
        Action::Op { apply, .. } => matches!(apply(node), Err(Skip::Waiting)),
        _ => false,
    };
    if is_foreign(node.op) && all_rules().into_iter().any(waits) {
        return None;
    }
    let is_disabled = |name: &str| settings.disabled.iter().any(|disabled| disabled == name);
    for (_, rule) in all_rules().into_iter().filter(|(_, rule)| is_disabled(rule.info.name)) {
        if matches!(rule.action, Action::Op { apply, .. } if apply(node).is_ok()) {
            return refusal(
                format!("its rule `{}` is switched off", rule.info.name),
                Some("leave that rule on"),
            );
        }
    }
    if tensors.iter().any(|ty| ty.elem == Elem::F64) && !settings.f64_as_f32 {
        return refusal(
            "LiteRT does not compute in f64".into(),
            Some("pass --f64-as-f32 to compute it in f32; the check then shows what that costs in accuracy"),
        );
    }
    // The last rule to decline is the most general one, so its reason is the one that counts.
    why_not(view, node.id)
        .pop()
        .map(|(_, why)| why)
        .or_else(|| unknown_type().filter(|_| !is_foreign(node.op)))
        .or_else(|| Some(no_lowering(node.op)))
}

fn no_lowering(op: &Op) -> Refusal {
    let (reason, remedy) = match op {
        Op::CustomCall(_) => (
            "it runs code outside the model",
            Some("replace the call, such as a LAPACK routine or a callback, by plain array operations"),
        ),
        _ => ("stepdown has no way to write it in LiteRT's operators", None),
    };
    Refusal { reason: reason.into(), remedy }
}
