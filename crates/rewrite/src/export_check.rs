//! Holds the final graph against what LiteRT runs, and explains every op that stands in the way.

use crate::analysis::holds_tensor_code;
use crate::onnx::{is_onnx, is_waiting};
use crate::pipeline::all_rules;
use crate::{Action, Refusal, Rule, Settings, Skip, why_not};
use rustc_hash::FxHashMap;
use stepdown_ir::{Diagnostic, Elem, Error, ErrorKind, Node, Op, Region, Result, Type, View};

const REWRITE_IT: &str =
    "write this part of the model with other operations, or compute it outside the model";

pub fn check(view: View, settings: &Settings) -> Result<()> {
    let mut offenders = Vec::new();
    for function in view.entries() {
        visit(view.region(function.region), &mut |node| {
            offenders.extend(objection(node, settings).map(|why| (node, why)))
        });
    }
    // One entry for each kind of problem, however often it occurs.
    let (mut diagnostics, mut index) = (Vec::<Diagnostic>::new(), FxHashMap::default());
    for (node, Refusal { reason, remedy }) in offenders {
        let message = format!("cannot convert {}: {reason}", title(node));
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
            .filter(|&inner| is_onnx(node.op) || holds_tensor_code(inner))
            .for_each(|inner| visit(inner, each));
    }
}

fn title(node: Node) -> String {
    match node.op {
        Op::CustomCall(call) => format!("the custom call `{}`", call.call_target_name),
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
        // In the subgraph of an ONNX operator, only other ONNX operators are due to be rewritten yet.
        op if !is_onnx(op) && !holds_tensor_code(node.parent()) => return None,
        Op::Return(_) => return unknown_type().filter(|_| !is_waiting(node)),
        op if op.is_lite() => {
            let (operands, results) = tensors.split_at(node.inputs().len());
            return refusal(stepdown_tflite::support::accepts(op, operands, results).err()?, None);
        }
        _ => {}
    }
    // An operator that only waits for another is not at fault.
    let waits = |(_, rule): (&str, &Rule)| matches!(rule.action, Action::Op { apply, .. } if matches!(apply(node), Err(Skip::Waiting)));
    if is_onnx(node.op) && all_rules().into_iter().any(waits) {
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
        .or_else(|| unknown_type().filter(|_| !is_onnx(node.op)))
        .or_else(|| match node.op {
            Op::CustomCall(_) => refusal(
                "it runs code outside the model".into(),
                Some("replace the call, such as a LAPACK routine or a callback, by plain array operations"),
            ),
            op if op.name() == "onnx.Unique" => refusal(
                "the shape of its result depends on the data".into(),
                Some("end the model before it, and do this step in the application"),
            ),
            _ => refusal("LiteRT has no operator for it".into(), None),
        })
}
