//! A graph as text that the reader takes back.
//!
//! All ops share one short form, `%3 = dialect.op %1, %2 {attributes} : result types`, so that
//! a line of a diff can be read at a glance.

mod attrs;
mod diff;
mod generic;

pub use attrs::print_attr;
pub use diff::{diff, print_diff};

use crate::build::NAME_ATTR;
use crate::syntax::take_attr;
use attrs::{dict, identifier, join, quoted};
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
    module_lines(Printer::new(view, style))
}

/// With ops in MLIR's generic form, which other tools read as far as they know the ops and types.
pub fn print_generic(view: View, style: &Style) -> String {
    text_of(&module_lines(Printer { is_generic: true, ..Printer::new(view, style) }))
}

/// Writes [`print_generic`] with every constant, line by line, which spares a copy of the whole text.
pub fn write_whole(view: View, load: &Load, out: &mut dyn std::io::Write) -> Result<()> {
    let style = Style { max_elements: usize::MAX, load: Some(load) };
    for line in module_lines(Printer { is_generic: true, ..Printer::new(view, &style) }) {
        writeln!(out, "{line}")?;
    }
    Ok(out.flush()?)
}

fn module_lines(mut printer: Printer) -> Vec<Line> {
    let (view, style) = (printer.view, printer.style);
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
    is_generic: bool,
    /// The outer value that each captured parameter stands for.
    captured: FxHashMap<Value, Value>,
}

impl<'g, 's> Printer<'g, 's> {
    fn new(view: View<'g>, style: &'s Style<'s>) -> Self {
        Printer {
            view,
            style,
            lines: Vec::new(),
            depth: 0,
            is_generic: false,
            captured: FxHashMap::default(),
        }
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

    /// Scales are left out as the values of constants are.
    fn ty(&self, ty: &Type) -> String {
        let scales = ty.as_tensor().and_then(|ty| ty.quant()).map_or(0, |quant| quant.scales.len());
        if scales > self.style.max_elements { format!("{ty:#}") } else { ty.to_string() }
    }

    fn after_colon(&self, types: &[Type]) -> String {
        if types.is_empty() { String::new() } else { format!(" : {}", join(types, |ty| self.ty(ty))) }
    }

    fn param(&self, value: Value) -> String {
        format!("%{}: {}", self.view.label(value), self.ty(self.view.full_type(value)))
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
            self.ty(self.view.full_type(value)) + &marks(function.output_names.get(index), None)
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
        let operands = join(node.operands(), |value| self.name(value));
        let applied = applied_op(node).filter(|_| !self.is_generic);
        let (start, end) = match node.op {
            Op::Constant(op) if !self.is_generic || node.ty().quant().is_none() => {
                let value = attrs::constant(&op.value, &self.ty(&node.result_types()[0]), self.style);
                (format!("{} {value}", node.name()), String::new())
            }
            Op::Return(_) => {
                let name = if self.is_generic && node.parent().owner().is_some() {
                    "stablehlo.return"
                } else {
                    "return"
                };
                (format!("{name} {operands}").trim_end().to_owned(), self.after_colon(&operand_types(node)))
            }
            _ if self.is_generic => self.generic_form(node, &operands),
            _ => (self.short_form(node, operands, applied), self.after_colon(&node.result_types())),
        };
        let mut text = if results.is_empty() { start } else { format!("{results} = {start}") };
        for (index, region) in node.regions().enumerate().filter(|_| applied.is_none()) {
            self.line(id, text + if index == 0 { " ({" } else { "" });
            if !region.params().is_empty() {
                self.line(id, format!("^bb0({}):", join(region.params(), |&value| self.param(value))));
            }
            self.body(region);
            text = if index + 1 == node.regions().len() { "})" } else { "}, {" }.into();
        }
        self.line(id, text + &end);
    }

    /// What comes before the regions.
    fn short_form(&self, node: Node, mut operands: String, applied: Option<&str>) -> String {
        let mut attrs = attrs::shown(node.op);
        let mut called = |key: &str, name: &str| {
            take_attr(&mut attrs, key);
            operands = format!("@{}({operands})", identifier(name));
        };
        match node.op {
            Op::Call(op) => called("callee", &op.callee),
            Op::CustomCall(op) => {
                called("call_target_name", &op.call_target_name);
                take_attr(&mut attrs, "extra");
                attrs.0.extend(op.extra.0.clone());
            }
            _ => {}
        }
        let name = if node.name().contains('.') { identifier(node.name()) } else { quoted(node.name()) };
        let attrs = (!attrs.0.is_empty()).then(|| dict(&attrs, self.style));
        let parts = [Some(name), Some(operands), applied.map(|inner| format!("applies {inner}")), attrs];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// What comes before the regions, and what comes after them.
    fn generic_form(&self, node: Node, operands: &str) -> (String, String) {
        let attrs = generic::attrs(node, self.style);
        let attrs = if attrs.0.is_empty() { String::new() } else { format!(" {}", dict(&attrs, self.style)) };
        let (from, to) = (Type::list(&operand_types(node)), Type::list(&node.result_types()));
        let to = if node.results().len() == 1 { to } else { format!("({to})") };
        (format!("{}({operands})", quoted(node.name())), format!("{attrs} : ({from}) -> {to}"))
    }
}

fn operand_types(node: Node) -> Vec<Type> {
    node.operands().into_iter().map(|value| node.view.full_type(value).clone()).collect()
}

/// The binary op that is all of a reduction's region.
fn applied_op(node: Node<'_>) -> Option<&str> {
    let (Op::Reduce(_) | Op::ReduceWindow(_) | Op::Scatter(_)) = node.op else { return None };
    let region = node.region(0);
    let [inner, end] = region.nodes()[..] else { return None };
    let is_whole = inner.operands() == region.params() && end.inputs().eq(inner.results());
    (matches!(inner.op, Op::Binary(_)) && is_whole).then(|| inner.op.name())
}
