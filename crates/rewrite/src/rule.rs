//! What a rule is, and how it declines.

use crate::Settings;
use stepdown_ir::{Error, Function, Node, OpKind, OpTag, Patch, RuleInfo, TypeError, View};

pub struct Rule {
    pub info: RuleInfo,
    pub action: Action,
    /// The operators of a source format that it lowers, parted by spaces.
    pub operators: Option<(crate::Dialect, &'static str)>,
}

pub enum Action {
    /// Rewrites around one op. `root` is the kind of op it starts from, if not any.
    Op { root: Option<OpTag>, apply: fn(Node) -> Outcome },
    /// Rewrites an entry function as a whole, once.
    Function(fn(View, &Function, &Settings) -> Outcome),
    /// Replaces an op by an equal one that the driver has met before.
    Share,
}

pub type Outcome = Result<Patch, Skip>;

#[derive(Debug)]
pub enum Skip {
    /// The graph has another shape; not worth a word.
    NoMatch,
    /// The rule is for this op, but another must be rewritten first.
    Waiting,
    /// The graph has the right shape, but a guard failed.
    Refused(Refusal),
    /// The conversion cannot go on, or the rule built something invalid.
    Failed(Error),
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub reason: String,
    /// What the user can do about it.
    pub remedy: Option<&'static str>,
}

impl Skip {
    pub fn refused(reason: impl Into<String>) -> Skip {
        Skip::Refused(Refusal { reason: reason.into(), remedy: None })
    }

    pub fn with_remedy(reason: impl Into<String>, remedy: &'static str) -> Skip {
        Skip::Refused(Refusal { reason: reason.into(), remedy: Some(remedy) })
    }

    /// For a lowering that must know `what` while converting.
    pub fn symbolic(what: &str) -> Skip {
        Skip::with_remedy(format!("{what} is known only at run time"), "fix the size with --dim or --shape")
    }
}

impl From<Error> for Skip {
    fn from(error: Error) -> Skip {
        Skip::Failed(error)
    }
}

impl From<TypeError> for Skip {
    fn from(error: TypeError) -> Skip {
        if error.is_past_limit() { Skip::refused(error.0) } else { Skip::Failed(Error::internal(error.0)) }
    }
}

/// Turns a pattern that was not found into a silent skip.
pub trait Matched<T> {
    fn matched(self) -> Result<T, Skip>;
}

impl<T> Matched<T> for Option<T> {
    fn matched(self) -> Result<T, Skip> {
        self.ok_or(Skip::NoMatch)
    }
}

impl Matched<()> for bool {
    fn matched(self) -> Result<(), Skip> {
        self.then_some(()).matched()
    }
}

impl Action {
    pub(crate) fn takes_quantized_types(&self) -> bool {
        matches!(self, Action::Op { root: Some(OpTag::Uniform), .. })
    }

    /// The kind of op that a rule's function takes.
    pub const fn root_of<T: OpKind>(_: fn(View, Node<T>) -> Outcome) -> Option<OpTag> {
        T::TAG
    }
}

/// Declares a rule from its function, whose argument type picks the root op.
#[macro_export]
macro_rules! rule {
    ($function:ident, $numerics:ident, $summary:literal) => {
        $crate::rule!(
            $function,
            $numerics,
            $summary,
            $crate::Action::Op {
                root: $crate::Action::root_of($function),
                apply: |node| $function(node.view, node.cast().ok_or($crate::Skip::NoMatch)?),
            }
        )
    };
    ($name:ident, $numerics:ident, $summary:literal, $action:expr) => {
        $crate::Rule {
            info: stepdown_ir::RuleInfo {
                name: stringify!($name),
                summary: $summary,
                numerics: stepdown_ir::Numerics::$numerics,
                file: file!(),
                line: line!(),
            },
            action: $action,
            operators: None,
        }
    };
}

/// Declares a rule that rewrites whole functions.
macro_rules! function_rule {
    ($function:ident, $numerics:ident, $summary:literal) => {
        rule!($function, $numerics, $summary, $crate::Action::Function($function))
    };
}

/// A guard. Its reason is shown beside the op that stayed.
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Skip::refused(format!($($reason)+)));
        }
    };
}
