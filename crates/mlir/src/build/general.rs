//! Ops that are special cases of others, which the op table has only in their general form.

use super::Parts;
use crate::syntax::take_attr;
use stepdown_ir::ops::{BroadcastInDim, Constant, Convert, DotGeneral, Gather, Select, Transpose};
use stepdown_ir::{Attr, Builder, Dim, Elem, Op, Scalar, TensorType, Type, TypeError, Value, Weight};

type Added = Result<Option<Vec<Value>>, TypeError>;

/// Adds the general form of `parts` and gives its results, or at most adjusts `parts` and gives `None`.
/// All operands and results are tensors.
pub fn rewrite(builder: &mut Builder, parts: &mut Parts) -> Added {
    let name = parts.name.clone();
    let types: Vec<TensorType> = parts.operands.iter().map(|&value| builder.ty(value).clone()).collect();
    let Some(Type::Tensor(result)) = parts.results.first().cloned() else { return Ok(None) };
    let op: Op = match (&*name, &types[..]) {
        ("stablehlo.broadcast", [input]) => {
            let added = result.rank().saturating_sub(input.rank());
            BroadcastInDim { broadcast_dimensions: (added..result.rank()).collect() }.into()
        }
        ("stablehlo.dot", [lhs, _]) => DotGeneral {
            lhs_batching_dimensions: Vec::new(),
            rhs_batching_dimensions: Vec::new(),
            lhs_contracting_dimensions: vec![lhs.rank().saturating_sub(1)],
            rhs_contracting_dimensions: vec![0],
        }
        .into(),
        ("stablehlo.torch_index_select", [input, indices]) => match index_select(parts, input, indices) {
            Some(gather) => gather.into(),
            None => return Ok(None),
        },
        ("stablehlo.einsum", [_, _]) => return einsum(builder, parts, &result),
        ("chlo.constant_like", [_]) => return constant_like(builder, parts, &result),
        ("stablehlo.reduce" | "stablehlo.reduce_window" | "stablehlo.scatter", _) => {
            return promote(builder, parts).map(|()| None);
        }
        _ if name.starts_with("chlo.broadcast_") => {
            return align_operands(builder, parts, &result).map(|()| None);
        }
        _ => return Ok(None),
    };
    builder.add(op, &parts.operands, &[], &parts.results).map(Some)
}

fn index_select(parts: &Parts, input: &TensorType, indices: &TensorType) -> Option<Gather> {
    let axis = |name: &str, rank: usize| {
        let axis = parts.attrs.get(name)?.as_int()?;
        usize::try_from(if axis < 0 { axis + rank as i64 } else { axis }).ok()
    };
    let dim = axis("dim", input.rank()).filter(|&dim| dim < input.rank())?;
    let batch = axis("batch_dims", indices.rank()).filter(|&batch| batch <= dim.min(indices.rank()))?;
    let after = dim + indices.rank() - batch;
    let size = |axis: usize| if axis < batch || axis == dim { Dim::ONE } else { input.dim(axis) };
    Some(Gather {
        offset_dims: (batch..dim).chain(after..after + input.rank() - dim - 1).collect(),
        collapsed_slice_dims: vec![dim],
        operand_batching_dims: (0..batch).collect(),
        start_indices_batching_dims: (0..batch).collect(),
        start_index_map: vec![dim],
        index_vector_dim: indices.rank(),
        slice_sizes: (0..input.rank()).map(size).collect(),
    })
}

/// `ab,bc->ac` is a `dot_general`, whose result axes may need reordering.
fn einsum(builder: &mut Builder, parts: &Parts, result: &TensorType) -> Added {
    let config = parts.attrs.get("einsum_config").and_then(Attr::as_str).unwrap_or_default().replace(' ', "");
    let Some((dot, permutation)) = einsum_plan(&config).filter(|(_, axes)| axes.len() == result.rank())
    else {
        return Ok(None);
    };
    if permutation.is_sorted() {
        return builder.add(dot, &parts.operands, &[], &parts.results).map(Some);
    }
    let mut dims = result.dims().to_vec();
    permutation.iter().zip(result.dims()).for_each(|(&axis, &dim)| dims[axis] = dim);
    let product = builder.add(dot, &parts.operands, &[], &[result.with_dims(dims).into()])?;
    builder.add(Transpose { permutation }, &product, &[], &parts.results).map(Some)
}

/// `None` for diagonals, ellipses and labels that only one operand sums over.
fn einsum_plan(config: &str) -> Option<(DotGeneral, Vec<usize>)> {
    let (inputs, out) = config.split_once("->")?;
    let (lhs, rhs) = inputs.split_once(',')?;
    let is_plain = |labels: &str| {
        labels.char_indices().all(|(at, c)| c.is_ascii_alphabetic() && labels.find(c) == Some(at))
    };
    let shared = |kept: bool| lhs.chars().filter(move |&c| rhs.contains(c) && out.contains(c) == kept);
    let free = lhs.chars().chain(rhs.chars()).filter(|&c| lhs.contains(c) != rhs.contains(c));
    let product: String = shared(true).chain(free).collect();
    if ![lhs, rhs, out].into_iter().all(is_plain) || product.len() != out.len() {
        return None;
    }
    let axes = |labels: &str, kept: bool| shared(kept).filter_map(|c| labels.find(c)).collect();
    let dot = DotGeneral {
        lhs_batching_dimensions: axes(lhs, true),
        rhs_batching_dimensions: axes(rhs, true),
        lhs_contracting_dimensions: axes(lhs, false),
        rhs_contracting_dimensions: axes(rhs, false),
    };
    Some((dot, out.chars().map(|c| product.find(c)).collect::<Option<_>>()?))
}

fn constant_like(builder: &mut Builder, parts: &Parts, result: &TensorType) -> Added {
    let value = match parts.attrs.get("value") {
        Some(Attr::Float(value)) => Scalar::Float(value.0),
        Some(Attr::Int(value)) => Scalar::from(*value),
        _ => return Ok(None),
    };
    let mut splat = |elem: Elem, shape: Vec<usize>, value: Scalar| {
        builder.add(Constant { value: Weight::splat(elem, shape, value) }, &[], &[], &[])
    };
    if let Some(shape) = result.shape() {
        return splat(result.elem, shape, value).map(Some);
    }
    // A select broadcasts the scalar to sizes that only the operand knows.
    let (always, scalar) =
        (splat(Elem::Bool, Vec::new(), Scalar::Int(1))?, splat(result.elem, Vec::new(), value)?);
    builder.add(Select, &[always[0], scalar[0], parts.operands[0]], &[], &parts.results).map(Some)
}

/// A region may compute in a wider type than the operands have; they are converted first.
fn promote(builder: &mut Builder, parts: &mut Parts) -> Result<(), TypeError> {
    let count = parts.results.len();
    let positions = |index: usize| match &*parts.name {
        "stablehlo.scatter" => [index, count + 1 + index],

        _ => [index, count + index],
    };
    for (index, result) in parts.results.iter().filter_map(Type::as_tensor).enumerate() {
        for position in positions(index) {
            let Some(operand) = parts.operands.get_mut(position) else { continue };
            let ty = builder.ty(*operand);
            let is_alike = ty.elem.is_float() == result.elem.is_float() && result.quant().is_none();
            if ty.elem.bits() < result.elem.bits() && is_alike {
                let wide = ty.with_elem(result.elem).into();
                *operand = builder.add(Convert, &[*operand], &[], &[wide])?[0];
            }
        }
    }
    Ok(())
}

/// The table's elementwise ops broadcast as NumPy does, so only another alignment needs an op.
fn align_operands(builder: &mut Builder, parts: &mut Parts, result: &TensorType) -> Result<(), TypeError> {
    let suffix = parts.name.trim_start_matches("chlo.broadcast_");
    let mut names = ["stablehlo", "chlo"].into_iter().map(|dialect| format!("{dialect}.{suffix}"));
    let Some(name) = names.find(|name| super::is_known(name)) else { return Ok(()) };
    parts.name = name.into();
    let axes: Vec<usize> = parts.attrs.read("broadcast_dimensions")?;
    take_attr(&mut parts.attrs, "broadcast_dimensions");
    let is_trailing = axes.iter().copied().eq(result.rank().saturating_sub(axes.len())..result.rank());
    for operand in parts.operands.iter_mut().filter(|_| !is_trailing) {
        let ty = builder.ty(*operand);
        if ty.rank() == axes.len() && ty.rank() < result.rank() {
            let size = |axis| axes.iter().position(|&other| other == axis).map_or(Dim::ONE, |at| ty.dim(at));
            let aligned = ty.with_dims((0..result.rank()).map(size)).into();
            let op = BroadcastInDim { broadcast_dimensions: axes.clone() };
            *operand = builder.add(op, &[*operand], &[], &[aligned])?[0];
        }
    }
    Ok(())
}
