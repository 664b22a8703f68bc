//! Numbers and dense constants.

use super::Parser;
use super::types::elem_of;
use crate::dense::{self, Data};
use stepdown_ir::{Attr, Elem, Real, Recipe, Result, Scalar, Tensor, TensorType, Type, Weight};

fn integer(token: &str) -> Option<i128> {
    let (sign, digits) = token.strip_prefix('-').map_or((1, token), |digits| (-1, digits));
    let size = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
    size.ok().map(|size| sign * i128::from(size))
}

/// A float that is written in hexadecimal is its bit pattern.
fn bits_of(token: &str, elem: Elem) -> Option<u64> {
    let span = 1i128 << elem.bits();
    match token {
        "true" | "false" if elem == Elem::Bool => Some((token == "true").into()),
        _ if !elem.is_float() || token.starts_with("0x") => integer(token)
            .filter(|value| (-span / 2..span).contains(value))
            .map(|value| value.rem_euclid(span) as u64),
        _ if elem == Elem::F32 => token.parse::<f32>().ok().map(|value| value.to_bits().into()),
        _ => token.parse().ok().map(|value| Scalar::Float(value).to_bits(elem)),
    }
}

impl<'t> Parser<'t> {
    fn number_token(&self) -> &'t str {
        self.span(0, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-'))
    }

    pub fn integer(&mut self) -> Result<i64> {
        let token = self.number_token();
        let value = integer(token).and_then(|value| value.try_into().ok());
        let value = value.ok_or_else(|| self.expected("an integer"))?;
        self.advance(token.len());
        Ok(value)
    }

    /// A number, with its type if `typed` allows one.
    pub fn number(&mut self, typed: bool) -> Result<Attr> {
        let (start, token) = (self.position, self.number_token());
        self.advance(token.len());
        let elem = if typed && self.eat(":") { elem_of(&self.ty()?) } else { None };
        let value = match (elem, integer(token)) {
            (Some(Elem::Bool), Some(value)) => Some(Attr::Bool(value != 0)),
            (Some(elem), _) if elem.is_float() => {
                bits_of(token, elem).map(|bits| Attr::Float(Real(Scalar::from_bits(elem, bits).to_f64())))
            }
            (_, Some(value)) => Some(Attr::Int(value as i64)),
            _ => token.parse().ok().map(|value| Attr::Float(Real(value))),
        };
        value.ok_or_else(|| {
            self.move_to(start);
            self.expected("a number")
        })
    }

    /// `dense<…> : type`. The type comes last, and says how to read the rest.
    pub fn dense(&mut self) -> Result<(Attr, Type)> {
        const MAX_SHOWN: usize = 200;
        let (start, place) = (self.position, self.place());
        self.eat_word("dense");
        let bracket = self.position;
        match memchr::memchr2(b'>', b'"', self.rest()).filter(|&end| self.rest()[end] == b'>') {
            Some(end) => self.advance(end + 1),
            None => self.skip_brackets()?,
        }
        self.expect(":")?;
        let ty = self.ty()?;
        let Some(tensor) = ty.as_tensor().cloned().or_else(|| Some(dense::widened(&ty)?.0)) else {
            let is_short = self.position - start <= MAX_SHOWN;
            let text = if is_short { self.text_since(start) } else { dense::elided(&ty).into() };
            return Ok((Attr::Opaque(text), ty));
        };
        let read = |parser: &mut Self| {
            parser.move_to(bracket);
            parser.expect("<")?;
            let attr = match parser.at("\"0x") {
                true => dense::attr(&ty, parser.hex_string(0)?)?,
                false => Attr::Tensor(parser.literal(&tensor)?),
            };
            parser.expect(">").map(|()| attr)
        };
        Ok((self.look_ahead(read).map_err(|error: stepdown_ir::Error| error.at(place))?, ty))
    }

    /// `dense_resource<name> : type`
    pub fn dense_resource(&mut self) -> Result<(Attr, Type)> {
        let place = self.place();
        self.expect("dense_resource<")?;
        let name = self.key()?;
        self.expect(">")?;
        self.expect(":")?;
        let data = self.resources.get(&name).cloned().unwrap_or(Data::Elided);
        let ty = self.ty()?;
        Ok((dense::attr(&ty, data).map_err(|error| error.at(place))?, ty))
    }

    fn literal(&mut self, ty: &TensorType) -> Result<Weight> {
        let (shape, count) = dense::static_shape(ty)?;
        let mut bits = Vec::new();
        if self.at("[") {
            self.elements(ty, &shape, &mut bits)?;
        } else if count > 0 || !self.at(">") {
            let bits = self.element(ty.elem)?;
            if count > 0 {
                return Ok(Weight::new(ty.elem, shape, Recipe::Splat(bits)));
            }
        }
        Ok(Weight::dense(Tensor::from_bits(ty.elem, shape, bits)))
    }

    fn elements(&mut self, ty: &TensorType, shape: &[usize], bits: &mut Vec<u64>) -> Result<()> {
        let Some((&size, inner)) = shape.split_first() else {
            bits.push(self.element(ty.elem)?);
            return Ok(());
        };
        let start = self.position;
        self.expect("[")?;
        let length = self.list("]", |parser| parser.elements(ty, inner, bits))?.len();
        if length != size {
            self.move_to(start);
            return Err(self.error(format!("this list has {length} entries, but {ty} needs {size}")));
        }
        Ok(())
    }

    fn element(&mut self, elem: Elem) -> Result<u64> {
        if elem == Elem::C64 {
            self.expect("(")?;
            let re = self.element(Elem::F32)?;
            self.expect(",")?;
            let im = self.element(Elem::F32)?;
            return self.expect(")").map(|()| im << 32 | re);
        }
        let token = self.number_token();
        let bits = bits_of(token, elem).ok_or_else(|| self.expected(&format!("a value of type {elem}")))?;
        self.advance(token.len());
        Ok(bits)
    }
}
