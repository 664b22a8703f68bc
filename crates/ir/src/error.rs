//! Errors as users see them.

use crate::{Location, OpId, Place};
use serde::Serialize;
use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The input is malformed, unreadable or past a limit.
    Input,
    /// The input is sound, but cannot be converted or evaluated correctly.
    Unsupported,
    /// An option does not fit the model.
    Usage,
    /// The result does not compute what the source does.
    Check,
    /// A fault in stepdown.
    Internal,
}

/// One or more problems of one kind.
#[derive(Clone, Debug, Serialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub diagnostics: Vec<Diagnostic>,
}

/// Text fields may hold names from the model; whoever shows them keeps them text.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Diagnostic {
    pub message: String,
    pub location: Location,
    /// What to try.
    pub help: Option<String>,
    /// The ops at fault, so that a picture can mark them.
    pub ops: Vec<OpId>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, diagnostics: vec![Diagnostic { message: message.into(), ..Diagnostic::default() }] }
    }

    pub fn input(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unsupported, message)
    }

    pub fn usage(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Usage, message)
    }

    pub fn internal(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Internal, message).help("this is a fault in stepdown; please report it")
    }

    pub fn help(self, help: impl Into<String>) -> Error {
        let help = help.into();
        self.amend(|diagnostic| diagnostic.help = Some(help.clone()))
    }

    /// Says where in the model file the problem is, unless that is known already.
    pub fn at(self, place: Place) -> Error {
        self.amend(|diagnostic| _ = diagnostic.location.place.get_or_insert(place))
    }

    /// Blames an op, unless one is blamed already.
    pub fn at_op(self, op: OpId, location: &Location) -> Error {
        self.amend(|diagnostic| {
            if diagnostic.ops.is_empty() {
                diagnostic.ops.push(op);
                diagnostic.location = location.clone();
            }
        })
    }

    fn amend(mut self, change: impl FnMut(&mut Diagnostic)) -> Error {
        self.diagnostics.iter_mut().for_each(change);
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.location != Location::default() {
            write!(f, "\n  at {}", self.location)?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&parts.join("\n"))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::input(error.to_string())
    }
}

/// Why an op is not valid: bad input when a reader meets it, our fault when a rule does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TypeError(pub String);

/// The words with which a [`TypeError`] says that something is valid but too large.
pub(crate) const PAST_LIMIT: &str = "passes the limit of";

impl TypeError {
    pub fn is_past_limit(&self) -> bool {
        self.0.contains(PAST_LIMIT)
    }
}

impl From<TypeError> for Error {
    fn from(error: TypeError) -> Error {
        Error::input(error.0)
    }
}

/// Returns a [`TypeError`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::TypeError(format!($($message)+)));
        }
    };
}

macro_rules! type_error {
    ($($message:tt)+) => { $crate::TypeError(format!($($message)+)) };
}

pub(crate) use {ensure, type_error};
