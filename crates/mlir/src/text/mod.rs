//! The reader of MLIR text.

pub mod attrs;
mod cursor;
mod function;
mod literal;
mod locations;
mod ops;
mod short;
mod skeleton;
mod types;

pub use types::{elem_of, tensor_of};

use crate::dense::Data;
use crate::location::LocId;
use crate::syntax::{Expansion, Module, ValueId};
use memchr::memmem;
use rustc_hash::FxHashMap;
use skeleton::Skeleton;
use std::ops::Range;
use std::sync::Arc;
use stepdown_ir::{Attr, Result, Source};

struct Parser<'t> {
    skeleton: &'t Skeleton,

    text: &'t [u8],
    /// Always at the start of a token, or at the end.
    position: usize,
    /// Where the previous token ended.
    previous_end: usize,
    depth: usize,
    module: Module,
    /// The values of each name, by region, innermost last.
    scopes: Vec<FxHashMap<&'t str, Range<ValueId>>>,
    /// Attributes and types, by their name with its sigil.
    aliases: FxHashMap<&'t str, Attr>,
    location_aliases: FxHashMap<&'t str, LocId>,
    resources: FxHashMap<Arc<str>, Data>,
    expansion: Expansion,
}

pub fn parse(source: Arc<dyn Source>) -> Result<Module> {
    let skeleton = Skeleton::scan(source)?;
    Parser::new(&skeleton).file()
}

/// An attribute or a type that bytecode holds as text; opaque if it cannot be parsed.
pub fn parse_attr(text: &[u8]) -> Attr {
    let parsed = Skeleton::scan(Arc::new(text.to_vec())).and_then(|skeleton| Parser::new(&skeleton).attr());
    parsed.unwrap_or_else(|_| Attr::Opaque(String::from_utf8_lossy(text).into()))
}

impl<'t> Parser<'t> {
    fn new(skeleton: &'t Skeleton) -> Parser<'t> {
        Parser {
            skeleton,
            text: &skeleton.text,
            position: 0,
            previous_end: 0,
            depth: 0,
            module: Module::default(),
            scopes: vec![FxHashMap::default()],
            aliases: FxHashMap::default(),
            location_aliases: FxHashMap::default(),
            resources: FxHashMap::default(),
            expansion: Expansion::for_bytes(skeleton.text.len()),
        }
    }

    fn file(mut self) -> Result<Module> {
        // Resources come last in the file, and constants need them first.
        let starts_line =
            |&at: &usize| self.text[..at].iter().rfind(|byte| !b" \t".contains(byte)) == Some(&b'\n');
        if let Some(found) = memmem::rfind_iter(self.text, "{-#").find(starts_line) {
            self.move_to(found);
            self.top_level_item()?;
        }
        self.move_to(self.skeleton.start());
        while !self.rest().is_empty() {
            self.top_level_item()?;
        }
        Ok(self.module)
    }

    fn top_level_item(&mut self) -> Result<()> {
        if self.eat("{-#") {
            self.resource_entries()?;
            return self.expect("#-}");
        }
        if !matches!(self.peek(), b'#' | b'!') {
            let op = self.operation()?;
            self.module.ops.push(op);
            return Ok(());
        }
        let name = self.sigil_name()?;
        self.expect("=")?;
        if self.at_call("loc") {
            return self.location_alias(name);
        }
        let value = if name.starts_with('!') { Attr::Type(self.ty()?) } else { self.attr()? };
        self.aliases.insert(name, value);
        Ok(())
    }

    /// `dialect_resources: { builtin: { name: "0x…" } }`
    fn resource_entries(&mut self) -> Result<()> {
        /// Each blob starts with its alignment.
        const HEADER_BYTES: usize = 4;
        while !matches!(self.peek(), b'}' | b'#') {
            let key = self.key()?;
            self.expect(":")?;
            if self.eat("{") {
                self.nested(Parser::resource_entries)?;
                self.expect("}")?;
            } else if self.at("\"0x") {
                let data = self.hex_string(HEADER_BYTES)?;
                self.resources.insert(key, data);
            } else {
                self.attr()?;
            }
            self.eat(",");
        }
        Ok(())
    }
}
