//! Types.

use super::Parser;
use crate::parse_dim;
use stepdown_ir::{Attr, Dim, Elem, MAX_RANK, Result, TensorType, Type};

/// The element type that a scalar type stands for, if it can be computed with.
pub fn elem_of(ty: &Type) -> Option<Elem> {
    let Type::Opaque(name) = ty else { return None };
    // TensorFlow's quantized types are the integers that store them.
    if let Some((sign, bits)) = name.strip_prefix("!tf_type.q").and_then(|name| name.split_once("int")) {
        return Elem::from_name(&format!("{sign}i{bits}"));
    }
    Elem::from_name(name.strip_prefix('s').filter(|name| name.starts_with('i')).unwrap_or(name))
}

/// A tensor of the elements that a scalar type stands for, if they can be computed with.
pub fn tensor_of(elem: &Type, dims: &[Dim]) -> Result<Option<TensorType>> {
    match (elem_of(elem), elem) {
        (Some(elem), _) => Ok(Some(TensorType::new(elem, dims.iter().copied()))),
        (_, Type::Opaque(name)) => crate::quant::tensor_type(name, dims),
        _ => Ok(None),
    }
}

fn is_type_name(word: &str) -> bool {
    let sized = |prefix: &&str| {
        word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    matches!(word, "tensor" | "tuple" | "complex" | "memref" | "vector" | "index" | "none")
        || ["i", "si", "ui", "f", "bf", "tf"].iter().any(sized)
}

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        self.at("!") || is_type_name(self.peek_word())
    }

    pub fn ty(&mut self) -> Result<Type> {
        self.nested(|parser| {
            let start = parser.position;
            if parser.eat("tensor<") {
                if let Some(tensor) = parser.tensor_type()? {
                    return Ok(tensor.into());
                }
            } else if parser.eat("tuple<") {
                return Ok(Type::Tuple(parser.list(">", Parser::ty)?.into()));
            } else if parser.at("(") {
                parser.function_type()?;
            } else if parser.at_type() {
                let name = if parser.at("!") { parser.sigil_name()? } else { parser.word("a type")? };
                if let Some(alias) = parser.aliases.get(name)
                    && let Attr::Type(ty) = parser.expansion.copy(alias)?
                {
                    return Ok(ty);
                }
                if parser.at("<") && parser.is_adjacent() {
                    parser.skip_brackets()?;
                }
            } else {
                return Err(parser.expected("a type"));
            }
            let text = parser.text_since(start);
            Ok(Type::Opaque(if &*text == "!mhlo.token" { "!stablehlo.token".into() } else { text }))
        })
    }

    /// The rest of a tensor type. `None` if it has no rank, or elements of another type.
    fn tensor_type(&mut self) -> Result<Option<TensorType>> {
        let is_ranked = !self.eat("*x");
        let mut dims = Vec::new();
        while let Some(dim) = self.dim()? {
            if dims.len() == MAX_RANK {
                return Err(self.error(format!("a tensor has more than {MAX_RANK} axes")));
            }
            dims.push(dim);
            self.expect("x")?;
        }
        if self.eat("f32>") {
            return Ok(is_ranked.then(|| TensorType::new(Elem::F32, dims)));
        }
        let (place, elem) = (self.place(), self.ty()?);
        // An encoding, such as bounds on the sizes, does not change what is computed.
        if self.eat(",") {
            self.attr()?;
        }
        self.expect(">")?;
        if is_ranked { tensor_of(&elem, &dims).map_err(|error| error.at(place)) } else { Ok(None) }
    }

    fn dim(&mut self) -> Result<Option<Dim>> {
        match self.peek() {
            b'?' => Ok(self.eat("?").then_some(Dim::UNKNOWN)),
            b'{' => self.size_expression("{", "}").map(Some),
            b'0'..=b'9' => {
                let digits = self.span(0, |byte| byte.is_ascii_digit());
                let size = digits.parse().map_err(|_| self.error("this size is too large"))?;
                self.advance(digits.len());
                Ok(Some(Dim::new(size)))
            }
            _ => Ok(None),
        }
    }

    pub fn size_expression(&mut self, open: &str, close: &str) -> Result<Dim> {
        self.expect(open)?;
        let text = self.span(0, |byte| !matches!(byte, b'}' | b'>' | b'\n'));
        let dim = parse_dim(text).ok_or_else(|| self.expected("a size such as `2*b`"))?;
        self.advance(text.len());
        self.expect(close)?;
        Ok(dim)
    }

    /// `(a, b) -> c`
    pub fn function_type(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        self.expect("(")?;
        let params = self.list(")", Parser::ty)?;
        self.expect("->")?;
        Ok((params, if self.eat("(") { self.list(")", Parser::ty)? } else { vec![self.ty()?] }))
    }

    /// Types parted by commas, in parentheses or not.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        if self.eat("(") {
            return self.list(")", Parser::ty);
        }
        let mut types = vec![self.ty()?];
        while self.look_ahead(|parser| parser.eat(",") && parser.at_type()) {
            self.eat(",");
            types.push(self.ty()?);
        }
        Ok(types)
    }
}
