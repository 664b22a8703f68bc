//! Following a tensor through ops that mix its elements linearly, one axis at a time.
//!
//! Gathers at constant positions, products with constant matrices, slices, repeats and weighted sums all
//! leave one sparse matrix for each axis. Those say what the ops compute, however they are spelled.

use crate::edit::FOLD_BYTES;
use crate::prelude::*;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Longer axes are not followed.
const MAX_SIZE: usize = 1 << 14;
const MAX_STEPS: usize = 64;

/// The positions in the source that one result is made of, in their order, with their weights.
pub type Row = Vec<(usize, f64)>;

/// One axis of a tensor that follows from the source.
#[derive(Clone, PartialEq)]
pub struct Line {
    /// None for an axis along which everything is repeated.
    pub source: Option<usize>,
    pub size: Dim,
    /// None while the axis is as in the source.
    pub rows: Option<Rc<Vec<Row>>>,
}

#[derive(Clone)]
pub struct Stencil {
    pub lines: Vec<Line>,
    /// The source's axis that changed last, which takes a weight that is the same everywhere.
    latest: Option<usize>,
}

/// The sum of `rows`, each times its weight.
pub fn mixed<'r>(rows: impl IntoIterator<Item = (&'r Row, f64)>) -> Row {
    let weighted =
        rows.into_iter().flat_map(|(row, factor)| row.iter().map(move |&(at, weight)| (at, weight * factor)));
    let mut sum = Row::new();
    for (at, weight) in weighted.filter(|&(_, weight)| weight != 0.0) {
        match sum.binary_search_by_key(&at, |&(at, _)| at) {
            Ok(index) => sum[index].1 += weight,
            Err(index) => sum.insert(index, (at, weight)),
        }
    }
    sum
}

impl Line {
    fn repeating(size: Dim) -> Line {
        Line { source: None, size, rows: None }
    }

    fn is_unit(&self) -> bool {
        self.size == 1 && self.rows.is_none()
    }

    fn matrix(&self) -> Option<Rc<Vec<Row>>> {
        let size = self.size.size().filter(|&size| size <= MAX_SIZE && self.source.is_some())?;
        Some(self.rows.clone().unwrap_or_else(|| Rc::new((0..size).map(|at| vec![(at, 1.0)]).collect())))
    }

    fn with(&self, rows: Vec<Row>) -> Line {
        Line { source: self.source, size: rows.len().into(), rows: Some(Rc::new(rows)) }
    }

    fn picking(&self, positions: impl Iterator<Item = usize>) -> Option<Line> {
        let matrix = self.matrix()?;
        let rows: Vec<Row> =
            positions.take(MAX_SIZE + 1).map(|at| matrix.get(at).cloned()).collect::<Option<_>>()?;
        (rows.len() <= MAX_SIZE).then(|| if rows == *matrix { self.clone() } else { self.with(rows) })
    }
}

impl Stencil {
    fn with(&self, lines: Vec<Line>) -> Stencil {
        let is_new = |line: &&Line| line.rows.is_some() && !self.lines.contains(line);
        Stencil { latest: lines.iter().rfind(is_new).map_or(self.latest, |line| line.source), lines }
    }

    fn changing(&self, axis: usize, line: Line) -> Stencil {
        let mut lines = self.lines.clone();
        lines[axis] = line;
        self.with(lines)
    }

    /// Axes of size 1 may come and go, and an axis may take in a repeat that follows it.
    fn reshaped(&self, dims: &[Dim]) -> Option<Stencil> {
        let mut long = self.lines.iter().filter(|line| !line.is_unit()).peekable();
        let line = |&size: &Dim| {
            if let Some(line) = long.next_if(|line| line.size == size) {
                return Some(line.clone());
            } else if size == 1 {
                return Some(Line::repeating(size));
            }
            let (line, repeat) = (long.next()?, long.next().filter(|repeat| repeat.source.is_none())?);
            let (count, times) =
                (size.size().filter(|_| line.size * repeat.size == size)?, repeat.size.size()?);
            line.picking((0..count).map(|at| at / times))
        };
        let lines = dims.iter().map(line).collect::<Option<_>>()?;
        long.next().is_none().then(|| self.with(lines))
    }

    /// Each component of the indices may vary along one of their axes.
    fn gathered(&self, gather: Node<Gather>) -> Option<Stencil> {
        let is_plain = |axis: usize| match gather.start_index_map.contains(&axis) {
            true => gather.slice_sizes[axis] == 1,
            false => gather.slice_sizes[axis] == self.lines[axis].size,
        };
        (gather.operand_batching_dims.is_empty() && (0..self.lines.len()).all(is_plain)).then_some(())?;
        let indices = evaluated(gather.view, gather.indices(), 16 * FOLD_BYTES)?;
        let shape = [indices.shape(), &[1]].concat();
        let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>();
        let batch = other_axes(indices.rank(), &[gather.index_vector_dim]);
        let mut lines: Vec<Line> = batch.iter().map(|&axis| Line::repeating(shape[axis].into())).collect();
        for (component, &axis) in gather.start_index_map.iter().enumerate() {
            let (vector, last) = (gather.index_vector_dim, self.lines[axis].size.size()?.checked_sub(1)?);
            let at = |along: usize, position: usize| {
                indices.bits(component * stride(vector) + position * stride(along))
            };
            let decides = |along: usize| {
                let mut own =
                    (0..indices.len()).filter(|place| place / stride(vector) % shape[vector] == component);
                own.all(|place| indices.bits(place) == at(along, place / stride(along) % shape[along]))
            };
            if self.lines[axis].is_unit() {
                continue;
            }
            let free = (0..batch.len()).find(|&own| lines[own].source.is_none() && decides(batch[own]))?;
            let position = |index| {
                Scalar::from_bits(indices.elem(), at(batch[free], index)).to_i128().clamp(0, last as i128)
            };
            lines[free] =
                self.lines[axis].picking((0..shape[batch[free]]).map(|index| position(index) as usize))?;
        }
        for (&place, axis) in
            gather.offset_dims.iter().zip(other_axes(self.lines.len(), &gather.collapsed_slice_dims))
        {
            let is_indexed = gather.start_index_map.contains(&axis);
            lines
                .insert(place, if is_indexed { Line::repeating(Dim::ONE) } else { self.lines[axis].clone() });
        }
        Some(self.with(lines))
    }

    /// The product with a constant matrix, which is operand `side` of `dot`.
    fn contracted(&self, dot: Node<DotGeneral>, side: usize) -> Option<Stencil> {
        let summed = [&dot.lhs_contracting_dimensions, &dot.rhs_contracting_dimensions];
        let (&[axis], &[along]) = (&summed[1 - side][..], &summed[side][..]) else { return None };
        (dot.lhs_batching_dimensions.is_empty() && dot.view.ty(dot.operand(side)).rank() == 2)
            .then_some(())?;
        let (matrix, rows) =
            (evaluated(dot.view, dot.operand(side), 4 * FOLD_BYTES)?, self.lines[axis].matrix()?);
        (matrix.elem() == Elem::F32).then_some(())?;
        let (weights, count) = (matrix.data::<f32>(), matrix.shape()[1 - along]);
        // An interpolation has two weights for each result at most.
        (weights.iter().filter(|&&weight| weight != 0.0).count() <= 2 * count).then_some(())?;
        let weight = |result: usize, at: usize| {
            weights[if along == 0 { at * count + result } else { result * rows.len() + at }]
        };
        let row =
            |result: usize| mixed(rows.iter().enumerate().map(|(at, row)| (row, weight(result, at).into())));
        let mut lines = self.lines.clone();
        let line = lines.remove(axis).with((0..count).map(row).collect());
        lines.insert(if side == 0 { 0 } else { lines.len() }, line);
        Some(self.with(lines))
    }

    fn weighted(&self, graph: View, weights: Value) -> Option<Stencil> {
        let (dims, latest) = (aligned(graph.ty(weights).dims(), self.lines.len()), self.latest?);
        let axis = match long_axes(&dims)[..] {
            [] => self.lines.iter().position(|line| line.source == Some(latest))?,
            [axis] => axis,
            _ => return None,
        };
        let rows = self.lines.get(axis).filter(|_| dims.len() == self.lines.len())?.rows.as_ref()?;
        let weights = evaluated(graph, weights, FOLD_BYTES)
            .filter(|weights| [1, rows.len()].contains(&weights.len()))?;
        let row = |(at, row)| mixed([(row, weights.get(at % weights.len()).to_f64())]);
        Some(self.changing(axis, self.lines[axis].with(rows.iter().enumerate().map(row).collect())))
    }

    /// The one axis in which `others` differ from this.
    fn differing(&self, others: &[&Stencil]) -> Option<usize> {
        let sources = |stencil: &Stencil| stencil.lines.iter().map(|line| line.source).collect::<Vec<_>>();
        others.iter().all(|other| sources(other) == sources(self)).then_some(())?;
        let mut axes = (0..self.lines.len())
            .filter(|&axis| others.iter().any(|other| other.lines[axis] != self.lines[axis]));
        axes.next().filter(|_| axes.next().is_none())
    }

    /// What `node` makes of the values that are `known`.
    fn after(node: Node, known: &BTreeMap<Value, Stencil>) -> Option<Stencil> {
        (node.takes_only_tensors() && node.results().len() == 1).then_some(())?;
        let operand = |index: usize| known.get(&node.operand(index));
        if let Some(dot) = node.cast::<DotGeneral>() {
            return (0..2).find_map(|side| operand(1 - side)?.contracted(dot, side));
        }
        let (first, dims) = (operand(0)?, node.ty().dims());
        let each = |line: &dyn Fn(usize) -> Option<Line>| {
            Some(first.with((0..dims.len()).map(line).collect::<Option<_>>()?))
        };
        match node.op {
            Op::Transpose(op) => each(&|axis| Some(first.lines[op.permutation[axis]].clone())),
            Op::Reshape(_) => first.reshaped(dims),
            Op::Gather(_) => first.gathered(node.cast()?),
            Op::BroadcastInDim(op) => each(&|axis| match op
                .broadcast_dimensions
                .iter()
                .position(|&each| each == axis)
                .map(|own| &first.lines[own])
            {
                Some(line) if !line.is_unit() => (line.size == dims[axis]).then(|| line.clone()),
                _ => Some(Line::repeating(dims[axis])),
            }),
            Op::Slice(op) => each(&|axis| match &first.lines[axis] {
                line if line.size == dims[axis] => Some(line.clone()),
                line => line.picking(
                    (op.start_indices[axis].size()?..)
                        .step_by(op.strides[axis] as usize)
                        .take(dims[axis].size()?),
                ),
            }),
            Op::Reverse(op) => each(&|axis| match &first.lines[axis] {
                line if op.dimensions.contains(&axis) => line.picking((0..line.size.size()?).rev()),
                line => Some(line.clone()),
            }),
            Op::Concatenate(op) if dims[op.dimension].size()? <= MAX_SIZE => {
                let parts: Vec<&Stencil> = (0..node.inputs().len()).map(operand).collect::<Option<_>>()?;
                let axis = first.differing(&parts).filter(|&axis| axis == op.dimension)?;
                let matrices: Vec<_> =
                    parts.iter().map(|part| part.lines[axis].matrix()).collect::<Option<_>>()?;
                Some(first.changing(
                    axis,
                    first.lines[axis].with(matrices.iter().flat_map(|rows| rows.to_vec()).collect()),
                ))
            }
            Op::Binary(op) if op.kind == BinaryKind::Multiply => first.weighted(node.view, node.operand(1)),
            Op::Binary(op) if matches!(op.kind, BinaryKind::Add | BinaryKind::Subtract) => {
                let (second, sign) = (operand(1)?, if op.kind == BinaryKind::Add { 1.0 } else { -1.0 });
                let axis = first.differing(&[second])?;
                let (left, right) = (first.lines[axis].matrix()?, second.lines[axis].matrix()?);
                let rows = left.iter().zip(right.iter()).map(|(a, b)| mixed([(a, 1.0), (b, sign)]));
                (left.len() == right.len())
                    .then(|| first.changing(axis, first.lines[axis].with(rows.collect())))
            }
            _ => None,
        }
    }
}

/// The values that follow from `source` by way of `first`, each after those it is made of.
pub fn follow(source: Value, first: Node) -> Vec<(Value, Stencil)> {
    let graph = first.view;
    let line = |(axis, &size): (usize, &Dim)| Line { source: Some(axis), size, rows: None };
    let start =
        Stencil { lines: graph.ty(source).dims().iter().enumerate().map(line).collect(), latest: None };
    let mut known = BTreeMap::from([(source, start)]);
    if Stencil::after(first, &known).is_none() {
        return Vec::new();
    }
    let (mut order, mut next) = (vec![source], 0);
    while let Some(&value) = order.get(next).filter(|_| order.len() < MAX_STEPS) {
        let users = if graph.use_count(value) <= MAX_STEPS { graph.users(value) } else { Vec::new() };
        for user in users {
            let is_new = user.results().all(|result| !known.contains_key(&result));
            if let Some(stencil) = is_new.then(|| Stencil::after(user, &known)).flatten() {
                known.insert(user.result(), stencil);
                order.push(user.result());
            }
        }
        next += 1;
    }
    order[1..].iter().filter_map(|value| known.remove_entry(value)).collect()
}
