//! Complex arithmetic in f64, on `libm` so that every build agrees.

use std::f64::consts::{FRAC_PI_2, LN_2};
use std::ops::{Add, Div, Mul, Sub};
use stepdown_ir::ops::{BinaryKind, UnaryKind};
use stepdown_ir::{Complex, Elem, Scalar};

/// Ordered by its real part first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Wide {
    pub re: f64,
    pub im: f64,
}

const ONE: Wide = Wide::real(1.0);
const HALF: Wide = Wide::real(0.5);
const I: Wide = Wide { re: 0.0, im: 1.0 };

impl Wide {
    pub const fn real(re: f64) -> Wide {
        Wide { re, im: 0.0 }
    }

    pub fn of(value: Scalar) -> Wide {
        if let Scalar::Complex(value) = value { value.into() } else { Wide::real(value.to_f64()) }
    }

    pub fn to_scalar(self, elem: Elem) -> Scalar {
        stepdown_kernels::convert_scalar(if elem == Elem::C64 { self.into() } else { self.re.into() }, elem)
    }

    pub fn conj(self) -> Wide {
        Wide { im: -self.im, ..self }
    }

    fn neg(self) -> Wide {
        Wide { re: -self.re, im: -self.im }
    }

    fn abs(self) -> f64 {
        libm::hypot(self.re, self.im)
    }

    fn exp(self) -> Wide {
        let (size, (sin, cos)) = (libm::exp(self.re), libm::sincos(self.im));
        Wide { re: size * cos, im: if self.im == 0.0 { self.im } else { size * sin } }
    }

    fn log(self) -> Wide {
        Wide { re: libm::log(self.abs()), im: libm::atan2(self.im, self.re) }
    }

    fn sqrt(self) -> Wide {
        let major = ((self.abs() + self.re.abs()) / 2.0).sqrt();
        let minor = if major == 0.0 { 0.0 } else { self.im.abs() / (2.0 * major) };
        let (re, im) = if self.re >= 0.0 { (major, minor) } else { (minor, major) };
        Wide { re, im: im.copysign(self.im) }
    }

    fn pow(self, exponent: Wide) -> Wide {
        match (self == Wide::default(), exponent == Wide::default()) {
            (_, true) => ONE,
            (true, _) if exponent.re > 0.0 => self,
            _ => (exponent * self.log()).exp(),
        }
    }

    fn sinh(self) -> Wide {
        Wide { re: libm::sinh(self.re) * libm::cos(self.im), im: libm::cosh(self.re) * libm::sin(self.im) }
    }

    fn cosh(self) -> Wide {
        Wide { re: libm::cosh(self.re) * libm::cos(self.im), im: libm::sinh(self.re) * libm::sin(self.im) }
    }

    fn tanh(self) -> Wide {
        // Far from the imaginary axis the quotient would be of two infinities.
        if self.re.abs() > 100.0 { Wide::real(self.re.signum()) } else { self.sinh() / self.cosh() }
    }

    fn asinh(self) -> Wide {
        if self.re < 0.0 { self.neg().asinh().neg() } else { (self + (self * self + ONE).sqrt()).log() }
    }

    fn atanh(self) -> Wide {
        HALF * ((ONE + self).log() - (ONE - self).log())
    }
}

impl From<Complex> for Wide {
    fn from(value: Complex) -> Wide {
        Wide { re: value.re.into(), im: value.im.into() }
    }
}

impl From<Wide> for Scalar {
    fn from(value: Wide) -> Scalar {
        Scalar::Complex(Complex { re: value.re as f32, im: value.im as f32 })
    }
}

impl Add for Wide {
    type Output = Wide;
    fn add(self, other: Wide) -> Wide {
        Wide { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Wide {
    type Output = Wide;
    fn sub(self, other: Wide) -> Wide {
        Wide { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul for Wide {
    type Output = Wide;
    fn mul(self, other: Wide) -> Wide {
        Wide { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }
}

impl Div for Wide {
    type Output = Wide;
    fn div(self, other: Wide) -> Wide {
        let (scaled, norm) = match other.im {
            0.0 => (self, other.re),
            _ => (self * other.conj(), other.re * other.re + other.im * other.im),
        };
        Wide { re: scaled.re / norm, im: scaled.im / norm }
    }
}

pub fn unary(kind: UnaryKind, z: Wide) -> Option<Scalar> {
    use UnaryKind::*;
    let value = match kind {
        Abs => return Some(z.abs().into()),
        Real => return Some(z.re.into()),
        Imag => return Some(z.im.into()),
        Conj => z.conj(),
        Negate => z.neg(),
        Square => z * z,
        Sign if z == Wide::default() => z,
        Sign => z / Wide::real(z.abs()),
        Sqrt => z.sqrt(),
        Rsqrt => ONE / z.sqrt(),
        Cbrt => z.pow(Wide::real(1.0 / 3.0)),
        Exp => z.exp(),
        Exp2 => (z * Wide::real(LN_2)).exp(),
        Expm1 => z.exp() - ONE,
        Log => z.log(),
        Log1p => (z + ONE).log(),
        Log2 => z.log() / Wide::real(LN_2),
        Logistic => ONE / (ONE + z.neg().exp()),
        Sinh => z.sinh(),
        Cosh => z.cosh(),
        Tanh => z.tanh(),
        Sin => (z * I).sinh() / I,
        Cos => (z * I).cosh(),
        Tan => (z * I).tanh() / I,
        Asinh => z.asinh(),
        Acosh => (z + (z + ONE).sqrt() * (z - ONE).sqrt()).log(),
        Atanh => z.atanh(),
        Asin => (z * I).asinh() / I,
        Acos => Wide::real(FRAC_PI_2) - (z * I).asinh() / I,
        Atan => (z * I).atanh() / I,
        _ => return None,
    };
    Some(value.into())
}

pub fn binary(kind: BinaryKind, a: Wide, b: Wide) -> Option<Wide> {
    use BinaryKind::*;
    Some(match kind {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
        Power => a.pow(b),
        Atan2 => ((b + I * a) / (a * a + b * b).sqrt()).log() / I,
        Maximum if a > b => a,
        Minimum if a < b => a,
        Maximum | Minimum => b,
        _ => return None,
    })
}
