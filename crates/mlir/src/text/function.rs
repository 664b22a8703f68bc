//! The short forms of modules and functions.

use super::Parser;
use super::ops::Param;
use crate::syntax::{Operation, function_type};
use stepdown_ir::{Attr, Attrs, Result, Type};

impl<'t> Parser<'t> {
    /// `module @name attributes {…} {…}`
    pub fn module_form(&mut self, op: &mut Operation) -> Result<()> {
        if self.at("@") {
            op.attrs.push("sym_name", Attr::Text(self.symbol()?));
        }
        self.keyword_attrs(op)?;
        op.regions.push(self.region(&[])?);
        Ok(())
    }

    /// `func.func private @name(%x: type {…}) -> (type {…}) attributes {…} {…}`
    pub fn function_form(&mut self, op: &mut Operation) -> Result<()> {
        while !self.at("@") {
            op.attrs.push("sym_visibility", Attr::Text(self.word("the function's `@name`")?.into()));
        }
        op.attrs.push("sym_name", Attr::Text(self.symbol()?));
        self.expect("(")?;
        let mut params = Vec::new();
        let inputs = self.list(")", |parser| {
            if !parser.at("%") {
                return parser.type_with_attrs();
            }
            let name = parser.sigil_name()?;
            parser.expect(":")?;
            let (ty, attrs) = parser.type_with_attrs()?;
            params.push(Param { name, ty: ty.clone(), loc: parser.optional_location()? });
            Ok((ty, attrs))
        })?;
        let outputs = match self.eat("->") {
            true if self.eat("(") => self.list(")", Parser::type_with_attrs)?,
            true => vec![(self.ty()?, Attr::Dict(Attrs::default()))],
            false => Vec::new(),
        };
        let ((input_types, input_attrs), (output_types, output_attrs)) =
            (inputs.into_iter().unzip(), outputs.into_iter().unzip());
        op.attrs.push("function_type", function_type(input_types, output_types));
        op.attrs.push("arg_attrs", Attr::List(input_attrs));
        op.attrs.push("res_attrs", Attr::List(output_attrs));
        self.keyword_attrs(op)?;
        if self.at("{") && !self.at("{-#") {
            op.regions.push(self.region(&params)?);
        } else if self.rest().is_empty() && !params.is_empty() {
            return Err(self.expected("the function's body"));
        }
        Ok(())
    }

    fn type_with_attrs(&mut self) -> Result<(Type, Attr)> {
        Ok((self.ty()?, Attr::Dict(if self.at("{") { self.dict()? } else { Attrs::default() })))
    }

    fn keyword_attrs(&mut self, op: &mut Operation) -> Result<()> {
        if self.eat_word("attributes") {
            op.attrs.0.extend(self.dict()?.0);
        }
        Ok(())
    }
}
