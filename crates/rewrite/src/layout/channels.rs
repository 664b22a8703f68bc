//! Channel shuffles that move nothing.
//!
//! A layer takes its channels in any order, if its weights follow. So shuffles, and the slices and concatenations
//! between them, only decide which channels reach which layer, and each layer can read those from where they were made.

use super::passage::{listed_axes, passage};
use super::shuffle::{Chain, is_shuffle};
use crate::fuse::inputs::reader;
use crate::fuse::slices::cut_axis;
use crate::fuse::weights::WEIGHTS;
use crate::prelude::*;
use std::collections::BTreeMap;
use stepdown_tflite::runtimes::xnnpack::MAX_JOINED;

pub const RULES: &[Rule] = &[rule!(
    dissolve_channel_shuffle,
    Rounding,
    "Layers read shuffled channels from where they were made, with their weights in that order."
)];

/// These bound the work for one shuffle.
const MAX_OPS: usize = 512;
const MAX_CHANNELS: usize = 1 << 14;
/// More slices than this for each shuffle take longer than its transpose.
const SLICES_PER_SHUFFLE: usize = 8;

/// What an op does with the last axis of an operand.
enum Role {
    /// Its result has these channels of that value.
    Picks(Value, Vec<usize>),
    Joins,
    /// It treats each channel of these operands apart.
    Keeps(Vec<usize>),
    /// It sums over the channels, with weights.
    Mixes,
}

fn width(ty: &TensorType) -> Option<usize> {
    ty.dims().last()?.size().filter(|&width| width <= MAX_CHANNELS)
}

/// For each channel of the result, the one that it was, if `chain` only shuffles channels.
fn shuffled(chain: &Chain) -> Option<Vec<usize>> {
    let shuffle = &chain.shuffle;
    (shuffle.transposes() && shuffle.from == shuffle.to && width(chain.last.ty()).is_some()).then_some(())?;
    let (&channels, rows) = shuffle.to.split_last()?;
    let [outer, inner] = &shuffle.clone().reshape(&[product(rows), channels]).runs_by_axis()?[..] else {
        return None;
    };
    outer.iter().enumerate().all(|(index, run)| run.place == index).then_some(())?;
    let mut order = vec![0];
    for run in inner {
        let faster = inner.iter().filter(|other| other.place > run.place).map(|other| other.size);
        let (size, stride) = (run.size.size()?, faster.product::<Dim>().size()?);
        order = order.iter().flat_map(|first| (0..size).map(move |step| first + step * stride)).collect();
    }
    Some(order)
}

/// What `node` does with the channels of `input`, and the value that comes of it.
fn role(node: Node, input: Value) -> Option<(Value, Role)> {
    (node.takes_only_tensors() && node.results().len() == 1).then_some(())?;
    let graph = node.view;
    if is_shuffle(node)
        && let Some(chain) = Chain::around(node).filter(|chain| chain.input == input)
        && let Some(order) = shuffled(&chain)
    {
        return Some((chain.output(), Role::Picks(input, order)));
    }
    let (last, channels) = (node.ty().rank().checked_sub(1)?, width(node.ty())?);
    let role = match node.op {
        Op::Slice(op) if cut_axis(node.cast()?) == Some(last) => {
            Role::Picks(input, (op.start_indices[last].size()?..).take(channels).collect())
        }
        Op::Concatenate(op) if op.dimension == last => Role::Joins,
        Op::LiteConv2d(_) | Op::LiteFullyConnected(_) => reader(node, input).map(|_| Role::Mixes)?,
        _ if width(graph.ty(input)) != Some(channels) => return None,
        Op::LiteDepthwiseConv2d(_) => reader(node, input).map(|_| Role::Keeps(vec![0, 1, 2]))?,
        Op::LitePool2d(_) | Op::LiteResize(_) | Op::Reshape(_) => Role::Keeps(vec![0]),
        Op::LiteReducer(_) if !listed_axes(node, 1)?.contains(&(graph.ty(input).rank() - 1)) => {
            Role::Keeps(vec![0])
        }
        Op::BroadcastInDim(_) => return None,
        _ => {
            let passage = passage(node).filter(|passage| !passage.along.contains(&last))?;
            Role::Keeps(passage.operands.iter().map(|(index, _)| *index).collect())
        }
    };
    (!matches!(&role, Role::Keeps(data) if !data.iter().any(|&index| node.operand(index) == input)))
        .then_some((node.result(), role))
}

/// The channels of all the tensors that stay, numbered through.
#[derive(Default)]
struct Sources<'e> {
    /// Each with the number of its first channel.
    tensors: Vec<(Val<'e>, usize)>,
    count: usize,
    /// The channels of the values that go.
    known: BTreeMap<Value, Vec<usize>>,
    slices: usize,
}

impl<'e> Sources<'e> {
    fn add(&mut self, tensor: Val<'e>) -> Option<Vec<usize>> {
        let first = self.count;
        self.count += width(&tensor.ty())?;
        self.tensors.push((tensor, first));
        Some((first..self.count).collect())
    }

    fn joined(&mut self, edit: &'e Edit<'e>, concat: Node) -> Option<Vec<usize>> {
        let mut channels = Vec::new();
        for part in concat.inputs() {
            channels.extend(self.known.get(&part).cloned().or_else(|| self.add(edit.of(part)))?);
        }
        Some(channels)
    }

    /// The channels of `value` in the order of their numbers, and for each its place in `value`.
    fn collected(&mut self, value: Value) -> Option<(Val<'e>, Vec<usize>)> {
        let channels = self.known.get(&value)?;
        let order = sorting(channels);
        let source = |channel: usize| self.tensors.partition_point(|&(_, first)| first <= channel) - 1;
        let mut parts = Vec::new();
        for run in permuted(channels, &order).chunk_by(|&a, &b| a + 1 == b && source(a) == source(b)) {
            let (tensor, first) = self.tensors[source(run[0])];
            parts.push(tensor.slice(tensor.rank() - 1, run[0] - first, run.len()));
        }
        self.slices += parts.len() - 1;
        let last = parts[0].rank() - 1;
        // Least is left of the oldest tensors, so those are the ones to copy twice.
        while parts.len() > MAX_JOINED {
            let count = MAX_JOINED.min(parts.len() + 1 - MAX_JOINED);
            parts[count - 1] = Val::concat(&parts[..count], last);
            parts.drain(..count - 1);
        }
        Some((Val::concat(&parts, last), order))
    }
}

/// A constant with its channels in `order`.
fn reordered<'e>(constant: Val<'e>, order: &[usize]) -> Option<Val<'e>> {
    constant.weight().filter(|weight| !weight.arrived_quantized())?;
    let result = constant.gather(constant.rank() - 1, constant.edit.sizes(order.to_vec()));
    result.weight().map(|_| result)
}

/// Does `node` on the channels of its `data` operands as they lie, and says where those of its result then are.
fn kept<'e>(edit: &'e Edit<'e>, sources: &mut Sources<'e>, node: Node, data: &[usize]) -> Option<Vec<usize>> {
    let (mut operands, mut order) = (edit.all(node.inputs()), None);
    for &index in data {
        if let Some((operand, own)) = sources.collected(node.operand(index)) {
            operands[index] = operand;
            (*order.get_or_insert_with(|| own.clone()) == own).then_some(())?;
        }
    }
    let order = order?;
    for &index in data.iter().filter(|&&index| !sources.known.contains_key(&node.operand(index))) {
        if operands[index].dims().last().is_some_and(|&size| size != 1) {
            operands[index] = reordered(operands[index], &order)?;
        }
    }
    let channels = sources.add(edit.add_typed(node.op.clone(), &operands, node.ty().clone()))?;
    Some(permuted(&channels, &sorting(&order)))
}

fn dissolve_channel_shuffle(graph: View, last: Node<Reshape>) -> Outcome {
    let chain = Chain::ending_in(last.untyped()).matched()?;
    let first = shuffled(&chain).matched()?;
    let (mut roles, mut inputs, mut pending) = (Vec::new(), BTreeMap::new(), vec![chain.output()]);
    while let Some(value) = pending.pop() {
        (graph.use_count(value) + roles.len() <= MAX_OPS && graph.ty(value).count() != 0).matched()?;
        for user in graph.users(value) {
            let found = role(user, value);
            require!(found.is_some(), "a {} needs the channels in their order", user.name());
            let (result, role) = found.matched()?;
            if inputs.insert(result, user.operands()).is_none() {
                pending.extend((!matches!(role, Role::Mixes)).then_some(result));
                roles.push((result, role));
            }
        }
    }

    let edit = Edit::at(last);
    let (mut sources, mut replaced, mut shuffles) = (Sources::default(), Vec::new(), 1);
    let start = match graph.def::<Concatenate>(chain.input) {
        Some(concat) if concat.dimension + 1 == last.ty().rank() => sources.joined(&edit, concat.untyped()),
        _ => sources.add(edit.of(chain.input)),
    };
    sources.known.insert(chain.output(), permuted(&start.matched()?, &first));
    for value in producers_first(&inputs) {
        let (_, role) = roles.iter().find(|(own, _)| *own == value).matched()?;
        let node = graph.producer(value).matched()?;
        edit.locate_at(node);
        let channels = match role {
            Role::Picks(input, order) => {
                shuffles += usize::from(is_shuffle(node));
                sources.known.get(input).map(|channels| permuted(channels, order))
            }
            Role::Joins => sources.joined(&edit, node),
            Role::Keeps(data) => kept(&edit, &mut sources, node, data),
            Role::Mixes => {
                let (input, order) = sources.collected(node.operand(0)).matched()?;
                let weights = reordered(edit.of(node.operand(WEIGHTS)), &order).matched()?;
                let operands = [input, weights, edit.of(node.operand(2))];
                replaced.push((value, edit.add_typed(node.op.clone(), &operands, node.ty().clone())));
                continue;
            }
        };
        sources.known.insert(value, channels.matched()?);
    }
    (!replaced.is_empty()).matched()?;
    require!(sources.slices <= SLICES_PER_SHUFFLE * shuffles, "it would take {} slices", sources.slices);
    edit.replace_values(&replaced)
}
