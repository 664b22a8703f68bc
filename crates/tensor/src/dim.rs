//! Sizes as interned integer expressions.
//!
//! An expression is a polynomial in canonical form, so `==` proves two sizes equal. The exception
//! is `Dim::UNKNOWN`, the `?` of a source file, which shape refinement replaces before rules run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::{Arc, Mutex, PoisonError};

/// Past this many symbols and operators, an expression is given up as unknown.
const MAX_COMPLEXITY: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dim(Repr);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Repr {
    Constant(i64),
    /// A thin pointer, which keeps a size to two words.
    Sum(&'static Vec<Term>),
    Unknown,
}

/// `coefficient` times all `factors`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub factors: Vec<Factor>,
    pub coefficient: i64,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Factor {
    Symbol(Arc<str>),
    /// Rounds toward negative infinity.
    Quotient(Dim, Dim),
    Min(Dim, Dim),
    Max(Dim, Dim),
}

fn intern(terms: Vec<Term>) -> &'static Vec<Term> {
    static KNOWN: Mutex<BTreeSet<&'static Vec<Term>>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.get(&terms).copied().unwrap_or_else(|| {
        let terms = &*Box::leak(Box::new(terms));
        known.insert(terms);
        terms
    })
}

fn complexity(terms: &[Term]) -> usize {
    let of_factor = |factor: &Factor| match factor {
        Factor::Symbol(_) => 1,
        Factor::Quotient(a, b) | Factor::Min(a, b) | Factor::Max(a, b) => {
            1 + complexity(&a.terms()) + complexity(&b.terms())
        }
    };
    terms.iter().flat_map(|term| &term.factors).map(of_factor).sum()
}

impl Dim {
    pub const UNKNOWN: Dim = Dim(Repr::Unknown);
    pub const ZERO: Dim = Dim::new(0);
    pub const ONE: Dim = Dim::new(1);

    pub const fn new(value: i64) -> Dim {
        Dim(Repr::Constant(value))
    }

    /// A size of at least 1 that is known only at run time.
    pub fn symbol(name: &str) -> Dim {
        Dim::of_factor(Factor::Symbol(name.into()))
    }

    fn of_factor(factor: Factor) -> Dim {
        Dim::of_terms(vec![Term { factors: vec![factor], coefficient: 1 }])
    }

    fn of_terms(terms: Vec<Term>) -> Dim {
        let mut merged = BTreeMap::<Vec<Factor>, i64>::new();
        for mut term in terms {
            term.factors.sort();
            let sum = merged.entry(term.factors).or_default();
            *sum = sum.saturating_add(term.coefficient);
        }
        let nonzero = merged.into_iter().filter(|&(_, coefficient)| coefficient != 0);
        let terms: Vec<Term> = nonzero.map(|(factors, coefficient)| Term { factors, coefficient }).collect();
        match terms.as_slice() {
            [] => Dim::ZERO,
            [only] if only.factors.is_empty() => Dim::new(only.coefficient),
            _ if complexity(&terms) > MAX_COMPLEXITY => Dim::UNKNOWN,
            _ => Dim(Repr::Sum(intern(terms))),
        }
    }

    /// The summands; none for zero and for an unknown size.
    pub fn terms(self) -> Vec<Term> {
        match self.0 {
            Repr::Constant(0) | Repr::Unknown => Vec::new(),
            Repr::Constant(coefficient) => vec![Term { factors: Vec::new(), coefficient }],
            Repr::Sum(terms) => terms.to_vec(),
        }
    }

    pub fn constant(self) -> Option<i64> {
        if let Repr::Constant(value) = self.0 { Some(value) } else { None }
    }

    pub fn size(self) -> Option<usize> {
        self.constant()?.try_into().ok()
    }

    pub fn is_symbolic(self) -> bool {
        matches!(self.0, Repr::Sum(_))
    }

    /// The name, if this is one bare symbol.
    pub fn as_symbol(self) -> Option<&'static str> {
        let Repr::Sum(terms) = self.0 else { return None };
        let [Term { factors, coefficient: 1 }] = terms.as_slice() else { return None };
        if let [Factor::Symbol(name)] = factors.as_slice() { Some(name) } else { None }
    }

    /// The names of the symbols in it, perhaps with repeats.
    pub fn symbols(self) -> Vec<&'static str> {
        let Repr::Sum(terms) = self.0 else { return Vec::new() };
        let of_factor = |factor: &'static Factor| match factor {
            Factor::Symbol(name) => vec![&**name],
            Factor::Quotient(a, b) | Factor::Min(a, b) | Factor::Max(a, b) => {
                [a.symbols(), b.symbols()].concat()
            }
        };
        terms.iter().flat_map(|term| &term.factors).flat_map(of_factor).collect()
    }

    /// The better known of two sizes that a valid program keeps equal; `None` if they cannot be.
    pub fn meet(self, other: Dim) -> Option<Dim> {
        match (self.0, other.0) {
            (Repr::Constant(a), Repr::Constant(b)) => (a == b).then_some(self),
            (_, Repr::Constant(_)) | (Repr::Unknown, _) => Some(other),
            _ => Some(self),
        }
    }

    /// A value that the expression never falls below, if one can be shown.
    pub fn lower_bound(self) -> Option<i64> {
        let of_factor = |factor: &Factor| match factor {
            Factor::Symbol(_) => Some(1),
            Factor::Quotient(a, b) => {
                let (least, divisor) = (a.lower_bound()?, b.lower_bound()?);
                (least >= 0 && divisor > 0).then(|| b.constant().map_or(0, |b| least / b))
            }
            Factor::Min(a, b) => Some(a.lower_bound()?.min(b.lower_bound()?)),
            Factor::Max(a, b) => a.lower_bound().max(b.lower_bound()),
        };
        let of_term = |term: &Term| {
            term.factors.iter().try_fold(term.coefficient, |product, factor| {
                let least = of_factor(factor)?;
                (term.coefficient > 0 && least >= 0).then(|| product.saturating_mul(least))
            })
        };
        match self.0 {
            Repr::Constant(value) => Some(value),
            Repr::Sum(terms) => {
                terms.iter().try_fold(0i64, |sum, term| Some(sum.saturating_add(of_term(term)?)))
            }
            Repr::Unknown => None,
        }
    }

    /// Whether `self >= other` holds for every value of the symbols.
    pub fn surely_at_least(self, other: Dim) -> bool {
        (self - other).lower_bound().is_some_and(|least| least >= 0)
    }

    pub fn floor_div(self, divisor: Dim) -> Dim {
        match (self.0, divisor.0) {
            (Repr::Unknown, _) | (_, Repr::Unknown | Repr::Constant(0)) => return Dim::UNKNOWN,
            (Repr::Constant(a), Repr::Constant(b)) if b > 0 => return Dim::new(a.div_euclid(b)),
            (_, Repr::Constant(1)) => return self,
            _ if self == divisor => return Dim::ONE,
            (_, Repr::Constant(b)) if b < 0 => return (-self).floor_div(-divisor),
            _ => {}
        }
        // Terms that the divisor divides leave the quotient exactly.
        let (mut whole, mut rest) = (Vec::new(), Vec::new());
        let divisor_terms = divisor.terms();
        for term in self.terms() {
            match if let [only] = divisor_terms.as_slice() { term.divided(only) } else { None } {
                Some(quotient) => whole.push(quotient),
                None => rest.push(term),
            }
        }
        let rest = match Dim::of_terms(rest) {
            Dim::ZERO => Dim::ZERO,
            rest if rest == divisor => Dim::ONE,
            rest if rest.constant().is_some() && divisor.constant().is_some() => rest.floor_div(divisor),
            rest => match divisor.constant() {
                Some(divisor) => rest.over_constant(divisor),
                None => Dim::of_factor(Factor::Quotient(rest, divisor)),
            },
        };
        Dim::of_terms(whole) + rest
    }

    /// A quotient in lowest terms, so that each way of writing one size gives the same expression.
    fn over_constant(self, divisor: i64) -> Dim {
        fn gcd(a: i64, b: i64) -> i64 {
            if b == 0 { a.saturating_abs() } else { gcd(b, a.wrapping_rem(b)) }
        }
        let (constant, terms): (Vec<Term>, Vec<Term>) =
            self.terms().into_iter().partition(|term| term.factors.is_empty());
        let offset = constant.first().map_or(0, |term| term.coefficient);
        let common = terms.iter().fold(divisor, |common, term| gcd(common, term.coefficient));
        let reduced = terms.into_iter().map(|term| Term { coefficient: term.coefficient / common, ..term });
        let dividend = Dim::of_terms(reduced.collect()) + offset.rem_euclid(divisor) / common;
        Dim::of_factor(Factor::Quotient(dividend, (divisor / common).into())) + offset.div_euclid(divisor)
    }

    pub fn ceil_div(self, divisor: Dim) -> Dim {
        (self + divisor - 1).floor_div(divisor)
    }

    pub fn minimum(self, other: Dim) -> Dim {
        self.ordered(other).map_or_else(|| Dim::of_factor(Factor::Min(self, other)), |(low, _)| low)
    }

    pub fn maximum(self, other: Dim) -> Dim {
        self.ordered(other).map_or_else(|| Dim::of_factor(Factor::Max(self, other)), |(_, high)| high)
    }

    fn ordered(self, other: Dim) -> Option<(Dim, Dim)> {
        match () {
            _ if self == Dim::UNKNOWN || other == Dim::UNKNOWN => Some((Dim::UNKNOWN, Dim::UNKNOWN)),
            _ if self.surely_at_least(other) => Some((other, self)),
            _ => other.surely_at_least(self).then_some((self, other)),
        }
    }

    /// Replaces the symbols that `value_of` knows.
    pub fn substitute(self, value_of: &dyn Fn(&str) -> Option<Dim>) -> Dim {
        let Repr::Sum(terms) = self.0 else { return self };
        let of_factor = |factor: &Factor| match factor {
            Factor::Symbol(name) => value_of(name).unwrap_or_else(|| Dim::symbol(name)),
            Factor::Quotient(a, b) => a.substitute(value_of).floor_div(b.substitute(value_of)),
            Factor::Min(a, b) => a.substitute(value_of).minimum(b.substitute(value_of)),
            Factor::Max(a, b) => a.substitute(value_of).maximum(b.substitute(value_of)),
        };
        terms.iter().map(|term| term.factors.iter().map(of_factor).product::<Dim>() * term.coefficient).sum()
    }
}

impl Term {
    fn divided(&self, divisor: &Term) -> Option<Term> {
        let mut factors = self.factors.clone();
        for factor in &divisor.factors {
            factors.remove(factors.iter().position(|own| own == factor)?);
        }
        let exact = self.coefficient.checked_rem(divisor.coefficient)? == 0;
        exact.then(|| Term { factors, coefficient: self.coefficient / divisor.coefficient })
    }
}

impl From<i64> for Dim {
    fn from(value: i64) -> Dim {
        Dim::new(value)
    }
}

impl From<i32> for Dim {
    fn from(value: i32) -> Dim {
        Dim::new(value.into())
    }
}

impl From<usize> for Dim {
    fn from(value: usize) -> Dim {
        Dim::new(value.try_into().unwrap_or(i64::MAX))
    }
}

impl PartialEq<i64> for Dim {
    fn eq(&self, other: &i64) -> bool {
        self.0 == Repr::Constant(*other)
    }
}

// Constants saturate, so an absurd size stays absurd and meets the graph's size limit.
impl<T: Into<Dim>> Add<T> for Dim {
    type Output = Dim;
    fn add(self, other: T) -> Dim {
        match (self.0, other.into().0) {
            (Repr::Constant(a), Repr::Constant(b)) => Dim::new(a.saturating_add(b)),
            (_, other) => symbolic_sum(self, Dim(other)),
        }
    }
}

impl<T: Into<Dim>> Mul<T> for Dim {
    type Output = Dim;
    fn mul(self, other: T) -> Dim {
        match (self.0, other.into().0) {
            (Repr::Constant(a), Repr::Constant(b)) => Dim::new(a.saturating_mul(b)),
            (_, other) => symbolic_product(self, Dim(other)),
        }
    }
}

// Kept apart, so that arithmetic on constants is inlined and this is not.
#[cold]
fn symbolic_sum(a: Dim, b: Dim) -> Dim {
    match (a.0, b.0) {
        (_, Repr::Constant(0)) => a,
        (Repr::Constant(0), _) => b,
        (Repr::Unknown, _) | (_, Repr::Unknown) => Dim::UNKNOWN,
        _ => Dim::of_terms([a.terms(), b.terms()].concat()),
    }
}

#[cold]
fn symbolic_product(a: Dim, b: Dim) -> Dim {
    match (a.0, b.0) {
        (Repr::Constant(0), _) | (_, Repr::Constant(0)) => Dim::ZERO,
        (_, Repr::Constant(1)) => a,
        (Repr::Constant(1), _) => b,
        (Repr::Unknown, _) | (_, Repr::Unknown) => Dim::UNKNOWN,
        _ => {
            let products = a.terms().into_iter().flat_map(|a| {
                b.terms().into_iter().map(move |b| Term {
                    factors: [a.factors.clone(), b.factors].concat(),
                    coefficient: a.coefficient.saturating_mul(b.coefficient),
                })
            });
            Dim::of_terms(products.collect())
        }
    }
}

impl Neg for Dim {
    type Output = Dim;
    fn neg(self) -> Dim {
        self.mul(-1)
    }
}

impl<T: Into<Dim>> Sub<T> for Dim {
    type Output = Dim;
    fn sub(self, other: T) -> Dim {
        self.add(other.into().neg())
    }
}

impl Sum for Dim {
    fn sum<I: Iterator<Item = Dim>>(dims: I) -> Dim {
        dims.fold(Dim::ZERO, Add::add)
    }
}

impl Product for Dim {
    fn product<I: Iterator<Item = Dim>>(dims: I) -> Dim {
        dims.fold(Dim::ONE, Mul::mul)
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Factor::Symbol(name) => f.write_str(name),
            Factor::Quotient(a, b) => write!(f, "floordiv({a},{b})"),
            Factor::Min(a, b) => write!(f, "min({a},{b})"),
            Factor::Max(a, b) => write!(f, "max({a},{b})"),
        }
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms = match self.0 {
            Repr::Constant(value) => return write!(f, "{value}"),
            Repr::Unknown => return f.write_str("?"),
            Repr::Sum(terms) => terms,
        };
        for (index, term) in terms.iter().rev().enumerate() {
            f.write_str(if term.coefficient < 0 { "-" } else { ["+", ""][usize::from(index == 0)] })?;
            let size = term.coefficient.unsigned_abs();
            let number = (size != 1 || term.factors.is_empty()).then(|| size.to_string());
            let parts: Vec<String> =
                number.into_iter().chain(term.factors.iter().map(Factor::to_string)).collect();
            f.write_str(&parts.join("*"))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Dim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_expressions_are_equal() {
        let (b, n) = (Dim::symbol("b"), Dim::symbol("n"));
        assert_eq!((b + 1) * (b - 1), b * b - 1);
        assert_eq!((b * n * 6).floor_div(b * 2), n * 3);
        assert_eq!((b * 4 + 3).floor_div(Dim::new(2)), b * 2 + 1);
        assert_eq!((b * 2).maximum(b), b * 2);
        assert_eq!((n * 512 - 1).floor_div(Dim::new(1024)), (n + 1).floor_div(Dim::new(2)) - 1);
        assert_eq!((n * 2 - 1).to_string(), "2*n-1");
    }

    #[test]
    fn substitution_agrees_with_integer_arithmetic() {
        let b = Dim::symbol("b");
        let expression = ((b * 3 - 7).floor_div(Dim::new(2)) + b).maximum(Dim::new(4)).minimum(b * b);
        for value in 1..20i64 {
            let expected = ((value * 3 - 7).div_euclid(2) + value).max(4).min(value * value);
            assert_eq!(expression.substitute(&|_| Some(value.into())), expected);
        }
    }
}
