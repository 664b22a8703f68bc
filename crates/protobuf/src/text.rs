//! The text form of protocol buffers, turned into the binary one.

const MAX_DEPTH: usize = 100;
/// Lengths are written in this many bytes, so that nothing moves when one is filled in.
const LENGTH_BYTES: usize = 5;

#[derive(Clone, Copy)]
pub enum Kind {
    /// An integer, a truth value or a case of an enumeration.
    Integer,
    Float,
    Double,
    Bytes,
    /// The fields, by name, number and kind. A function, because messages may hold themselves.
    Message(fn() -> Fields),
}

pub type Fields = &'static [(&'static str, u64, Kind)];

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    /// In the text.
    pub offset: u64,
}

type Result<T> = std::result::Result<T, SyntaxError>;

pub struct Transcoded {
    pub bytes: Vec<u8>,
    /// For each message, in order, its offset in `bytes` and in the text.
    pub origins: Vec<(u64, u64)>,
}

/// Fields that `fields` lacks are left out. `case` numbers the cases of enumerations.
pub fn transcode(text: &[u8], fields: Fields, case: fn(&str) -> Option<u64>) -> Result<Transcoded> {
    let out = Transcoded { bytes: Vec::new(), origins: Vec::new() };
    let mut parser =
        Parser { text, rest: text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text), out, case };
    parser.fields(fields, None, 0)?;
    Ok(parser.out)
}

struct Parser<'t> {
    text: &'t [u8],
    rest: &'t [u8],
    out: Transcoded,
    case: fn(&str) -> Option<u64>,
}

impl<'t> Parser<'t> {
    fn offset(&self) -> u64 {
        (self.text.len() - self.rest.len()) as u64
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let ending = if self.rest.is_empty() { ", but the file ends" } else { "" };
        SyntaxError { message: format!("expected {what}{ending}"), offset: self.offset() }
    }

    fn take_while(&mut self, most: usize, accept: impl Fn(u8) -> bool) -> &'t [u8] {
        let length = self.rest.iter().take(most).take_while(|&&byte| accept(byte)).count();
        self.rest.split_off(..length).unwrap_or_default()
    }

    /// The first byte of the next token.
    fn peek(&mut self) -> Option<u8> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            match self.rest.first() {
                Some(b'#') => _ = self.take_while(usize::MAX, |byte| byte != b'\n'),
                next => return next.copied(),
            }
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.rest.split_off_first().is_some()
    }

    fn word(&mut self, what: &str) -> Result<&'t str> {
        self.peek();
        let word =
            self.take_while(usize::MAX, |byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte));
        str::from_utf8(word).ok().filter(|word| !word.is_empty()).ok_or_else(|| self.expected(what))
    }

    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.out.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.out.bytes.push(value as u8);
    }

    fn delimited(&mut self, number: u64, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.varint(number << 3 | 2);
        self.out.bytes.extend([0; LENGTH_BYTES]);
        let start = self.out.bytes.len();
        write(self)?;
        let length = (self.out.bytes.len() - start) as u64;
        for (index, byte) in self.out.bytes[start - LENGTH_BYTES..start].iter_mut().enumerate() {
            *byte = (length >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < LENGTH_BYTES) << 7;
        }
        Ok(())
    }

    fn fields(&mut self, fields: Fields, close: Option<u8>, depth: usize) -> Result<()> {
        while self.peek() != close {
            let name = self.word("the name of a field")?;
            let field = fields.iter().find(|(own, ..)| *own == name).map(|&(_, number, kind)| (number, kind));
            let kept = (self.out.bytes.len(), self.out.origins.len());
            self.eat(b':');
            if self.eat(b'[') {
                while !self.eat(b']') {
                    self.value(field, depth)?;
                    self.eat(b',');
                }
            } else {
                self.value(field, depth)?;
            }
            if field.is_none() {
                self.out.bytes.truncate(kept.0);
                self.out.origins.truncate(kept.1);
            }
            _ = self.eat(b',') || self.eat(b';');
        }
        self.rest.split_off_first();
        Ok(())
    }

    fn value(&mut self, field: Option<(u64, Kind)>, depth: usize) -> Result<()> {
        let next = self.peek();
        let (number, kind) = match (field, next) {
            (Some(field), _) => field,
            (_, Some(b'{' | b'<')) => (1, Kind::Message(|| &[])),
            (_, Some(b'"' | b'\'')) => (1, Kind::Bytes),
            _ => return self.word("a value").map(drop),
        };
        match (kind, next) {
            (Kind::Message(fields), Some(open @ (b'{' | b'<'))) if depth < MAX_DEPTH => {
                self.delimited(number, |parser| {
                    parser.out.origins.push((parser.out.bytes.len() as u64, parser.offset()));
                    parser.eat(open);
                    parser.fields(fields(), Some(if open == b'{' { b'}' } else { b'>' }), depth + 1)
                })
            }
            (Kind::Message(_), _) => Err(self.expected(&format!("a `{{`, at most {MAX_DEPTH} levels deep"))),
            (Kind::Bytes, Some(b'"' | b'\'')) => self.delimited(number, Parser::strings),
            (Kind::Bytes, _) => Err(self.expected("a string")),
            _ => {
                let wrong = self.expected("a number");
                let word = self.word("a number")?;
                self.number(number, kind, word).ok_or(wrong)
            }
        }
    }

    fn number(&mut self, number: u64, kind: Kind, word: &str) -> Option<()> {
        let real = || word.parse::<f64>().or_else(|_| word.trim_end_matches(['f', 'F']).parse()).ok();
        let (wire, bytes) = match kind {
            Kind::Float => (5, (real()? as f32).to_le_bytes().to_vec()),
            Kind::Double => (1, real()?.to_le_bytes().to_vec()),
            _ => {
                let value = match word {
                    "true" | "True" | "t" => 1,
                    "false" | "False" | "f" => 0,
                    _ => word.parse::<i128>().ok().map(|value| value as u64).or_else(|| (self.case)(word))?,
                };
                self.varint(number << 3);
                self.varint(value);
                return Some(());
            }
        };
        self.varint(number << 3 | wire);
        self.out.bytes.extend(bytes);
        Some(())
    }

    /// Strings that follow one another are one.
    fn strings(&mut self) -> Result<()> {
        while let Some(quote @ (b'"' | b'\'')) = self.peek() {
            self.eat(quote);
            loop {
                let byte = match self.rest.split_off_first().copied() {
                    Some(byte) if byte == quote => break,
                    Some(b'\\') => self.escape().ok_or_else(|| self.expected("a known escape"))?,
                    None | Some(b'\n') => return Err(self.expected("a closing quote")),
                    Some(byte) => byte,
                };
                self.out.bytes.push(byte);
            }
        }
        Ok(())
    }

    fn escape(&mut self) -> Option<u8> {
        let (radix, most) = match *self.rest.first()? {
            b'0'..=b'7' => (8, 3),
            b'x' => self.rest.split_off_first().map(|_| (16, 2))?,
            _ => {
                let letter = self.rest.split_off_first()?;
                let index = b"abfnrtv\\'\"?".iter().position(|known| known == letter)?;
                return Some(b"\x07\x08\x0c\n\r\t\x0b\\'\"?"[index]);
            }
        };
        let digits = self.take_while(most, |byte| char::from(byte).is_digit(radix));
        u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reader;

    const FIELDS: Fields = &[
        ("n", 1, Kind::Integer),
        ("s", 2, Kind::Bytes),
        ("f", 3, Kind::Float),
        ("m", 4, Kind::Message(|| FIELDS)),
    ];

    #[test]
    fn reads_every_spelling() {
        let text = b"# note\r\nn: [-1, true, SEVEN]; other { x: 'y' z: 1 } s: \"a\\n\\101\" '\\x42' m: < f: -inf f: 1.5f >";
        let bytes = transcode(text, FIELDS, |_| Some(7)).unwrap().bytes;
        let reader = Reader::new(&bytes, "it");
        let root = reader.root().unwrap();
        assert_eq!(
            (root.numbers(1, 0).unwrap(), root.text(2).unwrap()),
            (vec![u64::MAX, 1, 7], "a\nAB".into())
        );
        let floats = root.message(4).unwrap().unwrap().numbers(3, 4).unwrap();
        assert_eq!(floats, [f32::NEG_INFINITY, 1.5].map(|value| value.to_bits().into()));
    }

    #[test]
    fn errors_say_where() {
        let offset = |text: &str| transcode(text.as_bytes(), FIELDS, |_| None).err().unwrap().offset;
        assert_eq!([offset("m { n: x }"), offset("m {"), offset(&"m{".repeat(1000))], [7, 3, 201]);
    }
}
