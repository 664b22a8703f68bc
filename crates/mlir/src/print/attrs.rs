//! Attributes and constants as text.

use super::Style;
use crate::dense::elided;
use crate::text::attrs::CONV_LAYOUT;
use stepdown_ir::{Attr, Attrs, Elem, Op, Recipe, Scalar, Sorting, Tensor, Weight};

pub fn join<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(", ")
}

pub fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => c.to_string().bytes().map(|byte| format!("\\{byte:02X}")).collect(),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// In quotes unless it is a bare identifier.
pub fn identifier(name: &str) -> String {
    let is_bare = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c));
    if is_bare { name.to_owned() } else { quoted(name) }
}

pub fn print_attr(attr: &Attr, style: &Style) -> String {
    match attr {
        Attr::Unit => "unit".into(),
        Attr::Bool(value) => value.to_string(),
        Attr::Int(value) => value.to_string(),
        Attr::Float(value) => {
            let (single, double) = (
                element(Elem::F32, (value.0 as f32).to_bits().into()),
                element(Elem::F64, value.0.to_bits()),
            );
            match f64::from(value.0 as f32) == value.0 && single != double {
                true => format!("{single} : f32"),
                false if value.0.is_finite() => double,
                false => format!("{double} : f64"),
            }
        }
        Attr::Dim(dim) => format!("#dim<{dim}>"),
        Attr::Text(text) => quoted(text),
        Attr::Symbol(name) => format!("@{}", identifier(name)),
        Attr::Keyword(word) => identifier(word),
        Attr::List(items) => format!("[{}]", join(items, |item| print_attr(item, style))),
        Attr::Dict(attrs) => dict(attrs, style),
        Attr::Tensor(weight) => constant(weight, &weight.ty().to_string(), style),
        Attr::Type(ty) => ty.to_string(),
        Attr::Opaque(text) => text.to_string(),
    }
}

pub fn dict(attrs: &Attrs, style: &Style) -> String {
    let entry = |(key, value): &(std::sync::Arc<str>, Attr)| match value {
        Attr::Unit => identifier(key),
        _ => format!("{} = {}", identifier(key), print_attr(value, style)),
    };
    format!("{{{}}}", join(&attrs.0, entry))
}

/// The attributes of `op`, without those that the reader supplies when they are absent.
pub fn shown(op: &Op) -> Attrs {
    let mut attrs = op.attrs();
    if let Op::Opaque(_) = op {
        return attrs;
    }
    if let Some(layout) = conv_layout(&attrs) {
        attrs.0.retain(|(key, _)| !key.contains("_dimension"));
        attrs.0.insert(0, ("dim_numbers".into(), Attr::Opaque(layout.into())));
    }
    attrs.0.retain(|(key, value)| match value {
        Attr::Unit | Attr::Bool(false) => false,
        Attr::Int(1) => !key.ends_with("_group_count"),
        Attr::Keyword(word) => !matches!(&**word, "NONE" | "NOTYPE"),
        Attr::List(items) => !items.is_empty(),
        Attr::Dict(attrs) => !attrs.0.is_empty(),
        _ => true,
    });
    attrs
}

pub fn conv_layout(attrs: &Attrs) -> Option<String> {
    attrs.get("input_batch_dimension")?;
    let mut layouts = Vec::new();
    for (operand, letters) in CONV_LAYOUT {
        let spatial: Vec<usize> = attrs.read(&format!("{operand}_spatial_dimensions")).ok()?;
        let mut labels: Vec<_> =
            spatial.iter().enumerate().map(|(index, &axis)| (axis, index.to_string())).collect();
        for (letter, role) in letters {
            labels.push((attrs.read(&format!("{operand}_{role}_dimension")).ok()?, letter.to_owned()));
        }
        labels.order_by(Ord::cmp);
        layouts.push(join(labels, |(_, label)| label));
    }
    Some(format!("[{}]x[{}]->[{}]", layouts[0], layouts[1], layouts[2]))
}

pub fn constant(weight: &Weight, ty: &str, style: &Style) -> String {
    /// Longer constants are written in hexadecimal.
    const MAX_DECIMAL: usize = 256;
    let values = match weight.recipe() {
        _ if weight.count() == 0 => Some(String::new()),
        Recipe::Splat(bits) => Some(element(weight.elem(), *bits)),
        _ if weight.count() > style.max_elements => None,
        _ => style.load.map_or_else(|| weight.read(), |load| load(weight)).ok().map(|tensor| {
            if tensor.len() > MAX_DECIMAL {
                format!("\"{}\"", const_hex::encode_upper_prefixed(tensor.bytes()))
            } else {
                elements(&tensor, tensor.shape(), 0)
            }
        }),
    };
    values.map_or_else(|| elided(&ty), |values| format!("dense<{values}> : {ty}"))
}

/// The part of `tensor` with the trailing `shape` that is number `index` among such parts.
fn elements(tensor: &Tensor, shape: &[usize], index: usize) -> String {
    match shape.split_first() {
        Some((&size, inner)) => {
            format!("[{}]", join(0..size, |at| elements(tensor, inner, index * size + at)))
        }
        None => element(tensor.elem(), tensor.bits(index)),
    }
}

fn element(elem: Elem, bits: u64) -> String {
    let decimal = match Scalar::from_bits(elem, bits) {
        Scalar::Int(value) if elem == Elem::Bool => return (value != 0).to_string(),
        Scalar::Int(value) => return value.to_string(),
        Scalar::Complex(_) => {
            return format!(
                "({},{})",
                element(Elem::F32, bits & u64::from(u32::MAX)),
                element(Elem::F32, bits >> 32)
            );
        }
        Scalar::Float(value) if !value.is_finite() => return format!("0x{bits:X}"),
        Scalar::Float(value) if elem == Elem::F64 => format!("{value:?}"),
        Scalar::Float(value) => format!("{:?}", value as f32),
    };
    // MLIR takes `1e-5` only as `1.0e-5`.
    if decimal.contains('.') { decimal } else { decimal.replace('e', ".0e") }
}
