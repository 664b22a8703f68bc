//! Complex numbers as pairs of real tensors. LiteRT can take them apart, but has no arithmetic on them.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(take_complex_part, Exact, "A part of a complex number that was just put together is what went in."),
    rule!(split_complex_linear, Exact, "An op that moves or adds complex numbers does so to each part."),
    rule!(split_complex_arithmetic, Rounding, "Complex arithmetic is real arithmetic on the parts."),
];

type Parts<'e> = (Val<'e>, Val<'e>);

pub fn parts(z: Val) -> Parts {
    if z.elem() == Elem::C64 {
        (z.real(), z.imag())
    } else {
        (z.convert(Elem::F32), z.edit.filled(&z.ty().with_elem(Elem::F32), 0))
    }
}

/// The product of two complex tensors, from a `multiply` that is linear in each of two real ones.
pub fn complex_product<'e>(
    (a, b): Parts<'e>,
    (c, d): Parts<'e>,
    multiply: impl Fn(Val<'e>, Val<'e>) -> Val<'e>,
) -> Parts<'e> {
    (multiply(a, c) - multiply(b, d), multiply(a, d) + multiply(b, c))
}

fn take_complex_part(graph: View, part: Node<Unary>) -> Outcome {
    matches!(part.kind, UnaryKind::Real | UnaryKind::Imag).matched()?;
    let (re, im) = graph.binary(part.input(), BinaryKind::Complex).matched()?;
    let edit = Edit::at(part);
    edit.replace(edit.of(if part.kind == UnaryKind::Real { re } else { im }))
}

fn split_complex_linear(graph: View, node: Node) -> Outcome {
    use OpTag::*;
    let is_linear = match node.op {
        Op::Unary(op) => op.kind == UnaryKind::Negate,
        Op::Binary(op) => matches!(op.kind, BinaryKind::Add | BinaryKind::Subtract),
        Op::Reduce(_) | Op::ReduceWindow(_) | Op::Scatter(_) => {
            combiner(node.region(0)) == Some(BinaryKind::Add)
        }
        _ => matches!(
            node.tag(),
            Reshape
                | Transpose
                | BroadcastInDim
                | Concatenate
                | Slice
                | Pad
                | Reverse
                | Select
                | DynamicSlice
                | DynamicUpdateSlice
                | Gather
        ),
    };
    (is_linear && node.ty().elem == Elem::C64).matched()?;
    let edit = Edit::at(node);
    let [re, im] = [UnaryKind::Real, UnaryKind::Imag].map(|part| {
        let of = |operand: Value| {
            if graph.ty(operand).elem == Elem::C64 { edit.of(operand).unary(part) } else { edit.of(operand) }
        };
        let scalar = Type::from(TensorType::scalar(Elem::F32));
        let bodies: Vec<_> = node
            .regions()
            .map(|_| edit.region(&[scalar.clone(), scalar.clone()], |pair| vec![pair[0] + pair[1]]))
            .collect();
        let operands: Vec<Val> = node.operands().into_iter().map(of).collect();
        edit.add_op(node.op.clone(), &operands, &bodies, &[node.ty().with_elem(Elem::F32).into()])[0]
    });
    edit.replace(re.complex(im))
}

/// Scaling by the larger part keeps the squares from overflowing.
fn magnitude<'e>((a, b): Parts<'e>) -> Val<'e> {
    let (large, small) = (a.abs().max(b.abs()), a.abs().min(b.abs()));
    let ratio = (small / large).except(large.eq(small), 1);
    large * (ratio * ratio + 1).sqrt()
}

fn exp<'e>((a, b): Parts<'e>) -> Parts<'e> {
    (a.exp() * b.cos(), a.exp() * b.sin())
}

fn log(z: Parts) -> Parts {
    (magnitude(z).log(), z.1.atan2(z.0))
}

fn split_complex_arithmetic(graph: View, node: Node) -> Outcome {
    let is_product = matches!(node.op, Op::DotGeneral(_) | Op::Convolution(_));
    let is_complex = |value| graph.ty(value).elem == Elem::C64;
    ((is_product || is_elementwise(node.op)) && (is_complex(node.operand(0)) || is_complex(node.result())))
        .matched()?;
    let edit = Edit::at(node);
    let operands: Vec<Parts> = edit.operands().into_iter().map(parts).collect();
    let (z, w) = (operands[0], operands[operands.len() - 1]);
    let (re, im) = match node.op {
        _ if is_product => complex_product(z, w, |a, b| edit.add(node.op.clone(), &[a, b])),
        Op::Convert(_) if is_complex(node.result()) => z,
        Op::Convert(_) if node.ty().elem == Elem::Bool => return edit.replace(z.0.ne(0) | z.1.ne(0)),
        Op::Convert(_) => return edit.replace(z.0.convert(node.ty().elem)),
        Op::Compare(op) if op.comparison_direction == Direction::Eq => {
            return edit.replace(z.0.eq(w.0) & z.1.eq(w.1));
        }
        Op::Compare(op) if op.comparison_direction == Direction::Ne => {
            return edit.replace(z.0.ne(w.0) | z.1.ne(w.1));
        }
        Op::Unary(op) => match op.kind {
            UnaryKind::Abs => return edit.replace(magnitude(z)),
            UnaryKind::Conj => (z.0, -z.1),
            UnaryKind::Exp => exp(z),
            UnaryKind::Log => log(z),
            UnaryKind::Sqrt => exp((log(z).0 * 0.5, log(z).1 * 0.5)),
            _ => return Err(Skip::NoMatch),
        },
        Op::Binary(op) if op.kind == BinaryKind::Multiply => complex_product(z, w, |a, b| a * b),
        Op::Binary(op) if op.kind == BinaryKind::Divide => {
            let size = magnitude(w);
            let (re, im) = complex_product(z, (w.0 / size, -w.1 / size), |a, b| a * b);
            (re / size, im / size)
        }
        _ => return Err(Skip::NoMatch),
    };
    edit.replace(re.complex(im))
}
