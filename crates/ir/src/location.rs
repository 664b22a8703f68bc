//! Where an op came from.

use serde::Serialize;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    /// The layer path, with `/` between its parts: `ResNet/Conv_0/conv_general_dilated`.
    pub path: Option<Arc<str>>,
    /// The line of the program that built the model.
    pub source: Option<SourceLine>,
    /// The position in the model file.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct SourceLine {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Place {
    /// `line` and `column` count from 1; `offset` is the same position in bytes.
    Text {
        line: u32,
        column: u32,
        offset: u64,
    },
    Byte {
        offset: u64,
    },
}

impl Location {
    /// This location of an op in a function, as seen from one call of that function.
    pub fn called_from(&self, call: &Location) -> Location {
        // Without a bound, the paths of deeply nested calls would grow with the square of their depth.
        const LONG_PATH: usize = 512;
        let path = match (&call.path, &self.path) {
            (Some(outer), _) if outer.len() > LONG_PATH => Some(outer.clone()),
            (Some(outer), Some(inner)) if !inner.starts_with(&**outer) => {
                Some(format!("{outer}/{inner}").into())
            }
            (outer, inner) => inner.clone().or_else(|| outer.clone()),
        };
        // A shared function carries the line of its first caller, which would mislead for the others.
        let source = call.source.clone().or_else(|| self.source.clone());
        Location { path, source, place: self.place.or(call.place) }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Text { line, column, .. } => write!(f, "line {line}, column {column}"),
            Place::Byte { offset } => write!(f, "byte {offset}"),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            self.path.as_deref().map(str::to_owned),
            self.source.as_ref().map(SourceLine::to_string),
            self.place.map(|place| format!("{place} of the model file")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
