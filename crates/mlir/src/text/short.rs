//! What is particular to the short forms of StableHLO, MHLO, CHLO and Shardy.

use super::Parser;
use super::ops::Draft;
use crate::build::is_known;
use crate::location::LocId;
use crate::syntax::{Block, Operation, take_attr};
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs, Result, Sorting, Type};

/// The attribute that `key = …` sets in the op whose name, without the dialect, is `op`.
fn attr_name<'k>(op: &str, key: &'k str) -> &'k str {
    match (op, key) {
        ("transpose", "dims") => "permutation",
        ("reverse", "dims") => "dimensions",
        ("broadcast_in_dim" | "dynamic_broadcast_in_dim", "dims") => "broadcast_dimensions",
        ("iota" | "dynamic_iota", "dim") => "iota_dimension",
        ("concatenate" | "get_dimension_size" | "set_dimension_size", "dim") => "dimension",
        ("dynamic_slice", "sizes") => "slice_sizes",
        ("broadcast", "sizes") => "broadcast_sizes",
        ("pad", "low") => "edge_padding_low",
        ("pad", "high") => "edge_padding_high",
        ("pad", "interior") => "interior_padding",
        ("fft", "type") => "fft_type",
        ("fft", "length") => "fft_length",
        ("rng_bit_generator", "algorithm") => "rng_algorithm",
        ("rng", "distribution") => "rng_distribution",
        ("einsum" | "unary_einsum", "config") => "einsum_config",
        ("window", "stride") => "window_strides",
        ("window", "pad") => "padding",
        ("window", "lhs_dilate") => "lhs_dilation",
        ("window", "rhs_dilate") => "rhs_dilation",
        ("window", "reverse") => "window_reversal",
        _ => key,
    }
}

/// The name without its dialect, if that dialect is one whose short forms we know.
fn hlo_name(name: &str) -> &str {
    match name.split_once('.') {
        Some(("stablehlo" | "mhlo" | "chlo", name)) => name,
        _ => "",
    }
}

impl<'t> Parser<'t> {
    /// Reads the brackets of a slice or of a tuple index, and says whether it did.
    pub fn bracket_item(&mut self, draft: &mut Draft) -> Result<bool> {
        let attrs = &mut draft.op.attrs;
        match hlo_name(&draft.op.name) {
            "get_tuple_element" => {
                self.eat("[");
                attrs.push("index", Attr::Int(self.integer()?));
                self.expect("]")?;
            }
            "slice" => {
                self.eat("[");
                let ranges = self.list("]", |parser| {
                    let start = parser.integer()?;
                    parser.expect(":")?;
                    Ok([start, parser.integer()?, if parser.eat(":") { parser.integer()? } else { 1 }])
                })?;
                for (index, name) in ["start_indices", "limit_indices", "strides"].into_iter().enumerate() {
                    attrs
                        .push(name, Attr::List(ranges.iter().map(|range| Attr::Int(range[index])).collect()));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Anything in an op that is no operand, region, dictionary or type.
    pub fn short_item(&mut self, draft: &mut Draft<'t>) -> Result<()> {
        let name = draft.op.name.clone();
        let (hlo, word) = (hlo_name(&name), self.peek_word());
        let attrs = &mut draft.op.attrs;
        match (self.peek(), word) {
            (b'@', _) => {
                let key = match hlo {
                    "custom_call" => "call_target_name",
                    _ if name.ends_with("call") => "callee",
                    _ => "sym_name",
                };
                attrs.push(key, Attr::Symbol(self.symbol()?));
            }
            (b'"', _) if hlo == "composite" => attrs.push("name", Attr::Text(self.string()?)),
            (_, "dense" | "dense_resource" | "sparse") if draft.listed.is_none() => {
                let (value, ty) = match word {
                    "dense" => self.dense()?,
                    "dense_resource" => self.dense_resource()?,
                    _ => {
                        let start = self.position;
                        self.eat(word);
                        self.skip_brackets()?;
                        self.expect(":")?;
                        let ty = self.ty()?;
                        (Attr::Opaque(self.text_since(start)), ty)
                    }
                };
                draft.returned = Some(vec![ty]);
                attrs.push("value", value);
            }
            (_, "") => self.loose_item(draft)?,
            _ if self.look_ahead(|parser| parser.eat(word) && parser.at("=")) => {
                self.eat(word);
                self.eat("=");
                self.keyed_item(hlo, word, attrs)?;
            }
            (_, "wraps") => {
                self.eat(word);
                draft
                    .op
                    .regions
                    .push(Block { params: Vec::new(), ops: vec![self.nested(Parser::operation)?] });
            }
            (_, "applies") => {
                self.eat(word);
                draft.applies = Some(self.word("an op")?);
            }
            (_, "reducer") => {
                self.eat(word);
                let mut pairs = Vec::new();
                while self.eat("(") {
                    pairs.extend(self.list(")", Parser::param)?.into_iter().enumerate());
                }
                // Each pair holds one input's two parameters; the region takes all first ones first.
                pairs.order_by_key(|(index, _)| *index);
                draft.params = pairs.into_iter().map(|(_, param)| param).collect();
            }
            (_, "init") => {
                self.eat(word);
                self.expect(":")?;
                attrs.push(INTERLEAVED, Attr::Unit);
            }
            (_, "across" | "cond" | "do" | "attributes") => self.advance(word.len()),
            _ if hlo == "compare" => {
                let is_first = attrs.get("comparison_direction").is_none();
                attrs.push(
                    if is_first { "comparison_direction" } else { "compare_type" },
                    Attr::Keyword(word.into()),
                );
                self.eat(word);
            }
            (_, "to" | "into") if draft.listed.is_some() => {
                self.eat(word);
                draft.returned = Some(self.types()?);
            }
            _ => self.loose_item(draft)?,
        }
        Ok(())
    }

    /// The value after `key =`.
    fn keyed_item(&mut self, op: &str, key: &str, attrs: &mut Attrs) -> Result<()> {
        match (op, key) {
            ("dot_general", "batching_dims" | "contracting_dims") => {
                let role = key.trim_end_matches("_dims");
                attrs.push(format!("lhs_{role}_dimensions"), self.attr()?);
                self.expect("x")?;
                attrs.push(format!("rhs_{role}_dimensions"), self.attr()?);
            }
            ("convolution" | "dynamic_conv", "dim_numbers") => attrs.push(key, self.conv_layout()?),
            ("convolution" | "dynamic_conv", "window") => {
                let place = self.place();
                for (key, value) in self.dict()?.0 {
                    let name = attr_name("window", &key);
                    if name == &*key {
                        return Err(stepdown_ir::Error::input(format!("a window has no `{key}`")).at(place));
                    }
                    attrs.push(name, value);
                }
            }
            ("reduce_precision", "format") => {
                let format = self.peek_word();
                let bits = format.strip_prefix('e').and_then(|bits| bits.split_once('m'));
                let bits =
                    bits.and_then(|(exponent, mantissa)| exponent.parse().ok().zip(mantissa.parse().ok()));
                let (exponent, mantissa) = bits.ok_or_else(|| self.expected("a format such as `e5m10`"))?;
                attrs.push("exponent_bits", Attr::Int(exponent));
                attrs.push("mantissa_bits", Attr::Int(mantissa));
                self.eat(format);
            }
            _ if self.at("%") => {}
            _ => attrs.push(attr_name(op, key), self.untyped_attr()?),
        }
        Ok(())
    }

    /// A colon after it starts the op's types.
    fn untyped_attr(&mut self) -> Result<Attr> {
        let start = self.position;
        match self.peek() {
            b'-' | b'0'..=b'9' => self.number(false),
            b'"' => self.string().map(Attr::Text),
            b'#' => {
                self.sigil_name()?;
                if self.at("<") {
                    self.skip_brackets()?;
                }
                Ok(Attr::Opaque(self.text_since(start)))
            }
            _ => self.attr(),
        }
    }

    /// A token whose meaning only its dialect knows. It is kept to be shown.
    fn loose_item(&mut self, draft: &mut Draft) -> Result<()> {
        let start = self.position;
        let is_strict = !hlo_name(&draft.op.name).is_empty() && is_known(&draft.op.name);
        match self.peek() {
            _ if is_strict || self.rest().is_empty() => {
                return Err(self.expected("an operand, an attribute or a type"));
            }
            b'<' => self.skip_brackets()?,
            b'"' => _ = self.raw_string()?,
            b'#' | b'^' | b'!' => _ = self.sigil_name()?,
            b'=' | b'+' | b'*' | b'?' | b'|' | b'/' | b';' => self.advance(1),
            byte if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-') => {
                self.advance(
                    self.span(1, |byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte)).len(),
                );
            }
            _ => return Err(self.expected("an operand, an attribute or a type")),
        }
        let token = Attr::Text(self.text_since(start));
        match draft.op.attrs.0.last_mut() {
            Some((key, Attr::List(tokens))) if &**key == "syntax" => tokens.push(token),
            _ => draft.op.attrs.push("syntax", Attr::List(vec![token])),
        }
        Ok(())
    }

    /// Spells out `applies stablehlo.add`.
    pub fn apply_body(&mut self, draft: &mut Draft) {
        let op = &mut draft.op;

        let (Some(name), Some(&result)) = (draft.applies, op.results.first()) else { return };
        let scalar: Type = match &self.module.types[result] {
            Type::Tensor(tensor) => tensor.with_dims([]).into(),
            Type::Opaque(text) => {
                let elem = text
                    .trim_start_matches("tensor<")
                    .trim_start_matches(|c: char| "0123456789?*x".contains(c));
                Type::Opaque(Arc::from(format!("tensor<{elem}")))
            }
            other => other.clone(),
        };
        let [lhs, rhs, result] = [(); 3].map(|()| self.module.new_value(scalar.clone()));
        let inner = |name: &str, operands, results| Operation {
            operands,
            results,
            loc: op.loc,
            ..Operation::new(name, op.place)
        };
        let ops =
            vec![inner(name, vec![lhs, rhs], vec![result]), inner("func.return", vec![result], Vec::new())];
        op.regions.push(Block { params: vec![(lhs, LocId::default()), (rhs, LocId::default())], ops });
    }
}

/// Marks operands that were written as `(%input init: %initial)` pairs.
const INTERLEAVED: &str = "init:";

/// Puts all inputs of a reduction before its initial values.
pub fn order_operands(op: &mut Operation) {
    if take_attr(&mut op.attrs, INTERLEAVED).is_some() {
        let (inputs, initial) = (op.operands.iter().step_by(2), op.operands.iter().skip(1).step_by(2));
        op.operands = inputs.chain(initial).copied().collect();
    }
}
