//! Writing at positions that are values. A window that is out of range is dropped whole.

use super::addressing::{Addressing, narrow_index, slices_order};
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(scatter_one_window, Exact, "A scatter of one window updates a slice, if that is in range."),
    rule!(
        scatter_by_sum,
        Rounding,
        "A scatter that adds is its input plus a SCATTER_ND, which sums repeats."
    ),
    rule!(scatter_distinct_rows, Exact, "Where no row is written twice, each row fetches its own update."),
    rule!(scatter_by_loop, Exact, "Any scatter applies its updates one by one, in a loop."),
];

/// Up to this many updates, those that a later one overwrites are found by comparing all pairs.
const MAX_COMPARED: i64 = 2048;

struct Operands<'e> {
    inputs: Vec<Val<'e>>,
    indices: Val<'e>,
    updates: Vec<Val<'e>>,
    /// For each axis of the inputs, how much of it one window spans.
    sizes: Vec<Dim>,
    /// The axes of the inputs that the updates have an axis for.
    kept: Axes,
}

impl<'e> Operands<'e> {
    fn of(edit: &'e Edit<'e>, scatter: Node<Scatter>) -> Operands<'e> {
        let (operands, count) = (edit.operands(), scatter.results().len());
        let (inputs, updates) = (operands[..count].to_vec(), operands[count + 1..].to_vec());
        let kept = other_axes(
            inputs[0].rank(),
            &[scatter.inserted_window_dims.as_slice(), &scatter.input_batching_dims].concat(),
        );
        let mut sizes = vec![Dim::ONE; inputs[0].rank()];
        kept.iter()
            .zip(&scatter.update_window_dims)
            .for_each(|(&axis, &window)| sizes[axis] = updates[0].dim(window));
        Operands { inputs, indices: operands[count], updates, sizes, kept }
    }

    fn addressing<'a>(&'a self, scatter: &'a Scatter) -> Addressing<'a> {
        Addressing {
            sizes: &self.sizes,
            index_map: &scatter.scatter_dims_to_operand_dims,
            input_batching: &scatter.input_batching_dims,
            index_batching: &scatter.scatter_indices_batching_dims,
            index_vector_dim: scatter.index_vector_dim,
        }
    }

    /// The start of the windows along each axis, and which windows are in range.
    fn starts(&self, scatter: &Scatter) -> (Vec<Val<'e>>, Val<'e>) {
        let (edit, input) = (self.indices.edit, self.inputs[0]);
        let start =
            |axis| self.addressing(scatter).starts(self.indices, axis).map_or(edit.size(0), narrow_index);
        let starts: Vec<Val> = (0..input.rank()).map(start).collect();
        let fits = |&axis: &usize| {
            starts[axis].ge(0) & starts[axis].le(edit.size(input.dim(axis) - self.sizes[axis]))
        };
        let in_range = scatter.scatter_dims_to_operand_dims.iter().map(fits).reduce(|a, b| a & b);
        (starts, in_range.unwrap_or(edit.scalar(Elem::Bool, 1)))
    }
}

fn scatter_one_window(_: View, scatter: Node<Scatter>) -> Outcome {
    let edit = Edit::at(scatter);
    let parts = Operands::of(&edit, scatter);
    (product(&parts.addressing(&scatter).batch(parts.indices)) == 1).matched()?;
    let (starts, in_range) = parts.starts(&scatter);
    let starts: Vec<Val> = starts.iter().map(|start| start.reshape([])).collect();

    let read = |&input| {
        edit.add(DynamicSlice { slice_sizes: parts.sizes.clone() }, &[&[input], starts.as_slice()].concat())
    };
    let old: Vec<Val> = parts.inputs.iter().map(read).collect();
    let updates = parts.updates.iter().map(|update| update.reshape(parts.sizes.clone()));
    let new = edit.apply(0, &old.iter().copied().chain(updates).collect::<Vec<_>>());
    let write = |index: usize| {
        let window = in_range.reshape([]).select(new[index], old[index]);
        edit.add(DynamicUpdateSlice, &[&[parts.inputs[index], window], starts.as_slice()].concat())
    };
    edit.replace_all(&(0..old.len()).map(write).collect::<Vec<_>>())
}

/// A scatter of whole rows into matrices.
struct Rows<'e> {
    /// Each [rows, columns].
    tables: Vec<Val<'e>>,
    /// Each [updates, columns].
    updates: Vec<Val<'e>>,
    /// [updates]: the row of each update, which is 0 where it is out of range.
    rows: Val<'e>,
    in_range: Val<'e>,
    /// The order of the inputs' axes in the tables.
    order: Axes,
}

impl<'e> Rows<'e> {
    fn of(edit: &'e Edit<'e>, scatter: Node<Scatter>) -> Rows<'e> {
        let parts = Operands::of(edit, scatter);
        let (input, addressing) = (parts.inputs[0], parts.addressing(&scatter));
        let (moving, whole): (Axes, Axes) =
            (0..input.rank()).partition(|&axis| parts.sizes[axis] != input.dim(axis));
        let (starts, in_range) = parts.starts(&scatter);
        let rows = addressing.rows(input, parts.indices, &moving, |axis| starts[axis]);
        let batch = addressing.batch(parts.indices);
        let in_range =
            in_range.expand(&batch).reshape([rows.dim(0), Dim::ONE]).expand(&rows.dims()).flatten();
        let rows = in_range.select(rows.flatten(), rows.number(0));

        let order = [moving.as_slice(), &whole].concat();
        let shown: Axes = order.iter().copied().filter(|axis| parts.kept.contains(axis)).collect();
        let to_rows = sorting(&slices_order(batch.len(), &scatter.update_window_dims, &parts.kept, &shown));
        let tables: Vec<Val> = parts.inputs.iter().map(|input| input.regroup(&[&moving, &whole])).collect();
        let updates = parts
            .updates
            .iter()
            .map(|update| update.transpose(&to_rows).reshape([rows.dim(0), tables[0].dim(1)]))
            .collect();
        Rows { tables, updates, rows, in_range, order }
    }

    /// For each row of the tables, the sum of those `values` that go to it.
    fn sum_by_row(&self, values: Val<'e>, counted: Val<'e>) -> Val<'e> {
        let edit = values.edit;
        let ty = values.ty().with_dims([self.tables[0].dim(0), values.dim(1)]);
        let operands = [
            self.rows.unsqueeze(1),
            counted.unsqueeze(1).select(values, values.number(0)),
            edit.sizes(ty.dims().to_vec()),
        ];
        edit.kernel_op(lite::Builtin { kind: Code::ScatterNd }, &operands, 1..2, Fit::Bits, &[ty])[0]
    }

    fn finish(&self, scatter: Node<Scatter>, tables: &[Val<'e>]) -> Outcome {
        let restore = |table: &Val<'e>| {
            table.reshape(permuted(scatter.ty().dims(), &self.order)).transpose(&sorting(&self.order))
        };
        self.rows.edit.replace_all(&tables.iter().map(restore).collect::<Vec<_>>())
    }
}

fn scatter_by_sum(_: View, scatter: Node<Scatter>) -> Outcome {
    (combiner(scatter.region(0)) == Some(BinaryKind::Add) && scatter.ty().elem != Elem::Bool).matched()?;
    let edit = Edit::at(scatter);
    let rows = Rows::of(&edit, scatter);
    rows.finish(scatter, &[rows.tables[0] + rows.sum_by_row(rows.updates[0], rows.in_range)])
}

fn scatter_distinct_rows(_: View, scatter: Node<Scatter>) -> Outcome {
    let edit = Edit::at(scatter);
    let rows = Rows::of(&edit, scatter);
    let (count, body) = (rows.rows.dim(0), scatter.region(0));
    let are_distinct = || {
        let (targets, in_range) = (small_data(&rows.rows.weight()?)?, small_data(&rows.in_range.weight()?)?);
        let mut seen = rustc_hash::FxHashSet::default();
        Some((0..targets.len()).all(|index| in_range.bits(index) == 0 || seen.insert(targets.bits(index))))
    };
    let overwrites = body.results() == body.params()[rows.tables.len()..];
    let numbers = edit.iota(count, 0, 2);
    let counted = if are_distinct().unwrap_or(scatter.unique_indices) {
        rows.in_range
    } else {
        require!(overwrites && Dim::new(MAX_COMPARED).surely_at_least(count), "a row may be written twice");
        let overwritten =
            rows.rows.unsqueeze(1).eq(rows.rows) & numbers.lt(numbers.flatten()) & rows.in_range;
        rows.in_range & !overwritten.reduce(BinaryKind::Or, &[1])
    };

    // Counting from 1 leaves 0 for the rows that stay as they are.
    let sources = rows.sum_by_row(numbers + 1, counted);
    let fetched = rows.updates.iter().map(|update| update.take(0, (sources - 1).max(0).flatten()));
    let new = edit.apply(0, &rows.tables.iter().copied().chain(fetched).collect::<Vec<_>>());
    rows.finish(
        scatter,
        &new.iter().zip(&rows.tables).map(|(&new, &old)| sources.gt(0).select(new, old)).collect::<Vec<_>>(),
    )
}

fn scatter_by_loop(_: View, scatter: Node<Scatter>) -> Outcome {
    let edit = Edit::at(scatter);
    let rows = Rows::of(&edit, scatter);
    let tables = edit.repeat(rows.rows.dim(0), &rows.tables, |index, tables| {
        let (row, in_range) = (rows.rows.row(0, index).squeeze(0), rows.in_range.row(0, index));
        let old: Vec<Val> = tables.iter().map(|table| table.row(0, row)).collect();
        let updates = rows.updates.iter().map(|update| update.row(0, index));
        let new = edit.apply(0, &old.iter().copied().chain(updates).collect::<Vec<_>>());
        (0..tables.len()).map(|at| tables[at].with_row(0, row, in_range.select(new[at], old[at]))).collect()
    });
    rows.finish(scatter, &tables)
}
