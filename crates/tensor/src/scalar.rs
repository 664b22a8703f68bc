//! One element of any type, for code where generality matters more than speed.

use crate::{Complex, Elem, bf16, f16};
use std::fmt;

/// Holds every element exactly. `Bool` is `Int(0)` or `Int(1)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(i128),
    Float(f64),
    Complex(Complex),
}

impl Scalar {
    /// The real part.
    pub fn to_f64(self) -> f64 {
        match self {
            Scalar::Int(value) => value as f64,
            Scalar::Float(value) => value,
            Scalar::Complex(value) => value.re.into(),
        }
    }

    /// Floats are truncated.
    pub fn to_i128(self) -> i128 {
        match self {
            Scalar::Int(value) => value,
            _ => self.to_f64() as i128,
        }
    }

    /// Reads the low `elem.size()` bytes of `bits`.
    pub fn from_bits(elem: Elem, bits: u64) -> Scalar {
        let unused = 64 - 8 * elem.size() as u32;
        match elem {
            Elem::F16 => Scalar::Float(f16::from_bits(bits as u16).into()),
            Elem::BF16 => Scalar::Float(bf16::from_bits(bits as u16).into()),
            Elem::F32 => Scalar::Float(f32::from_bits(bits as u32).into()),
            Elem::F64 => Scalar::Float(f64::from_bits(bits)),
            Elem::C64 => Scalar::Complex(bytemuck::cast(bits)),
            Elem::Bool => Scalar::Int((bits as u8 != 0).into()),
            _ if elem.is_signed() => Scalar::Int(((bits << unused) as i64 >> unused).into()),
            _ => Scalar::Int((bits << unused >> unused).into()),
        }
    }

    /// The value as an `elem`, in the low bytes: floats round and integers wrap.
    pub fn to_bits(self, elem: Elem) -> u64 {
        match (elem, self) {
            (Elem::C64, Scalar::Complex(value)) => bytemuck::cast(value),
            (Elem::F16, _) => f16::from_f64(self.to_f64()).to_bits().into(),
            (Elem::BF16, _) => bf16::from_f64(self.to_f64()).to_bits().into(),
            (Elem::F32 | Elem::C64, _) => (self.to_f64() as f32).to_bits().into(),
            (Elem::F64, _) => self.to_f64().to_bits(),
            (Elem::Bool, _) => (self.to_f64() != 0.0).into(),
            _ => self.to_i128() as u64 & (u64::MAX >> (64 - elem.bits())),
        }
    }

    /// The neutral element of a maximum.
    pub fn lowest(elem: Elem) -> Scalar {
        elem.integer_range().map_or(Scalar::Float(f64::NEG_INFINITY), |(low, _)| Scalar::Int(low))
    }

    /// The neutral element of a minimum.
    pub fn highest(elem: Elem) -> Scalar {
        elem.integer_range().map_or(Scalar::Float(f64::INFINITY), |(_, high)| Scalar::Int(high))
    }
}

impl From<f64> for Scalar {
    fn from(value: f64) -> Scalar {
        Scalar::Float(value)
    }
}

impl From<i64> for Scalar {
    fn from(value: i64) -> Scalar {
        Scalar::Int(value.into())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Scalar::Int(value) => write!(f, "{value}"),
            Scalar::Float(value) if f64::from(value as f32) == value => write!(f, "{:?}", value as f32),
            Scalar::Float(value) => write!(f, "{value:?}"),
            Scalar::Complex(Complex { re, im }) => write!(f, "({re:?},{im:?})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extremes_survive_their_bits() {
        for elem in Elem::ALL.into_iter().filter(|&elem| elem != Elem::C64) {
            for value in [Scalar::lowest(elem), Scalar::highest(elem)] {
                assert_eq!(Scalar::from_bits(elem, value.to_bits(elem)), value, "{elem}");
            }
        }
    }

    #[test]
    fn integers_wrap() {
        assert_eq!(Scalar::from_bits(Elem::I8, Scalar::Int(200).to_bits(Elem::I8)), Scalar::Int(-56));
    }
}
