//! Ops that compute each element of the result from the same position of their operands.
//!
//! Beyond StableHLO, operands broadcast as in NumPy. Rules rely on that to absorb explicit broadcasts.

keywords! {
    UnaryKind {
        Abs = "stablehlo.abs",
        Cbrt = "stablehlo.cbrt",
        Ceil = "stablehlo.ceil",
        Cos = "stablehlo.cosine",
        CountLeadingZeros = "stablehlo.count_leading_zeros",
        Exp = "stablehlo.exponential",
        Exp2 = "stablehlo.exp2",
        Expm1 = "stablehlo.exponential_minus_one",
        Floor = "stablehlo.floor",
        Imag = "stablehlo.imag",
        IsFinite = "stablehlo.is_finite",
        Log = "stablehlo.log",
        Log1p = "stablehlo.log_plus_one",
        Log2 = "stablehlo.log2",
        Logistic = "stablehlo.logistic",
        Negate = "stablehlo.negate",
        Not = "stablehlo.not",
        Popcnt = "stablehlo.popcnt",
        Real = "stablehlo.real",
        RoundAway = "stablehlo.round_nearest_afz",
        RoundEven = "stablehlo.round_nearest_even",
        Rsqrt = "stablehlo.rsqrt",
        Sign = "stablehlo.sign",
        Sin = "stablehlo.sine",
        Sqrt = "stablehlo.sqrt",
        Tan = "stablehlo.tan",
        Tanh = "stablehlo.tanh",
        Acos = "chlo.acos",
        Acosh = "chlo.acosh",
        Asin = "chlo.asin",
        Asinh = "chlo.asinh",
        Atan = "chlo.atan",
        Atanh = "chlo.atanh",
        BesselI1e = "chlo.bessel_i1e",
        Conj = "chlo.conj",
        Cosh = "chlo.cosh",
        Digamma = "chlo.digamma",
        Erf = "chlo.erf",
        Erfc = "chlo.erfc",
        ErfInv = "chlo.erf_inv",
        IsInf = "chlo.is_inf",
        IsNegInf = "chlo.is_neg_inf",
        IsPosInf = "chlo.is_pos_inf",
        Lgamma = "chlo.lgamma",
        Sinh = "chlo.sinh",
        Square = "chlo.square",
        Gelu = "layer.gelu",
        GeluTanh = "layer.gelu_tanh",
        HardSwish = "layer.hard_swish",
    }

    BinaryKind {
        Add = "stablehlo.add",
        And = "stablehlo.and",
        Atan2 = "stablehlo.atan2",
        Complex = "stablehlo.complex",
        Divide = "stablehlo.divide",
        Maximum = "stablehlo.maximum",
        Minimum = "stablehlo.minimum",
        Multiply = "stablehlo.multiply",
        Or = "stablehlo.or",
        Power = "stablehlo.power",
        Remainder = "stablehlo.remainder",
        ShiftLeft = "stablehlo.shift_left",
        ShiftRightArithmetic = "stablehlo.shift_right_arithmetic",
        ShiftRightLogical = "stablehlo.shift_right_logical",
        Subtract = "stablehlo.subtract",
        Xor = "stablehlo.xor",
        NextAfter = "chlo.next_after",
        Polygamma = "chlo.polygamma",
        Zeta = "chlo.zeta",
    }

    Direction {
        Eq = "EQ",
        Ne = "NE",
        Ge = "GE",
        Gt = "GT",
        Le = "LE",
        Lt = "LT",
    }

    /// Only `TotalOrder` says more than the element type does.
    CompareType absent NoType {
        NoType = "NOTYPE",
        Float = "FLOAT",
        TotalOrder = "TOTALORDER",
        Signed = "SIGNED",
        Unsigned = "UNSIGNED",
    }
}

ops! {
    Unary[UnaryKind] (input);
    Binary[BinaryKind] (lhs, rhs);
    Compare = "stablehlo.compare" (lhs, rhs) { comparison_direction: Direction, compare_type: CompareType };
    Select = "stablehlo.select" (pred, on_true, on_false);
    Clamp = "stablehlo.clamp" (low, input, high);
    /// Takes the new element type from the declared result.
    Convert = "stablehlo.convert" (input);
    /// Between widths, the last axis holds the parts of the wider element, least significant first.
    BitcastConvert = "stablehlo.bitcast_convert" (input);
    ReducePrecision = "stablehlo.reduce_precision" (input) { exponent_bits: usize, mantissa_bits: usize };
    /// `a * b + c`
    Fma = "stablehlo.fma" (a, b, c);
}

impl BinaryKind {
    pub fn is_commutative(self) -> bool {
        use BinaryKind::*;
        matches!(self, Add | And | Maximum | Minimum | Multiply | Or | Xor)
    }
}
