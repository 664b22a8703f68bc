//! Elementwise ops as LiteRT operators.

use super::builtin;
use crate::fuse::activation::clamping;
use crate::prelude::*;
use lite::ArithmeticKind;

pub const RULES: &[Rule] = &[
    rule!(legalize_relu, Exact, "A clamp to 0.., 0..6 or -1..1 is one of the RELU operators."),
    rule!(
        legalize_square,
        Exact,
        "A float times itself is a SQUARE, and that of a difference a SQUARED_DIFFERENCE."
    ),
    rule!(legalize_unary, Rounding, "A function of one operand is the LiteRT operator of that name."),
    rule!(
        legalize_binary,
        Rounding,
        "Arithmetic and logic are the LiteRT operators of those names, widened if need be."
    ),
    rule!(legalize_compare, Exact, "A comparison is the LiteRT operator of that name."),
    rule!(legalize_select, Exact, "A select is a SELECT_V2, which leaves infinities alone."),
    rule!(legalize_clamp, Exact, "A clamp is a MAXIMUM and a MINIMUM."),
    rule!(legalize_convert, Exact, "A conversion is a CAST, and a reinterpretation of bits a BITCAST."),
    rule!(legalize_complex, Exact, "A complex number is the bits of its two parts, side by side."),
];

fn rename(node: Node, op: impl Into<Op>, fit: Fit) -> Outcome {
    let edit = Edit::at(node);
    edit.replace(edit.elementwise_kernel(op, &edit.operands(), fit))
}

fn legalize_relu(_: View, node: Node) -> Outcome {
    let (input, range) = clamping(node).matched()?;
    let code = match range {
        (0.0, f64::INFINITY) => Code::Relu,
        (0.0, 6.0) => Code::Relu6,
        (-1.0, 1.0) => Code::ReluN1To1,
        _ => return Err(Skip::NoMatch),
    };
    let edit = Edit::at(node);
    edit.replace(edit.elementwise_kernel(builtin(code), &[edit.of(input)], Fit::Values))
}

fn legalize_square(graph: View, op: Node<Binary>) -> Outcome {
    (op.kind == BinaryKind::Multiply && op.lhs() == op.rhs() && op.ty().elem == Elem::F32).matched()?;
    let subtract =
        lite::Arithmetic { kind: ArithmeticKind::Sub, fused_activation_function: lite::Activation::None };
    let edit = Edit::at(op);
    edit.replace(
        match graph
            .def::<lite::Arithmetic>(op.lhs())
            .filter(|inner| *inner.op == subtract && graph.use_count(op.lhs()) == 2)
        {
            Some(difference) => edit.elementwise_kernel(
                builtin(Code::SquaredDifference),
                &edit.all(difference.inputs()),
                Fit::Values,
            ),
            None => edit.elementwise_kernel(builtin(Code::Square), &[edit.of(op.lhs())], Fit::Values),
        },
    )
}

fn legalize_unary(graph: View, op: Node<Unary>) -> Outcome {
    use UnaryKind::*;
    let elem = graph.ty(op.input()).elem;
    let code = match op.kind {
        Gelu | GeluTanh => {
            return rename(op.untyped(), lite::Gelu { approximate: op.kind == GeluTanh }, Fit::Values);
        }
        Negate => return rename(op.untyped(), builtin(Code::Neg), Fit::Bits),
        Real | Imag if elem == Elem::C64 => {
            let edit = Edit::at(op);
            let code = if op.kind == Real { Code::Real } else { Code::Imag };
            return edit.replace(edit.kernel(builtin(code), &edit.operands(), op.ty().clone()));
        }
        Not if elem == Elem::Bool => Code::LogicalNot,
        _ if !elem.is_float() => return Err(Skip::NoMatch),
        Abs => Code::Abs,
        Ceil => Code::Ceil,
        Cos => Code::Cos,
        Exp => Code::Exp,
        Floor => Code::Floor,
        HardSwish => Code::HardSwish,
        Log => Code::Log,
        Logistic => Code::Logistic,
        RoundEven => Code::Round,
        Sign => Code::Sign,
        Sin => Code::Sin,
        Sqrt => Code::Sqrt,
        Tanh => Code::Tanh,
        _ => return Err(Skip::NoMatch),
    };
    rename(op.untyped(), builtin(code), Fit::Values)
}

/// The constant of zeros that `op` multiplies by or divides, and its other operand.
fn zero_factor(op: Node<Binary>) -> Option<(Value, Value)> {
    let pairs = [(op.lhs(), op.rhs()), (op.rhs(), op.lhs())];
    let candidates = match (op.kind, op.ty().elem) {
        (BinaryKind::Multiply, Elem::F32) => &pairs[..],
        (BinaryKind::Divide, Elem::F32) => &pairs[..1],
        _ => return None,
    };
    let is_zero =
        |value| op.view.data(value).is_some_and(|data| data.scalars().all(|each| each.to_f64() == 0.0));
    candidates.iter().copied().find(|&(value, _)| is_zero(value))
}

fn legalize_binary(_: View, op: Node<Binary>) -> Outcome {
    use BinaryKind::*;
    let arithmetic =
        |kind| Op::from(lite::Arithmetic { kind, fused_activation_function: lite::Activation::None });
    let elem = op.ty().elem;
    if let Some((zero, other)) = zero_factor(op) {
        // XNNPACK would replace the product by the constant, and lose its shape. Only the sign is left to find.
        let edit = Edit::at(op);
        return edit.replace(edit.of(other).bitcast(Elem::I32).lt(0).select(-edit.of(zero), edit.of(zero)));
    }
    let (operator, fit) = match op.kind {
        And | Multiply | Minimum if elem == Elem::Bool => (builtin(Code::LogicalAnd), Fit::Values),
        Or | Add | Maximum if elem == Elem::Bool => (builtin(Code::LogicalOr), Fit::Values),
        Xor if elem == Elem::Bool => (builtin(Code::NotEqual), Fit::Values),
        Add => (arithmetic(ArithmeticKind::Add), Fit::Bits),
        Subtract => (arithmetic(ArithmeticKind::Sub), Fit::Bits),
        Multiply => (arithmetic(ArithmeticKind::Mul), Fit::Bits),
        Divide if elem.is_float() => (arithmetic(ArithmeticKind::Div), Fit::Values),
        Power if elem.is_float() => (builtin(Code::Pow), Fit::Values),
        Maximum => (builtin(Code::Maximum), Fit::Values),
        Minimum => (builtin(Code::Minimum), Fit::Values),
        Xor => (builtin(Code::BitwiseXor), Fit::Bits),
        And => return with_equal_shapes(op, Code::StablehloAnd, Fit::Bits),
        Atan2 => return with_equal_shapes(op, Code::Atan2, Fit::Values),
        _ => return Err(Skip::NoMatch),
    };
    rename(op.untyped(), operator, fit)
}

/// For the operators that do not broadcast.
fn with_equal_shapes(op: Node<Binary>, code: Code, fit: Fit) -> Outcome {
    let edit = Edit::at(op);
    let dims = aligned(op.ty().dims(), 1);
    let operands: Vec<Val> = edit.operands().iter().map(|operand| operand.expand(&dims)).collect();
    edit.replace(edit.elementwise_kernel(builtin(code), &operands, fit).reshape(op.ty().dims().to_vec()))
}

fn legalize_compare(graph: View, compare: Node<Compare>) -> Outcome {
    (compare.compare_type != CompareType::TotalOrder || !graph.ty(compare.lhs()).elem.is_float())
        .matched()?;
    let (code, fit) = match compare.comparison_direction {
        Direction::Eq => (Code::Equal, Fit::Bits),
        Direction::Ne => (Code::NotEqual, Fit::Bits),
        Direction::Lt => (Code::Less, Fit::Values),
        Direction::Le => (Code::LessEqual, Fit::Values),
        Direction::Gt => (Code::Greater, Fit::Values),
        Direction::Ge => (Code::GreaterEqual, Fit::Values),
    };
    rename(compare.untyped(), builtin(code), fit)
}

fn legalize_select(_: View, select: Node<Select>) -> Outcome {
    let edit = Edit::at(select);
    edit.replace(
        edit.kernel_op(builtin(Code::SelectV2), &edit.operands(), 1..3, Fit::Bits, &[select.ty().clone()])[0],
    )
}

// Neither XNNPACK nor the GPU has RELU_0_TO_1, and a maximum with 0 may still become a fused activation.
fn legalize_clamp(_: View, clamp: Node<Clamp>) -> Outcome {
    let edit = Edit::at(clamp);
    let raised = edit.of(clamp.input()).max(edit.of(clamp.low()));
    edit.replace(edit.elementwise_kernel(
        builtin(Code::Minimum),
        &[raised, edit.of(clamp.high())],
        Fit::Values,
    ))
}

fn legalize_convert(_: View, node: Node) -> Outcome {
    let code = match node.op {
        Op::Convert(_) => Code::Cast,
        Op::BitcastConvert(_) => Code::Bitcast,
        _ => return Err(Skip::NoMatch),
    };
    let edit = Edit::at(node);
    edit.replace(edit.kernel(builtin(code), &edit.operands(), node.ty().clone()))
}

fn legalize_complex(_: View, op: Node<Binary>) -> Outcome {
    (op.kind == BinaryKind::Complex).matched()?;
    let edit = Edit::at(op);
    let parts: Vec<Val> = edit.operands().iter().map(|part| part.expand(op.ty().dims())).collect();
    edit.replace(edit.kernel(builtin(Code::Bitcast), &[Val::stack(&parts)], op.ty().clone()))
}
