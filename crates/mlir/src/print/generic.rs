//! The attributes of StableHLO's ops as MLIR's own parser wants them: typed, and grouped in structures.

use super::Style;
use super::attrs::{constant, conv_layout, join, print_attr};
use crate::syntax::take_attr;
use std::mem::take;
use stepdown_ir::{Attr, Attrs, Node, Op, TensorType};

fn raw(text: String) -> Attr {
    Attr::Opaque(text.into())
}

/// The type of a quantized constant's data.
fn storage_type(ty: &TensorType) -> String {
    let bits = ty.quant().map_or(ty.elem.bits(), |quant| quant.storage.bits);
    let dims: String = ty.dims().iter().map(|dim| format!("{dim}x")).collect();
    format!("tensor<{dims}{}{bits}>", if ty.elem.is_signed() { "i" } else { "ui" })
}

pub fn attrs(node: Node, style: &Style) -> Attrs {
    let (op, mut attrs) = (node.op, node.attrs());
    match op {
        Op::Constant(op) => attrs.0[0].1 = raw(constant(&op.value, &storage_type(node.ty()), style)),
        Op::Opaque(_) => return attrs,
        _ if op.is_lite() => return attrs,
        Op::Sort(_) => attrs.push("is_stable", Attr::Bool(true)),
        Op::DynamicGather(_) => _ = take_attr(&mut attrs, "slice_sizes"),
        Op::CustomCall(call) => {
            take_attr(&mut attrs, "extra");
            attrs.0.extend(call.extra.0.clone());
        }
        _ => {}
    }
    let structure = match op {
        Op::DotGeneral(_) => Some(("dot_dimension_numbers", "dot")),
        Op::Gather(_) | Op::DynamicGather(_) => Some(("dimension_numbers", "gather")),
        Op::Scatter(_) => Some(("scatter_dimension_numbers", "scatter")),
        Op::Convolution(_) | Op::DynamicConv(_) => Some(("dimension_numbers", "conv")),
        _ => None,
    };
    if let Some((key, kind)) = structure {
        let layout = conv_layout(&attrs);
        let is_field = |key: &str| key.contains("_dim") || key == "start_index_map";
        let (fields, others): (Vec<_>, _) =
            take(&mut attrs.0).into_iter().partition(|(key, _)| is_field(key));
        let fields = layout
            .unwrap_or_else(|| join(fields, |(key, value)| format!("{key} = {}", print_attr(&value, style))));
        attrs.0 = others;
        attrs.0.insert(0, (key.into(), raw(format!("#stablehlo.{kind}<{fields}>"))));
    }
    attrs.0.retain(|(key, value)| (&**key, value) != ("window_reversal", &Attr::List(Vec::new())));
    for (key, value) in &mut attrs.0 {
        if let Some(typed) = typed(key, value, matches!(op, Op::CustomCall(_)), style) {
            *value = typed;
        }
    }
    attrs
}

fn typed(key: &str, value: &Attr, is_custom: bool, style: &Style) -> Option<Attr> {
    let text = || print_attr(value, style);
    Some(match (key, value) {
        ("api_version", Attr::Int(_)) => raw(format!("{} : i32", text())),
        _ if is_custom => return None,
        ("index" | "exponent_bits" | "mantissa_bits", Attr::Int(_)) => raw(format!("{} : i32", text())),
        ("epsilon", _) => raw(format!("{} : f32", text().split(" : ").next()?)),
        ("callee" | "decomposition", Attr::Text(name)) => Attr::Symbol(name.clone()),
        ("padding", Attr::List(pairs)) => raw(format!("dense<{}> : tensor<{}x2xi64>", text(), pairs.len())),
        (_, Attr::List(items)) if items.is_empty() => raw("array<i64>".into()),
        (_, Attr::List(items)) => {
            let elem = if key == "window_reversal" { "i1" } else { "i64" };
            raw(format!("array<{elem}: {}>", join(items, |item| print_attr(item, style))))
        }
        ("compare_type", Attr::Keyword(case)) => raw(format!("#stablehlo<comparison_type {case}>")),
        ("transpose_a", Attr::Keyword(case)) => raw(format!("#stablehlo<transpose {case}>")),
        (_, Attr::Keyword(case)) => raw(format!("#stablehlo<{key} {case}>")),
        _ => return None,
    })
}
