//! What the check found, as data and in words.

use super::Difference;
use serde::Serialize;
use stepdown_ir::{Diagnostic, Error, ErrorKind, Graph, Location, Op, OpId};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Within the tolerance.
    Matches,
    /// Beyond it, but only as far as rounding moves the source's own results.
    Rounding,
    Unchecked,
    Differs,
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub verdict: Verdict,
    /// The greatest error of any float output, as `Difference::error` measures it.
    pub error: f64,
    /// The step that stands for the source: 0, unless the source itself cannot be evaluated.
    pub from_step: usize,
    pub runs: Vec<Run>,
    pub fault: Option<Fault>,
    /// What was not checked, or only loosely, and why.
    pub notes: Vec<String>,
}

/// One entry function on one set of inputs.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub function: String,
    /// The type of each input, and how it was filled.
    pub inputs: Vec<String>,
    pub verdict: Verdict,
    pub outputs: Vec<Difference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Culprit {
    Step {
        step: usize,
        rule: &'static str,
    },
    /// The written file differs from the graph's last step.
    Writer,
    /// The converted model agrees with its source, but not with the outputs that the user gave.
    Expected,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub culprit: Culprit,
    /// How the values differ, or how the evaluation fails.
    pub detail: String,
    pub removed: Vec<OpMention>,
    pub added: Vec<OpMention>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OpMention {
    pub id: OpId,
    pub name: String,
    pub location: Location,
}

#[derive(Clone, Debug, Serialize)]
pub struct StepCheck {
    pub step: usize,
    pub verdict: Verdict,
    pub error: f64,
    pub tolerance: f64,
    /// How the values differ, or why they were not compared.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct CheckProgress {
    /// `source`, `result` or `steps`.
    pub phase: &'static str,
    pub done: usize,
    pub total: usize,
}

impl Fault {
    pub(super) fn outside_steps(culprit: Culprit, detail: String) -> Fault {
        Fault { culprit, detail, removed: Vec::new(), added: Vec::new() }
    }

    pub(super) fn in_step(graph: &Graph, number: usize, detail: String) -> Fault {
        const MOST_OPS: usize = 8;
        let step = &graph.steps()[number - 1];
        let mention = |ids: &mut dyn Iterator<Item = &OpId>| {
            let nodes = ids
                .map(|&id| graph.head().node(id))
                .filter(|node| !matches!(node.op, Op::Constant(_) | Op::Return(_)));
            let mentions = nodes.map(|node| OpMention {
                id: node.id,
                name: node.name().into(),
                location: (**node.location()).clone(),
            });
            mentions.take(MOST_OPS).collect()
        };
        let others = step.removed.iter().filter(|&&id| Some(id) != step.root);
        Fault {
            culprit: Culprit::Step { step: number, rule: step.rule.name },
            detail,
            removed: mention(&mut step.root.iter().chain(others)),
            added: mention(&mut step.added.iter()),
        }
    }

    fn headline(&self) -> String {
        match self.culprit {
            Culprit::Step { step, rule } => format!("step {step} ({rule}) changed the numbers"),
            Culprit::Writer => "the written file does not compute what the converted graph does".into(),
            Culprit::Expected => "the model does not give the expected outputs".into(),
        }
    }
}

impl Check {
    /// One line, such as `matches (2e-6)`.
    pub fn summary(&self) -> String {
        let error = if self.error == 0.0 { "exactly".into() } else { format!("({:.0e})", self.error) };
        match (self.verdict, &self.fault) {
            (_, Some(fault)) => fault.headline(),
            (Verdict::Unchecked, _) => "not checked".into(),
            _ if self.from_step > 0 => format!("checked from step {} {error}", self.from_step),
            (Verdict::Rounding, _) if self.error == 0.0 => "matches up to rounding".into(),
            (Verdict::Rounding, _) => format!("matches up to rounding {error}"),
            _ => format!("matches {error}"),
        }
    }

    /// The fault, as the error that stops a conversion.
    pub fn failure(&self) -> Option<Error> {
        let fault = self.fault.as_ref()?;
        let mut message = format!("{}: {}", fault.headline(), fault.detail);
        for (sign, ops) in [('-', &fault.removed), ('+', &fault.added)] {
            for op in ops {
                let place = Some(op.location.to_string()).filter(|place| sign == '-' && !place.is_empty());
                message += &format!(
                    "\n  {sign} {}{}",
                    op.name,
                    place.map_or(String::new(), |place| format!(" ({place})"))
                );
            }
        }
        let help = match fault.culprit {
            Culprit::Step { rule, .. } => format!("`--disable {rule}` switches the rule off; please report this fault"),
            Culprit::Writer => "this is a fault in stepdown; please report it".into(),
            Culprit::Expected => "the source gives the same outputs as the converted model; do the expected ones belong to these inputs?".into(),
        };
        let location = fault.removed.first().map(|op| op.location.clone()).unwrap_or_default();
        let ops = fault.removed.iter().chain(&fault.added).map(|op| op.id).collect();
        Some(Error {
            kind: ErrorKind::Check,
            diagnostics: vec![Diagnostic { message, location, help: Some(help), ops }],
        })
    }
}
