//! A picture as lines of MLIR.

use crate::{History, PictureRequest, Ref, item_code};
use serde::Serialize;
use stepdown_ir::{Node, Op, OpId, Result, Sorting};
use stepdown_layout::{Diff, Item, Side, neighbourhood};
use stepdown_mlir::{Style, print_op};

const MAX_LINES: usize = 300;
const MAX_LINES_PER_OP: usize = 40;
const MAX_ELEMENTS: usize = 6;
const MAX_COLUMNS: usize = 600;

#[derive(Debug, Serialize)]
pub struct Line {
    pub sign: char,
    pub text: String,
    /// Its op, on each side that has it.
    pub refs: Vec<Ref>,
}

pub(crate) fn shorten(text: String, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

fn remark(text: String) -> Line {
    Line { sign: ' ', text: format!("// {text}"), refs: Vec::new() }
}

fn print(lines: &mut Vec<Line>, sign: char, node: Node, refs: Vec<Ref>) {
    let text = print_op(node, &Style { max_elements: MAX_ELEMENTS, load: Some(&stepdown_eval::load) });
    let line = |text: &str| Line { sign, text: shorten(text.into(), MAX_COLUMNS), refs: refs.clone() };
    lines.extend(text.lines().take(MAX_LINES_PER_OP).map(line));
    let rest = text.lines().skip(MAX_LINES_PER_OP).count();
    lines.extend((rest > 0).then(|| remark(format!("{rest} more lines of this op"))));
}

fn op_ref(step: usize, id: OpId) -> Ref {
    Ref { step, item: item_code(Item::Op(id)) }
}

impl History<'_> {
    /// A change is given as a diff. A whole region is listed near `around`, without its constants.
    pub fn lines(self, request: &PictureRequest, around: Option<Ref>) -> Result<Vec<Line>> {
        if request.style().is_some() {
            return Ok(diff_lines(&self.diff(request.from, request.to), [request.from, request.to]));
        }
        let (region, subject) = self.subject(request)?;
        let mut nodes = region.nodes();
        nodes.retain(|node| !matches!(node.op, Op::Constant(_)));
        let index_of = |item| nodes.iter().position(|node| item_code(Item::Op(node.id)) == item);
        let centre =
            around.and_then(|at| index_of(at.item)).or_else(|| index_of(item_code(subject?))).unwrap_or(0);
        // The window moves in strides, so that choosing a line near by leaves it as it is.
        let start = (centre / (MAX_LINES / 3)).saturating_sub(1) * (MAX_LINES / 3);
        let end = nodes.len().min(start + MAX_LINES);
        let mut lines = Vec::from_iter((start > 0).then(|| remark(format!("{start} earlier ops"))));
        for &node in &nodes[start..end] {
            print(&mut lines, ' ', node, vec![op_ref(request.to, node.id)]);
        }
        lines.extend((end < nodes.len()).then(|| remark(format!("{} later ops", nodes.len() - end))));
        Ok(lines)
    }
}

fn diff_lines(diff: &Diff, [from, to]: [usize; 2]) -> Vec<Line> {
    let shown = neighbourhood(diff);
    let [before, after] = Side::BOTH.map(|side| {
        let context = shown[side as usize]
            .iter()
            .filter_map(|item| if let Item::Op(id) = item { Some(id) } else { None });
        // The picture writes most constants on their users. A line is worth it only if it shows the values.
        let is_legible = |id: &&OpId| match diff.view(side).node(**id).op {
            Op::Constant(op) => op.value.count() <= MAX_ELEMENTS || op.value.as_splat().is_some(),
            _ => false,
        };
        let constants = diff.changed(side).iter().filter(|_| !diff.is_large()).filter(is_legible);
        let ids = context.chain(constants).copied().filter(|&id| !diff.is_inside_change(side, id));
        let mut nodes: Vec<Node> = ids.map(|id| diff.view(side).node(id)).collect();
        nodes.order_by_key(|node| (node.position(), node.id));
        nodes.dedup_by_key(|node| node.id);
        nodes
    });
    let twin = |side, node: &Node| diff.twin(side, Item::Op(node.id));
    let (mut before, mut lines) = (before.into_iter().peekable(), Vec::new());
    let mut after = after.into_iter().peekable();
    while lines.len() < MAX_LINES {
        // Within one graph, an added op follows the removed ops whose place it takes.
        let added = after.peek().filter(|node| diff.is_of_one_graph() && twin(Side::After, node).is_none());
        let is_due = |node: &Node| added.is_none_or(|added| node.position() <= added.position());
        if let Some(node) = before.next_if(|node| twin(Side::Before, node).is_none() && is_due(node)) {
            print(&mut lines, '-', node, vec![op_ref(from, node.id)]);
        } else if let Some(node) = after.next() {
            let old = twin(Side::After, &node).map(|item| Ref { step: from, item: item_code(item) });
            print(
                &mut lines,
                if old.is_some() { ' ' } else { '+' },
                node,
                old.into_iter().chain([op_ref(to, node.id)]).collect(),
            );
            before.next_if(|_| old.is_some());
        } else if before.next().is_none() {
            return lines;
        }
    }
    lines.push(remark("the rest is left out".into()));
    lines
}
