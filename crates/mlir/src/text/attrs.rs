//! Attributes.

use super::Parser;
use crate::syntax::function_type;
use stepdown_ir::{Attr, Attrs, Result};

/// The prefix of each operand's attributes, and the letters for its two axes that are not spatial.
pub const CONV_LAYOUT: [(&str, [(&str, &str); 2]); 3] = [
    ("input", [("b", "batch"), ("f", "feature")]),
    ("kernel", [("i", "input_feature"), ("o", "output_feature")]),
    ("output", [("b", "batch"), ("f", "feature")]),
];

impl Parser<'_> {
    pub fn attr(&mut self) -> Result<Attr> {
        self.nested(|parser| match parser.peek() {
            b'[' => {
                parser.eat("[");
                parser.list("]", Parser::attr).map(Attr::List)
            }
            b'{' => parser.dict().map(Attr::Dict),
            // Bytecode in a string, as `tf.XlaCallModule` holds it.
            b'"' if parser.at("\"ML\\EFR") => {
                let bytes = parser.string_bytes()?;
                Ok(Attr::Tensor(stepdown_ir::Weight::dense(stepdown_ir::Tensor::new(
                    stepdown_ir::Elem::U8,
                    [bytes.len()],
                    bytes,
                ))))
            }
            b'"' => {
                let text = parser.string()?;
                parser.optional_type().map(|()| Attr::Text(text))
            }
            b'@' => {
                let mut name = parser.symbol()?;
                while parser.eat("::") {
                    name = parser.symbol()?;
                }
                Ok(Attr::Symbol(name))
            }
            b'-' | b'0'..=b'9' => parser.number(true),
            b'#' => parser.dialect_attr(),
            b'(' => parser.function_type().map(|(params, results)| function_type(params, results)),
            b'<' => {
                let start = parser.position;
                parser.skip_brackets().map(|()| Attr::Opaque(parser.text_since(start)))
            }
            _ if parser.at_type() => parser.ty().map(Attr::Type),
            _ => parser.word_attr(),
        })
    }

    fn optional_type(&mut self) -> Result<()> {
        if self.eat(":") { self.ty().map(drop) } else { Ok(()) }
    }

    pub fn dict(&mut self) -> Result<Attrs> {
        self.expect("{")?;
        self.entries("}")
    }

    fn entries(&mut self, close: &str) -> Result<Attrs> {
        let entry = |parser: &mut Self| {
            let key = parser.key()?;
            let value = match parser.eat("=") {
                true if &*key == "dim_numbers" && parser.at("[") => parser.conv_layout()?,
                true => parser.attr()?,
                false => Attr::Unit,
            };
            Ok((key, value))
        };
        self.list(close, entry).map(Attrs)
    }

    fn word_attr(&mut self) -> Result<Attr> {
        match self.peek_word() {
            "dense" => return Ok(self.dense()?.0),
            "dense_resource" => return Ok(self.dense_resource()?.0),
            _ => {}
        }
        let start = self.position;
        Ok(match self.word("an attribute")? {
            "true" => Attr::Bool(true),
            "false" => Attr::Bool(false),
            "unit" => Attr::Unit,
            "array" => {
                self.expect("<")?;
                self.ty()?;
                self.eat(":");
                Attr::List(self.list(">", Parser::attr)?)
            }
            _ if self.is_adjacent() && matches!(self.peek(), b'<' | b'(' | b'[') => {
                while self.is_adjacent() && matches!(self.peek(), b'<' | b'(' | b'[') {
                    self.skip_brackets()?;
                }
                self.optional_type()?;
                Attr::Opaque(self.text_since(start))
            }
            word => Attr::Keyword(word.into()),
        })
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        let (start, place) = (self.position, self.place());
        let name = self.sigil_name()?;
        if let Some(alias) = self.aliases.get(name) {
            return self.expansion.copy(alias).map_err(|error| error.at(place));
        }
        let (dialect, kind) = name.split_once('.').unwrap_or((name, ""));
        let is_hlo = matches!(dialect, "#stablehlo" | "#mhlo" | "#chlo");
        match kind {
            _ if name == "#dim" => return self.size_expression("<", ">").map(Attr::Dim),
            "conv" | "dot" | "gather" | "scatter" if is_hlo => {
                self.expect("<")?;
                if !self.at("[") {
                    self.eat_word("raw");
                    return self.entries(">").map(Attr::Dict);
                }
                let layout = self.conv_layout()?;
                return self.expect(">").map(|()| layout);
            }
            _ if self.at("<") => self.skip_brackets()?,
            _ => {}
        }
        let text = self.text_since(start);
        // `#stablehlo<comparison_direction GT>`, in quotes in old files.
        let words: Vec<&str> = text.trim_end_matches(['>', '"', ' ']).split_whitespace().collect();
        if let ([_, case], true) = (&words[..], is_hlo && kind.is_empty()) {
            return Ok(Attr::Keyword((*case).into()));
        }
        self.optional_type().map(|()| Attr::Opaque(self.text_since(start)))
    }

    /// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`, as a dictionary.
    pub fn conv_layout(&mut self) -> Result<Attr> {
        let mut attrs = Attrs::default();
        for ((operand, letters), separator) in CONV_LAYOUT.into_iter().zip(["", "x", "->"]) {
            self.expect(separator)?;
            let error = self.error(format!(
                "the {operand} layout must name `{}`, `{}` and each spatial axis from 0 once",
                letters[0].0, letters[1].0
            ));
            self.expect("[")?;
            let labels = self.list("]", |parser| {
                let label = parser.span(0, |byte| byte.is_ascii_alphanumeric());
                parser.advance(label.len());
                Ok(label)
            })?;
            let axis = |label: &str| {
                let axis = labels.iter().take(stepdown_ir::MAX_RANK).position(|&other| other == label);
                axis.map(|axis| Attr::Int(axis as i64)).ok_or_else(|| error.clone())
            };
            for (letter, role) in letters {
                attrs.push(format!("{operand}_{role}_dimension"), axis(letter)?);
            }
            let spatial = (0..labels.len() - 2).map(|index| axis(&index.to_string()));
            attrs.push(format!("{operand}_spatial_dimensions"), Attr::List(spatial.collect::<Result<_>>()?));
        }
        Ok(Attr::Dict(attrs))
    }
}
