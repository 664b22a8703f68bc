//! A step of the history as lines of text.

use crate::terminal::{GREEN, RED};
use stepdown::eval::{StepCheck, Verdict};
use stepdown::ir::Graph;
use stepdown::mlir::{self, Change, Style};

fn verdict(check: &StepCheck) -> String {
    match check.verdict {
        Verdict::Matches if check.error == 0.0 => "matches".into(),
        Verdict::Matches => format!("matches ({:.0e})", check.error),
        Verdict::Rounding => format!("rounding ({:.0e})", check.error),
        Verdict::Unchecked => "not checked".into(),
        Verdict::Differs => "DIFFERS".into(),
    }
}

pub fn step_in_brief(graph: &Graph, number: usize, check: Option<&StepCheck>) -> String {
    let step = &graph.steps()[number - 1];
    let root = step.root.map(|root| graph.head().node(root));
    let subject = root.map_or("", |root| root.location().path.as_deref().unwrap_or(root.op.name()));
    let verdict = check.map_or(String::new(), |check| format!("{:17}", verdict(check)));
    let line = format!(
        "{number:5}  {:9} {:32} {:5} ops  {verdict}{subject}",
        step.stage, step.rule.name, step.op_count
    );
    line.trim_end().to_owned()
}

pub fn step_in_full(
    graph: &Graph,
    number: usize,
    check: Option<&StepCheck>,
    style: &Style,
) -> Vec<(Option<&'static str>, String)> {
    let step = &graph.steps()[number - 1];
    let mut head = vec![
        format!("step {number} of {}: {} ({})", graph.steps().len(), step.rule.name, step.stage),
        step.rule.summary.into(),
    ];
    let location = step.root.map(|root| graph.head().node(root).location().to_string());
    head.extend(location.filter(|location| !location.is_empty()).map(|location| format!("at {location}")));
    head.extend(check.map(|check| format!("check: {}", verdict(check))));
    head.extend(check.and_then(|check| check.detail.clone()));
    head.push(String::new());
    let color = |change| if change == Change::Added { GREEN } else { RED };
    let diff =
        mlir::diff(graph, number, style).into_iter().map(|line| (line.change.map(color), line.to_string()));
    head.into_iter().map(|line| (None, line)).chain(diff).collect()
}
