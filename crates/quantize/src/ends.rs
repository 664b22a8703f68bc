//! Integer inputs and outputs, on request.

use crate::IoType;
use crate::conversions::{as_elem, cancel, dequantized};
use crate::patches::{Declined, Draft};
use crate::plan::Subject;
use crate::rules::{ENDS, Editor};
use crate::steps::Quantized;
use crate::units::{is_builtin, is_float};
use rustc_hash::FxHashMap;
use stepdown_ir::ops::lite::Code;
use stepdown_ir::{Builder, Elem, Error, Node, Patch, Result, Type, Value, View};

fn patch(view: View, subject: &Subject, elem: Elem) -> Result<Patch, Declined> {
    let mut function = view.entries()[0].clone();
    let (region, float) = (view.region(function.region), subject.view.region(function.region));
    let calibrated = |value: Value| subject.ranges().grid(&[value], elem);
    let typed = |&param: &Value| {
        let users = view.users(param);
        let grid = users
            .iter()
            .filter(|&&user| is_builtin(user, Code::Quantize))
            .find_map(|user| as_elem(user.ty().quant()?, elem));
        match is_float(view, param) {
            true => view.ty(param).with_quant(grid.unwrap_or_else(|| calibrated(param))).into(),
            false => view.full_type(param).clone(),
        }
    };
    let mut draft = Draft { builder: Builder::for_functions(view) };
    let params = draft.builder.open_region(&region.params().iter().map(typed).collect::<Vec<Type>>())?;
    let argument = |(&old, new)| if is_float(view, old) { draft.dequantize(new) } else { Ok(new) };
    let arguments = region.params().iter().zip(params).map(argument).collect::<Result<Vec<_>, _>>()?;
    let mut results = draft.builder.inline(region, &arguments)?;
    for ((result, old), exact) in results
        .iter_mut()
        .zip(region.results())
        .zip(float.results())
        .filter(|(pair, _)| is_float(view, pair.1))
    {
        let own = dequantized(view, old).and_then(|(_, grid)| as_elem(grid, elem));
        let grid = match view.constant(old) {
            Some(data) => {
                let data = stepdown_eval::load(data).map_err(|error| Declined(error.to_string()))?;
                crate::ranges::grid(stepdown_kernels::extremes(data.data()), elem)
            }
            None => own.unwrap_or_else(|| calibrated(exact)),
        };
        *result = draft.quantize(*result, &grid)?;
    }
    function.region = draft.builder.close_region(&results)?.region;
    draft.builder.add_function(function);
    Ok(draft.builder.finish())
}

pub fn run(model: &mut Quantized, subject: &Subject, io_type: IoType) -> Result<()> {
    let elem = match io_type {
        IoType::Int8 => Elem::I8,
        IoType::Uint8 => Elem::U8,
        IoType::Int16 => Elem::I16,
    };
    let editor = &mut Editor { graph: &mut model.graph, disabled: &subject.settings.disabled };
    let patch = patch(editor.graph.head(), subject, elem);
    let patch = patch.map_err(|Declined(reason)| {
        Error::unsupported(format!("the inputs and outputs cannot be {elem}: {reason}"))
    })?;
    if !editor.commit(patch, &ENDS) {
        return Ok(());
    }
    // The function is a copy now, and its outputs are rounded.
    let copied = editor.graph.head();
    let copies =
        copied.nodes().filter_map(|node| Some(copied.node(node.origin()?).results().zip(node.results())));
    let copies: FxHashMap<Value, Value> = copies.flatten().collect();
    cancel(editor);
    let (view, float) = (model.graph.head(), subject.view);
    let copy = |value: Value| Some((value, *copies.get(model.successors.get(&value).unwrap_or(&value))?));
    let inner: Vec<_> = float.nodes().flat_map(Node::results).filter_map(copy).collect();
    let [outputs, rounded] = [float, view].map(|view| view.region(view.entries()[0].region).results());
    model.successors = inner.into_iter().chain(outputs.into_iter().zip(rounded)).collect();
    Ok(())
}
