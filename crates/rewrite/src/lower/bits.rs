//! Bitwise ops and shifts.

use crate::prelude::*;
use BinaryKind::{Or, ShiftLeft, ShiftRightArithmetic, ShiftRightLogical, Xor};

pub const RULES: &[Rule] = &[
    rule!(expand_bitwise, Exact, "`or`, and `xor` of 64 bits, follow from a sum and an `and`."),
    rule!(
        lower_shift,
        Exact,
        "A shift by the width or more empties a value, where the kernels would wrap the amount."
    ),
    rule!(expand_bit_count, Exact, "Bits are counted by adding ever wider fields."),
];

fn expand_bitwise(_: View, op: Node<Binary>) -> Outcome {
    let elem = op.ty().elem;
    (elem.is_integer() && (op.kind == Or || op.kind == Xor && elem.size() == 8)).matched()?;
    let edit = Edit::at(op);
    let (a, b) = (edit.of(op.lhs()), edit.of(op.rhs()));
    let either = a + b - (a & b);
    edit.replace(if op.kind == Or { either } else { either - (a & b) })
}

/// The integer type of `size` bytes.
pub fn integer_of(size: usize, signed: bool) -> Elem {
    let fits = |elem: &Elem| elem.size() == size && elem.is_integer() && elem.is_signed() == signed;
    Elem::ALL.into_iter().find(fits).expect("every size has both integer types")
}

/// The same bits, signed or unsigned.
fn with_sign(x: Val, signed: bool) -> Val {
    let elem = integer_of(x.elem().size(), signed);
    if elem.size() == 8 { x.bitcast(elem) } else { x.convert(elem) }
}

/// Shifts right, as the type's sign says, by an i32 amount below the width.
fn shift_right<'e>(x: Val<'e>, amount: Val<'e>) -> Val<'e> {
    if x.elem().size() < 8 {
        return x.edit.elementwise_kernel(
            lite::Builtin { kind: Code::RightShift },
            &[x, amount.convert(x.elem())],
            Fit::Values,
        );
    }
    let (halves, last) = (x.bitcast(Elem::U32), x.rank());
    let (low, high) = (halves.at(last, 0), with_sign(halves.at(last, 1), x.elem().is_signed()));
    let (within, crosses) = (amount & 31, amount.ge(32));
    let (low, high) = (shift_right(low, within).convert(Elem::I64), high.convert(Elem::I64));
    let shifted_high =
        shift_right(high.convert(integer_of(4, x.elem().is_signed())), within).convert(Elem::I64);
    crosses
        .select(shifted_high, high * power_of_two(within.number(32) - within, Elem::I64) + low)
        .bitcast(x.elem())
}

/// Two to the power of an i32 from 0 to below the width of `elem`.
fn power_of_two(exponent: Val, elem: Elem) -> Val {
    let edit = exponent.edit;
    if let Some(constant) = exponent.splat() {
        return edit.scalar(elem, Scalar::Int(1 << constant.to_i128()));
    }
    let table =
        edit.tensor(Tensor::from_bits(elem, [elem.bits() as usize], (0..elem.bits()).map(|bit| 1 << bit)));
    table.take(0, exponent.flatten()).reshape(exponent.dims())
}

fn lower_shift(_: View, op: Node<Binary>) -> Outcome {
    matches!(op.kind, ShiftLeft | ShiftRightArithmetic | ShiftRightLogical).matched()?;
    let edit = Edit::at(op);
    let (x, elem) = (edit.of(op.lhs()), op.ty().elem);
    let (amount, greatest) = (with_sign(edit.of(op.rhs()), true), i64::from(elem.bits()) - 1);
    let is_too_far = amount.lt(0) | amount.gt(greatest);
    let amount = amount.except(is_too_far, greatest).convert(Elem::I32);
    let shifted = match op.kind {
        ShiftLeft => x * power_of_two(amount, elem),
        kind => with_sign(shift_right(with_sign(x, kind == ShiftRightArithmetic), amount), elem.is_signed()),
    };
    edit.replace(if op.kind == ShiftRightArithmetic { shifted } else { shifted.except(is_too_far, 0) })
}

fn expand_bit_count(_: View, op: Node<Unary>) -> Outcome {
    matches!(op.kind, UnaryKind::Popcnt | UnaryKind::CountLeadingZeros).matched()?;
    let edit = Edit::at(op);
    let (mut x, bits) = (edit.of(op.input()), op.ty().elem.bits());
    let widths = || (0..bits.ilog2()).map(|power| 1i64 << power);
    if op.kind == UnaryKind::CountLeadingZeros {
        x = !widths().fold(x, |x, width| x | x.shift_right_logical(width));
    }
    edit.replace(widths().fold(x, |x, width| {
        // The lower half of each field of twice this width.
        let mask = Scalar::Int((u64::MAX / ((1 << width) + 1)).into());
        (x & mask) + (x.shift_right_logical(width) & mask)
    }))
}
