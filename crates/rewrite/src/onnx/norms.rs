//! Normalizations. Their statistics are computed in f32.

use super::indexing::wrap;
use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_layer_norm,
        "A layer or RMS norm is means and elementwise ops.",
        "LayerNormalization RMSNormalization SimplifiedLayerNormalization \
         com.microsoft.EmbedLayerNormalization com.microsoft.SkipLayerNormalization \
         com.microsoft.SkipSimplifiedLayerNormalization"
    ),
    onnx_rule!(
        lower_onnx_channel_norm,
        "A batch, group or instance norm is means and elementwise ops.",
        "BatchNormalization GroupNormalization InstanceNormalization LRN LpNormalization \
         MeanVarianceNormalization"
    ),
];

fn wide(x: Val) -> Val {
    if x.elem().size() < 4 { x.convert(Elem::F32) } else { x }
}

/// `x` with mean 0, if `centred`, and variance 1 over `axes`; its mean; and the factor that scaled it.
fn standardize<'e>(
    op: &Operator<'e>,
    x: Val<'e>,
    axes: &[usize],
    centred: bool,
    epsilon: f64,
) -> [Val<'e>; 3] {
    let mean = mean_kept(wide(x), axes);
    let rest = if centred { wide(x) - mean } else { wide(x) };
    let factor = (mean_kept(rest * rest, axes) + op.float("epsilon", epsilon)).unary(UnaryKind::Rsqrt);
    [(rest * factor).convert(x.elem()), mean, factor]
}

fn affine<'e>(x: Val<'e>, scale: Val<'e>, shift: Option<Val<'e>>) -> Val<'e> {
    let scaled = x.convert(scale.elem()) * scale;
    shift.map_or(scaled, |shift| scaled + shift)
}

fn embed<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, ids) = (op.edit, op.ranked(0, 2..=2)?);
    let rows = |table, ids| op.ranked(table, 2..=2).map(|table| table.gather(0, wrap(ids, table.dim(0))));
    let mut sum = rows(2, ids)? + rows(3, op.optional(8).unwrap_or(edit.iota(ids.dim(1), 0, 1)))?;
    if let Some(segments) = op.optional(1) {
        sum = sum + rows(4, segments)?;
    }
    let lengths = match op.optional(7) {
        Some(_) => op.ranked(7, 2..=2)?.eq(1).convert(Elem::I32).sum(1),
        None => edit.filled(&TensorType::new(Elem::I32, [ids.dim(0)]), 0),
    };
    valid(sum.rank() == 3, "its inputs differ in rank")?;
    Ok(vec![affine(standardize(op, sum, &[2], true, 1e-12)[0], op.input(5)?, op.optional(6)), lengths, sum])
}

fn lower_onnx_layer_norm<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 1..)?;
    let centred = !op.kind.contains("Simplified") && op.kind != "RMSNormalization";
    if op.kind.starts_with("Embed") {
        return embed(op);
    }
    if op.kind.starts_with("Skip") {
        let sum = op.optional(if centred { 4 } else { 3 }).map_or(x, |bias| x + bias) + op.input(1)?;
        let [unit, mean, factor] = standardize(op, sum, &[sum.rank() - 1], centred, 1e-12);
        return Ok(vec![affine(unit, op.input(2)?, op.optional(3).filter(|_| centred)), mean, factor, sum]);
    }
    let axes: Axes = (op.axis(op.int("axis", -1), x.rank())?..x.rank()).collect();
    let [unit, mean, factor] = standardize(op, x, &axes, centred, 1e-5);
    let y = affine(unit, op.input(1)?, op.optional(2));
    Ok(if centred { vec![y, mean, factor] } else { vec![y, factor] })
}

fn batch_norm<'e>(op: &Operator<'e>, x: Val<'e>) -> Lowered<'e> {
    require!(op.int("spatial", 1) == 1, "its statistics are not per channel");
    let operands: Vec<Val> = (0..5).map(|index| Ok(wide(op.input(index)?))).collect::<Result<_, Skip>>()?;
    let norm =
        |kind| BatchNorm { kind, epsilon: stepdown_ir::Real(op.float("epsilon", 1e-5)), feature_index: 1 };
    if !op.flag("training_mode") {
        return Ok(vec![op.edit.add(norm(BatchNormKind::Inference), &operands).convert(x.elem())]);
    }
    let results = op.edit.add_op(norm(BatchNormKind::Training), &operands[..3], &[], &[]);
    let momentum = op.float("momentum", 0.9);
    let running = |at: usize| {
        Ok::<_, Skip>(
            (operands[at + 2] * momentum + results[at] * (1.0 - momentum)).convert(op.input(at + 2)?.elem()),
        )
    };
    Ok(vec![results[0].convert(x.elem()), running(1)?, running(2)?])
}

fn lower_onnx_channel_norm<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, if op.kind == "LpNormalization" { 1 } else { 2 }..)?;
    let per_channel = |index, rank| op.ranked(index, 1..=1).map(|vector| vector.align(&[1], rank));
    Ok(vec![match op.kind {
        "BatchNormalization" => return batch_norm(op, x),
        "InstanceNormalization" => {
            let unit = standardize(op, x, &(2..x.rank()).collect::<Axes>(), true, 1e-5)[0];
            affine(unit, per_channel(1, x.rank())?, Some(per_channel(2, x.rank())?))
        }
        "GroupNormalization" => {
            let groups = Dim::new(op.positive("num_groups", 0)?);
            let unit = standardize(
                op,
                x.reshape([x.dim(0), groups, product(&x.dims()[1..]).floor_div(groups)]),
                &[2],
                true,
                1e-5,
            )[0];
            // Before opset 21, the scale and the shift are per group.
            let unit = if op.opset >= 21 { unit.reshape(x.dims()) } else { unit };
            affine(unit, per_channel(1, unit.rank())?, Some(per_channel(2, unit.rank())?)).reshape(x.dims())
        }
        "MeanVarianceNormalization" => {
            let axes = op.axes(1, x.rank())?.unwrap_or_else(|| other_axes(x.rank(), &[1]));
            let rest = wide(x) - mean_kept(wide(x), &axes);
            (rest / (mean_kept(rest * rest, &axes).sqrt() + 1e-9)).convert(x.elem())
        }
        "LpNormalization" => {
            let sum = |x| {
                op.axis(op.int("axis", -1), Val::rank(x)).map(|axis| reduce_kept(x, BinaryKind::Add, &[axis]))
            };
            let norm = if op.int("p", 2) == 1 { sum(x.abs())? } else { sum(x * x)?.sqrt() };
            x / norm.except(norm.eq(0), 1)
        }
        _ => {
            let size = op.positive("size", 0)?;
            x / (local_energy(x, 1, size) * (op.float("alpha", 1e-4) / size as f64) + op.float("bias", 1.0))
                .pow(op.float("beta", 0.75))
        }
    }])
}
