//! Removing the conversions between neighbouring integer operators.

use crate::patches::Draft;
use crate::rules::{CANCEL, Editor};
use crate::units::{is_builtin, nodes};
use rustc_hash::FxHashMap;
use stepdown_ir::ops::lite::Code;
use stepdown_ir::{Elem, Node, OpId, Patch, Quant, Storage, TensorType, Value, View};

/// The quantized tensor that `value` is the dequantization of.
pub fn dequantized(view: View<'_>, value: Value) -> Option<(Value, &Quant)> {
    let stored = view.producer(value).filter(|&node| is_builtin(node, Code::Dequantize))?.operand(0);
    Some((stored, view.ty(stored).quant().filter(|grid| grid.uniform().is_some())?))
}

/// Whether the two hold the same numbers, one perhaps signed and the other not.
fn is_alike(a: &Quant, b: &Quant) -> bool {
    let shape =
        |grid: &Quant| (grid.storage.bits, grid.scales[0].to_bits(), grid.zero_points[0] - grid.storage.min);
    shape(a) == shape(b)
}

/// The conversion of each value to each type that has been met.
type Made = FxHashMap<(Value, TensorType), Value>;

fn simplified(quantize: Node, made: &mut Made) -> Option<Patch> {
    let (view, input) = (quantize.view, quantize.operand(0));
    let (grid, mut source) =
        (quantize.ty().quant()?, dequantized(view, input).map_or(input, |(stored, _)| stored));
    // A change of sign loses nothing, so one may start before it.
    while let Some(earlier) = view.producer(source).filter(|&node| is_builtin(node, Code::Quantize))
        && view.ty(source) != quantize.ty()
        && view.ty(earlier.operand(0)).quant().zip(earlier.ty().quant()).is_some_and(|(a, b)| is_alike(a, b))
    {
        source = earlier.operand(0);
    }
    let mut draft = Draft::at(quantize);
    let twin = made.get(&(source, quantize.ty().clone())).map(|&twin| view.resolve(twin));
    let is_other = |&twin: &Value| {
        twin != quantize.result() && view.producer(twin).is_some_and(|node| view.contains(node.id))
    };
    let value = match twin.filter(is_other) {
        _ if view.ty(source) == quantize.ty() => source,
        Some(twin) => twin,
        None => {
            made.insert((source, quantize.ty().clone()), quantize.result());
            Some(source)
                .filter(|&source| source != input)
                .and_then(|source| draft.quantize(source, grid).ok())?
        }
    };
    draft.replacing(quantize, &[value]).ok()
}

pub fn cancel(editor: &mut Editor) {
    let conversions = nodes(editor.graph.head()).into_iter().filter(|&node| is_builtin(node, Code::Quantize));
    let mut made = Made::default();
    for id in conversions.map(|node| node.id).collect::<Vec<OpId>>() {
        let view = editor.graph.head();
        if let Some(patch) = view.contains(id).then(|| simplified(view.node(id), &mut made)).flatten() {
            editor.commit(patch, &CANCEL);
        }
    }
}

/// The same numbers as another type of that width holds them.
pub fn as_elem(grid: &Quant, elem: Elem) -> Option<Quant> {
    let storage = Storage::of(elem);
    let moved =
        Quant::per_tensor(storage, grid.scales[0], grid.zero_points[0] - grid.storage.min + storage.min);
    is_alike(grid, &moved).then_some(moved)
}
