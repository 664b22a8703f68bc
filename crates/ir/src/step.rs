//! The record of one rewrite.

use crate::{OpId, Value};
use serde::Serialize;

/// How far a rule may move the numbers. It sets the tolerance of the check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Numerics {
    Exact,
    /// Equal in real arithmetic.
    Rounding,
    /// An approximation, or a change of precision.
    Approximate,
    /// Rounding to few bits, on request. Its cost is measured on the whole model, not bounded for a step.
    Quantizing,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct RuleInfo {
    pub name: &'static str,
    /// What the rule means, in one sentence.
    pub summary: &'static str,
    pub numerics: Numerics,
    /// Where the rule is written.
    pub file: &'static str,
    pub line: u32,
}

/// Step `n`, counted from 1, leads from the view at `n - 1` to the view at `n`.
#[derive(Clone, Debug)]
pub struct Step {
    pub rule: &'static RuleInfo,
    pub stage: &'static str,
    /// The op that the rule matched; none if it rewrote whole functions.
    pub root: Option<OpId>,
    /// Both lists include the ops inside regions, and are sorted.
    pub added: Vec<OpId>,
    pub removed: Vec<OpId>,
    /// Each old value with its successor.
    pub replaced: Vec<(Value, Value)>,
    /// The number of ops afterwards, without constants and returns.
    pub op_count: usize,
}
