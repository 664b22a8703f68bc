//! Normalizations.

use super::prelude::*;
use stepdown_ir::Real;

pub const RULES: &[Rule] = &[tf_rule!(
    lower_tf_norm,
    "A batch norm is StableHLO's, and a local response norm a sum over neighbouring channels.",
    "BatchNormWithGlobalNormalization FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 LRN"
)];

fn fused_batch_norm<'e>(op: &Operator<'e>, x: Val<'e>) -> Lowered<'e> {
    let (scale, offset, mean, variance) = (op.input(1)?, op.input(2)?, op.input(3)?, op.input(4)?);
    let (feature_index, wide) = (channel_axes(op, x.rank())?.0, x.convert(scale.elem()));
    let norm = |kind| BatchNorm { kind, epsilon: Real(op.float("epsilon", 1e-4)), feature_index };
    if op.int("is_training", 1) == 0 {
        let y = op.edit.add(norm(BatchNormKind::Inference), &[wide, scale, offset, mean, variance]);
        return Ok(vec![y.convert(x.elem()), mean, variance]);
    }
    let batch = op.edit.add_op(norm(BatchNormKind::Training), &[wide, scale, offset], &[], &[]);
    let count = op
        .edit
        .size(product(&permuted(&x.dims(), &other_axes(x.rank(), &[feature_index]))))
        .convert(scale.elem());
    let share = op.float("exponential_avg_factor", 1.0);
    let running =
        |old: Val<'e>, new: Val<'e>| if share == 1.0 { new } else { old * (1.0 - share) + new * share };
    Ok(vec![
        batch[0].convert(x.elem()),
        running(mean, batch[1]),
        running(variance, batch[2] * (count / (count - 1).max(1))),
    ])
}

fn lower_tf_norm<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 2..)?;
    Ok(vec![match op.kind {
        "LRN" => {
            let radius = op.int("depth_radius", 5).clamp(0, stepdown_ir::MAX_ELEMENTS / 2);
            let energy = local_energy(x, x.rank() - 1, 2 * radius + 1);
            x / (energy * op.float("alpha", 1.0) + op.float("bias", 1.0)).pow(op.float("beta", 0.5))
        }
        "BatchNormWithGlobalNormalization" => {
            let scale = if op.flag("scale_after_normalization") {
                op.input(4)?
            } else {
                op.edit.filled(&op.input(4)?.ty(), 1)
            };
            let norm = BatchNorm {
                kind: BatchNormKind::Inference,
                epsilon: Real(op.float("variance_epsilon", 0.0)),
                feature_index: x.rank() - 1,
            };
            op.edit.add(norm, &[x, scale, op.input(3)?, op.input(1)?, op.input(2)?])
        }
        _ => return fused_batch_norm(op, x),
    }])
}
