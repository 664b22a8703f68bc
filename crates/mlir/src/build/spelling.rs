//! The op table's names for the ops and attributes of MHLO, CHLO and StableHLO's structures.

use crate::syntax::take_attr;
use std::mem::take;
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs, Body, Op, Sorting};

fn is_in_table(name: &str) -> bool {
    !matches!(Op::from_attrs(name, Attrs::default()), Ok(Op::Opaque(_)))
}

/// Whether the op table has the op under any spelling.
pub fn is_known(name: &str) -> bool {
    is_in_table(respelled(name).as_deref().unwrap_or(name))
}

fn respelled(name: &str) -> Option<String> {
    /// StableHLO's ops that the table leaves to `general`, or to `Opaque`.
    const OTHERS: [&str; 8] =
        ["broadcast", "dot", "einsum", "unary_einsum", "torch_index_select", "infeed", "outfeed", "send"];
    match name {
        "chlo.constant" => Some("stablehlo.constant".into()),
        "chlo.tan" => Some("stablehlo.tan".into()),
        "mhlo.topk" => Some("chlo.top_k".into()),
        "mhlo.dynamic-slice" | "mhlo.dynamic-update-slice" => respelled(&name.replace('-', "_")),
        _ => {
            let name = name.strip_prefix("mhlo.")?;
            let names = [format!("stablehlo.{name}"), format!("chlo.{name}")];
            names.into_iter().find(|full| OTHERS.contains(&name) || is_in_table(full))
        }
    }
}

pub fn respell(name: &mut Arc<str>, attrs: &mut Attrs) {
    if matches!(&**name, "tfl.quantize" | "tfl.pseudo_qconst") {
        // A copy of the result's type, and a note to TensorFlow's own passes.
        attrs.0.retain(|(key, _)| !matches!(&**key, "qtype" | "volatile"));
    }
    if matches!(&**name, "arith.constant" | "tfl.pseudo_const" | "tfl.pseudo_qconst")
        && matches!(attrs.get("value"), Some(Attr::Tensor(_)))
    {
        *name = "stablehlo.constant".into();
    } else if let Some(spelling) = respelled(name) {
        *name = spelling.into();
    }
    let Some(op) = name.strip_prefix("stablehlo.") else { return };
    for key in ["dim_numbers", "dimension_numbers", "dot_dimension_numbers", "scatter_dimension_numbers"] {
        if let Some(Attr::Dict(fields)) = take_attr(attrs, key) {
            attrs.0.extend(fields.0);
        }
    }
    let mut default = |key: &str, value: i64| {
        if attrs.get(key).is_none() {
            attrs.push(key, Attr::Int(value));
        }
    };
    match op {
        "gather" | "dynamic_gather" | "scatter" => default("index_vector_dim", 0),
        "sort" => default("dimension", -1),
        "convolution" | "dynamic_conv" => {
            default("feature_group_count", 1);
            default("batch_group_count", 1);
            for (operand, letters) in crate::text::attrs::CONV_LAYOUT {
                letters.iter().for_each(|(_, role)| default(&format!("{operand}_{role}_dimension"), 0));
            }
            if attrs.read::<Vec<bool>>("window_reversal").is_ok_and(|flags| !flags.contains(&true)) {
                take_attr(attrs, "window_reversal");
            }
            // Early versions kept the attribute beside the operand that replaces it.
            if op == "dynamic_conv" {
                take_attr(attrs, "padding");
            }
        }
        "custom_call" => {
            let is_field = |key: &str| matches!(key, "call_target_name" | "has_side_effect" | "extra");
            let (fields, mut extra): (Vec<_>, Vec<_>) =
                take(&mut attrs.0).into_iter().partition(|(key, _)| is_field(key));
            extra.retain(|(key, value)| match value {
                Attr::List(items) => !items.is_empty(),
                Attr::Text(text) => !text.is_empty(),
                Attr::Dict(attrs) => !attrs.0.is_empty(),
                _ => (&**key, value) != ("api_version", &Attr::Int(1)),
            });
            extra.order_by(|a, b| a.0.cmp(&b.0));
            attrs.0 = fields;
            if !extra.is_empty() {
                attrs.push("extra", Attr::Dict(Attrs(extra)));
            }
        }
        _ => {}
    }
}

/// Whether `op`, which was read from `attrs`, drops something that changes what it computes.
pub fn loses_meaning(op: &Op, attrs: &Attrs, bodies: &[Body]) -> bool {
    match op {
        Op::DotGeneral(_) => {
            ["block_scaling_config", "sparsity_config"].iter().any(|key| attrs.get(key).is_some())
        }
        Op::Composite(_) => !bodies.is_empty(),
        Op::TopK(_) => attrs.get("largest").is_some_and(|largest| largest.as_int() == Some(0)),
        Op::Collective(_) => attrs.read("has_dynamic_root").unwrap_or(true),
        _ if op.is_lite() => {
            let kept = op.attrs();
            let is_neutral = |value: &Attr| {
                value.as_int() == Some(0) || matches!(value.as_str(), Some("NONE" | "DEFAULT"))
            };
            attrs.0.iter().any(|(key, value)| kept.get(key).is_none() && !is_neutral(value))
                || bodies.iter().any(|body| !body.captures.is_empty())
        }
        _ => false,
    }
}

/// The size of each axis of an `sdy.mesh`, from its `<["x"=2, "y"=4]>`.
pub fn mesh_axes(attrs: &Attrs) -> Attrs {
    let text = match (attrs.get("mesh"), attrs.get("syntax")) {
        (Some(Attr::Dict(axes)), _) => return axes.clone(),
        (Some(Attr::Opaque(text)), _) => text,
        (_, Some(Attr::List(tokens))) => tokens.last().and_then(Attr::as_str).unwrap_or_default(),
        _ => "",
    };
    let parts: Vec<&str> = text.split('"').skip(1).collect();
    let axis = |pair: &[&str]| {
        let size = pair[1].split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?;
        Some((pair[0].into(), Attr::Int(size.parse().ok()?)))
    };
    Attrs(parts.chunks_exact(2).filter_map(axis).collect())
}
