//! Reads FlatBuffers tables by range, with every offset checked.
//!
//! The `flatbuffers` crate needs the whole file in memory, and ours are mostly weights.

use bytemuck::Pod;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::collections::hash_map::Entry;
use std::io::{Error, ErrorKind, Result};
use std::ops::Range;
use stepdown_tensor::Source;

const PAGE: u64 = 1 << 15;
const MAX_PAGES: usize = 1 << 10;

pub struct Buffer<'s> {
    source: &'s dyn Source,
    pages: RefCell<FxHashMap<u64, Vec<u8>>>,
    /// The bytes that may still be read. Tables can share their parts, and so multiply the work.
    budget: Cell<u64>,
}

#[derive(Clone, Copy)]
pub struct Table<'b> {
    buffer: &'b Buffer<'b>,
    pub position: u64,
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidData, message)
}

impl<'s> Buffer<'s> {
    pub fn new(source: &'s dyn Source) -> Buffer<'s> {
        Buffer { source, pages: RefCell::default(), budget: Cell::new((1 << 24) + 16 * source.size()) }
    }

    pub fn root(&self) -> Result<Table<'_>> {
        Ok(Table { buffer: self, position: self.follow(0)? })
    }

    /// The `length` bytes from `start`, if the file has them.
    pub fn range(&self, start: u64, length: u64) -> Result<Range<u64>> {
        let size = self.source.size();
        let end = start.checked_add(length).filter(|&end| end <= size);
        end.map(|end| start..end).ok_or_else(|| {
            invalid(format!("the file is damaged or cut short: it has {size} bytes, and refers to {length} from byte {start}"))
        })
    }

    /// Fills `bytes` from `position`.
    pub fn read(&self, mut position: u64, mut bytes: &mut [u8]) -> Result<()> {
        self.range(position, bytes.len() as u64)?;
        let left = self.budget.get().checked_sub(bytes.len() as u64);
        self.budget
            .set(left.ok_or_else(|| invalid("the file's tables expand to many times its size".into()))?);
        let mut pages = self.pages.borrow_mut();
        while !bytes.is_empty() {
            if pages.len() == MAX_PAGES {
                pages.clear();
            }
            let start = position - position % PAGE;
            let page = match pages.entry(start) {
                Entry::Occupied(page) => page.into_mut(),
                Entry::Vacant(slot) => {
                    let mut page = vec![0; PAGE.min(self.source.size() - start) as usize];
                    self.source.read_at(start, &mut page)?;
                    slot.insert(page)
                }
            };
            let rest = &page[(position - start) as usize..];
            let (head, tail) = bytes.split_at_mut(rest.len().min(bytes.len()));
            head.copy_from_slice(&rest[..head.len()]);
            position += head.len() as u64;
            bytes = tail;
        }
        Ok(())
    }

    fn scalar<T: Pod>(&self, position: u64) -> Result<T> {
        let mut value = T::zeroed();
        self.read(position, bytemuck::bytes_of_mut(&mut value)).map(|()| value)
    }

    fn follow(&self, position: u64) -> Result<u64> {
        Ok(position + u64::from(self.scalar::<u32>(position)?))
    }

    /// The items, each `width` bytes wide, of the vector that `position` refers to.
    fn items(&self, position: u64, width: usize) -> Result<Range<u64>> {
        let start = self.follow(position)?;
        self.range(start + 4, u64::from(self.scalar::<u32>(start)?) * width as u64)
    }

    fn values<T: Pod>(&self, range: Range<u64>) -> Result<Vec<T>> {
        const MAX_BYTES: u64 = 1 << 28;
        if range.end - range.start > MAX_BYTES {
            return Err(invalid(format!("the list at byte {} is too long", range.start)));
        }
        let mut values = vec![T::zeroed(); (range.end - range.start) as usize / size_of::<T>()];
        self.read(range.start, bytemuck::cast_slice_mut(&mut values)).map(|()| values)
    }

    fn text(&self, position: u64) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.values(self.items(position, 1)?)?).into_owned())
    }
}

/// A vector that is absent reads as empty.
impl<'b> Table<'b> {
    fn field(self, slot: u16) -> Result<Option<u64>> {
        let vtable = self.position.wrapping_add_signed(-i64::from(self.buffer.scalar::<i32>(self.position)?));
        let entry = 4 + 2 * u64::from(slot);
        if entry >= self.buffer.scalar::<u16>(vtable)?.into() {
            return Ok(None);
        }
        let offset = self.buffer.scalar::<u16>(vtable + entry)?;
        Ok((offset != 0).then(|| self.position + u64::from(offset)))
    }

    pub fn has(self, slot: u16) -> Result<bool> {
        Ok(self.field(slot)?.is_some())
    }

    pub fn scalar<T: Pod>(self, slot: u16) -> Result<Option<T>> {
        self.field(slot)?.map(|position| self.buffer.scalar(position)).transpose()
    }

    pub fn scalar_or_zero<T: Pod>(self, slot: u16) -> Result<T> {
        Ok(self.scalar(slot)?.unwrap_or(T::zeroed()))
    }

    pub fn table(self, slot: u16) -> Result<Option<Table<'b>>> {
        let table = |position| Ok(Table { position: self.buffer.follow(position)?, ..self });
        self.field(slot)?.map(table).transpose()
    }

    pub fn text(self, slot: u16) -> Result<Option<String>> {
        self.field(slot)?.map(|position| self.buffer.text(position)).transpose()
    }

    fn items(self, slot: u16, width: usize) -> Result<Range<u64>> {
        self.field(slot)?.map_or(Ok(0..0), |position| self.buffer.items(position, width))
    }

    /// Where a vector of bytes lies, without reading it.
    pub fn byte_range(self, slot: u16) -> Result<Range<u64>> {
        self.items(slot, 1)
    }

    /// The bytes of a vector whose items are `width` wide.
    pub fn bytes(self, slot: u16, width: usize) -> Result<Vec<u8>> {
        self.buffer.values(self.items(slot, width)?)
    }

    pub fn values<T: Pod>(self, slot: u16) -> Result<Vec<T>> {
        self.buffer.values(self.items(slot, size_of::<T>())?)
    }

    pub fn tables(self, slot: u16) -> Result<Vec<Table<'b>>> {
        let table = |position| Ok(Table { position: self.buffer.follow(position)?, ..self });
        self.items(slot, 4)?.step_by(4).map(table).collect()
    }

    pub fn texts(self, slot: u16) -> Result<Vec<String>> {
        self.items(slot, 4)?.step_by(4).map(|position| self.buffer.text(position)).collect()
    }
}
