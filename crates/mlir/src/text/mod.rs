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

pub use types::elem_of;

use crate::dense::Data;
use crate::location::LocId;
use crate::syntax::{Expansion, Module, ValueId};
use memchr::memmem;
use rustc_hash::FxHashMap;
use skeleton::Skeleton;
use std::ops::Range;
use std::sync::Arc;
use stepdown_ir::{Attr, Graph, Result, Source};

struct Parser<'t> {
    skeleton: &'t Skeleton,
    /// Ends where the module does.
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
    Parser::parse(&skeleton, skeleton.start()..skeleton.text.len())
}

/// An attribute or a type that bytecode holds as text; opaque if it cannot be parsed.
pub fn parse_attr(text: &[u8]) -> Attr {
    let parsed = Skeleton::scan(Arc::new(text.to_vec()))
        .and_then(|skeleton| Parser::new(&skeleton, 0..skeleton.text.len()).attr());
    parsed.unwrap_or_else(|_| Attr::Opaque(String::from_utf8_lossy(text).into()))
}

/// One of several modules in a file.
pub struct Section {
    /// What the separator above it says, such as `IR Dump After CSE (cse)`.
    pub title: String,
    pub graph: Result<Graph>,
}

/// Reads a log of `--mlir-print-ir-after-all`, or any text whose modules are parted by `// -----`.
pub fn read_sections(source: Arc<dyn Source>) -> Result<Vec<Section>> {
    let skeleton = Skeleton::scan(source)?;
    let text = &skeleton.text[..];
    let separators = memmem::find_iter(text, "// -----").filter(|&at| at > 0 && text[at - 1] == b'\n');
    let bounds: Vec<usize> = [skeleton.start()].into_iter().chain(separators).chain([text.len()]).collect();
    let section = |bounds: &[usize]| {
        let first_line = text[bounds[0]..].split(|&byte| byte == b'\n').next()?;
        let title = String::from_utf8_lossy(first_line.strip_prefix(b"// -----").unwrap_or_default());
        let title = title.trim_matches(['/', '-', ' ', '\r']).to_owned();
        let module = Parser::parse(&skeleton, bounds[0]..bounds[1]);
        let is_blank = module.as_ref().is_ok_and(|module| module.ops.is_empty());
        (!is_blank).then(|| Section { title, graph: module.and_then(crate::build::graph) })
    };
    Ok(bounds.windows(2).filter_map(section).collect())
}

impl<'t> Parser<'t> {
    fn new(skeleton: &'t Skeleton, range: Range<usize>) -> Parser<'t> {
        Parser {
            skeleton,
            text: &skeleton.text[..range.end],
            position: 0,
            previous_end: 0,
            depth: 0,
            module: Module::default(),
            scopes: vec![FxHashMap::default()],
            aliases: FxHashMap::default(),
            location_aliases: FxHashMap::default(),
            resources: FxHashMap::default(),
            expansion: Expansion::for_bytes(range.len()),
        }
    }

    fn parse(skeleton: &'t Skeleton, range: Range<usize>) -> Result<Module> {
        let mut parser = Parser::new(skeleton, range.clone());
        // Resources come last in the file, and constants need them first.
        if let Some(found) = memmem::rfind(&parser.text[range.clone()], b"\n{-#") {
            parser.move_to(range.start + found + "\n{-#".len());
            parser.resource_entries()?;
            parser.expect("#-}")?;
        }
        parser.move_to(range.start);
        while parser.position < range.end {
            parser.top_level_item()?;
        }
        Ok(parser.module)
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
