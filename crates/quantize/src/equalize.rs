//! Equalization: scaling the channels between layers, so that small ones get more of a shared range.
//!
//! A layer has a scale for each channel of its result, so dividing those costs it nothing. The next
//! layer multiplies its weights, which does cost, and the factors balance the two.

use crate::patches::{Declined, Draft, Operand};
use crate::rules::{EQUALIZE, Editor};
use crate::statistics::Statistics;
use crate::units::{Kind, Weights, activations, bias, is_builtin, is_float, nodes, weights};
use crate::weights::{scaled, source_grid};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use stepdown_eval::load;
use stepdown_ir::ops::lite::{ArithmeticKind, Code, ReducerKind};
use stepdown_ir::{Grain, Node, Op, OpId, Patch, Result, Value, View};
use stepdown_kernels::each_run;

const MOST_BOOST: f32 = 64.0;

/// Tensors whose channels can only be scaled together, and the ops around them in order.
#[derive(Default)]
pub struct Group {
    values: Vec<Value>,
    ops: Vec<OpId>,
    is_pinned: bool,
}

fn scales_with_input(node: Node) -> bool {
    node.attrs()
        .get("fused_activation_function")
        .is_none_or(|attr| matches!(attr.as_str(), Some("NONE" | "RELU")))
}

/// Whether scaling the last axis of each float operand scales that of the result alike.
fn passes_scales(node: Node) -> bool {
    let view = node.view;
    let numbers = |index: usize| {
        let data = view.constant(node.operand(index)).and_then(|weight| load(weight).ok());
        data.map(|data| data.scalars().map(|number| number.to_i128() as i64).collect::<Vec<_>>())
    };
    let last = || view.ty(node.operand(0)).rank() as i64 - 1;
    let keeps_channels = match node.op {
        Op::LiteArithmetic(op) => {
            matches!(op.kind, ArithmeticKind::Add | ArithmeticKind::Sub)
                && node.inputs().all(|input| view.constant(input).is_none())
        }
        Op::LitePool2d(_) | Op::LiteResize(_) | Op::LiteLeakyRelu(_) | Op::LiteMirrorPad(_) => true,
        Op::LiteReducer(op) if op.kind != ReducerKind::Prod => {
            numbers(1).is_some_and(|axes| axes.iter().all(|&axis| (0..last()).contains(&axis)))
        }
        _ if is_builtin(node, Code::Transpose) => {
            numbers(1).is_some_and(|order| order.last() == Some(&last()))
        }
        _ if is_builtin(node, Code::PadV2) => view
            .splat(node.operand(2))
            .is_some_and(|filler| filler.to_f64() == 0.0 || filler.to_f64().is_infinite()),
        _ => {
            [Code::Relu, Code::Pad, Code::Reshape, Code::Slice].into_iter().any(|code| is_builtin(node, code))
        }
    };
    keeps_channels
        && scales_with_input(node)
        && view.constant(node.operand(0)).is_none()
        && is_float(view, node.result())
        && activations(node).all(|value| view.ty(value).dims().last() == node.ty().dims().last())
}

/// The weights of a layer that may be scaled, and its input.
fn layer(node: Node<'_>) -> Option<(Weights<'_>, Value)> {
    let (view, own) = (node.view, weights(node)?);
    let Kind::Layer { input } = own.kind else { return None };
    let is_free = view.use_count(node.operand(own.operand)) == 1
        && source_grid(own.data).is_none()
        && !matches!(node.op, Op::LiteConv3d(_))
        && bias(node).is_none_or(|index| view.constant(node.operand(index)).is_some());
    is_free.then(|| (own, node.operand(input)))
}

fn groups(view: View) -> Vec<Group> {
    let (nodes, mut sets) = (nodes(view), UnionFind::<u32>::new(view.graph().value_bound()));
    let passing: Vec<bool> = nodes.iter().map(|&node| passes_scales(node)).collect();
    for (&node, _) in nodes.iter().zip(&passing).filter(|(_, passes)| **passes) {
        activations(node).for_each(|value| _ = sets.union(value.0, node.result().0));
    }
    let mut groups = BTreeMap::<u32, Group>::new();
    for (&node, passes) in nodes.iter().zip(passing) {
        for value in activations(node) {
            let (group, is_result) =
                (groups.entry(sets.find_mut(value.0)).or_default(), node.results().any(|own| own == value));
            let absorbs = |(own, _): (Weights, Value)| match is_result {
                true => scales_with_input(node),
                false => {
                    view.ty(value).dims().last().and_then(|dim| dim.size())
                        == own.data.shape().last().copied()
                }
            };
            group.is_pinned |=
                view.producer(value).is_none() || !(passes || layer(node).is_some_and(absorbs));
            group.values.extend(is_result.then_some(value));
            group.ops.extend((group.ops.last() != Some(&node.id)).then_some(node.id));
        }
    }
    groups.into_values().filter(|group| !group.is_pinned).collect()
}

/// A layer that reads the group, as far as its noise depends on the factors.
struct Reader {
    /// The greatest weight between each channel of the result and each of the input. Empty if depthwise.
    peaks: Vec<f32>,
    /// For each channel of the input: its summed squared weights, its range, and its mean square.
    gains: Vec<f32>,
    lows: Vec<f32>,
    highs: Vec<f32>,
    powers: Vec<f32>,
    taps: f32,
}

impl Reader {
    fn of(own: Weights, seen: &crate::statistics::Channels) -> Result<Reader> {
        let (data, channels) = (load(own.data)?, seen.lows.len());
        let outputs = if own.axis == 0 { data.shape()[0] } else { 0 };
        let (mut gains, mut peaks) = (vec![0.0; channels], vec![0f32; outputs * channels]);
        let taps = data.len() / channels / outputs.max(1);
        for (index, row) in data.data::<f32>().chunks_exact(channels).enumerate() {
            gains.iter_mut().zip(row).for_each(|(gain, weight)| *gain += weight * weight);
            let own = peaks.iter_mut().skip(index / taps * channels);
            own.zip(row).for_each(|(peak, weight)| *peak = peak.max(weight.abs()));
        }
        let (lows, highs, powers) = (seen.lows.clone(), seen.highs.clone(), seen.powers().collect());
        Ok(Reader { peaks, gains, lows, highs, powers, taps: taps as f32 })
    }

    /// The noise in its result, over the signal, if each channel of its input is divided by its factor.
    fn noise(&self, factors: &[f32]) -> f32 {
        let each = |values: &[f32], term: fn(f32, f32) -> f32| {
            values.iter().zip(factors).map(|(&value, &factor)| term(value, factor)).collect::<Vec<f32>>()
        };
        let most = |values: Vec<f32>| values.into_iter().fold(0.0, f32::max);
        let total = |values: Vec<f32>| values.into_iter().sum::<f32>();
        let step =
            (most(each(&self.highs, |high, s| high / s)) + most(each(&self.lows, |low, s| -low / s))) / 255.0;
        let of_input = step * step * total(each(&self.gains, |gain, s| gain * s * s));
        let steps = self
            .peaks
            .chunks_exact(factors.len())
            .map(|row| (most(each(row, |peak, s| peak * s)) / 127.0).powi(2));
        let of_weights =
            steps.sum::<f32>() * self.taps * total(each(&self.powers, |power, s| power / (s * s)));
        (of_input + of_weights)
            / self.gains.iter().zip(&self.powers).map(|(gain, power)| gain * power).sum::<f32>()
    }
}

/// The length of the weights that give each channel of the group.
fn weight_norms(view: View, group: &Group, count: usize) -> Result<Vec<f32>> {
    let mut squares = vec![0f32; count];
    for (own, _) in group.values.iter().filter_map(|&value| layer(view.producer(value)?)) {
        let data = load(own.data)?;
        each_run(&Grain::Axis(own.axis), data.shape(), |run, channel| {
            squares[channel] += data.data::<f32>()[run].iter().map(|weight| weight * weight).sum::<f32>();
        });
    }
    Ok(squares.into_iter().map(f32::sqrt).collect())
}

/// What to divide each channel by, if that helps.
fn factors(view: View, group: &Group, statistics: &Statistics) -> Result<Option<Vec<f32>>> {
    let Some(count) = view.ty(group.values[0]).dims().last().and_then(|dim| dim.size()) else {
        return Ok(None);
    };
    let channels = |value: &Value| {
        statistics.get(value).map(|seen| &seen.channels).filter(|seen| seen.lows.len() == count)
    };
    let mut sizes = vec![1.0 / MOST_BOOST; count];
    for value in &group.values {
        let Some(seen) = channels(value) else { return Ok(None) };
        let own: Vec<f32> = seen.lows.iter().zip(&seen.highs).map(|(low, high)| high.max(-low)).collect();
        let greatest = own.iter().copied().fold(0.0, f32::max);
        // Infinite padding tells nothing, and `max` passes over the NaN that it makes.
        sizes.iter_mut().zip(own).for_each(|(size, own)| *size = size.max(own / greatest));
    }
    // A channel that the samples hardly stir is stirred by other inputs. It keeps as much room, for the
    // size of its weights, as the liveliest channels take.
    let norms = weight_norms(view, group, count)?;
    let mut liveliness: Vec<f32> =
        sizes.iter().zip(&norms).map(|(size, norm)| size / norm).filter(|own| own.is_finite()).collect();
    liveliness.sort_by(f32::total_cmp);
    let Some(&lively) = liveliness.get(liveliness.len() * 9 / 10) else { return Ok(None) };
    sizes.iter_mut().zip(norms).for_each(|(size, norm)| *size = size.max(norm * lively).min(1.0));
    let reading = group
        .ops
        .iter()
        .filter_map(|&id| layer(view.node(id)))
        .filter(|(_, input)| group.values.contains(input));
    let readers = reading
        .filter_map(|(own, input)| Some(Reader::of(own, channels(&input)?)))
        .collect::<Result<Vec<_>>>()?;
    let tried = [0.0, 0.25, 0.5, 0.75].map(|power| {
        let factors: Vec<f32> = sizes.iter().map(|&size| libm::powf(size, power)).collect();
        (readers.iter().map(|reader| reader.noise(&factors)).sum::<f32>(), factors)
    });
    let unchanged = tried[0].0;
    let best = tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    // Every channel then runs closer to its limit, which only a clear gain makes up for.
    Ok(best.filter(|(noise, _)| *noise < 0.4 * unchanged).map(|(_, factors)| factors))
}

/// Each of `ops` comes with whether its result is in the group.
fn patch(view: View, ops: &[(OpId, bool)], factors: &[f32]) -> Result<Patch, Declined> {
    let inverses: Vec<f32> = factors.iter().map(|factor| factor.recip()).collect();
    let mut successors = FxHashMap::<Value, Value>::default();
    let mut draft = Draft::at(view.node(ops[0].0));
    for (node, is_inner) in ops.iter().map(|&(id, is_inner)| (view.node(id), is_inner)) {
        let successor = |input| successors.get(&input).map_or(Operand::Kept, |&value| Operand::Other(value));
        let mut operands: Vec<Operand> = node.inputs().map(successor).collect();
        if let Some((own, input)) = layer(node) {
            let mut data = own.data.clone();
            if successors.contains_key(&input) {
                data = scaled(&data, data.shape().len() - 1, factors.to_vec());
            }
            if is_inner {
                data = scaled(&data, own.axis, inverses.clone());
                if let Some((index, shift)) =
                    bias(node).and_then(|index| Some((index, view.constant(node.operand(index))?)))
                {
                    operands[index] =
                        Operand::Replaced(scaled(shift, shift.shape().len() - 1, inverses.clone()), None);
                }
            }
            operands[own.operand] = Operand::Replaced(data, None);
        }
        let result = draft.rebuilt(node, &operands, None)?[0];
        if is_inner {
            successors.insert(node.result(), result);
        } else {
            draft.builder.replace(node.result(), result)?;
        }
    }
    Ok(draft.builder.finish())
}

/// What may be equalized. If there is anything, it is worth a pass over the samples.
pub fn candidates(editor: &Editor) -> Vec<Group> {
    if editor.allows(&EQUALIZE) { groups(editor.graph.head()) } else { Vec::new() }
}

pub fn run(editor: &mut Editor, groups: Vec<Group>, statistics: &Statistics) -> Result<()> {
    let (start, mut chosen) = (editor.graph.steps().len(), Vec::new());
    for group in groups {
        chosen.extend(factors(editor.graph.head(), &group, statistics)?.map(|factors| (group, factors)));
    }
    // A layer between two groups is rebuilt twice, so each step tells which op now stands for which.
    let mut current = FxHashMap::<OpId, OpId>::default();
    for (group, factors) in chosen {
        let (view, float) = (editor.graph.head(), editor.graph.view(start));
        let is_inner = |&id: &OpId| group.values.contains(&float.node(id).result());
        let ops: Vec<(OpId, bool)> =
            group.ops.iter().map(|id| (*current.get(id).unwrap_or(id), is_inner(id))).collect();
        if let Ok(patch) = patch(view, &ops, &factors) {
            editor.commit(patch, &EQUALIZE);
            let (view, step) = (editor.graph.head(), editor.graph.steps().last().expect("one was taken"));
            current.extend(
                group
                    .ops
                    .iter()
                    .copied()
                    .zip(step.added.iter().copied().filter(|&id| view.node(id).is_counted())),
            );
        }
    }
    Ok(())
}
