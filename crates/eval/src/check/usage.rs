//! What an input is for, judged by the ops that it reaches.

use crate::sizes::Symbols;
use rustc_hash::FxHashSet;
use stepdown_ir::ops::lite::Code;
use stepdown_ir::ops::{BinaryKind, UnaryKind};
use stepdown_ir::{Dim, Elem, Node, Op, OpId, Value, View};

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// It is an index: the number of valid values, for each table that it reaches.
    tables: Vec<Dim>,
    /// It is turned into a truth value, or into a factor.
    pub is_mask: bool,
    /// It is a divisor, an exponent, a shift or a variance, or its root or logarithm is taken.
    pub is_positive: bool,
    /// It is the size of a tensor, as in old exports that pass each symbolic size as an argument.
    pub is_size: bool,
    /// It enters a loop, whose length it may set.
    pub is_in_loop: bool,
}

/// An input seldom travels far before its purpose shows.
const MOST_VALUES: usize = 2000;

impl Usage {
    pub fn of(view: View, input: Value, name: Option<&str>) -> Usage {
        let mut usage = Usage {
            is_mask: name.is_some_and(|name| name.to_lowercase().contains("mask")),
            ..Usage::default()
        };
        // Each value comes with the calls that led to it, so that a return goes back to the right one.
        let mut pending: Vec<(Value, Vec<OpId>)> = vec![(input, Vec::new())];
        let mut seen = FxHashSet::default();
        while let Some((value, calls)) = pending.pop().filter(|_| seen.len() < MOST_VALUES) {
            if !seen.insert((value, calls.last().copied())) {
                continue;
            }
            for node in view.users(value) {
                for (position, _) in node.inputs().enumerate().filter(|&(_, input)| input == value) {
                    if let Op::Return(_) = node.op {
                        let back = calls.split_last().and_then(|(&call, rest)| {
                            Some((view.node(call).results().nth(position)?, rest.to_vec()))
                        });
                        pending.extend(back);
                    } else if let Some(inner) = parameter_for(node, position) {
                        usage.is_in_loop |= matches!(node.op, Op::While(_) | Op::LiteWhile(_));
                        pending.push((inner, [&calls[..], &[node.id]].concat()));
                    } else if usage.observe(node, position) {
                        pending.extend(node.results().map(|result| (result, calls.clone())));
                    }
                }
            }
        }
        usage
    }

    /// How many values are valid as indices into every table.
    pub fn table_size(&self, symbols: &Symbols) -> Option<i64> {
        self.tables.iter().map(|&size| symbols.value(size).constant().unwrap_or(1).max(1)).min()
    }

    /// Notes how `node` uses its operand at `position`, and says whether its result is still that input.
    fn observe(&mut self, node: Node, position: usize) -> bool {
        use BinaryKind::*;
        let view = node.view;
        let ty = |index: usize| view.ty(node.operand(index));
        let is_integer =
            view.full_type(node.operand(position)).as_tensor().is_some_and(|ty| ty.elem.is_integer());
        match node.op {
            Op::Gather(op) if position == 1 => {
                self.tables.extend(
                    op.start_index_map.iter().map(|&axis| ty(0).dim(axis) - op.slice_sizes[axis] + 1),
                );
            }
            Op::DynamicGather(op) if position == 1 => {
                self.tables.extend(op.gather.start_index_map.iter().map(|&axis| ty(0).dim(axis)))
            }
            Op::Scatter(op) if position == node.operands().len() / 2 => {
                self.tables.extend(op.scatter_dims_to_operand_dims.iter().map(|&axis| ty(0).dim(axis)));
            }
            Op::DynamicSlice(op) if position > 0 => {
                self.tables.push(ty(0).dim(position - 1) - op.slice_sizes[position - 1] + 1)
            }
            Op::DynamicUpdateSlice(_) if position > 1 => {
                self.tables.push(ty(0).dim(position - 2) - ty(1).dim(position - 2) + 1)
            }
            Op::LiteGather(op) if position == 1 => self.tables.extend(ty(0).dims().get(op.axis as usize)),
            Op::LiteBuiltin(op) if op.kind == Code::EmbeddingLookup && position == 0 => {
                self.tables.extend(ty(1).dims().first())
            }
            Op::LiteBuiltin(op) if op.kind == Code::GatherNd && position == 1 => {
                self.tables.extend(
                    ty(0).dims().iter().take(ty(1).dims().last().and_then(|depth| depth.size()).unwrap_or(0)),
                );
            }
            Op::DynamicReshape(_) | Op::DynamicBroadcastInDim(_) | Op::RealDynamicSlice(_)
                if position > 0 =>
            {
                self.is_size = true
            }
            Op::DynamicIota(_) => self.is_size = true,
            Op::Case(_) => self.tables.push(node.regions().len().into()),
            Op::Compare(_) if is_integer => match origin(view, node.operand(1 - position)) {
                Some(other) if let Op::Iota(iota) = other.op => {
                    self.tables.push(other.ty().dim(iota.iota_dimension))
                }
                Some(other) if let Op::Constant(constant) = other.op => {
                    self.is_mask |=
                        constant.value.as_splat().is_some_and(|value| matches!(value.to_i128(), 0 | 1));
                }
                _ => {}
            },
            Op::Convert(_) if is_integer && !node.ty().elem.is_integer() => {
                self.is_mask |= ty(0).elem != Elem::U8
            }
            Op::Unary(op) => {
                use UnaryKind::*;
                self.is_positive |= matches!(op.kind, Log | Log1p | Log2 | Sqrt | Rsqrt);
            }
            Op::BatchNorm(_) => self.is_positive |= position >= 3,
            Op::Binary(op) => {
                let is_amount = matches!(
                    op.kind,
                    Divide | Remainder | Power | ShiftLeft | ShiftRightArithmetic | ShiftRightLogical
                );
                self.is_positive |=
                    if is_integer { is_amount && position == 1 } else { op.kind == Power && position == 0 };
                return is_integer && matches!(op.kind, Add | Subtract | Multiply | Maximum | Minimum);
            }
            Op::Select(_) => return position > 0,
            Op::Convert(_)
            | Op::Clamp(_)
            | Op::Concatenate(_)
            | Op::Identity(_)
            | Op::Tuple(_)
            | Op::GetTupleElement(_) => return true,
            Op::Reshape(_)
            | Op::Transpose(_)
            | Op::BroadcastInDim(_)
            | Op::Slice(_)
            | Op::Pad(_)
            | Op::Reverse(_)
            | Op::DynamicSlice(_)
            | Op::Gather(_)
            | Op::DynamicReshape(_)
            | Op::DynamicBroadcastInDim(_)
            | Op::RealDynamicSlice(_)
            | Op::CustomCall(_) => return position == 0,
            Op::LiteBuiltin(op) => return position == 0 && matches!(op.kind, Code::Reshape | Code::Cast),
            _ => {}
        }
        false
    }
}

/// The value inside a callee or a region that stands for input `position` of `node`.
fn parameter_for(node: Node, position: usize) -> Option<Value> {
    if let Some(callee) = node.callee().and_then(|name| node.view.function(name)) {
        return node.view.region(callee.region).params().get(position).copied();
    }
    match (position.checked_sub(node.operands().len()), node.op) {
        (Some(capture), _) => node.regions().flat_map(|region| region.captured()).nth(capture).copied(),
        (_, Op::While(_) | Op::LiteWhile(_)) => node.region(1).params().get(position).copied(),
        (_, Op::ManualComputation(_)) => node.region(0).params().get(position).copied(),
        _ => None,
    }
}

/// The op that makes the elements of `value`, before they are broadcast or converted.
fn origin(view: View<'_>, value: Value) -> Option<Node<'_>> {
    let repeats = |node: &Node| {
        matches!(
            node.op,
            Op::BroadcastInDim(_) | Op::DynamicBroadcastInDim(_) | Op::Reshape(_) | Op::Convert(_)
        )
    };
    std::iter::successors(view.producer(value), |node| view.producer(node.inputs().next()?))
        .find(|node| !repeats(node))
}
