//! `loc(…)` and its aliases.

use super::Parser;
use crate::location::{Loc, LocId};
use stepdown_ir::{Result, SourceLine};

impl<'t> Parser<'t> {
    pub fn optional_location(&mut self) -> Result<LocId> {
        if !self.at_call("loc") {
            return Ok(LocId::default());
        }
        self.eat("loc");
        self.eat("(");
        let loc = self.location()?;
        self.expect(")").map(|()| loc)
    }

    pub fn location_alias(&mut self, name: &'t str) -> Result<()> {
        let (alias, loc) = (self.aliased_location(name), self.optional_location()?);
        self.module.locations.define(alias, Loc::Fused(vec![loc]));
        Ok(())
    }

    fn aliased_location(&mut self, name: &'t str) -> LocId {
        *self.location_aliases.entry(name).or_insert_with(|| self.module.locations.reserve())
    }

    fn location(&mut self) -> Result<LocId> {
        let loc = if self.at("#") {
            return self.sigil_name().map(|name| self.aliased_location(name));
        } else if self.eat_word("unknown") {
            return Ok(LocId::default());
        } else if self.eat_word("callsite") {
            self.expect("(")?;
            let callee = self.nested(Parser::location)?;
            self.expect("at")?;
            let caller = self.nested(Parser::location)?;
            self.expect(")")?;
            Loc::CallSite(callee, caller)
        } else if self.eat_word("fused") {
            if self.at("<") {
                self.skip_brackets()?;
            }
            self.expect("[")?;
            Loc::Fused(self.list("]", |parser| parser.nested(Parser::location))?)
        } else {
            let name = self.string()?;
            if self.eat(":") {
                let (line, column) = (self.integer()? as u32, self.optional_column()?);
                if self.eat_word("to") {
                    if !self.at(":") {
                        self.integer()?;
                    }
                    self.optional_column()?;
                }
                Loc::File(SourceLine { file: name, line, column })
            } else if self.eat("(") {
                let child = self.nested(Parser::location)?;
                self.expect(")")?;
                Loc::Named(name, child)
            } else {
                Loc::Named(name, LocId::default())
            }
        };
        Ok(self.module.locations.add(loc))
    }

    fn optional_column(&mut self) -> Result<u32> {
        Ok(if self.eat(":") { self.integer()? as u32 } else { 0 })
    }
}
