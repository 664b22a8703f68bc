//! Ops and regions.
//!
//! One grammar covers the generic form and every short one: after its name, an op is a run of
//! operands, attributes, regions and types in any order. That also reads dialects we do not know.

use super::Parser;
use crate::location::LocId;
use crate::syntax::{Block, Operation, ValueId, is_terminator};
use std::sync::Arc;
use stepdown_ir::{Attr, Error, Result, Type};

pub struct Param<'t> {
    pub name: &'t str,
    pub ty: Type,
    pub loc: LocId,
}

/// An op while it is being read.
pub struct Draft<'t> {
    pub op: Operation,
    /// The parameters of the regions to come.
    pub params: Vec<Param<'t>>,
    /// The op that is the whole of its region.
    pub applies: Option<&'t str>,
    /// The types after the colon, and those after the arrow.
    pub listed: Option<Vec<Type>>,
    pub returned: Option<Vec<Type>>,
    /// Whether `listed` is in parentheses.
    is_functional: bool,
    open_brackets: usize,
}

impl Draft<'_> {
    fn is_typed(&self) -> bool {
        self.listed.is_some() || self.returned.is_some()
    }

    fn result_types(&mut self, count: usize) -> Option<Vec<Type>> {
        let Some(mut listed) = self.listed.take().filter(|_| self.returned.is_none()) else {
            // An unknown syntax may leave some types unsaid.
            let mut types = self.returned.take().unwrap_or_default();
            if types.len() < count && !crate::build::is_known(&self.op.name) {
                types.resize(count, Type::Opaque("none".into()));
            }
            return (types.len() == count).then_some(types);
        };
        match listed.len().checked_sub(count) {
            Some(others) => Some(listed.split_off(others)),
            None => (listed.len() == 1).then(|| vec![listed[0].clone(); count]),
        }
    }
}

impl<'t> Parser<'t> {
    pub fn operation(&mut self) -> Result<Operation> {
        let place = self.place();
        let names = if self.at("%") { self.result_names()? } else { Vec::new() };
        let is_generic = self.at("\"");
        let op = Operation::new(self.op_name()?, place);
        let (params, applies, listed, returned, is_functional, open_brackets) = Default::default();
        let mut draft = Draft { op, params, applies, listed, returned, is_functional, open_brackets };
        match &*draft.op.name {
            "builtin.module" if !is_generic => self.module_form(&mut draft.op)?,
            _ if draft.op.is_function() && !is_generic => self.function_form(&mut draft.op)?,
            _ => {
                while !self.op_ends(&draft) {
                    self.op_item(&mut draft)?;
                }
            }
        }
        draft.op.loc = self.optional_location()?;
        super::short::order_operands(&mut draft.op);
        self.check_operand_types(&draft).map_err(|error| error.at(place))?;

        let mut count = names.iter().map(|(_, count)| count).sum();
        if names.is_empty() && draft.is_functional {
            count = draft.returned.as_ref().map_or(0, Vec::len);
        } else if names.is_empty() {
            draft.returned = None;
        }
        let wrong_count =
            || Error::input(format!("this op names {count} results, and must give a type for each"));
        let types = draft.result_types(count).ok_or_else(|| wrong_count().at(place))?;
        let mut first = self.module.types.len();
        draft.op.results = types.into_iter().map(|ty| self.module.new_value(ty)).collect();
        for (name, count) in names {
            self.define(name, first, count).map_err(|error| error.at(place))?;
            first += count;
        }
        self.apply_body(&mut draft);
        Ok(draft.op)
    }

    /// `%a, %b:2 =`
    fn result_names(&mut self) -> Result<Vec<(&'t str, usize)>> {
        // Each value takes at least a byte to declare or use.
        let mut limit = self.text.len().saturating_sub(self.module.types.len());
        self.list("=", |parser| {
            let name = parser.value_name()?;
            let count = if parser.eat(":") { parser.integer()? } else { 1 };
            let count = usize::try_from(count).ok().filter(|count| (1..=limit).contains(count));
            limit -= count.unwrap_or(0);
            Ok((name, count.ok_or_else(|| parser.error("this number of results is not possible"))?))
        })
    }

    fn value_name(&mut self) -> Result<&'t str> {
        if self.at("%") { self.sigil_name() } else { Err(self.expected("a `%` name")) }
    }

    fn op_name(&mut self) -> Result<Arc<str>> {
        if self.at("\"") {
            return self.string();
        }
        let name = match self.peek_word() {
            "module" => "builtin.module",
            "func" => "func.func",
            "call" => "func.call",
            "return" => "func.return",
            name if name.contains('.') => name,
            _ => return Err(self.expected("an op")),
        };
        self.word("an op").map(|_| name.into())
    }

    fn at_op(&mut self) -> bool {
        match self.peek_word() {
            "" if self.at("%") => self.look_ahead(|parser| {
                // Failing is the common case, so this builds no error.
                while parser.at("%") && parser.sigil_name().is_ok() {
                    if parser.eat(":") {
                        parser.advance(parser.span(0, |byte| byte.is_ascii_digit()).len());
                    }
                    if !parser.eat(",") {
                        return parser.at("=");
                    }
                }
                false
            }),
            "" => matches!(self.peek(), b'"' | b'^' | b'#'),
            word => word.contains('.') || matches!(word, "return" | "call" | "module" | "func"),
        }
    }

    fn op_ends(&mut self, draft: &Draft) -> bool {
        match self.peek() {
            _ if draft.open_brackets > 0 => false,
            0 | b'}' => true,
            b'l' if self.at_call("loc") => true,
            _ if self.text[..self.previous_end].ends_with(b",") => false,
            _ if !draft.is_typed() => self.on_new_line() && (self.at("{-#") || self.at_op()),
            _ if self.at("->") || matches!(self.peek_word(), "cond" | "do" | "reducer" | "attributes") => {
                false
            }
            _ => self.on_new_line() || self.at_op(),
        }
    }

    fn op_item(&mut self, draft: &mut Draft<'t>) -> Result<()> {
        match self.peek() {
            b'%' => self.value_item(draft)?,
            b',' => self.advance(1),
            b'(' => {
                self.advance(1);
                draft.open_brackets += 1;
            }
            b')' | b']' if draft.open_brackets > 0 => {
                self.advance(1);
                draft.open_brackets -= 1;
            }
            b'[' if !self.bracket_item(draft)? => {
                self.advance(1);
                draft.open_brackets += 1;
            }
            b'[' => {}
            b'{' if self.at_dict(draft) => draft.op.attrs.0.extend(self.dict()?.0),
            b'{' => draft.op.regions.push(self.region(&draft.params)?),
            b'<' if self.eat("<{") => {
                self.move_to(self.previous_end - 1);
                draft.op.attrs.0.extend(self.dict()?.0);
                self.expect(">")?;
            }
            b':' => {
                self.advance(1);
                let is_functional = self.at("(");
                let types = self.types()?;
                if draft.open_brackets == 0 {
                    (draft.listed, draft.is_functional) = (Some(types), is_functional);
                }
            }
            b'-' if self.eat("->") => draft.returned = Some(self.types()?),
            _ => self.short_item(draft)?,
        }
        Ok(())
    }

    fn at_dict(&mut self, draft: &Draft) -> bool {
        self.look_ahead(|parser| {
            parser.advance(1);
            if parser.at("}") {
                return draft.open_brackets == 0;
            }
            !parser.at("%")
                && parser.key().is_ok_and(|key| !is_terminator(&key))
                && matches!(parser.peek(), b'=' | b',' | b'}')
        })
    }

    /// An operand, `%param = %operand` or `%param: type`.
    fn value_item(&mut self, draft: &mut Draft<'t>) -> Result<()> {
        let (name, next) = self.look_ahead(|parser| parser.sigil_name().map(|name| (name, parser.peek())))?;
        let declares = next == b':' && draft.open_brackets > 0 && self.lookup(name).is_none();
        if declares {
            draft.params.push(self.param()?);
        } else if next == b'=' {
            self.advance(name.len());
            self.eat("=");
            let mut ty = Type::Opaque("index".into());
            if self.at("%") {
                let initial = self.value()?;
                ty = self.module.types[initial].clone();
                draft.op.operands.push(initial);
            }
            draft.params.push(Param { name, ty, loc: LocId::default() });
        } else {
            draft.op.operands.push(self.value()?);
        }
        Ok(())
    }

    pub fn param(&mut self) -> Result<Param<'t>> {
        let name = self.value_name()?;
        self.expect(":")?;
        Ok(Param { name, ty: self.ty()?, loc: self.optional_location()? })
    }

    fn lookup(&self, name: &str) -> Option<std::ops::Range<ValueId>> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)).cloned()
    }

    fn define(&mut self, name: &'t str, first: ValueId, count: usize) -> Result<()> {
        match self.scopes.last_mut().and_then(|scope| scope.insert(name, first..first + count)) {
            Some(_) => Err(Error::input(format!("`{name}` is defined twice"))),
            None => Ok(()),
        }
    }

    fn value(&mut self) -> Result<ValueId> {
        let start = self.position;
        let name = self.sigil_name()?;
        let index = if self.is_adjacent() && self.eat("#") { self.integer()? } else { 0 };
        let value = self.lookup(name).and_then(|mut values| values.nth(index.try_into().ok()?));
        value.ok_or_else(|| {
            Error::input(format!("`{}` is not defined", self.text_since(start)))
                .at(self.skeleton.place(start))
        })
    }

    fn check_operand_types(&self, draft: &Draft) -> Result<()> {
        let listed =
            draft.listed.iter().flatten().filter(|_| draft.is_functional && draft.returned.is_some());
        for (index, (listed, &operand)) in listed.zip(&draft.op.operands).enumerate() {
            let actual = &self.module.types[operand];
            if let (Type::Tensor(a), Type::Tensor(b)) = (listed, actual)
                && a.meet(b).is_none()
                && draft.listed.as_ref().is_some_and(|listed| listed.len() == draft.op.operands.len())
            {
                return Err(Error::input(format!(
                    "operand {index} is a {actual}, not the declared {listed}"
                )));
            }
        }
        Ok(())
    }

    pub fn region(&mut self, params: &[Param<'t>]) -> Result<Block> {
        self.expect("{")?;
        self.scopes.push(Default::default());
        let mut block = Block { params: self.define_params(params)?, ops: Vec::new() };
        while !self.eat("}") {
            if !self.at("^") {
                block.ops.push(self.nested(Parser::operation)?);
                continue;
            }
            let place = self.place();
            let label = self.sigil_name()?;
            let params = if self.eat("(") { self.list(")", Parser::param)? } else { Vec::new() };
            self.expect(":")?;
            let params = self.define_params(&params)?;
            if block.ops.is_empty() {
                block.params.extend(params);
            } else {
                let mut op = Operation::label(&params, place);
                op.attrs.push("label", Attr::Text(label.into()));
                block.ops.push(op);
            }
        }
        self.scopes.pop();
        Ok(block)
    }

    fn define_params(&mut self, params: &[Param<'t>]) -> Result<Vec<(ValueId, LocId)>> {
        let define = |param: &Param<'t>| {
            let value = self.module.new_value(param.ty.clone());
            self.define(param.name, value, 1).map_err(|error| error.at(self.place()))?;
            Ok((value, param.loc))
        };
        params.iter().map(define).collect()
    }
}
