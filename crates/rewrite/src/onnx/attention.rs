//! Attention and rotary position embeddings.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_attention,
        "Attention is two matrix products around a masked softmax.",
        "Attention"
    ),
    onnx_rule!(
        lower_onnx_fused_attention,
        "ONNX Runtime's fused attention is two matrix products around a masked softmax.",
        "com.microsoft.Attention com.microsoft.MultiHeadAttention"
    ),
    onnx_rule!(
        lower_onnx_rotary,
        "A rotary embedding turns pairs of features by each position's angle.",
        "RotaryEmbedding com.microsoft.RotaryEmbedding"
    ),
];

/// [batch, length, heads × size] as [batch, heads, length, size].
fn split_heads(x: Val, heads: i64) -> Val {
    x.reshape([x.dim(0), x.dim(1), heads.into(), x.dim(2).floor_div(heads.into())]).transpose(&[0, 2, 1, 3])
}

fn join_heads(x: Val) -> Val {
    x.regroup(&[&[0], &[2], &[1, 3]])
}

fn after_past<'e>(past: Option<Val<'e>>, x: Val<'e>) -> Val<'e> {
    past.map_or(x, |past| Val::concat(&[past, x], 2))
}

/// Where a key comes after its query, when `past` keys precede the first query.
fn is_future(scores: Val, past: Dim) -> Val {
    scores.edit.iota(scores.dim(3), 1, 2).gt(scores.edit.iota(scores.dim(2), 0, 2) + scores.edit.size(past))
}

fn scaled_scores<'e>(op: &Operator<'e>, q: Val<'e>, k: Val<'e>) -> Result<Val<'e>, Skip> {
    let size = q.dim(3).constant().ok_or_else(|| Skip::symbolic("the size of a head"))?;
    let scale =
        Some(op.float("scale", 0.0)).filter(|&scale| scale != 0.0).unwrap_or((size as f64).sqrt().recip());
    matmul(q * scale, k.transpose(&[0, 1, 3, 2]))
}

fn softmax(scores: Val) -> Val {
    scores.edit.add(Softmax { kind: SoftmaxKind::Plain, axis: 3 }, &[scores])
}

fn lower_onnx_attention<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let rank = op.ranked(0, 3..=4)?.rank();
    let heads = |index, count| {
        op.ranked(index, rank..=rank)
            .and_then(|x| Ok(if rank == 3 { split_heads(x, op.positive(count, 0)?) } else { x }))
    };
    let (q, new_keys) = (heads(0, "q_num_heads")?, heads(1, "kv_num_heads")?);
    let (k, v) =
        (after_past(op.optional(4), new_keys), after_past(op.optional(5), heads(2, "kv_num_heads")?));
    valid(k.rank() == 4 && v.rank() == 4, "its past keys and values must have rank 4")?;
    // Several neighbouring query heads may share one head of keys and values.
    let shared = |x: Val<'e>| {
        let dims = [x.dim(0), x.dim(1), q.dim(1).floor_div(x.dim(1)), x.dim(2), x.dim(3)];
        x.unsqueeze(2).expand(&dims).reshape([dims[0], q.dim(1), dims[3], dims[4]])
    };

    let raw = scaled_scores(op, q, shared(k))?;
    let (mut masked, hidden) = (raw, f64::NEG_INFINITY);
    if op.optional(3).is_some() {
        let mask = op.ranked(3, 1..=4)?;
        let bias = if mask.elem() == Elem::Bool {
            raw.number(hidden).except(mask, 0)
        } else {
            mask.convert(raw.elem())
        };
        let mut amounts = vec![(Dim::ZERO, Dim::ZERO); mask.rank()];
        amounts[mask.rank() - 1].1 =
            if op.opset >= 24 { k.dim(2) - mask.dim(mask.rank() - 1) } else { Dim::ZERO };
        masked = masked + pad_constant(bias, raw.number(hidden), &amounts);
    }
    if op.flag("is_causal") {
        masked = masked.except(is_future(raw, k.dim(2) - new_keys.dim(2)), hidden);
    }
    if let Some(lengths) = op.optional(6) {
        masked = masked.except(
            op.edit.iota(k.dim(2), 3, 4).ge(lengths.flatten().convert(Elem::I32).align(&[0], 4)),
            hidden,
        );
    }
    let cap = op.float("softcap", 0.0);
    let capped = if cap > 0.0 { (masked / cap).tanh() * cap } else { masked };
    let weights = softmax(capped);
    let y = matmul(weights, shared(v))?;
    let shown = [raw, masked, capped, weights][op.int("qk_matmul_output_mode", 0).clamp(0, 3) as usize];
    Ok(vec![if rank == 3 { join_heads(y) } else { y }, k, v, shown])
}

fn lower_onnx_fused_attention<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (is_packed, heads) = (op.kind == "Attention", op.positive("num_heads", 0)?);
    require!(
        !op.flag("do_rotary") && !op.flag("past_present_share_buffer"),
        "it rotates its inputs, or shares its cache's buffer"
    );
    let (projected, bias) = match is_packed {
        true => {
            let all = matmul(op.ranked(0, 3..=3)?, op.ranked(1, 2..=2)?)?;
            let all = op.optional(2).map_or(all, |bias| all + bias);
            let sizes =
                op.attr::<Vec<Dim>>("qkv_hidden_sizes").unwrap_or(vec![all.dim(2).floor_div(3.into()); 3]);
            valid(sizes.len() == 3, "`qkv_hidden_sizes` must have three entries")?;
            (
                [0, 1, 2].map(|part| all.slice(2, sizes[..part].iter().copied().sum::<Dim>(), sizes[part])),
                None,
            )
        }
        false => {
            require!(
                (0..3).all(|index| op.optional(index).is_some_and(|x| x.rank() == 3)),
                "its queries, keys and values are packed together"
            );
            ([op.input(0)?, op.input(1)?, op.input(2)?], op.optional(3))
        }
    };
    let [q, new_keys, new_values] = [0, 1, 2].map(|part| {
        let start: Dim = projected[..part].iter().map(|x| x.dim(2)).sum();
        split_heads(
            bias.map_or(projected[part], |bias| {
                projected[part] + bias.flatten().slice(0, start, projected[part].dim(2))
            }),
            heads,
        )
    });
    let past = |part: usize| match is_packed {
        true => op.optional(4).filter(|past| past.rank() == 5).map(|past| past.at(0, part)),
        false => op.optional(6 + part).filter(|past| past.rank() == 4),
    };
    let (k, v) = (after_past(past(0), new_keys), after_past(past(1), new_values));

    let mut scores = scaled_scores(op, q, k)?;
    scores = op.optional(5).map_or(scores, |bias| scores + bias);
    if let Some(mask) = op.optional(if is_packed { 3 } else { 4 }) {
        let hidden = match mask.rank() {
            1 if mask.dim(0) == q.dim(0) => {
                op.edit.iota(k.dim(2), 3, 4).ge(mask.convert(Elem::I32).align(&[0], 4))
            }
            2 => mask.le(0).align(&[0, 3], 4),
            3 => mask.le(0).unsqueeze(1),
            _ => return Err(Skip::refused("its mask has a form that is not known")),
        };
        scores = scores + scores.number(0).except(hidden, op.float("mask_filter_value", -10000.0));
    }
    if op.flag("unidirectional") {
        scores = scores.except(is_future(scores, k.dim(2) - new_keys.dim(2)), f64::NEG_INFINITY);
    }
    let y = join_heads(matmul(softmax(scores), v)?);
    Ok(if !is_packed {
        vec![y, k, v]
    } else if op.wants(1) {
        vec![y, Val::concat(&[k.unsqueeze(0), v.unsqueeze(0)], 0)]
    } else {
        vec![y, y]
    })
}

fn lower_onnx_rotary<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (input, is_standard) = (op.ranked(0, 3..=4)?, op.node.name.starts_with("onnx."));
    let (first_table, mut positions) = if is_standard { (1, op.optional(3)) } else { (2, op.optional(1)) };
    let length = input.dim(input.rank() - 2);
    if let Some(offset) = positions.filter(|positions| positions.rank() < 2) {
        positions = Some(offset.reshape([]).convert(Elem::I32) + op.edit.iota(length, 1, 2));
    }
    let table = |index| match positions {
        Some(positions) => op.ranked(index, 2..=2).map(|table| table.gather(0, positions).unsqueeze(1)),
        None => op.ranked(index, 3..=3).map(|table| table.unsqueeze(1)),
    };
    let (cos, sin) = (table(first_table)?, table(first_table + 1)?);
    valid(cos.rank() == 4 && sin.rank() == 4, "its positions must have rank 2")?;
    let x = match (input.rank(), op.int("num_heads", 0)) {
        (4, _) => input,
        (_, 0) => split_heads(
            input,
            input.dim(2).floor_div(cos.dim(3) * 2).constant().filter(|&heads| heads > 0).matched()?,
        ),
        _ => split_heads(input, op.positive("num_heads", 0)?),
    };
    let turned = Some(op.int("rotary_embedding_dim", 0)).filter(|&size| size > 0).map_or(x.dim(3), Dim::new);
    let (half, is_interleaved) = (turned.floor_div(2.into()), op.flag("interleaved"));
    let (cos, sin) = (cos.slice(3, 0, half), sin.slice(3, 0, half));
    let (a, b) = if is_interleaved {
        (x.stride(3, 0, half, 2), x.stride(3, 1, half, 2))
    } else {
        (x.slice(3, 0, half), x.slice(3, half, half))
    };
    let pair = [a * cos - b * sin, a * sin + b * cos];
    let mut parts = if is_interleaved {
        vec![Val::stack(&pair).regroup(&[&[0], &[1], &[2], &[3, 4]])]
    } else {
        pair.to_vec()
    };
    parts.extend((turned != x.dim(3)).then(|| x.slice(3, turned, x.dim(3) - turned)));
    let y = Val::concat(&parts, 3);
    Ok(vec![if input.rank() == 3 { join_heads(y) } else { y }])
}
