//! Another way to hold a tensor, said in terms of its axes, so that it carries over to its neighbours.

use super::passage::{Passage, rebuild};
use super::shuffle::{Run, Shuffle};
use crate::prelude::*;

/// An axis, or one factor of it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Part {
    axis: usize,
    /// Which factor, from the outermost, and its size. None for the whole axis.
    factor: Option<(usize, Dim)>,
}

/// The new axes, each as the parts that are merged into it. Every old axis is in there once.
#[derive(Clone, Debug, PartialEq)]
pub struct Form(Vec<Vec<Part>>);

impl Part {
    fn whole(axis: usize) -> Part {
        Part { axis, factor: None }
    }

    fn size(self, dims: &[Dim]) -> Dim {
        self.factor.filter(|_| dims[self.axis] != 1).map_or(dims[self.axis], |(_, size)| size)
    }
}

/// The parts of the long axes with their runs, in the order of the source.
fn in_source_order(axes: &[Vec<Run>]) -> Vec<(Part, Run)> {
    let mut parts = Vec::new();
    for (axis, runs) in axes.iter().enumerate() {
        let factor = |index: usize| (runs.len() > 1).then(|| (index, runs[index].size));
        parts.extend((0..runs.len()).map(|index| (Part { axis, factor: factor(index) }, runs[index])));
    }
    permuted(&parts, &sorting(&parts.iter().map(|(_, run)| run.place).collect::<Vec<_>>()))
}

impl Form {
    /// Merges neighbouring axes: `lengths` says how many go into each new one.
    pub fn merging(lengths: &[usize]) -> Form {
        let mut parts = (0..).map(Part::whole);
        Form(lengths.iter().map(|&length| parts.by_ref().take(length).collect()).collect())
    }

    /// The form in which the result of `shuffle` is its source again.
    pub fn undoing(shuffle: &Shuffle) -> Option<Form> {
        let mut parts = in_source_order(&shuffle.runs_by_axis()?).into_iter();
        let mut units = other_axes(shuffle.to.len(), &long_axes(&shuffle.to)).into_iter();
        let mut groups: Vec<Vec<Part>> = Vec::new();
        for &size in &shuffle.from {
            let (mut group, mut held) = (Vec::new(), Dim::ONE);
            while held != size {
                let (part, run) = parts.next()?;
                group.push(part);
                held = held * run.size;
            }
            groups.push(group);
        }
        // The axes of size 1 pair up in their order, but a last axis stays last.
        let last = shuffle.to.len().checked_sub(1).filter(|_| shuffle.from.last() == Some(&Dim::ONE));
        if let Some(axis) = last.filter(|&axis| shuffle.to[axis] == 1) {
            units.next_back();
            groups.last_mut()?.push(Part::whole(axis));
        }
        for group in groups.iter_mut().filter(|group| group.is_empty()) {
            group.extend(units.next().map(Part::whole));
        }
        groups.first_mut()?.splice(..0, units.map(Part::whole));
        Some(Form(groups))
    }

    /// The result's axes in the order in which the source of `shuffle` has them. An axis that is in several
    /// places there is split if `splits`, and else goes to the first.
    pub fn ordering(shuffle: &Shuffle, splits: bool) -> Option<Form> {
        let mut axes = shuffle.runs_by_axis()?;
        for runs in axes.iter_mut().filter(|runs| runs.len() > 1) {
            let joined = runs.chunk_by(|a, b| !splits || a.place + 1 == b.place);
            let run = |runs: &[Run]| Run { size: runs.iter().map(|run| run.size).product(), ..runs[0] };
            *runs = joined.map(run).collect();
        }
        let mut groups: Vec<Vec<Part>> =
            in_source_order(&axes).into_iter().map(|(part, _)| vec![part]).collect();
        for axis in (0..axes.len()).filter(|&axis| axes[axis].is_empty()) {
            groups.insert(axis, vec![Part::whole(axis)]);
        }
        Some(Form(groups))
    }

    pub fn rank(&self) -> usize {
        self.0.len()
    }

    fn dims(&self, dims: &[Dim]) -> Vec<Dim> {
        self.0.iter().map(|group| group.iter().map(|part| part.size(dims)).product()).collect()
    }

    /// What brings a tensor of `dims` into this form.
    pub fn shuffle(&self, dims: &[Dim]) -> Option<Shuffle> {
        let parts = self.0.concat();
        let keys: Vec<_> =
            parts.iter().map(|part| (part.axis, part.factor.map(|(index, _)| index))).collect();
        let order = sorting(&keys);
        let stored: Vec<Dim> = order.iter().map(|&index| parts[index].size(dims)).collect();
        (product(&stored) == product(dims)).then_some(())?;
        Some(Shuffle::identity(dims).reshape(&stored).transpose(&sorting(&order))?.reshape(&self.dims(dims)))
    }

    /// The form of an operand whose axes become the result's `axes`. It needs no leading axes that it lacks.
    pub fn of_operand(&self, axes: &[usize]) -> Form {
        let own =
            |part: &Part| Some(Part { axis: axes.iter().position(|&axis| axis == part.axis)?, ..*part });
        let groups = self.0.iter().map(|group| group.iter().filter_map(own).collect::<Vec<_>>());
        let has_all = self.0.iter().flatten().all(|part| axes.contains(&part.axis));
        Form(groups.skip_while(|group| group.is_empty() && !has_all).collect())
    }

    /// Whether `node` can work with its result, and its operands to match, in this form.
    pub fn suits(&self, node: Node, passage: &Passage) -> bool {
        let rank = node.ty().rank();
        let placed = |(index, axes): &(usize, Axes)| {
            let mut dims = vec![Dim::ONE; rank];
            axes.iter()
                .zip(node.view.ty(node.operand(*index)).dims())
                .for_each(|(&axis, &size)| dims[axis] = size);
            dims
        };
        let shapes: Vec<Vec<Dim>> =
            passage.operands.iter().map(placed).chain([node.ty().dims().to_vec()]).collect();
        let is_along = |part: &Part| passage.along.contains(&part.axis);
        let is_sound = |group: &Vec<Part>| {
            let counts = |part: &&Part| is_along(part) || shapes.iter().any(|dims| dims[part.axis] != 1);
            let parts: Vec<&Part> = group.iter().filter(counts).collect();
            if !parts.iter().any(|part| is_along(part)) {
                // An operand is either repeated along a whole new axis, or not at all.
                let repeats = |dims: &Vec<Dim>| parts.iter().filter(|part| dims[part.axis] == 1).count();
                return shapes.iter().all(|dims| [0, parts.len()].contains(&repeats(dims)));
            }
            match passage.is_orderless {
                true => parts.iter().all(|part| is_along(part)),
                false => parts.len() == 1 && parts[0].factor.is_none(),
            }
        };
        let stays_last = |back: usize| self.0[self.rank() - back].contains(&Part::whole(rank - back));
        self.0.iter().all(is_sound)
            && self.rank() >= passage.trailing
            && (1..=passage.trailing).all(stays_last)
    }

    /// Does `node`, which this form suits, on `operands` that are in it.
    pub fn rebuild<'e>(&self, node: Node, passage: &Passage, operands: Vec<Val<'e>>) -> Val<'e> {
        let holds = |new: usize, axis: usize| self.0[new].iter().any(|part| part.axis == axis);
        let places = |&axis: &usize| (axis, (0..self.rank()).filter(|&new| holds(new, axis)).collect());
        let moved: Vec<(usize, Axes)> = passage.along.iter().map(places).collect();
        rebuild(operands[0].edit, node, operands, &moved, &self.dims(node.ty().dims()))
    }
}
