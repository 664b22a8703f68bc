//! The range that a value's elements stay in, as far as the few ops before it show.

use crate::prelude::*;

/// How many ops are looked at for one question.
const FUEL: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    fn of_type(elem: Elem) -> Bounds {
        Bounds { low: Scalar::lowest(elem).to_f64(), high: Scalar::highest(elem).to_f64() }
    }

    /// Arithmetic on infinite ends can give NaN, which `min` and `max` pass over.
    fn around(values: impl IntoIterator<Item = f64>) -> Bounds {
        let empty = Bounds { low: f64::INFINITY, high: f64::NEG_INFINITY };
        values
            .into_iter()
            .fold(empty, |bounds, value| Bounds { low: bounds.low.min(value), high: bounds.high.max(value) })
    }

    fn at_least(low: f64) -> Bounds {
        Bounds { low, high: f64::INFINITY }
    }

    pub fn within(self, low: f64, high: f64) -> bool {
        low <= self.low && self.high <= high
    }
}

pub fn bounds(graph: View, value: Value) -> Bounds {
    bounds_with(graph, value, &mut { FUEL })
}

fn bounds_with(graph: View, value: Value, fuel: &mut usize) -> Bounds {
    let elem = graph.ty(value).elem;
    let whole = Bounds::of_type(elem);
    let Some(node) = graph.producer(value).filter(|_| *fuel > 0 && elem != Elem::C64) else { return whole };
    *fuel -= 1;
    // An integer that leaves its type wraps, and one past 2^52 is not exact here.
    let exact =
        |bounds: &Bounds| elem.is_float() || bounds.within(whole.low.max(-4e15), whole.high.min(4e15));
    of_op(node, fuel).filter(|bounds| bounds.low <= bounds.high).filter(exact).unwrap_or(whole)
}

fn of_op(node: Node, fuel: &mut usize) -> Option<Bounds> {
    let graph = node.view;
    let mut operand = |index: usize| bounds_with(graph, node.operand(index), fuel);
    let hull = |a: Bounds, b: Bounds| Bounds::around([a.low, a.high, b.low, b.high]);
    Some(match node.op {
        Op::Constant(constant) => match constant.value.as_splat() {
            Some(value) => Bounds::around([value.to_f64()]),
            None => Bounds::around(small_data(&constant.value)?.scalars().map(Scalar::to_f64)),
        },
        Op::Iota(iota) => Bounds {
            low: 0.0,
            high: node.ty().dim(iota.iota_dimension).constant().unwrap_or(i32::MAX.into()) as f64 - 1.0,
        },
        Op::Sizes(op) => Bounds {
            low: op.sizes.iter().map(|size| size.lower_bound()).min()?? as f64,
            high: i32::MAX.into(),
        },
        Op::Reshape(_) | Op::Transpose(_) | Op::BroadcastInDim(_) | Op::Slice(_) | Op::Reverse(_) => {
            operand(0)
        }
        Op::Gather(_) | Op::LiteGather(_) | Op::DynamicSlice(_) => operand(0),
        Op::Convert(_)
            if graph.ty(node.operand(0)).elem.integer_range().is_some() && node.ty().elem.size() >= 4 =>
        {
            operand(0)
        }
        Op::Concatenate(_) => (0..node.inputs().len()).map(operand).reduce(hull)?,
        Op::Select(_) => hull(operand(1), operand(2)),
        Op::Clamp(_) => {
            let (low, x, high) = (operand(0), operand(1), operand(2));
            Bounds { low: x.low.max(low.low).min(high.low), high: x.high.max(low.high).min(high.high) }
        }
        Op::LiteArgReducer(_) => {
            Bounds { low: 0.0, high: graph.ty(node.operand(0)).dims().iter().max()?.constant()? as f64 - 1.0 }
        }
        Op::LiteReducer(_) if operand(0).low >= 0.0 => Bounds::at_least(0.0),
        Op::Reduce(_) if plain_combiner(node) == Some(BinaryKind::Add) && operand(0).low >= 0.0 => {
            Bounds::at_least(0.0)
        }
        Op::Unary(op) if node.ty().elem.is_float() => match op.kind {
            UnaryKind::Abs | UnaryKind::Exp | UnaryKind::Sqrt | UnaryKind::Square | UnaryKind::Logistic => {
                Bounds::at_least(0.0)
            }
            _ => return None,
        },
        Op::Binary(op) if op.kind == BinaryKind::Multiply && node.operand(0) == node.operand(1) => {
            Bounds::at_least(0.0)
        }
        Op::Binary(op) => {
            let (b, a) = (operand(1), operand(0));
            let is_float = node.ty().elem.is_float();
            match op.kind {
                BinaryKind::Add => Bounds { low: a.low + b.low, high: a.high + b.high },
                BinaryKind::Subtract => Bounds { low: a.low - b.high, high: a.high - b.low },
                BinaryKind::Maximum => Bounds { low: a.low.max(b.low), high: a.high.max(b.high) },
                BinaryKind::Minimum => Bounds { low: a.low.min(b.low), high: a.high.min(b.high) },
                BinaryKind::Multiply | BinaryKind::Divide if is_float && a.low >= 0.0 && b.low >= 0.0 => {
                    Bounds::at_least(0.0)
                }
                BinaryKind::Multiply if !is_float => {
                    Bounds::around([a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high])
                }
                BinaryKind::And if b.low >= 0.0 => Bounds { low: 0.0, high: b.high },
                _ => return None,
            }
        }
        _ => return None,
    })
}
