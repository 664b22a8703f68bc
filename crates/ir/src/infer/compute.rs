//! Types of reductions, products and the other ops that combine many elements.

use super::*;
use crate::ops::{BatchNormKind, Convolution, FftType};
use crate::{Elem, Slide};

/// Checks n inputs, n initial values and the reducer, and returns the inputs with their common shape.
fn reduced_inputs(signature: &Signature) -> Result<Vec<TensorType>, TypeError> {
    let operands = signature.tensors();
    ensure!(operands.len().is_multiple_of(2), "takes one initial value per input");
    let (inputs, initial) = operands.split_at(operands.len() / 2);
    inputs
        .iter()
        .zip(initial)
        .try_for_each(|(input, value)| check_scalar("an initial value", value, input))?;
    signature.bodies[0].check_reducer(inputs)?;
    let shape = same_shape(inputs)?;
    Ok(inputs.iter().map(|input| shape.with_elem(input.elem)).collect())
}

fn windowed(input: &TensorType, sizes: &[i64], slides: &[Slide]) -> Result<TensorType, TypeError> {
    check_length("window_dimensions", sizes.len(), input.rank())?;
    check_length("the window", slides.len(), input.rank())?;
    ensure!(
        sizes.iter().all(|size| (1..=crate::MAX_ELEMENTS).contains(size)),
        "window sizes {sizes:?} are out of range"
    );
    Ok(input
        .with_dims((0..input.rank()).map(|axis| slides[axis].output(input.dim(axis), sizes[axis].into()))))
}

/// A product's operands may be narrower than its declared result.
fn product_elem(signature: &Signature) -> Elem {
    signature.result().unwrap_or(signature.operand(0)).elem
}

fn convolved(op: &Convolution, lhs: &TensorType, rhs: &TensorType) -> Result<Vec<Dim>, TypeError> {
    let rank = op.slides.len() + 2;
    ensure!(lhs.rank() == rank && rhs.rank() == rank, "{lhs} and {rhs} must have rank {rank}");
    for (what, first, second, spatial) in [
        (
            "input dimensions",
            op.input_batch_dimension,
            op.input_feature_dimension,
            &op.input_spatial_dimensions,
        ),
        (
            "kernel dimensions",
            op.kernel_input_feature_dimension,
            op.kernel_output_feature_dimension,
            &op.kernel_spatial_dimensions,
        ),
        (
            "output dimensions",
            op.output_batch_dimension,
            op.output_feature_dimension,
            &op.output_spatial_dimensions,
        ),
    ] {
        check_length(what, spatial.len() + 2, rank)?;
        check_axes(what, &[&[first, second], spatial.as_slice()].concat(), rank)?;
    }
    if !op.window_reversal.is_empty() {
        check_length("window_reversal", op.window_reversal.len(), rank - 2)?;
    }
    let (features, batches) = (op.feature_group_count, op.batch_group_count);
    ensure!(features.min(batches) == 1, "group counts must be positive, and one of them 1");
    let (batch, outputs) = (lhs.dim(op.input_batch_dimension), rhs.dim(op.kernel_output_feature_dimension));
    let inputs = rhs.dim(op.kernel_input_feature_dimension) * features;
    same_size("the input's features and the kernel's", lhs.dim(op.input_feature_dimension), inputs)?;
    for (size, groups) in [(outputs, features.max(batches)), (batch, batches)] {
        ensure!(
            size.size().is_none_or(|size| size % groups == 0),
            "{size} cannot be split into {groups} groups"
        );
    }
    let mut dims = vec![outputs; rank];
    dims[op.output_batch_dimension] = batch.floor_div(batches.into());
    for (i, slide) in op.slides.iter().enumerate() {
        let (input, kernel) =
            (lhs.dim(op.input_spatial_dimensions[i]), rhs.dim(op.kernel_spatial_dimensions[i]));
        dims[op.output_spatial_dimensions[i]] = slide.output(input, kernel);
    }
    Ok(dims)
}

fn check_square(matrix: &TensorType) -> Result<Dim, TypeError> {
    let [.., rows, columns] = *matrix.dims() else { return Err(type_error!("{matrix} is not a matrix")) };
    ensure!(matrix.elem.is_float() || matrix.elem == Elem::C64, "is not defined on {}", matrix.elem);
    same_size("the numbers of rows and columns", rows, columns)
}

infer! {
    Reduce(op, s) {
        let inputs = reduced_inputs(s)?;
        check_axes("dimensions", &op.dimensions, inputs[0].rank())?;
        let kept = || (0..inputs[0].rank()).filter(|axis| !op.dimensions.contains(axis));
        Ok(inputs.iter().map(|input| input.with_dims(kept().map(|axis| input.dim(axis))).into()).collect())
    }

    ReduceWindow(op, s) {
        reduced_inputs(s)?.iter().map(|input| Ok(windowed(input, &op.window_dimensions, &op.slides)?.into())).collect()
    }

    SelectAndScatter(op, s) {
        let (input, source) = (s.operand(0), s.operand(1));
        let expected = windowed(input, &op.window_dimensions, &op.slides)?;
        ensure!(expected.meet(source).is_some(), "the source is {source}, expected {expected}");
        check_scalar("the initial value", s.operand(2), input)?;
        s.bodies[0].check(&scalars_like(&[input, input]), &[TensorType::scalar(Elem::Bool).into()])?;
        s.bodies[1].check_reducer(&[input])?;
        one(input.clone())
    }

    Sort(op, s) {
        let inputs = s.tensors();
        let shape = same_shape(&inputs)?;
        let rank = shape.rank() as i64;
        ensure!((-rank..rank).contains(&op.dimension), "{shape} has no axis {}", op.dimension);
        let pairs: Vec<&TensorType> = inputs.iter().flat_map(|&input| [input, input]).collect();
        s.bodies[0].check(&scalars_like(&pairs), &[TensorType::scalar(Elem::Bool).into()])?;
        Ok(s.operand_types())
    }

    TopK(op, s) {
        let input = s.operand(0);
        let Some((&last, rest)) = input.dims().split_last() else { return Err(type_error!("{input} has no axis")) };
        ensure!(!exceeds(op.k.into(), last), "{input} has no {} elements along its last axis", op.k);
        let values = input.with_dims(rest.iter().copied().chain([op.k.into()]));
        Ok(vec![values.clone().into(), values.with_elem(Elem::I32).into()])
    }

    Map(_, s) {
        let elem = s.bodies[0].results.first().map_or(Elem::Bool, |ty| ty.tensor().elem);
        s.bodies[0].check(&scalars_like(&s.tensors()), &[TensorType::scalar(elem).into()])?;
        one(same_shape(&s.tensors())?.with_elem(elem))
    }

    Convolution(op, s) {
        one(TensorType::new(product_elem(s), convolved(op, s.operand(0), s.operand(1))?))
    }

    DynamicConv(op, s) {
        let (op, padding) = (&op.convolution, s.operand(2));
        let mut dims = convolved(op, s.operand(0), s.operand(1))?;
        ensure!(padding.elem.is_integer() && padding.count() == 2 * op.slides.len() as i64, "{padding} is not a padding");
        op.output_spatial_dimensions.iter().for_each(|&axis| dims[axis] = Dim::UNKNOWN);
        one(TensorType::new(product_elem(s), dims))
    }

    DotGeneral(op, s) {
        let (lhs, rhs) = (s.operand(0), s.operand(1));
        let left = [op.lhs_batching_dimensions.as_slice(), &op.lhs_contracting_dimensions].concat();
        let right = [op.rhs_batching_dimensions.as_slice(), &op.rhs_contracting_dimensions].concat();
        check_axes("the left batching and contracting dimensions", &left, lhs.rank())?;
        check_axes("the right batching and contracting dimensions", &right, rhs.rank())?;
        check_length("rhs_batching_dimensions", op.rhs_batching_dimensions.len(), op.lhs_batching_dimensions.len())?;
        check_length("rhs_contracting_dimensions", op.rhs_contracting_dimensions.len(), op.lhs_contracting_dimensions.len())?;
        let paired = left.iter().zip(&right).map(|(&a, &b)| same_size("paired sizes", lhs.dim(a), rhs.dim(b)));
        let mut dims = paired.collect::<Result<Vec<_>, _>>()?;
        dims.truncate(op.lhs_batching_dimensions.len());
        for (side, used) in [(lhs, left), (rhs, right)] {
            dims.extend((0..side.rank()).filter(|axis| !used.contains(axis)).map(|axis| side.dim(axis)));
        }
        one(TensorType::new(product_elem(s), dims))
    }

    BatchNorm(op, s) {
        let input = s.operand(0);
        check_axis(op.feature_index, input)?;
        ensure!(input.elem.is_float(), "is not defined on {}", input.elem);
        let (whole, feature) = (Type::from(input.clone()), Type::from(input.with_dims([input.dim(op.feature_index)])));
        let (w, f) = (&whole, &feature);
        let (operands, results) = match op.kind {
            BatchNormKind::Inference => (vec![w, f, f, f, f], vec![w]),
            BatchNormKind::Training => (vec![w, f, f], vec![w, f, f]),
            BatchNormKind::Grad => (vec![w, f, f, f, w], vec![w, f, f]),
        };
        let expected: Vec<Type> = operands.into_iter().cloned().collect();
        ensure!(Type::meet_all(&expected, &s.operand_types()).is_some(), "takes ({})", Type::list(&expected));
        Ok(results.into_iter().cloned().collect())
    }

    Softmax(op, s) {
        check_axis(op.axis, s.operand(0))?;
        ensure!(s.operand(0).elem.is_float(), "is not defined on {}", s.operand(0).elem);
        one(s.operand(0).clone())
    }

    Fft(op, s) {
        let (input, count) = (s.operand(0), op.fft_length.len());
        ensure!((1..=input.rank().min(3)).contains(&count), "cannot transform {count} axes of {input}");
        let full: Vec<Dim> = input.dims()[..input.rank() - count].iter().copied().chain(op.fft_length.iter().map(|&n| n.into())).collect();
        let mut half = full.clone();
        half[input.rank() - 1] = if op.fft_length[count - 1] == 0 { Dim::ZERO } else { (op.fft_length[count - 1] / 2 + 1).into() };
        let (expected, result) = match op.fft_type {
            FftType::Fft | FftType::Ifft => (input.with_elem(Elem::C64), input.clone()),
            FftType::Rfft => (TensorType::new(Elem::F32, full), TensorType::new(Elem::C64, half)),
            FftType::Irfft => (TensorType::new(Elem::C64, half), TensorType::new(Elem::F32, full)),
        };
        ensure!(expected.meet(input).is_some(), "takes {expected}, not {input}");
        one(result)
    }

    Cholesky(_, s) {
        check_square(s.operand(0))?;
        one(s.operand(0).clone())
    }

    TriangularSolve(op, s) {
        let (a, b) = (s.operand(0), s.operand(1));
        let size = check_square(a)?;
        ensure!(a.rank() == b.rank(), "{a} and {b} must have one rank");
        let mut dims = a.dims().to_vec();
        dims[a.rank() - if op.left_side { 1 } else { 2 }] = Dim::UNKNOWN;
        ensure!(a.with_dims(dims).meet(b).is_some(), "{b} is no right-hand side for {size} equations in {a}");
        one(b.clone())
    }

    RngBitGenerator(_, s) {
        let [_, bits] = s.declared else { return Err(type_error!("has two results")) };
        ensure!(s.operand(0).rank() == 1 && s.operand(0).elem.is_integer(), "{} is not a state", s.operand(0));
        Ok(vec![s.operands[0].clone(), bits.clone()])
    }
}
