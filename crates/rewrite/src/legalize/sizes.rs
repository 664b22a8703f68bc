//! Computing symbolic sizes at run time, from the shapes of a subgraph's inputs.

use super::builtin;
use crate::prelude::*;
use stepdown_ir::Factor;

pub const RULES: &[Rule] = &[
    rule!(legalize_iota, Exact, "An iota too long or too uncertain to store is a RANGE."),
    rule!(legalize_sizes, Exact, "A symbolic size is arithmetic on the SHAPE of an input."),
];

fn legalize_iota(_: View, iota: Node<Iota>) -> Outcome {
    let edit = Edit::at(iota);
    let (ty, size) = (iota.ty(), iota.ty().dim(iota.iota_dimension));
    let row = edit.kernel(
        builtin(Code::Range),
        &[edit.size(0), edit.size(size), edit.size(1)],
        TensorType::new(Elem::I32, [size]),
    );
    edit.replace(row.convert(ty.elem).align(&[iota.iota_dimension], ty.rank()).expand(ty.dims()))
}

/// The run-time value of `dim`, as a vector of one element.
fn computed<'e>(edit: &'e Edit<'e>, inputs: &[Val<'e>], dim: Dim) -> Result<Val<'e>, Skip> {
    let read = |input: Val<'e>, axis: usize| {
        let shape = edit.kernel(
            lite::Shape { out_type: Elem::I32 },
            &[input],
            TensorType::fixed(Elem::I32, &[input.rank()]),
        );
        shape.slice(0, axis, 1)
    };
    let axes = || {
        inputs.iter().flat_map(|&input| {
            input.dims().into_iter().enumerate().map(move |(axis, size)| (input, axis, size))
        })
    };
    if let Some((input, axis, _)) = axes().find(|&(.., size)| size == dim && dim.is_symbolic()) {
        return Ok(read(input, axis));
    }
    let floor_div =
        |a: Val<'e>, b: Val<'e>| edit.elementwise_kernel(builtin(Code::FloorDiv), &[a, b], Fit::Values);
    let factor = |factor: &Factor| match *factor {
        Factor::Quotient(a, b) => Ok(floor_div(computed(edit, inputs, a)?, computed(edit, inputs, b)?)),
        Factor::Min(a, b) => Ok(computed(edit, inputs, a)?.min(computed(edit, inputs, b)?)),
        Factor::Max(a, b) => Ok(computed(edit, inputs, a)?.max(computed(edit, inputs, b)?)),
        // An input's size may be a multiple of the symbol, plus a constant.
        Factor::Symbol(ref name) => {
            let linear = |(input, axis, size): (Val<'e>, usize, Dim)| {
                let offset = size.substitute(&|_| Some(Dim::ZERO));
                let scale = (size - offset).floor_div(Dim::symbol(name));
                (scale.constant()? > 0 && Dim::symbol(name) * scale + offset == size).then(|| {
                    match scale == 1 && offset == 0 {
                        true => read(input, axis),
                        false => floor_div(read(input, axis) - edit.size(offset), edit.size(scale)),
                    }
                })
            };
            axes()
                .find_map(linear)
                .ok_or_else(|| Skip::symbolic(&format!("`{name}`, which no input's shape shows here,")))
        }
    };
    let term = |term: &stepdown_ir::Term| {
        let scale =
            (term.coefficient != 1 || term.factors.is_empty()).then(|| Ok(edit.sizes([term.coefficient])));
        term.factors
            .iter()
            .map(factor)
            .chain(scale)
            .reduce(|a: Result<Val, Skip>, b| Ok(a? * b?))
            .matched()?
    };
    dim.terms().iter().map(term).reduce(|a, b| Ok(a? + b?)).unwrap_or(Ok(edit.sizes([0])))
}

fn legalize_sizes(graph: View, op: Node<Sizes>) -> Outcome {
    let edit = Edit::at(op);
    let mut inputs = edit.all(
        op.parent().params().iter().copied().filter(|&param| graph.full_type(param).as_tensor().is_some()),
    );
    // A size that depends on the data is shown by the first tensor to have it.
    let shows = |value: Value, name| {
        graph
            .full_type(value)
            .as_tensor()
            .is_some_and(|ty| ty.dims().iter().any(|dim| dim.symbols().contains(&name)))
    };
    for name in op.sizes.iter().flat_map(|size| size.symbols()) {
        if !inputs.iter().any(|input| shows(input.id, name)) {
            let slices = op.parent().nodes().into_iter().filter(|node| data_sizes(*node).contains(&name));
            inputs.extend(
                slices.map(Node::result).find(|&value| shows(value, name)).map(|value| edit.of(value)),
            );
        }
    }
    let run = |run: &[Dim]| {
        if run[0].is_symbolic() { computed(&edit, &inputs, run[0]) } else { Ok(edit.sizes(run.to_vec())) }
    };
    let parts = op
        .sizes
        .chunk_by(|a, b| !a.is_symbolic() && !b.is_symbolic())
        .map(run)
        .collect::<Result<Vec<_>, _>>()?;
    (!parts.is_empty()).matched()?;
    edit.replace(Val::concat(&parts, 0).reshape(op.ty().dims().to_vec()).convert(op.ty().elem))
}
