//! Types of the ops that take positions as values.

use super::*;

fn check_starts(starts: &[&TensorType], input: &TensorType) -> Result<(), TypeError> {
    check_length("the list of start indices", starts.len(), input.rank())?;
    ensure!(
        starts.iter().all(|start| start.rank() == 0 && start.elem.is_integer()),
        "starts must be integer scalars"
    );
    Ok(())
}

fn check_sizes(sizes: &[Dim], input: &TensorType) -> Result<(), TypeError> {
    check_length("the slice's shape", sizes.len(), input.rank())?;
    let fits = |(&size, &limit): (&Dim, &Dim)| !exceeds(size, limit) && !exceeds(Dim::ZERO, size);
    ensure!(sizes.iter().zip(input.dims()).all(fits), "a slice of shape {sizes:?} does not fit in {input}");
    Ok(())
}

/// The dimension numbers that gather and scatter share.
struct Indexing<'a> {
    window_axes: &'a [usize],
    collapsed: &'a [usize],
    input_batching: &'a [usize],
    index_batching: &'a [usize],
    index_map: &'a [usize],
    index_vector_dim: usize,
}

impl Indexing<'_> {
    /// The shape of a gather's result or a scatter's updates, when a window spans `sizes` of the input.
    fn slices_shape(
        &self,
        input: &TensorType,
        indices: &TensorType,
        sizes: &[Dim],
    ) -> Result<Vec<Dim>, TypeError> {
        ensure!(indices.elem.is_integer(), "indices must be integers, not {indices}");
        ensure!(self.index_vector_dim <= indices.rank(), "{indices} has no axis {}", self.index_vector_dim);
        let dropped = [self.collapsed, self.input_batching].concat();
        check_axes("collapsed and batching dimensions", &dropped, input.rank())?;
        check_axes(
            "indexed and batching dimensions",
            &[self.index_map, self.input_batching].concat(),
            input.rank(),
        )?;
        check_axes("batching dimensions of the indices", self.index_batching, indices.rank())?;
        ensure!(
            !self.index_batching.contains(&self.index_vector_dim),
            "index_vector_dim cannot be a batching dimension"
        );
        check_length(
            "the indices' batching dimensions",
            self.index_batching.len(),
            self.input_batching.len(),
        )?;
        for (&a, &b) in self.input_batching.iter().zip(self.index_batching) {
            same_size("batching sizes", input.dim(a), indices.dim(b))?;
        }
        ensure!(
            dropped.iter().all(|&axis| !exceeds(sizes[axis], Dim::ONE)),
            "collapsed slices must have size 1"
        );

        let mut batch = indices.dims().to_vec();
        let vector =
            if self.index_vector_dim < batch.len() { batch.remove(self.index_vector_dim) } else { Dim::ONE };
        same_size(
            "the lengths of an index vector and of the index map",
            vector,
            self.index_map.len().into(),
        )?;
        let window: Vec<Dim> =
            (0..input.rank()).filter(|axis| !dropped.contains(axis)).map(|axis| sizes[axis]).collect();
        check_length("the list of window dimensions", self.window_axes.len(), window.len())?;
        check_axes("window dimensions", self.window_axes, batch.len() + window.len())?;
        ensure!(self.window_axes.is_sorted(), "window dimensions {:?} must be sorted", self.window_axes);
        for (&axis, size) in self.window_axes.iter().zip(window) {
            batch.insert(axis, size);
        }
        Ok(batch)
    }
}

infer! {
    DynamicSlice(op, s) {
        check_starts(&s.tensors()[1..], s.operand(0))?;
        check_sizes(&op.slice_sizes, s.operand(0))?;
        one(s.operand(0).with_dims(op.slice_sizes.iter().copied()))
    }

    DynamicUpdateSlice(_, s) {
        check_elem(s.operand(0), s.operand(1))?;
        check_starts(&s.tensors()[2..], s.operand(0))?;
        check_sizes(s.operand(1).dims(), s.operand(0))?;
        one(s.operand(0).clone())
    }

    Gather(op, s) {
        check_sizes(&op.slice_sizes, s.operand(0))?;
        let indexing = Indexing {
            window_axes: &op.offset_dims,
            collapsed: &op.collapsed_slice_dims,
            input_batching: &op.operand_batching_dims,
            index_batching: &op.start_indices_batching_dims,
            index_map: &op.start_index_map,
            index_vector_dim: op.index_vector_dim,
        };
        one(s.operand(0).with_dims(indexing.slices_shape(s.operand(0), s.operand(1), &op.slice_sizes)?))
    }

    Scatter(op, s) {
        let (operands, count) = (s.tensors(), s.operands.len() / 2);
        ensure!(count > 0 && operands.len() % 2 == 1, "takes inputs, indices, and one update per input");
        let (inputs, indices, updates) = (&operands[..count], operands[count], &operands[count + 1..]);
        inputs.iter().zip(updates).try_for_each(|(input, update)| check_elem(input, update))?;
        s.bodies[0].check_reducer(inputs)?;
        let (input, update) = (same_shape(inputs)?, same_shape(updates)?);
        let indexing = Indexing {
            window_axes: &op.update_window_dims,
            collapsed: &op.inserted_window_dims,
            input_batching: &op.input_batching_dims,
            index_batching: &op.scatter_indices_batching_dims,
            index_map: &op.scatter_dims_to_operand_dims,
            index_vector_dim: op.index_vector_dim,
        };
        let expected = update.with_dims(indexing.slices_shape(&input, indices, &vec![Dim::UNKNOWN; input.rank()])?);
        ensure!(expected.meet(&update).is_some(), "the updates are {update}, expected {expected}");
        let kept = (0..input.rank()).filter(|axis| !indexing.collapsed.contains(axis) && !indexing.input_batching.contains(axis));
        let fits = kept.zip(&op.update_window_dims).all(|(axis, &window)| !exceeds(update.dim(window), input.dim(axis)));
        ensure!(fits, "the windows of {update} do not fit in {input}");
        Ok(inputs.iter().map(|each| input.with_elem(each.elem).into()).collect())
    }
}
