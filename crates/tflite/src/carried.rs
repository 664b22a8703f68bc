//! What a graph carries from the `.tflite` it was read from to the one it is written as.
//!
//! All of it lies in the module's attributes and in opaque ops, so it also survives being saved as text.

use crate::{schema, support};
use std::sync::Arc;
use stepdown_ir::ops::lite::FILE_OPERATORS;
use stepdown_ir::{Attr, Attrs, Function, Node, Op, View};

pub const DESCRIPTION: &str = "tfl.description";
pub const METADATA: &str = "tfl.metadata";
pub const ARCHIVE: &str = "tfl.associated_files";
/// By function, in the order of their subgraphs: the signature, and the tensors' own names and first shapes.
pub const ENTRIES: &str = "tfl.entries";

/// Ops that stand for a tensor rather than an operator.
pub const NO_VALUE: &str = "tfl.no_value";
pub const VARIABLE: &str = "tfl.variable";
pub const UNWRITTEN: &str = "tfl.unwritten";
pub const RAW_CONSTANT: &str = "tfl.raw_constant";
pub const SPARSE_CONSTANT: &str = "tfl.sparse_constant";

pub const CUSTOM_CODE: &str = "custom_code";
pub const CUSTOM_OPTIONS: &str = "custom_options";
/// The scale and the zero point of a result that is declared float, but that an integer kernel fills.
pub const RESULT_GRID: &str = "result_grid";
pub const INTERMEDIATES: &str = "intermediates";

pub fn is_tensor(op: &Op) -> bool {
    matches!(op.name(), NO_VALUE | VARIABLE | UNWRITTEN | RAW_CONSTANT | SPARSE_CONSTANT)
}

pub fn custom_code(op: &Op) -> Option<&str> {
    if let Op::Opaque(op) = op { op.attrs.get(CUSTOM_CODE)?.as_str() } else { None }
}

/// The key of `op` among the file's operators.
pub fn key(op: &Op) -> String {
    custom_code(op).map_or_else(|| schema::operator_name(op.name()), |code| format!("custom {code}"))
}

pub fn dict<'a>(attrs: &'a Attrs, name: &str) -> Option<&'a Attrs> {
    if let Attr::Dict(dict) = attrs.get(name)? { Some(dict) } else { None }
}

pub fn list<'a>(attrs: &'a Attrs, name: &str) -> &'a [Attr] {
    if let Some(Attr::List(items)) = attrs.get(name) { items } else { &[] }
}

/// What the file said about `function`, unless its inputs or outputs have changed since.
pub fn entry<'g>(view: View<'g>, function: &Function) -> Option<&'g Attrs> {
    let entry = dict(dict(&view.graph().attrs, ENTRIES)?, &function.name)?;
    let is_same = |role: &str, names: &[Option<Arc<str>>]| {
        let name = |port: &Attr| match port {
            Attr::Dict(port) => port.read::<Arc<str>>("name").ok(),
            _ => None,
        };
        list(entry, role).iter().map(name).eq(names.iter().cloned())
    };
    (is_same("inputs", &function.input_names) && is_same("outputs", &function.output_names)).then_some(entry)
}

/// The version with which `node` is written, or why it cannot be.
///
/// An operator that the source file held is written again even where the support table would not choose it.
pub fn operator_version(node: Node) -> Result<u32, String> {
    let view = node.view;
    let own = dict(&view.graph().attrs, FILE_OPERATORS).and_then(|all| all.get(&key(node.op))?.as_int());
    let own = own.map(|version| version as u32);
    let tensors = |values: Vec<_>| {
        values.into_iter().map(|value| view.full_type(value).as_tensor()).collect::<Option<Vec<_>>>()
    };
    let verdict = match tensors(node.operands()).zip(tensors(node.results().collect())) {
        Some((operands, results)) => support::accepts(node.op, &operands, &results),
        None => Err("LiteRT has no values of its types".into()),
    };
    let mut copies = std::iter::successors(Some(node), |node| Some(view.node(node.origin()?)));
    match (verdict, own) {
        (Ok(version), own) => Ok(version.max(own.unwrap_or(1))),
        (_, Some(own)) if node.name().starts_with("tfl.") && copies.any(|node| node.created() == 0) => {
            Ok(own)
        }
        (_, Some(own)) if view.step() == 0 => Ok(own),
        (Err(reason), _) => Err(reason),
    }
}

/// Whether `node` came from a `.tflite`, and can go into one as it is.
pub fn is_writable(node: Node) -> bool {
    node.view.graph().is_from_tflite()
        && (!node.is_counted() || is_tensor(node.op) || operator_version(node).is_ok())
}

/// Whether `node` multiplies floats by quantized weights.
pub fn is_hybrid_layer(node: Node) -> bool {
    let is_layer = ["conv", "fully_connected", "matmul"].iter().any(|kind| node.name().contains(kind));
    let is_float = |result| node.view.full_type(result).as_tensor().is_some_and(|ty| ty.elem.is_float());
    is_layer && node.name().starts_with("tfl.") && node.is_quantized() && node.results().all(is_float)
}
