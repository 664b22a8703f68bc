//! A graph as text that the reader takes back.
//!
//! All ops share one short form, `%3 = dialect.op %1, %2 {attributes} : result types`, so that
//! a line of a diff can be read at a glance.

mod attrs;
mod diff;

pub use attrs::print_attr;
pub use diff::{diff, print_diff};

use crate::build::NAME_ATTR;
use crate::syntax::take_attr;
use attrs::{dict, identifier, join};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::fmt;
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs, Function, Node, Op, OpId, Region, Result, Tensor, Type, Value, View, Weight};

type Load<'a> = dyn Fn(&Weight) -> Result<Tensor> + 'a;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    /// The values of longer constants are left out, unless they are all the same.
    pub max_elements: usize,
    /// Computes derived weights. Without it their values are left out.
    pub load: Option<&'a Load<'a>>,
}

impl Default for Style<'_> {
    fn default() -> Self {
        Style { max_elements: 16, load: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Removed,
    Added,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Line {
    pub text: String,
    /// The op that the line is part of.
    pub op: Option<OpId>,
    /// Only in a diff.
    pub change: Option<Change>,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = self.change.map_or("", |change| if change == Change::Added { "+ " } else { "- " });
        write!(f, "{sign}{}", self.text)
    }
}

fn text_of(lines: &[Line]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn print(view: View, style: &Style) -> String {
    text_of(&lines(view, style))
}

/// What [`print`] gives, with the op that each line shows.
pub fn lines(view: View, style: &Style) -> Vec<Line> {
    let mut printer = Printer::new(view, style);
    let attrs = &view.graph().attrs;
    if !attrs.0.is_empty() {
        printer.line(None, format!("module attributes {} {{", dict(attrs, style)));
        printer.depth += 1;
    }
    for function in view.functions() {
        printer.line(None, printer.header(function));
        printer.body(view.region(function.region));
        printer.line(None, "}".into());
    }
    if !attrs.0.is_empty() {
        printer.depth -= 1;
        printer.line(None, "}".into());
    }
    printer.lines
}

/// One op with its regions, without a final newline.
pub fn print_op(node: Node, style: &Style) -> String {
    let mut printer = Printer::new(node.view, style);
    printer.op(node);
    text_of(&printer.lines).trim_end().to_owned()
}

struct Printer<'g, 's> {
    view: View<'g>,
    style: &'s Style<'s>,
    lines: Vec<Line>,
    depth: usize,
    /// The outer value that each captured parameter stands for.
    captured: FxHashMap<Value, Value>,
}

impl<'g, 's> Printer<'g, 's> {
    fn new(view: View<'g>, style: &'s Style<'s>) -> Self {
        Printer { view, style, lines: Vec::new(), depth: 0, captured: FxHashMap::default() }
    }

    fn line(&mut self, op: Option<OpId>, text: String) {
        self.lines.push(Line { text: "  ".repeat(self.depth) + &text, op, change: None });
    }

    fn name(&mut self, mut value: Value) -> String {
        while self.view.producer(value).is_none() {
            let region = self.view.region_of(value);
            if region.captured().first().is_some_and(|first| !self.captured.contains_key(first))
                && let Some(owner) = region.owner()
            {
                for (region, body) in owner.regions().zip(owner.bodies()) {
                    self.captured.extend(region.captured().iter().copied().zip(body.captures));
                }
            }
            let Some(&outer) = self.captured.get(&value) else { break };
            value = outer;
        }
        format!("%{}", self.view.label(value))
    }

    fn param(&self, value: Value) -> String {
        format!("%{}: {}", self.view.label(value), self.view.full_type(value))
    }

    fn header(&self, function: &Function) -> String {
        let marks = |name: Option<&Option<Arc<str>>>, attrs: Option<&Attrs>| {
            let name = name.cloned().flatten().map(|name| (NAME_ATTR.into(), Attr::Text(name)));
            let attrs =
                Attrs(name.into_iter().chain(attrs.into_iter().flat_map(|attrs| attrs.0.clone())).collect());
            if attrs.0.is_empty() { String::new() } else { format!(" {}", dict(&attrs, self.style)) }
        };
        let body = self.view.region(function.region);
        let inputs = join(body.params().iter().enumerate(), |(index, &value)| {
            self.param(value) + &marks(function.input_names.get(index), function.input_attrs.get(index))
        });
        let results = body.results();
        let outputs = join(results.iter().enumerate(), |(index, &value)| {
            self.view.full_type(value).to_string() + &marks(function.output_names.get(index), None)
        });
        let is_bare = results.len() == 1 && outputs.ends_with('>');
        let outputs = if is_bare { outputs } else { format!("({outputs})") };
        let visibility = if function.public { "" } else { "private " };
        format!("func.func {visibility}@{}({inputs}) -> {outputs} {{", identifier(&function.name))
    }

    fn body(&mut self, region: Region) {
        self.depth += 1;
        region.nodes().into_iter().for_each(|node| self.op(node));
        self.depth -= 1;
    }

    fn op(&mut self, node: Node) {
        let (id, results) = (Some(node.id), join(node.results(), |value| self.name(value)));
        let mut text = if results.is_empty() { results } else { results + " = " };
        let mut attrs = attrs::shown(node.op);
        let mut operands = join(node.operands(), |value| self.name(value));
        let mut types = node.result_types();
        let mut called = |key: &str| {
            let name = take_attr(&mut attrs, key);
            format!("@{}({operands})", identifier(name.as_ref().and_then(Attr::as_str).unwrap_or_default()))
        };
        let mut name = identifier(node.name());
        match node.op {
            Op::Constant(op) => {
                return self.line(id, format!("{text}{name} {}", attrs::constant(&op.value, self.style)));
            }
            Op::Return(_) => {
                name = "return".into();
                types = node.inputs().map(|value| self.view.full_type(value).clone()).collect();
            }
            Op::Call(_) => operands = called("callee"),
            Op::CustomCall(op) => {
                operands = called("call_target_name");
                take_attr(&mut attrs, "extra");
                attrs.0.extend(op.extra.0.clone());
            }
            _ if !name.contains('.') => name = attrs::quoted(node.name()),
            _ => {}
        }
        let applied = applied_op(node).map(|inner| format!("applies {inner}"));
        let attrs = (!attrs.0.is_empty()).then(|| dict(&attrs, self.style));
        let parts = [Some(name), Some(operands), applied.clone(), attrs];
        text += &parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");

        for (index, region) in node.regions().enumerate().filter(|_| applied.is_none()) {
            self.line(id, text + if index == 0 { " ({" } else { "" });
            if !region.params().is_empty() {
                self.line(id, format!("^bb0({}):", join(region.params(), |&value| self.param(value))));
            }
            self.body(region);
            text = if index + 1 == node.regions().len() { "})" } else { "}, {" }.into();
        }
        self.line(id, if types.is_empty() { text } else { format!("{text} : {}", Type::list(&types)) });
    }
}

/// The binary op that is all of a reduction's region.
fn applied_op(node: Node<'_>) -> Option<&str> {
    let (Op::Reduce(_) | Op::ReduceWindow(_) | Op::Scatter(_)) = node.op else { return None };
    let region = node.region(0);
    let [inner, end] = region.nodes()[..] else { return None };
    let is_whole = inner.operands() == region.params() && end.inputs().eq(inner.results());
    (matches!(inner.op, Op::Binary(_)) && is_whole).then(|| inner.op.name())
}
