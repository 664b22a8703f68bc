//! Keeping large uniform constants out of the file.

use super::builtin;
use crate::edit::FOLD_BYTES;
use crate::prelude::*;
use stepdown_ir::Recipe;

pub const RULES: &[Rule] = &[rule!(
    broadcast_large_splat,
    Exact,
    "A large constant of one value is stored once, and broadcast at run time."
)];

fn broadcast_large_splat(graph: View, constant: Node<Constant>) -> Outcome {
    let (weight, ty) = (&constant.value, constant.ty());
    (weight.as_splat().is_some() && weight.byte_size() > FOLD_BYTES).matched()?;
    let is_layer = |user: &Node| {
        matches!(
            user.tag(),
            OpTag::LiteConv2d
                | OpTag::LiteDepthwiseConv2d
                | OpTag::LiteTransposeConv
                | OpTag::LiteFullyConnected
        )
    };
    require!(!graph.users(constant.result()).iter().any(is_layer), "a layer runs faster on constant weights");
    let edit = Edit::at(constant);
    let one = edit.constant(Weight::new(ty.elem, [], Recipe::clone(weight.recipe())));
    edit.replace(edit.kernel(builtin(Code::BroadcastTo), &[one, edit.sizes(ty.dims().to_vec())], ty.clone()))
}
