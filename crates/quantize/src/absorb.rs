//! Models that arrive quantized: making integer operators of the float ones between their conversions.
//!
//! No parameter is chosen here, and no rounding is added.

use crate::conversions::{as_elem, cancel, dequantized};
use crate::masks::pads_for_maximum;
use crate::patches::{Draft, Operand};
use crate::ranges::span;
use crate::rules::{ABSORB, Editor, RESTORE, SPREAD_GRID};
use crate::units::{Kind, bias, is_builtin, is_float, is_unit, nodes, weights};
use crate::weights::{bias_grid, recovered, source_grid};
use stepdown_eval::load;
use stepdown_ir::ops::lite::{Activation, Code, PoolKind, ResizeKind};
use stepdown_ir::{Elem, Node, Op, OpId, Patch, Quant, Result, RuleInfo, Value, View};
use stepdown_tflite::quantized::{Scaling, scaling};

pub fn run(editor: &mut Editor) -> Result<()> {
    let is_marked =
        |node: Node| node.is_quantized() || weights(node).is_some_and(|w| source_grid(w.data).is_some());
    if !editor.graph.head().nodes().any(is_marked) {
        return Ok(());
    }
    sweep(editor, &SPREAD_GRID, false, |node| Ok(dequantize_later(node)))?;
    sweep(editor, &SPREAD_GRID, true, |node| Ok(quantize_earlier(node)))?;
    sweep(editor, &ABSORB, false, absorb)?;
    cancel(editor);
    sweep(editor, &RESTORE, false, restore)
}

fn sweep(
    editor: &mut Editor,
    rule: &'static RuleInfo,
    backward: bool,
    patch: fn(Node) -> Result<Option<Patch>>,
) -> Result<()> {
    let mut ops: Vec<OpId> =
        nodes(editor.graph.head()).into_iter().filter(|&node| is_unit(node)).map(|node| node.id).collect();
    if backward {
        ops.reverse();
    }
    for id in ops {
        let view = editor.graph.head();
        if let Some(patch) = view.contains(id).then(|| patch(view.node(id))).transpose()?.flatten() {
            editor.commit(patch, rule);
        }
    }
    Ok(())
}

/// Whether each element of the result is an element of an operand, or zero.
fn only_picks(node: Node, elem: Elem) -> bool {
    let averages = match node.op {
        Op::LitePool2d(op) => op.kind == PoolKind::Average || op.fused_activation_function > Activation::Relu,
        Op::LiteResize(op) => op.kind == ResizeKind::Bilinear,
        _ => false,
    };
    !averages && scaling(node.op, elem) == Some(Scaling::Same)
}

fn all_on(node: Node, grid: &Quant) -> Vec<Operand> {
    let operand =
        |input| if is_float(node.view, input) { Operand::Rounded(grid.clone()) } else { Operand::Kept };
    node.inputs().map(operand).collect()
}

/// On the grid, minus infinity saturates, which shows in the padding but not in the pool.
fn pool_with_padding(pool: Node, pad: Node) -> Option<Patch> {
    let (_, grid) =
        dequantized(pool.view, pad.operand(0)).filter(|(_, grid)| only_picks(pool, grid.storage.elem))?;
    let mut draft = Draft::at(pool);
    let padded = draft.rebuilt(pad, &all_on(pad, grid), Some(grid)).ok()?[0];
    let results = draft.rebuilt(pool, &[Operand::Other(padded)], Some(grid)).ok()?;
    draft.replacing(pool, &results).ok()
}

fn dequantize_later(node: Node) -> Option<Patch> {
    let view = node.view;
    if let Some(pad) = view.producer(node.operand(0)).filter(|&pad| pads_for_maximum(pad)) {
        return pool_with_padding(node, pad);
    }
    let floats = || node.inputs().filter(|&input| is_float(view, input));
    let (_, grid) = floats().find_map(|input| dequantized(view, input))?;
    let is_on_grid = |input: Value| match view.splat(input).map(|number| number.to_f64() as f32) {
        Some(number) => {
            let steps = number / grid.scales[0];
            (steps - steps.round()).abs() < 1e-4 && (span(grid).0..=span(grid).1).contains(&number)
        }
        None => dequantized(view, input).is_some_and(|(_, own)| own == grid),
    };
    (only_picks(node, grid.storage.elem) && floats().all(is_on_grid)).then_some(())?;
    let mut draft = Draft::at(node);
    // What is left of the minus infinity that a max pool starts from.
    let is_least = |input| view.splat(input).is_some_and(|number| number.to_f64() as f32 == span(grid).0);
    if is_builtin(node, Code::Maximum) && is_least(node.operand(1)) && view.ty(node.operand(0)) == node.ty() {
        return draft.replacing(node, &[node.operand(0)]).ok();
    }
    let results = draft.rebuilt(node, &all_on(node, grid), Some(grid)).ok()?;
    draft.replacing(node, &results).ok()
}

/// The conversion that is the only reader of the only result of `node`.
fn sole_quantize(node: Node<'_>) -> Option<(Node<'_>, &Quant)> {
    (node.results().len() == 1 && node.view.use_count(node.result()) == 1).then_some(())?;
    let user = node.view.users(node.result()).pop().filter(|&user| is_builtin(user, Code::Quantize))?;
    Some((user, user.ty().quant()?))
}

fn quantize_earlier(node: Node) -> Option<Patch> {
    let (quantize, grid) = sole_quantize(node).filter(|(_, grid)| only_picks(node, grid.storage.elem))?;
    let mut draft = Draft::at(quantize);
    let results = draft.rebuilt(node, &all_on(node, grid), Some(grid)).ok()?;
    draft.replacing(quantize, &results).ok()
}

/// The operands of a layer between `input` and a result on a grid, and the type that it computes in.
fn layer_operands(node: Node, view: View) -> Result<Option<(Vec<Operand>, Elem)>> {
    let Some((layer, Kind::Layer { input })) = weights(node).map(|layer| (layer, layer.kind)) else {
        return Ok(None);
    };
    let Some((_, given)) = dequantized(view, node.operand(input)) else { return Ok(None) };
    let Some(mut grid) = recovered(layer.data, Some(layer.axis), Elem::I8)? else { return Ok(None) };
    let mut elem = if given.storage.elem == Elem::I16 { Elem::I16 } else { Elem::I8 };
    if grid.zero_points.iter().any(|&zero| zero != 0) {
        // Only the kernels for unsigned bytes take weights with a zero point, and only one.
        let Some(unsigned) = grid.uniform().and_then(|_| as_elem(&grid, Elem::U8)) else { return Ok(None) };
        (grid, elem) = (unsigned, Elem::U8);
    }
    let Some(input_grid) = as_elem(given, elem) else { return Ok(None) };
    let mut operands = vec![Operand::Kept; node.inputs().len()];
    if let Some(index) = bias(node) {
        let (sums, Some(data)) = (bias_grid(&input_grid, &grid), view.constant(node.operand(index))) else {
            return Ok(None);
        };
        let fits = |(bias, scale): (&f32, &f32)| bias.abs() / scale < (1u32 << 30) as f32;
        if !load(data)?.data::<f32>().iter().zip(sums.scales.iter().cycle()).all(fits) {
            return Ok(None);
        }
        operands[index] = Operand::Rounded(sums);
    }
    (operands[input], operands[layer.operand]) = (Operand::Rounded(input_grid), Operand::Rounded(grid));
    Ok(Some((operands, elem)))
}

fn plain_operands(node: Node, elem: Elem) -> Result<Option<Vec<Operand>>> {
    let view = node.view;
    let operand = |input: Value| {
        let grid = match view.constant(input) {
            _ if !is_float(view, input) => return Ok(Some(Operand::Kept)),
            Some(weight) => recovered(weight, None, elem)?,
            None => dequantized(view, input).and_then(|(_, grid)| as_elem(grid, elem)),
        };
        Ok(grid.map(Operand::Rounded))
    };
    node.inputs().map(operand).collect()
}

fn absorb(node: Node) -> Result<Option<Patch>> {
    let Some((quantize, wanted)) = sole_quantize(node) else { return Ok(None) };
    let signed = if wanted.storage.elem == Elem::I16 { Elem::I16 } else { Elem::I8 };
    let Some(scaling) = scaling(node.op, signed) else { return Ok(None) };
    let found = match scaling {
        Scaling::Layer => layer_operands(node, node.view)?,
        _ => plain_operands(node, signed)?.map(|operands| (operands, signed)),
    };
    let patch = || {
        let (operands, elem) = found?;
        let grid = as_elem(wanted, elem)?;
        let fits = match &scaling {
            Scaling::Fixed(fixed) => *fixed == grid,
            Scaling::Same => {
                operands.iter().all(|operand| !matches!(operand, Operand::Rounded(own) if *own != grid))
            }
            _ => true,
        };
        let mut draft = fits.then(|| Draft::at(quantize))?;
        let result = draft.rebuilt(node, &operands, Some(&grid)).ok()?[0];
        let result = if grid == *wanted { result } else { draft.quantize(result, wanted).ok()? };
        draft.replacing(quantize, &[result]).ok()
    };
    Ok(patch())
}

/// Widening them as the model loads keeps the meaning, where a hybrid kernel would round the input too.
fn restore(node: Node) -> Result<Option<Patch>> {
    let Some(own) = weights(node).filter(|own| source_grid(own.data).is_some()) else { return Ok(None) };
    let Some(grid) = recovered(own.data, Some(own.axis), Elem::I8)? else { return Ok(None) };
    let mut draft = Draft::at(node);
    let results = if matches!(own.kind, Kind::Table { .. }) && grid.zero_points.iter().all(|&zero| zero == 0)
    {
        draft.lookup(node, own, own.data, Some(&grid)).map(|rows| vec![rows])
    } else {
        let mut operands = vec![Operand::Kept; node.inputs().len()];
        operands[own.operand] = Operand::Widened(own.data.clone(), Some(grid));
        draft.rebuilt(node, &operands, None)
    };
    Ok(results.and_then(|results| draft.replacing(node, &results)).ok())
}
