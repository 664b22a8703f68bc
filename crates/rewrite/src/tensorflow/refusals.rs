//! Why a TensorFlow op that no rule lowers cannot be converted, and what to do.

use crate::{Dialect, Refusal};
use stepdown_ir::ops::changes_tf_variable;
use stepdown_ir::{Node, Type};

/// None for an op that only lacks a rule.
pub fn refusal(node: Node) -> Option<Refusal> {
    let (Dialect::TensorFlow, name) = Dialect::of(node.op)? else { return None };
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let is_text =
        |value| matches!(node.view.full_type(value), Type::Opaque(ty) if ty.contains("tf_type.string"));
    let (reason, remedy) = match name {
        _ if node.inputs().chain(node.results()).any(is_text) => (
            "it works on strings, which LiteRT's numeric operators cannot",
            "handle the text or decode the image outside the model, and cut the model there with --from or --to",
        ),
        _ if changes_tf_variable(name) => (
            "it changes a variable, and a converted model keeps no state",
            "export with training=False, or make the state an input and an output",
        ),
        "VarHandleOp" | "Variable" | "VariableV2" => (
            "the file holds no whole value for this variable",
            "convert the SavedModel, or freeze the graph with convert_variables_to_constants",
        ),
        "Placeholder" => {
            ("it is not among the signature's inputs", "add it to them, or cut the model there with --from")
        }
        _ if has(&["Random", "TruncatedNormal", "Multinomial"]) => {
            ("it draws random numbers", "export with training=False, or give the numbers as an input")
        }
        _ if has(&["AtHost", "FromHost", "ToHost", "HostCompute", "PyFunc"]) => {
            ("it runs code outside the model", "cut the model on each side of it with --from and --to")
        }
        _ if has(&["Table"]) => {
            ("it looks keys up in a table", "look them up outside the model, and cut it there with --from")
        }
        _ => return None,
    };
    Some(Refusal { reason: reason.into(), remedy: Some(remedy) })
}
