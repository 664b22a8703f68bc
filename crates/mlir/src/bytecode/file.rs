//! The sections of a bytecode file and the tables in them. Large attributes stay in the source.

use super::MAGIC;
use super::stream::Stream;
use crate::dense::Data;
use std::ops::Range;
use std::sync::Arc;
use stepdown_ir::{Encoding, Error, INLINE_BYTES, Result, Source};

const NEWEST_VERSION: u64 = 6;
/// Holds the header of any section, resource or constant.
const HEADER_BYTES: u64 = 64;

/// A range of the file, in memory.
#[derive(Default)]
pub struct Piece {
    bytes: Vec<u8>,
    offset: u64,
}

impl Piece {
    pub fn load(source: &dyn Source, range: Range<u64>) -> Result<Piece> {
        let length = usize::try_from(range.end - range.start).ok().filter(|&length| length <= 1 << 30);
        let mut bytes =
            vec![0; length.ok_or_else(|| Error::input("a table of the bytecode passes the limit of 1 GiB"))?];
        source.read_at(range.start, &mut bytes)?;
        Ok(Piece { bytes, offset: range.start })
    }

    fn header(source: &dyn Source, range: Range<u64>) -> Result<Piece> {
        Piece::load(source, range.start..range.end.min(range.start + HEADER_BYTES))
    }

    pub fn stream(&self) -> Stream<'_> {
        Stream { bytes: &self.bytes, offset: self.offset }
    }
}

pub struct OpName {
    pub name: Arc<str>,
    pub is_registered: bool,
}

/// An attribute or a type.
pub struct Entry {
    pub dialect: Arc<str>,
    /// Otherwise it is text.
    pub is_encoded: bool,
    pub range: Range<u64>,
    /// The piece that holds it; of a large entry, only its header.
    piece: usize,
}

pub struct File {
    pub source: Arc<dyn Source>,
    pub start: u64,
    pub version: u64,
    pub strings: Vec<Arc<str>>,
    pub op_names: Vec<OpName>,
    /// The attributes, then the types.
    pub entries: Vec<Entry>,
    pub attr_count: usize,
    pub resources: Vec<Data>,
    pub properties: Piece,
    pub ir: Piece,
    dialects: Vec<Arc<str>>,
    pieces: Vec<Piece>,
}

impl File {
    pub fn open(source: Arc<dyn Source>, range: Range<u64>) -> Result<File> {
        let (version, sections) = sections(&*source, range.clone())?;
        let [strings, dialects, data, sizes, ir, resource_data, resource_index, _, properties] = sections;
        let load = |section: Range<u64>| Piece::load(&*source, section);
        let mut file = File {
            source: source.clone(),
            start: range.start,
            version,
            strings: read_strings(load(strings)?.stream())?,
            op_names: Vec::new(),
            entries: Vec::new(),
            attr_count: 0,
            resources: Vec::new(),
            properties: load(properties)?,
            ir: load(ir)?,
            dialects: Vec::new(),
            pieces: Vec::new(),
        };
        file.read_dialects(load(dialects)?.stream())?;
        file.read_entries(load(sizes)?.stream(), data)?;
        file.read_resources(load(resource_index)?.stream(), resource_data)?;
        Ok(file)
    }

    /// The bytes that are in memory.
    pub fn loaded_size(&self) -> usize {
        self.pieces.iter().chain([&self.ir, &self.properties]).map(|piece| piece.bytes.len()).sum()
    }

    /// As much of `entry` as is in memory.
    pub fn stream(&self, entry: &Entry) -> Stream<'_> {
        let piece = &self.pieces[entry.piece];
        let end = (entry.range.end - piece.offset).min(piece.bytes.len() as u64);
        let bytes = &piece.bytes[(entry.range.start - piece.offset) as usize..end as usize];
        Stream { bytes, offset: entry.range.start }
    }

    /// The blob at `stream`, which may go on in the file until `end`.
    pub fn data(&self, stream: &mut Stream, end: u64) -> Result<Data> {
        let size = stream.varint()?;
        match stream.take(size) {
            Ok(blob) => Ok(Data::Inline(blob.bytes.to_vec())),
            Err(error) if size > end - stream.offset => Err(error),
            Err(_) => Ok(self.stored(stream.offset, size)),
        }
    }

    fn stored(&self, offset: u64, size: u64) -> Data {
        Data::Stored { source: self.source.clone(), offset, size, encoding: Encoding::Raw }
    }

    /// A string whose index has a flag from `version` on.
    fn flagged_string(&self, stream: &mut Stream, version: u64) -> Result<(Arc<str>, Option<bool>)> {
        if self.version < version {
            return Ok((stream.entry(&self.strings)?.clone(), None));
        }
        let (index, flag) = stream.flagged()?;
        Ok((stream.pick(&self.strings, index)?.clone(), Some(flag)))
    }

    fn read_dialects(&mut self, mut stream: Stream) -> Result<()> {
        self.dialects = stream.list(|stream| {
            let (name, has_version) = self.flagged_string(stream, 1)?;
            if has_version == Some(true) {
                let (_, length, padding) = stream.section_header(self.start)?;
                stream.take(length.saturating_add(padding))?;
            }
            Ok(name)
        })?;
        if self.version >= 4 {
            stream.varint()?;
        }
        while !stream.bytes.is_empty() {
            let dialect = stream.entry(&self.dialects)?;
            for _ in 0..stream.count()? {
                let (name, is_registered) = self.flagged_string(&mut stream, 5)?;
                if dialect.len() + name.len() > 1024 {
                    return Err(stream.error("an op's name is too long"));
                }
                let name = format!("{dialect}.{name}").into();
                self.op_names.push(OpName { name, is_registered: is_registered.unwrap_or(true) });
            }
        }
        Ok(())
    }

    /// Loads each run of small entries in one read, up to the header of the large one after it.
    fn read_entries(&mut self, mut sizes: Stream, data: Range<u64>) -> Result<()> {
        self.attr_count = sizes.count()?;
        let total = self.attr_count + sizes.count()?;
        let (mut run_start, mut offset) = (data.start, data.start);
        while self.entries.len() < total {
            let dialect = sizes.entry(&self.dialects)?;
            for _ in 0..sizes.count()? {
                let (size, is_encoded) = sizes.flagged()?;
                if size > data.end - offset {
                    return Err(sizes.error("an attribute passes the end of its section"));
                }
                let (range, piece) = (offset..offset + size, self.pieces.len());
                self.entries.push(Entry { dialect: dialect.clone(), is_encoded, range, piece });
                if size > INLINE_BYTES + HEADER_BYTES {
                    self.pieces.push(Piece::load(&*self.source, run_start..offset + HEADER_BYTES)?);
                    run_start = offset + size;
                }
                offset += size;
            }
        }
        self.pieces.push(Piece::load(&*self.source, run_start..offset)?);
        Ok(())
    }

    fn read_resources(&mut self, mut index: Stream, mut data: Range<u64>) -> Result<()> {
        const BLOB: u8 = 0;
        let mut external_groups = if index.bytes.is_empty() { 0 } else { index.varint()? };
        while !index.bytes.is_empty() {
            let _owner = index.varint()?;
            for _ in 0..index.count()? {
                let (_name, size, kind) = (index.varint()?, index.varint()?, index.byte()?);
                if size > data.end - data.start {
                    return Err(index.error("a resource passes the end of its section"));
                }
                let range = data.start..data.start + size;
                data.start = range.end;
                if external_groups == 0 {
                    self.resources.push(if kind == BLOB && size > 0 {
                        self.resource(range)?
                    } else {
                        Data::Elided
                    });
                }
            }
            external_groups = external_groups.saturating_sub(1);
        }
        Ok(())
    }

    fn resource(&self, range: Range<u64>) -> Result<Data> {
        let header = Piece::header(&*self.source, range.clone())?;
        let mut stream = header.stream();
        let (alignment, size) = (stream.varint()?, stream.varint()?);
        let offset = stream.offset + stream.padding(alignment, self.start)?;
        let fits = offset.checked_add(size).is_some_and(|end| end <= range.end);
        fits.then(|| self.stored(offset, size)).ok_or_else(|| stream.error("a resource passes its end"))
    }
}

/// The bytecode's version, and the data of each section by its id.
fn sections(source: &dyn Source, range: Range<u64>) -> Result<(u64, [Range<u64>; 9])> {
    const MAX_PRODUCER: u64 = 4096;
    const REQUIRED: usize = 5;
    let head = Piece::load(source, range.start..range.end.min(range.start + MAX_PRODUCER))?;
    let mut stream = head.stream();
    if stream.take(MAGIC.len() as u64)?.bytes != MAGIC {
        return Err(head.stream().error("it does not start as MLIR bytecode does"));
    }
    let version = stream.varint()?;
    if version > NEWEST_VERSION {
        return Err(Error::input(format!(
            "this is MLIR bytecode of version {version}; the newest known is {NEWEST_VERSION}"
        ))
        .help("export the model as a StableHLO portable artifact, or as text"));
    }
    while stream.byte()? != 0 {}

    let mut sections: [Option<Range<u64>>; 9] = Default::default();
    let mut offset = stream.offset;
    while offset < range.end {
        let header = Piece::header(source, offset..range.end)?;
        let mut stream = header.stream();
        let (id, length, padding) = stream.section_header(range.start)?;
        let start = stream.offset + padding;
        let end = start.checked_add(length).filter(|&end| end <= range.end);
        offset = end.ok_or_else(|| header.stream().error("a section passes the end of the file"))?;
        let slot = sections.get_mut(usize::from(id)).filter(|slot| slot.is_none());
        *slot.ok_or_else(|| header.stream().error("a section is unknown or repeated"))? = Some(start..offset);
    }
    if sections[..REQUIRED].contains(&None) {
        return Err(Stream { bytes: &[], offset }.error("a section is missing"));
    }
    Ok((version, sections.map(Option::unwrap_or_default)))
}

fn read_strings(mut stream: Stream) -> Result<Vec<Arc<str>>> {
    let lengths = stream.list(Stream::varint)?;
    let string = |&length: &u64| {
        let with_nul = stream.take(length)?.bytes;
        Ok(String::from_utf8_lossy(&with_nul[..with_nul.len().saturating_sub(1)]).into())
    };
    lengths.iter().rev().map(string).collect()
}
