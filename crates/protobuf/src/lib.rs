//! Reads protocol buffers from a source, leaving large fields as ranges of it.
//!
//! A message is decoded one level at a time, when it is asked for, so nesting costs no stack here.

pub mod text;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use stepdown_ir::{Error, Place, Result, Source};

/// Declares a module for each message, with the numbers of its fields.
#[macro_export]
macro_rules! fields {
    ($($message:ident { $($field:ident = $number:literal)+ })+) => {
        $(pub mod $message { $(pub const $field: u64 = $number;)+ })+
    };
}

/// Reads are batched, because in a browser each costs a millisecond however small.
const WINDOW: u64 = 256 << 10;

/// What a number costs of the budget: about the memory that it ends up taking.
const NUMBER_COST: u64 = 16;

pub struct Reader<'s> {
    source: &'s dyn Source,
    /// The offset of the bytes read last, and those bytes.
    window: RefCell<(u64, Vec<u8>)>,
    /// How much may still be decoded. A function is decoded at each call, and calls can multiply.
    budget: Cell<u64>,
    /// What errors call the source.
    name: &'static str,
}

#[derive(Clone, Debug)]
enum Field {
    Number(u64),
    Bytes(Range<u64>),
}

/// The fields of one message, by number. Of a field that is repeated but should not be, the last counts.
pub struct Message<'r> {
    reader: &'r Reader<'r>,
    pub offset: u64,
    fields: Vec<(u64, Field)>,
}

impl<'s> Reader<'s> {
    pub fn new(source: &'s dyn Source, name: &'static str) -> Reader<'s> {
        let budget = Cell::new((1 << 28) + 8 * NUMBER_COST * source.size());
        Reader { source, window: RefCell::default(), budget, name }
    }

    fn damaged<T>(&self, problem: &str, offset: u64) -> Result<T> {
        let error = Error::input(format!("{} is damaged: {problem}", self.name));
        Err(error.at(Place::Byte { offset }).help("download or export it again"))
    }

    /// The message that is the whole source.
    pub fn root(&'s self) -> Result<Message<'s>> {
        self.message(0..self.source.size())
    }

    fn with_bytes<T>(&self, range: Range<u64>, use_them: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let left = self.budget.get().checked_sub((range.end - range.start).max(NUMBER_COST));
        let spent = || Error::input(format!("the calls in {} expand to many times its size", self.name));
        self.budget.set(left.ok_or_else(spent)?);
        let (start, bytes) = &mut *self.window.borrow_mut();
        if range.start < *start || range.end > *start + bytes.len() as u64 {
            let end = range.end.max((range.start + WINDOW).min(self.source.size()));
            let Ok(length) = i32::try_from(end - range.start) else {
                return self.damaged("a field is too long", range.start);
            };
            bytes.resize(length as usize, 0);
            *start = range.start;
            self.source
                .read_at(range.start, bytes)
                .or_else(|failure| self.damaged(&failure.to_string(), range.start))?;
        }
        Ok(use_them(&bytes[(range.start - *start) as usize..(range.end - *start) as usize]))
    }

    /// Takes `length` bytes from the front of `rest`.
    fn take(&self, rest: &mut Range<u64>, length: u64) -> Result<Range<u64>> {
        if length > rest.end - rest.start {
            return self.damaged("a field runs past the end of the file or of its message", rest.start);
        }
        rest.start += length;
        Ok(rest.start - length..rest.start)
    }

    /// Takes a number of `width` bytes, or a varint if that is 0, from the front of `rest`.
    fn number(&self, rest: &mut Range<u64>, width: u64) -> Result<u64> {
        if width > 0 {
            let join = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
            return self.with_bytes(self.take(rest, width)?, join);
        }
        let decoded = self.with_bytes(rest.start..rest.end.min(rest.start + 10), |bytes| {
            let length = 1 + bytes.iter().position(|&byte| byte < 0x80)?;
            Some((
                length,
                bytes[..length].iter().rev().fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7f)),
            ))
        })?;
        let Some((length, value)) = decoded else { return self.damaged("a number is cut off", rest.start) };
        rest.start += length as u64;
        Ok(value)
    }

    fn message(&'s self, mut rest: Range<u64>) -> Result<Message<'s>> {
        let (offset, mut fields) = (rest.start, Vec::new());
        while !rest.is_empty() {
            let (start, key) = (rest.start, self.number(&mut rest, 0)?);
            let field = match key & 7 {
                _ if key >> 3 == 0 => return self.damaged("this is not a field of a protocol buffer", start),
                0 => Field::Number(self.number(&mut rest, 0)?),
                1 => Field::Number(self.number(&mut rest, 8)?),
                5 => Field::Number(self.number(&mut rest, 4)?),
                2 => {
                    let length = self.number(&mut rest, 0)?;
                    Field::Bytes(self.take(&mut rest, length)?)
                }
                _ => return self.damaged("this is not a field of a protocol buffer", start),
            };
            fields.push((key >> 3, field));
        }
        Ok(Message { reader: self, offset, fields })
    }
}

impl<'r> Message<'r> {
    /// An error at this message.
    pub fn invalid(&self, problem: impl Into<String>) -> Error {
        Error::input(problem).at(Place::Byte { offset: self.offset })
    }

    fn all(&self, number: u64) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |(own, _)| *own == number).map(|(_, field)| field)
    }

    /// Where each occurrence of a string, bytes or message field lies.
    pub fn ranges(&self, number: u64) -> impl Iterator<Item = Range<u64>> {
        self.all(number)
            .filter_map(|field| if let Field::Bytes(range) = field { Some(range.clone()) } else { None })
    }

    /// An integer, or the bits of a float.
    pub fn number(&self, number: u64) -> Option<u64> {
        self.all(number)
            .filter_map(|field| if let Field::Number(value) = field { Some(*value) } else { None })
            .last()
    }

    /// A repeated number, packed or not. `width` is its size in bytes, or 0 for a varint.
    pub fn numbers(&self, number: u64, width: u64) -> Result<Vec<u64>> {
        let mut values = Vec::new();
        for field in self.all(number) {
            match field.clone() {
                Field::Number(value) => values.push(value),
                Field::Bytes(mut rest) => {
                    while !rest.is_empty() {
                        values.push(self.reader.number(&mut rest, width)?);
                    }
                }
            }
        }
        Ok(values)
    }

    pub fn texts(&self, number: u64) -> Result<Vec<String>> {
        self.ranges(number)
            .map(|range| self.reader.with_bytes(range, |bytes| String::from_utf8_lossy(bytes).into()))
            .collect()
    }

    /// Empty if the field is absent.
    pub fn text(&self, number: u64) -> Result<String> {
        Ok(self.texts(number)?.pop().unwrap_or_default())
    }

    pub fn messages(&self, number: u64) -> impl Iterator<Item = Result<Message<'r>>> {
        self.ranges(number).map(|range| self.reader.message(range))
    }

    pub fn message(&self, number: u64) -> Result<Option<Message<'r>>> {
        self.messages(number).last().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 1: 300, 2: "hi", 3: packed [1, -1], 3: 7, 4: { 1: 1.0f }
    const BYTES: &[u8] = b"\x08\xac\x02\x12\x02hi\x1a\x0b\x01\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x18\x07\x22\x05\x0d\0\0\x80\x3f";

    #[test]
    fn reads_each_kind_of_field() {
        let source = BYTES.to_vec();
        let reader = Reader::new(&source, "it");
        let root = reader.root().unwrap();
        assert_eq!((root.number(1), root.text(2).unwrap()), (Some(300), "hi".into()));
        assert_eq!(root.numbers(3, 0).unwrap(), [1, u64::MAX, 7]);
        assert_eq!(root.message(4).unwrap().unwrap().number(1), Some(1f32.to_bits().into()));
    }

    #[test]
    fn a_cut_inside_a_field_is_an_error_with_its_offset() {
        let source = BYTES[..6].to_vec();
        let error = Reader::new(&source, "it").root().err().unwrap();
        assert_eq!(error.diagnostics[0].location.place, Some(Place::Byte { offset: 5 }));
    }
}
