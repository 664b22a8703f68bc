//! Ops that exporters wrap in a composite or a custom call.

use crate::prelude::*;
use stepdown_ir::Attrs;

pub const RULES: &[Rule] = &[
    rule!(unwrap_composite, Rounding, "A composite that names a known op is that op."),
    rule!(unwrap_custom_call, Exact, "A custom call that names a known op is that op."),
];

/// The op that `name` stands for, in CHLO or MHLO, if its attributes are understood.
fn known_op(name: &str, attrs: &Attrs, node: Node) -> Option<Op> {
    let name = name.strip_prefix("chlo.").or_else(|| name.strip_prefix("mhlo."))?;
    let [input] = node.operands()[..] else { return None };
    let (input, results) = (node.view.full_type(input).clone(), node.result_types());
    let op: Op = if matches!(name, "top_k" | "topk") {
        let largest = attrs.get("largest").is_none_or(|largest| largest.as_int() == Some(1));
        largest.then_some(TopK { k: attrs.read("k").ok()? })?.into()
    } else {
        let kind =
            UnaryKind::from_name(&format!("chlo.{name}")).or((name == "tan").then_some(UnaryKind::Tan))?;
        Unary { kind }.into()
    };
    (!results.is_empty() && op.retyped(&[input], &[], &results).is_ok()).then_some(op)
}

fn replace_by<T>(node: Node<T>, op: Op) -> Outcome {
    let edit = Edit::at(node);
    edit.replace_all(&edit.add_op(op, &edit.operands(), &[], &node.result_types()))
}

fn unwrap_composite(_: View, composite: Node<Composite>) -> Outcome {
    replace_by(
        composite,
        known_op(&composite.name, &composite.composite_attributes, composite.untyped()).matched()?,
    )
}

fn unwrap_custom_call(_: View, call: Node<CustomCall>) -> Outcome {
    let attrs = call.extra.read::<Attrs>("mhlo.attributes").unwrap_or_default();
    replace_by(call, known_op(&call.call_target_name, &attrs, call.untyped()).matched()?)
}
