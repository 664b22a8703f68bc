//! Tokens. Every method that consumes one also skips the blanks and comments after it.

use super::Parser;
use crate::dense::Data;
use crate::syntax::{MAX_DEPTH, too_deep};
use memchr::{memchr, memchr3};
use std::ops::Range;
use std::sync::Arc;
use stepdown_ir::{Error, Place, Result};

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

impl<'t> Parser<'t> {
    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.position..]
    }

    /// 0 at the end.
    pub fn peek(&self) -> u8 {
        self.rest().first().copied().unwrap_or(0)
    }

    pub fn move_to(&mut self, position: usize) {
        self.position = position.min(self.text.len());
        self.previous_end = self.position;
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\r' | b'\n', ..] => self.position += 1,
                // A no-break space, as text copied from a web page has them.
                [0xc2, 0xa0, ..] => self.position += 2,
                rest @ [b'/', b'/', ..] => self.position += memchr(b'\n', rest).unwrap_or(rest.len()),
                _ => return,
            }
        }
    }

    pub fn advance(&mut self, length: usize) {
        self.move_to(self.position + length);
    }

    /// Runs `look` and comes back.
    pub fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let saved = (self.position, self.previous_end);
        let seen = look(self);
        (self.position, self.previous_end) = saved;
        seen
    }

    pub fn on_new_line(&self) -> bool {
        self.text[self.previous_end..self.position].contains(&b'\n')
    }

    /// Whether no blank parts this token from the previous one.
    pub fn is_adjacent(&self) -> bool {
        self.previous_end == self.position
    }

    pub fn at(&self, token: &str) -> bool {
        self.rest().starts_with(token.as_bytes())
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// The ASCII from here on whose bytes, after the first `skip`, all satisfy `accept`.
    pub fn span(&self, skip: usize, accept: impl Fn(u8) -> bool) -> &'t str {
        let rest = self.rest();
        let length = skip + rest.iter().skip(skip).take_while(|&&byte| accept(byte)).count();
        rest.get(..length).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or("")
    }

    /// The bare identifier here; empty if there is none.
    pub fn peek_word(&self) -> &'t str {
        if self.peek().is_ascii_alphabetic() || self.peek() == b'_' { self.span(0, is_word_byte) } else { "" }
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    pub fn at_call(&mut self, word: &str) -> bool {
        self.look_ahead(|parser| parser.eat_word(word) && parser.at("("))
    }

    pub fn word(&mut self, what: &str) -> Result<&'t str> {
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected(what));
        }
        self.advance(word.len());
        Ok(word)
    }

    /// A name with the `%`, `#`, `!` or `^` before it.
    pub fn sigil_name(&mut self) -> Result<&'t str> {
        let name = self.span(1, |byte| is_word_byte(byte) || byte == b'-');
        if name.len() < 2 {
            return Err(self.expected("a name"));
        }
        self.advance(name.len());
        Ok(name)
    }

    /// A bare or quoted name.
    pub fn key(&mut self) -> Result<Arc<str>> {
        if self.at("\"") { self.string() } else { self.word("a name").map(Arc::from) }
    }

    /// `@name`, without the sign.
    pub fn symbol(&mut self) -> Result<Arc<str>> {
        self.expect("@")?;
        self.key()
    }

    /// Consumes a string, and gives the range between its quotes.
    pub fn raw_string(&mut self) -> Result<Range<usize>> {
        if !self.at("\"") {
            return Err(self.expected("a string"));
        }
        let start = self.position + 1;
        let mut end = start;
        loop {
            let found = self.text.get(end..).and_then(|rest| memchr3(b'"', b'\\', b'\n', rest));
            match found.map(|found| (end + found, self.text[end + found])) {
                Some((quote, b'"')) => {
                    self.move_to(quote + 1);
                    return Ok(start..quote);
                }
                Some((escape, b'\\')) => end = escape + 2,
                _ => return Err(self.error("this string has no closing quote")),
            }
        }
    }

    pub fn string(&mut self) -> Result<Arc<str>> {
        Ok(String::from_utf8_lossy(&self.string_bytes()?).into())
    }

    pub fn string_bytes(&mut self) -> Result<Vec<u8>> {
        let mut rest = &self.text[self.raw_string()?];
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some(escape) = memchr(b'\\', rest) {
            bytes.extend_from_slice(&rest[..escape]);
            rest = &rest[escape + 1..];
            let code = rest.get(..2).and_then(|digits| const_hex::decode_to_array(digits).ok());
            let (byte, length) = match (code, rest.first()) {
                (Some([byte]), _) => (byte, 2),
                (_, Some(b'n')) => (b'\n', 1),
                (_, Some(b't')) => (b'\t', 1),
                (_, Some(&byte)) => (byte, 1),
                (_, None) => break,
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        bytes.extend_from_slice(rest);
        Ok(bytes)
    }

    /// `"0x…"`, without its first `skip` bytes.
    pub fn hex_string(&mut self, skip: usize) -> Result<Data> {
        let place = self.place();
        let range = self.raw_string()?;
        let data = self.skeleton.hex_data(range.start + "0x".len()..range.end, skip);
        data.ok_or_else(|| Error::input("this string must hold pairs of hexadecimal digits").at(place))
    }

    /// Skips from an opening bracket to after its partner.
    pub fn skip_brackets(&mut self) -> Result<()> {
        let start = self.position;
        let mut open = Vec::new();
        loop {
            let length = match self.rest() {
                [] => {
                    self.move_to(start);
                    return Err(self.error("this bracket is never closed"));
                }
                [b'"', ..] => {
                    self.raw_string()?;
                    continue;
                }
                [b'-', b'>', ..] => 2,
                [byte @ (b'<' | b'(' | b'[' | b'{'), ..] => {
                    open.push(*byte);
                    1
                }
                // Inside other brackets it is a comparison.
                [b'>', ..] if open.last() != Some(&b'<') => 1,
                [b'>' | b')' | b']' | b'}', ..] => {
                    open.pop();
                    1
                }
                _ => 1,
            };
            self.advance(length);
            if open.is_empty() {
                return Ok(());
            }
        }
    }

    /// What was consumed since `start`, on one line.
    pub fn text_since(&self, start: usize) -> Arc<str> {
        let text = String::from_utf8_lossy(&self.text[start..self.previous_end.max(start)]);
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
        lines.join(" ").into()
    }

    /// Items parted by commas, up to and including `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.at(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep().at(self.place()));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn place(&self) -> Place {
        self.skeleton.place(self.position)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self.place())
    }

    pub fn expected(&self, what: &str) -> Error {
        const SHOWN: usize = 32;
        if self.rest().is_empty() {
            let error = Error::input(format!("expected {what}, but the file ends"));
            return error.at(self.skeleton.place(self.previous_end)).help("the file may have been cut short");
        }
        let start = String::from_utf8_lossy(&self.rest()[..self.rest().len().min(SHOWN)]);
        let length = start.char_indices().skip(1).find(|(_, c)| !c.is_alphanumeric() && !"_.".contains(*c));
        self.error(format!("expected {what}, found `{}`", &start[..length.map_or(start.len(), |(at, _)| at)]))
    }
}
