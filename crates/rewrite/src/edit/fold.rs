//! Computing ops on constants: at once where that is cheap, else as a recipe for the writer.

use crate::analysis::is_elementwise;
use crate::rule::{Matched, Skip};
use stepdown_ir::{Error, ErrorKind, Op, Recipe, Tensor, TensorType, Weight};

/// A folded constant may be larger than its operands only up to this size.
pub const FOLD_BYTES: u64 = 256 << 10;
/// Bounds the passes over one weight, and the depth of its recipe.
pub const MAX_COST: usize = 48;
/// Bounds the multiplications in a folded product.
const MAX_PRODUCT: f64 = 1e10;

/// The constant that `op` makes of `inputs`, unless it is better computed at run time.
pub fn fold(op: &Op, inputs: Vec<Weight>, ty: &TensorType) -> Result<Weight, Skip> {
    let computable = op.takes_only_tensors() && !op.is_lite();
    (computable && !matches!(op, Op::Constant(_) | Op::Collective(_) | Op::DeviceId(_))).matched()?;
    let shape = ty.shape().matched()?;
    if let Op::Sizes(op) = op {
        op.sizes.iter().all(|size| size.constant().is_some()).matched()?;
    }
    let derived =
        |shape: &[usize], inputs| Weight::new(ty.elem, shape, Recipe::Derived { op: op.clone(), inputs });

    if let Some(bits) = inputs.iter().map(splat_bits).collect::<Option<Vec<u64>>>() {
        if is_elementwise(op) {
            let scalars = inputs
                .iter()
                .zip(bits)
                .map(|(input, bits)| Weight::new(input.elem(), [], Recipe::Splat(bits)));
            return Ok(Weight::new(
                ty.elem,
                shape,
                Recipe::Splat(compute(&derived(&[], scalars.collect()))?.bits(0)),
            ));
        }
        let only_moves = matches!(
            op,
            Op::Reshape(_) | Op::Transpose(_) | Op::BroadcastInDim(_) | Op::Slice(_) | Op::Reverse(_)
        );
        if only_moves {
            return Ok(Weight::new(ty.elem, shape, Recipe::Splat(bits[0])));
        }
    }
    // A broadcast shows later rules along which axes a constant varies.
    (!matches!(op, Op::BroadcastInDim(_))).matched()?;
    (!matches!(op, Op::Iota(_)) || ty.rank() == 1).matched()?;
    if let Some(merged) = merged_transpose(op, &inputs, ty) {
        return merged;
    }

    let weight = derived(&shape, inputs.clone());
    let is_small = |weight: &Weight| weight.byte_size() <= FOLD_BYTES;
    let stored = inputs.iter().filter(|input| input.as_splat().is_none());
    let grows = weight.count() > stored.map(Weight::count).fold(0, usize::saturating_add);
    require!(is_small(&weight) || !grows, "the result is much larger than its operands");
    if matches!(op, Op::DotGeneral(_) | Op::Convolution(_)) {
        let squared_work =
            inputs.iter().fold(weight.count() as f64, |work, input| work * input.count() as f64);
        require!(squared_work.sqrt() < MAX_PRODUCT, "it is too much arithmetic to do while converting");
    }
    let in_memory =
        |input: &Weight| matches!(input.recipe(), Recipe::Dense(_) | Recipe::Splat(_)) && is_small(input);
    let is_due = weight.cost() > MAX_COST && weight.byte_size() <= 16 * FOLD_BYTES;
    if is_due || is_small(&weight) && (inputs.iter().all(in_memory) || weight.count() == 1) {
        return Ok(Weight::dense(compute(&weight)?));
    }
    require!(weight.cost() <= MAX_COST, "its operands have been through too many folds");
    Ok(weight)
}

fn splat_bits(weight: &Weight) -> Option<u64> {
    if let Recipe::Splat(bits) = weight.recipe() { Some(*bits) } else { None }
}

fn compute(weight: &Weight) -> Result<Tensor, Skip> {
    stepdown_eval::load(weight).map_err(|error: Error| match error.kind {
        ErrorKind::Unsupported => Skip::NoMatch,
        _ => error.into(),
    })
}

/// Two transposes are one pass over a weight, and often none: the original is then shared in the file.
fn merged_transpose(op: &Op, inputs: &[Weight], ty: &TensorType) -> Option<Result<Weight, Skip>> {
    let (Op::Transpose(outer), [input]) = (op, inputs) else { return None };
    let Recipe::Derived { op: Op::Transpose(inner), inputs } = input.recipe() else { return None };
    let permutation = crate::analysis::permuted(&inner.permutation, &outer.permutation);
    if permutation.is_sorted() {
        return Some(Ok(inputs[0].clone()));
    }
    Some(fold(&stepdown_ir::ops::Transpose { permutation }.into(), inputs.clone(), ty))
}
