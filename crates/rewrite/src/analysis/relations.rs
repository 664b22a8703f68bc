//! What a reducer or comparator means, however it is spelled.
//!
//! A region that only compares and selects its parameters depends on nothing but their order. So
//! running it once for each possible order is a proof of what it computes.

use crate::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// A parameter of a region that takes pairs: which pair, and which of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub pair: usize,
    pub second: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbolic {
    Truth(bool),
    /// `raw` is false once the two zeros have been made one, as JAX's comparators do.
    Param {
        param: Param,
        raw: bool,
    },
    /// A comparison of a parameter with zero, which only serves to make the zeros one.
    IsZero(Param),
    Zero,
    Other,
}

/// The results of `region` when the first of each pair stands to the second as `orders` says.
/// `param` tells what each parameter is. None if the region does more than compare and select.
pub fn under_orders(
    region: Region,
    param: impl Fn(usize) -> Param,
    orders: &[Ordering],
) -> Option<Vec<Symbolic>> {
    let tokens = region
        .params()
        .iter()
        .enumerate()
        .map(|(index, &value)| (value, Symbolic::Param { param: param(index), raw: true }));
    let mut values: FxHashMap<Value, Symbolic> = tokens.collect();
    let order = |a: Param, b: Param| match (a.pair == b.pair, a.second, b.second) {
        (false, ..) => None,
        (_, false, true) => Some(orders[a.pair]),
        (_, true, false) => Some(orders[a.pair].reverse()),
        _ => Some(Ordering::Equal),
    };
    for node in region.nodes() {
        use Symbolic::{IsZero, Other, Truth, Zero};
        let operands = node.inputs().map(|input| values.get(&input).copied()).collect::<Option<Vec<_>>>()?;
        let result = match (node.op, operands.as_slice()) {
            (Op::Return(_), _) => return Some(operands),
            (Op::Constant(_), _) => {
                if node.view.number(node.result()) == Some(0.0) {
                    Zero
                } else {
                    Other
                }
            }
            (Op::Compare(op), &[Symbolic::Param { param, .. }, Zero])
                if op.comparison_direction == Direction::Eq =>
            {
                IsZero(param)
            }
            (
                Op::Compare(op),
                &[Symbolic::Param { param: a, raw }, Symbolic::Param { param: b, raw: other }],
            ) => {
                // A total order tells -0 from 0, which the order of values does not.
                if op.compare_type == CompareType::TotalOrder && (raw || other) {
                    return None;
                }
                Truth(holds(op.comparison_direction, order(a, b)?))
            }
            (Op::Select(_), &[IsZero(a), Zero, Symbolic::Param { param, .. }]) if a == param => {
                Symbolic::Param { param, raw: false }
            }
            (Op::Select(_), &[Truth(condition), a, b]) => {
                if condition {
                    a
                } else {
                    b
                }
            }
            (Op::Unary(op), &[Truth(a)]) if op.kind == UnaryKind::Not => Truth(!a),
            (Op::Binary(op), &[Truth(a), Truth(b)]) if op.kind == BinaryKind::And => Truth(a && b),
            (Op::Binary(op), &[Truth(a), Truth(b)]) if op.kind == BinaryKind::Or => Truth(a || b),
            (
                Op::Binary(op),
                &[x @ Symbolic::Param { param: a, .. }, y @ Symbolic::Param { param: b, .. }],
            ) => match op.kind {
                BinaryKind::Maximum => {
                    if order(a, b)?.is_ge() {
                        x
                    } else {
                        y
                    }
                }
                BinaryKind::Minimum => {
                    if order(a, b)?.is_le() {
                        x
                    } else {
                        y
                    }
                }
                _ => return None,
            },
            _ => return None,
        };
        values.insert(node.result(), result);
    }
    None
}

pub fn holds(direction: Direction, order: Ordering) -> bool {
    match direction {
        Direction::Eq => order.is_eq(),
        Direction::Ne => order.is_ne(),
        Direction::Ge => order.is_ge(),
        Direction::Gt => order.is_gt(),
        Direction::Le => order.is_le(),
        Direction::Lt => order.is_lt(),
    }
}

pub const ORDERS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];
