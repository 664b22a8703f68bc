//! Matrix products and Einstein sums.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_matmul,
        "A matrix product is a `dot_general`.",
        "Gemm MatMul com.microsoft.FusedGemm com.microsoft.FusedMatMul"
    ),
    onnx_rule!(lower_onnx_einsum, "An Einstein sum is a `dot_general` for each pair of operands.", "Einsum"),
];

fn lower_onnx_matmul<'e>(op: &Operator<'e>) -> Lowered<'e> {
    require!(!op.flag("transBatchA") && !op.flag("transBatchB"), "it moves batch axes");
    let side = |index, flag| {
        op.input(index)
            .map(|x| if op.flag(flag) && x.rank() >= 2 { x.move_axis(x.rank() - 1, x.rank() - 2) } else { x })
    };
    let scaled = |x: Val<'e>, name| if op.float(name, 1.0) == 1.0 { x } else { x * op.float(name, 1.0) };
    let y = scaled(matmul(side(0, "transA")?, side(1, "transB")?)?, "alpha");
    let y = op.optional(2).filter(|_| op.float("beta", 1.0) != 0.0).map_or(y, |c| y + scaled(c, "beta"));
    if op.kind != "FusedGemm" {
        return Ok(vec![y]);
    }
    let number = |name| op.attr::<stepdown_ir::Real>(name).map(|real| real.0);
    let activated =
        activation(op.text("activation", ""), y, number("activation_alpha"), number("activation_beta"));
    Ok(vec![activated.ok_or_else(|| op.unknown("activation"))?])
}

fn lower_onnx_einsum<'e>(op: &Operator<'e>) -> Lowered<'e> {
    einsum(op)
}
