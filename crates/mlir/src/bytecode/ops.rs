//! Ops, blocks and regions.

use super::Decoder;
use super::file::OpName;
use super::stream::Stream;
use crate::build::is_known;
use crate::location::LocId;
use crate::syntax::{Block, Operation, ValueId};
use rustc_hash::FxHashMap;
use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use stepdown_ir::{Attr, Attrs, Error, Result, Type};

const HAS_ATTRS: u8 = 0x01;
const HAS_RESULTS: u8 = 0x02;
const HAS_OPERANDS: u8 = 0x04;
const HAS_SUCCESSORS: u8 = 0x08;
const HAS_REGIONS: u8 = 0x10;
const HAS_USE_LISTS: u8 = 0x20;
const HAS_PROPERTIES: u8 = 0x40;

static LAYOUTS: LazyLock<FxHashMap<&str, Vec<Vec<&str>>>> = LazyLock::new(|| {
    let mut layouts = FxHashMap::<_, Vec<_>>::default();
    for line in include_str!("properties.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        if let Some(op) = words.next() {
            layouts.entry(op).or_default().push(words.collect());
        }
    }
    layouts
});

/// `vhlo.add_v1` is `stablehlo.add`. A version newer than we know keeps its name, and stays opaque.
fn unversioned(name: &Arc<str>, has_attrs: bool) -> Arc<str> {
    let versioned = name.strip_prefix("vhlo.").and_then(|name| name.rsplit_once("_v"));
    match versioned.filter(|&(_, version)| LAYOUTS.contains_key(&**name) || version == "1" && !has_attrs) {
        Some((op @ ("func" | "call" | "return"), _)) => format!("func.{op}").into(),
        Some((op, _)) => format!("stablehlo.{op}").into(),
        None => name.clone(),
    }
}

/// VHLO has no optional attributes; it spells out that they are absent.
fn is_absent(attr: &Attr) -> bool {
    match attr {
        Attr::List(items) => items.is_empty(),
        Attr::Type(Type::Opaque(name)) => &**name == "none",
        _ => false,
    }
}

fn skip_use_lists(stream: &mut Stream, values: usize) -> Result<()> {
    for _ in 0..if values > 1 { stream.count()? } else { 1 } {
        if values > 1 {
            stream.varint()?;
        }
        for _ in 0..stream.flagged()?.0 {
            stream.varint()?;
        }
    }
    Ok(())
}

impl Decoder<'_> {
    /// `unused` holds the values that the region has reserved and not yet defined.
    pub fn block(&mut self, stream: &mut Stream, unused: &mut Range<ValueId>) -> Result<Block> {
        let (count, has_params) = stream.flagged()?;
        let mut block = Block::default();
        if has_params {
            block.params = stream.list(|stream| {
                let (ty, has_loc) =
                    if self.file.version >= 4 { stream.flagged()? } else { (stream.varint()?, true) };
                let ty = self.type_at(stream, ty)?;
                let loc = if has_loc { self.location(stream)? } else { LocId::default() };
                Ok((self.define(stream, unused, ty)?, loc))
            })?;
            if self.file.version >= 3 && stream.byte()? != 0 {
                skip_use_lists(stream, block.params.len())?;
            }
        }
        for _ in 0..stream.check_count(count)? {
            block.ops.push(self.op(stream, unused)?);
        }
        Ok(block)
    }

    fn define(&mut self, stream: &Stream, unused: &mut Range<ValueId>, ty: Type) -> Result<ValueId> {
        let value = unused.next().ok_or_else(|| stream.error("a region has more values than it declares"))?;
        self.module.types[value] = ty;
        Ok(value)
    }

    fn op(&mut self, stream: &mut Stream, unused: &mut Range<ValueId>) -> Result<Operation> {
        let place = stream.place();
        let (name, mask) = (stream.entry(&self.file.op_names)?, stream.byte()?);
        let mut op = Operation::new(unversioned(&name.name, mask & HAS_PROPERTIES != 0), place);
        op.loc = self.location(stream)?;
        if mask & HAS_ATTRS != 0
            && let Attr::Dict(attrs) = self.attr(stream)?
        {
            op.attrs = attrs;
        }
        if mask & HAS_PROPERTIES != 0 {
            let blob = stream.entry(&self.properties)?.clone();
            op.attrs.0.splice(..0, self.properties(name, blob).map_err(|error| error.at(place))?.0);
        }
        if name.name.starts_with("vhlo.") {
            op.attrs.0.retain(|(_, value)| !is_absent(value));
        }
        if mask & HAS_RESULTS != 0 {
            op.results =
                stream.list(|stream| self.ty(stream).and_then(|ty| self.define(stream, unused, ty)))?;
        }
        if mask & HAS_OPERANDS != 0 {
            op.operands = stream.list(|stream| stream.entry(&self.numbers).copied())?;
        }
        if mask & HAS_SUCCESSORS != 0 {
            stream.list(Stream::varint)?;
        }
        if mask & HAS_USE_LISTS != 0 {
            skip_use_lists(stream, op.results.len())?;
        }
        if mask & HAS_REGIONS != 0 {
            op.regions = self.nested(&stream.clone(), |decoder| decoder.regions(stream))?;
        }
        Ok(op)
    }

    fn properties(&mut self, name: &OpName, mut blob: Stream) -> Result<Attrs> {
        const MAX_FIELDS: usize = 64;
        if !name.is_registered {
            return Ok(if let Attr::Dict(attrs) = self.attr(&mut blob)? { attrs } else { Attrs::default() });
        }
        let (name, mut fields) = (&*name.name, blob.clone());
        let indices: Vec<u64> =
            std::iter::from_fn(|| (!fields.bytes.is_empty()).then(|| fields.varint().ok())?)
                .take(MAX_FIELDS)
                .collect();
        let is_possible =
            |(field, &index): (&&str, &u64)| !field.ends_with('?') || index == 0 || index & 1 == 1;
        let fits = |layout: &&Vec<&str>| {
            (layout.len() == indices.len() || name == "builtin.module")
                && layout.iter().zip(&indices).all(is_possible)
        };
        let Some(layout) = LAYOUTS.get(name).and_then(|layouts| layouts.iter().find(fits)) else {
            // Nothing in these changes a result: an accuracy, shardings, or the attributes of an opaque op.
            let is_unary =
                name.starts_with("stablehlo.") && stepdown_ir::ops::UnaryKind::from_name(name).is_some();
            if is_unary || name.starts_with("sdy.") || !is_known(name) && !LAYOUTS.contains_key(name) {
                return Ok(Attrs::default());
            }
            return Err(Error::input(format!(
                "the bytecode stores the attributes of {name} in an unknown order"
            ))
            .help("export the model as a StableHLO portable artifact, or as text"));
        };
        let mut attrs = Attrs::default();
        for (field, index) in layout.iter().zip(indices) {
            match field.strip_suffix('?') {
                Some(_) if index == 0 => {}
                Some(field) => attrs.push(field, self.attr_at(&blob, index >> 1)?),
                None => attrs.push(*field, self.attr_at(&blob, index)?),
            }
        }
        Ok(attrs)
    }

    fn regions(&mut self, stream: &mut Stream) -> Result<Vec<Block>> {
        let (count, is_isolated) = stream.flagged()?;
        let count = stream.check_count(count)?;
        let outer = is_isolated.then(|| take(&mut self.numbers));
        let mut section;
        let mut stream = stream;
        if is_isolated && self.file.version >= 2 {
            let (_, length, padding) = stream.section_header(self.file.start)?;
            stream.take(padding)?;
            section = stream.take(length)?;
            stream = &mut section;
        }
        let regions = (0..count).map(|_| self.region(stream)).collect();
        if let Some(outer) = outer {
            self.numbers = outer;
        }
        regions
    }

    fn region(&mut self, stream: &mut Stream) -> Result<Block> {
        let blocks = stream.count()?;
        if blocks == 0 {
            return Ok(Block::default());
        }
        let (first, outer) = (self.module.types.len(), self.numbers.len());
        let mut unused = first..first + stream.count()?;
        if unused.end > self.file.ir.stream().bytes.len() {
            return Err(stream.error("the regions declare more values than the file can hold"));
        }
        self.module.types.resize(unused.end, Type::Tuple(Arc::default()));
        self.numbers.extend(unused.clone());
        let mut region = self.block(stream, &mut unused)?;
        for _ in 1..blocks {
            let (place, block) = (stream.place(), self.block(stream, &mut unused)?);
            region.ops.push(Operation::label(&block.params, place));
            region.ops.extend(block.ops);
        }
        self.numbers.truncate(outer);
        Ok(region)
    }
}
