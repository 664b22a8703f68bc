//! Everything about one op.

use crate::lineage::Lineage;
use crate::mention::{Few, Mention};
use crate::{History, Ref};
use serde::Serialize;
use stepdown_ir::{Function, Node, Op, Region, Result};
use stepdown_layout::{Item, operand_role, short_type};
use stepdown_mlir::{Style, print_attr};

const MAX_ATTRIBUTE: usize = 400;

/// A function or a region that can be opened.
#[derive(Debug, Serialize)]
pub struct Place {
    pub label: String,
    pub region: u32,
}

impl Place {
    pub(crate) fn function(function: &Function) -> Place {
        Place { label: format!("@{}", function.name), region: function.region.0 }
    }

    pub(crate) fn region(owner: Node, region: Region) -> Place {
        let index = owner.regions().position(|other| other.id == region.id).unwrap_or(0);
        let label = match (owner.op, owner.regions().len()) {
            (Op::While(_) | Op::LiteWhile(_), 2) => ["loop condition", "loop body"][index].into(),
            (Op::If(_) | Op::LiteIf(_), 2) => ["then", "else"][index].into(),
            (Op::Opaque(op), 2) if op.name.contains("While") => ["loop condition", "loop body"][index].into(),
            (Op::Opaque(op), 2) if op.name.contains("If") => ["then", "else"][index].into(),
            (_, 1) => "region".into(),
            _ => format!("region {index}"),
        };
        Place { label, region: region.id.0 }
    }
}

#[derive(Debug, Serialize)]
pub struct Operand {
    pub role: String,
    pub from: Mention,
}

#[derive(Debug, Serialize)]
pub struct Work {
    pub flops: f64,
    /// Of its results and its constant operands. A size that is not constant counts as 1.
    pub bytes: f64,
}

impl Work {
    pub(crate) fn of(node: Node) -> Work {
        let view = node.view;
        let held = node.results().chain(node.inputs().filter(|&value| view.constant(value).is_some()));
        let bytes = held.filter_map(|value| view.full_type(value).as_tensor()).map(|ty| {
            ty.dims().iter().map(|dim| dim.size().unwrap_or(1) as f64).product::<f64>()
                * ty.elem.size() as f64
        });
        Work { flops: stepdown_eval::operation_count(node) as f64, bytes: bytes.sum() }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub op: Mention,
    pub name: String,
    pub inputs: Few<Operand>,
    pub results: Vec<String>,
    pub users: Few<Mention>,
    pub attributes: Vec<(String, String)>,
    pub opens: Vec<Place>,
    pub work: Option<Work>,
    pub sources: Few<Mention>,
    pub made_by: Vec<usize>,
    pub removed_by: Option<usize>,
    pub becomes: Few<Mention>,
    /// The rules that looked at the op, each with why it declined.
    pub declined: Vec<(&'static str, String)>,
}

impl History<'_> {
    pub fn describe(self, at: Ref) -> Result<Details> {
        let (step, item) = self.find(at)?;
        let view = self.view(step);
        let node = if let Item::Op(id) = item { Some(view.node(id)) } else { None };
        let (lineage, declined) = match (self, node) {
            (History::Rewrites(graph), Some(node)) => {
                (Lineage::of(graph, node.id), stepdown_rewrite::why_not(view, node.id))
            }
            _ => Default::default(),
        };
        let inputs = node.iter().flat_map(|node| node.inputs().enumerate()).collect();
        let users = item.results(view).into_iter().flat_map(|value| view.users(value));
        Ok(Details {
            op: self.mention(step, item),
            name: node.map_or("parameter", |node| node.op.name()).into(),
            inputs: Few::of(inputs, |(index, value)| Operand {
                role: node
                    .and_then(|node| operand_role(node, index))
                    .map_or_else(|| format!("operand {index}"), Into::into),
                from: self.mention(step, Item::yielding(view, value)),
            }),
            results: Few::of(item.results(view), |value| short_type(view.full_type(value))).first,
            users: self.mention_ops(step, users.map(|user| user.id).collect()),
            attributes: node.map_or(Vec::new(), attributes),
            opens: node.map_or(Vec::new(), places),
            work: node.map(Work::of),
            sources: self.mention_ops(0, lineage.sources),
            made_by: Few::of(lineage.made_by.into_iter().rev().collect(), |step| step).first,
            removed_by: lineage.removed_by,
            becomes: self.mention_ops(self.last_step(), lineage.becomes),
            declined: declined.into_iter().map(|(rule, refusal)| (rule.name, refusal.reason)).collect(),
        })
    }
}

fn attributes(node: Node) -> Vec<(String, String)> {
    let style = Style { load: Some(&stepdown_eval::load), ..Style::default() };
    let text = |attr| crate::text::shorten(print_attr(attr, &style), MAX_ATTRIBUTE);
    node.attrs().0.iter().map(|(name, attr)| (name.to_string(), text(attr))).collect()
}

fn places(node: Node) -> Vec<Place> {
    let callee = node.callee().and_then(|name| node.view.function(name)).map(Place::function);
    node.regions().map(|region| Place::region(node, region)).chain(callee).collect()
}
