//! Elementwise StableHLO ops as operators and methods. Operands broadcast, and numbers become constants.

use super::Val;
use stepdown_ir::ops::*;
use stepdown_ir::{Elem, Scalar};

/// A value, or a number that takes the element type of the value it meets.
pub trait Operand<'e> {
    fn beside(self, other: Val<'e>) -> Val<'e>;
}

impl<'e> Operand<'e> for Val<'e> {
    fn beside(self, _: Val<'e>) -> Val<'e> {
        self
    }
}

macro_rules! numbers {
    ($($type:ty => $scalar:expr;)+) => {$(
        impl<'e> Operand<'e> for $type {
            fn beside(self, other: Val<'e>) -> Val<'e> {
                other.edit.scalar(other.elem(), $scalar(self))
            }
        }
    )+};
}

numbers! {
    f64 => Scalar::Float;
    i32 => |value: i32| Scalar::Int(value.into());
    i64 => |value: i64| Scalar::Int(value.into());
    Scalar => std::convert::identity;
}

macro_rules! operators {
    ($($trait:ident $method:ident $kind:ident;)+) => {$(
        impl<'e, R: Operand<'e>> std::ops::$trait<R> for Val<'e> {
            type Output = Val<'e>;
            fn $method(self, rhs: R) -> Val<'e> {
                self.binary(BinaryKind::$kind, rhs)
            }
        }
    )+};
}

operators! {
    Add add Add;
    Sub sub Subtract;
    Mul mul Multiply;
    Div div Divide;
    Rem rem Remainder;
    BitAnd bitand And;
    BitOr bitor Or;
    BitXor bitxor Xor;
    Shl shl ShiftLeft;
}

impl<'e> std::ops::Neg for Val<'e> {
    type Output = Val<'e>;
    fn neg(self) -> Val<'e> {
        self.unary(UnaryKind::Negate)
    }
}

impl<'e> std::ops::Not for Val<'e> {
    type Output = Val<'e>;
    fn not(self) -> Val<'e> {
        self.unary(UnaryKind::Not)
    }
}

macro_rules! methods {
    (unary: $($unary:ident $unary_kind:ident),+; binary: $($binary:ident $binary_kind:ident),+;
     compare: $($compare:ident $direction:ident),+;) => {
        $(pub fn $unary(self) -> Val<'e> {
            self.unary(UnaryKind::$unary_kind)
        })+
        $(pub fn $binary(self, rhs: impl Operand<'e>) -> Val<'e> {
            self.binary(BinaryKind::$binary_kind, rhs)
        })+
        $(pub fn $compare(self, rhs: impl Operand<'e>) -> Val<'e> {
            self.compare(Direction::$direction, rhs)
        })+
    };
}

impl<'e> Val<'e> {
    methods! {
        unary: abs Abs, exp Exp, expm1 Expm1, log Log, log1p Log1p, sqrt Sqrt, sin Sin, cos Cos, tanh Tanh,
            floor Floor, round RoundEven, sign Sign, real Real, imag Imag;
        binary: max Maximum, min Minimum, pow Power, atan2 Atan2, complex Complex,
            shift_right ShiftRightArithmetic, shift_right_logical ShiftRightLogical;
        compare: eq Eq, ne Ne, lt Lt, le Le, gt Gt, ge Ge;
    }

    pub fn unary(self, kind: UnaryKind) -> Val<'e> {
        self.edit.add(Unary { kind }, &[self])
    }

    pub fn binary(self, kind: BinaryKind, rhs: impl Operand<'e>) -> Val<'e> {
        self.edit.add(Binary { kind }, &[self, rhs.beside(self)])
    }

    pub fn compare(self, comparison_direction: Direction, rhs: impl Operand<'e>) -> Val<'e> {
        self.edit.add(
            Compare { comparison_direction, compare_type: CompareType::NoType },
            &[self, rhs.beside(self)],
        )
    }

    /// A number in this value's element type.
    pub fn number(self, value: impl Operand<'e>) -> Val<'e> {
        value.beside(self)
    }

    pub fn reciprocal(self) -> Val<'e> {
        self.number(1) / self
    }

    /// `on_true` where this predicate holds, else `on_false`.
    pub fn select(self, on_true: Val<'e>, on_false: Val<'e>) -> Val<'e> {
        self.edit.add(Select, &[self, on_true, on_false])
    }

    /// This value, but `other` where `condition` holds.
    pub fn except(self, condition: Val<'e>, other: impl Operand<'e>) -> Val<'e> {
        condition.select(other.beside(self), self)
    }

    pub fn convert(self, elem: Elem) -> Val<'e> {
        if self.elem() == elem {
            self
        } else {
            self.edit.add_typed(Convert, &[self], self.ty().with_elem(elem))
        }
    }

    /// Between widths, the last axis holds the parts of the wider element.
    pub fn bitcast(self, elem: Elem) -> Val<'e> {
        let (mut dims, from) = (self.dims(), self.elem());
        if from.size() > elem.size() {
            dims.push((from.size() / elem.size()).into());
        } else if from.size() < elem.size() {
            dims.pop();
        }
        if from == elem {
            self
        } else {
            self.edit.add_typed(BitcastConvert, &[self], stepdown_ir::TensorType::new(elem, dims))
        }
    }
}
