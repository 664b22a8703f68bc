//! The ops that mark a rounding: joining them up, and writing them in LiteRT's operators.

use crate::prelude::*;
use stepdown_ir::{Op, Quant, Storage};

pub const RULES: &[Rule] = &[
    rule!(join_quantize_pair, Exact, "Quantizing and dequantizing again rounds to a grid."),
    rule!(dequantize_earlier, Exact, "An op that only picks among quantized integers can pick among floats."),
    rule!(detach_pool_start, Exact, "The value that a max pool starts from can be met after it."),
    rule!(drop_second_rounding, Exact, "What lies on a grid needs no rounding to it."),
];

pub const LOWERING: &[Rule] =
    &[rule!(lower_grid, Rounding, "A rounding that no integer operator can take over is arithmetic.")];

pub const LEGALIZING: &[Rule] = &[
    rule!(legalize_fake_quantize, Rounding, "Rounding to a grid is a QUANTIZE and a DEQUANTIZE."),
    rule!(legalize_uniform, Rounding, "A conversion to or from a quantized type is one operator."),
];

/// Whether LiteRT has activations on `grid`.
pub fn is_native(grid: &Quant) -> bool {
    let elem = grid.storage.elem;
    let fits = |(scale, zero): (f32, i64)| {
        scale.is_normal()
            && scale > 0.0
            && (grid.storage.min..=grid.storage.max).contains(&zero)
            && (matches!(elem, Elem::I8 | Elem::U8) || elem == Elem::I16 && zero == 0)
    };
    grid.storage == Storage::of(elem) && grid.uniform().is_some_and(fits)
}

fn mark(graph: View<'_>, value: Value, kind: GridKind) -> Option<Node<'_, Grid>> {
    graph.def::<Grid>(value).filter(|op| op.kind == kind)
}

fn join_quantize_pair(graph: View, op: Node<Grid>) -> Outcome {
    let inner =
        mark(graph, op.input(), GridKind::Quantize).filter(|_| op.kind == GridKind::Dequantize).matched()?;
    require!(inner.grid == op.grid, "the two have different parameters");
    let edit = Edit::at(op);
    edit.replace(edit.of(inner.input()).fake_quantize(op.grid.clone()))
}

/// Whether each element of the result is one of the first operand, or of a constant.
fn only_picks(node: Node) -> bool {
    use OpTag::*;
    let is_extreme = |kind| matches!(kind, BinaryKind::Maximum | BinaryKind::Minimum);
    node.results().len() == 1
        && match node.tag() {
            Reshape | Transpose | BroadcastInDim | Slice | Reverse | Pad | Concatenate => true,
            Reduce | ReduceWindow => combiner(node.region(0)).is_some_and(is_extreme),
            _ => false,
        }
}

fn dequantize_earlier(graph: View, op: Node<Grid>) -> Outcome {
    (op.kind == GridKind::Dequantize && op.grid.scales[0] > 0.0).matched()?;
    let picker = graph.producer(op.input()).filter(|&node| only_picks(node)).matched()?;
    let mut chain = std::iter::successors(Some(picker), |node| {
        graph.producer(node.operand(0)).filter(|&n| only_picks(n))
    });
    chain
        .by_ref()
        .take(32)
        .last()
        .and_then(|first| mark(graph, first.operand(0), GridKind::Quantize))
        .matched()?;

    let edit = Edit::at(op);
    edit.locate_at(picker);
    let real = |value| match graph.number(value) {
        Some(stored) => {
            let number = (stored as f32 - op.grid.zero_points[0] as f32) * op.grid.scales[0];
            edit.filled(&graph.ty(value).with_elem(Elem::F32), f64::from(number))
        }
        None => edit.of(value).dequantize(op.grid.clone()),
    };
    let operands: Vec<Val> = picker.inputs().map(real).collect();
    let kind = picker.regions().next().and_then(combiner);
    edit.replace(match (picker.op, kind) {
        (Op::Reduce(reduce), Some(kind)) => {
            operands[0].reduce(kind, &reduce.dimensions).binary(kind, operands[1])
        }
        (Op::ReduceWindow(pool), Some(kind)) => operands[0]
            .reduce_window(kind, pool.window_dimensions.clone(), pool.slides.clone())
            .binary(kind, operands[1]),
        (other, _) => edit.add_typed(other.clone(), &operands, op.ty().clone()),
    })
}

// On a grid, minus infinity has become the least number, which no pool of LiteRT starts from.
fn detach_pool_start(graph: View, pool: Node<ReduceWindow>) -> Outcome {
    let kind = combiner(pool.region(0))
        .filter(|&kind| kind == BinaryKind::Maximum && pool.ty().elem == Elem::F32)
        .matched()?;
    graph.number(pool.operand(1)).is_some_and(|start| start.abs() < 1e30).matched()?;
    let edit = Edit::at(pool);
    let pooled =
        edit.of(pool.operand(0)).reduce_window(kind, pool.window_dimensions.clone(), pool.slides.clone());
    edit.replace(pooled.binary(kind, edit.of(pool.operand(1))))
}

fn drop_second_rounding(graph: View, op: Node<Grid>) -> Outcome {
    let inner =
        mark(graph, op.input(), GridKind::FakeQuantize).filter(|inner| inner.grid == op.grid).matched()?;
    let edit = Edit::at(op);
    edit.replace(match op.kind {
        GridKind::FakeQuantize => edit.of(op.input()),
        _ => edit.like_root(&[edit.of(inner.input())]),
    })
}

/// The same numbers in the signed type that most kernels want, if they leave no integer of it unused.
fn signed(grid: &Quant) -> Option<Quant> {
    let (elem, (scale, zero)) = (if grid.storage.bits > 8 { Elem::I16 } else { Elem::I8 }, grid.uniform()?);
    let shift = Storage::of(elem).min - Storage::of(grid.storage.elem).min;
    Some(Quant::per_tensor(Storage::of(elem), scale, zero + shift))
        .filter(|signed| is_native(signed) && elem.size() == grid.storage.elem.size())
}

fn lower_grid(_: View, op: Node<Grid>) -> Outcome {
    let (edit, storage) = (Edit::at(op), op.grid.storage);
    let input = edit.of(op.input());
    let Some(signed) = signed(&op.grid).filter(|_| op.kind == GridKind::FakeQuantize) else {
        return edit.replace(input.on_grid_by_arithmetic(op.op));
    };
    (signed != op.grid).matched()?;
    let end = |stored: i64| f64::from((stored - op.grid.zero_points[0]) as f32 * op.grid.scales[0]);
    let is_whole = storage == Storage::of(storage.elem);
    edit.replace(
        if is_whole { input } else { input.max(end(storage.min)).min(end(storage.max)) }
            .fake_quantize(signed),
    )
}

fn legalize_fake_quantize(_: View, op: Node<Grid>) -> Outcome {
    (op.kind == GridKind::FakeQuantize && is_native(&op.grid)).matched()?;
    let edit = Edit::at(op);
    let stored = op.ty().with_quant(op.grid.clone());
    let stored = edit.add_typed(lite::Builtin { kind: Code::Quantize }, &edit.operands(), stored);
    edit.replace(edit.add_typed(lite::Builtin { kind: Code::Dequantize }, &[stored], op.ty().clone()))
}

fn legalize_uniform(_: View, op: Node<Uniform>) -> Outcome {
    let kind = if op.kind == UniformKind::Quantize { Code::Quantize } else { Code::Dequantize };
    let edit = Edit::at(op);
    edit.replace(edit.add_typed(lite::Builtin { kind }, &edit.operands(), op.ty().clone()))
}
