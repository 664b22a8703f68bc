//! TensorFlow's tensor lists, as its converter writes them inside loops.

use crate::prelude::*;

pub const WRITING: Rule = rule!(
    raise_list_write,
    Exact,
    "The rows before a position, a new row and the rows after it are one `dynamic_update_slice`."
);

/// The scalar that leads a vector whose other elements are all `rest`.
fn leading(graph: View, vector: Value, rest: i128) -> Option<Value> {
    let parts = graph.def::<Concatenate>(vector)?.operands();
    let is_rest = |&part: &Value| graph.splat(part) == Some(Scalar::Int(rest));
    (graph.ty(parts[0]).count() == 1 && parts[1..].iter().all(is_rest)).then(|| graph.unreshaped(parts[0]))
}

fn raise_list_write(graph: View, node: Node<lite::Concatenation>) -> Outcome {
    let [before, row, after] = node.operands()[..] else { return Err(Skip::NoMatch) };
    let slice = |value| {
        let slice = graph.def::<lite::Builtin>(value).filter(|op| op.kind == Code::Slice)?;
        <[Value; 3]>::try_from(slice.operands()).ok()
    };
    let ([list, start, size], [same, resume, rest]) = slice(before).zip(slice(after)).matched()?;
    let is_all = |value, number| graph.splat(value) == Some(Scalar::Int(number));
    (node.axis == 0 && list == same && is_all(start, 0) && is_all(rest, -1) && !node.is_quantized())
        .matched()?;
    let (position, next) = leading(graph, size, -1).zip(leading(graph, resume, 0)).matched()?;
    let (from, step) = graph.binary(next, BinaryKind::Add).matched()?;
    let (whole, part) = (graph.ty(list), graph.ty(row));
    let fits = whole.rank() > 0
        && !whole.dims().contains(&Dim::UNKNOWN)
        && part.dims() == [&[Dim::ONE], &whole.dims()[1..]].concat();
    (graph.unreshaped(from) == position && is_all(step, 1) && fits).matched()?;
    let edit = Edit::at(node);
    edit.replace(edit.of(list).with_row(0, edit.of(position).reshape([]), edit.of(row)))
}
