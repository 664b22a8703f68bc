//! What any run of reshapes and transposes does, and the cheapest way to do it.

use crate::prelude::*;
use std::ops::Range;
use stepdown_tflite::runtimes::xnnpack;

/// What one more operator is worth, in elements moved.
pub const OPERATOR_COST: u64 = 1024;

/// A rearrangement of a tensor's elements.
#[derive(Clone, Debug, PartialEq)]
pub struct Shuffle {
    pub from: Vec<Dim>,
    pub to: Vec<Dim>,
    /// In the result's order. None has size 1, and no two neighbours are also neighbours in the source.
    runs: Vec<Run>,
}

/// An axis of the source, several neighbouring ones, or a factor of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub size: Dim,
    /// Its place in the source.
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Reshape(Vec<Dim>),
    Transpose(Axes),
}

fn quotient(whole: Dim, factor: Dim) -> Option<Dim> {
    let rest = if whole == factor { Dim::ONE } else { whole.floor_div(factor) };
    (rest != 0 && rest * factor == whole).then_some(rest)
}

/// Splits `runs` until each of `dims` is a range of them.
fn cut(runs: &mut Vec<Run>, dims: &[Dim]) -> Option<Vec<Range<usize>>> {
    let (mut ranges, mut next) = (Vec::with_capacity(dims.len()), 0);
    for &dim in dims {
        let (start, mut wanted) = (next, dim);
        while wanted != 1 {
            let run = *runs.get(next)?;
            if let Some(rest) = quotient(wanted, run.size) {
                wanted = rest;
            } else {
                let inner = Run { size: quotient(run.size, wanted)?, place: run.place + 1 };
                runs.iter_mut().filter(|other| other.place > run.place).for_each(|other| other.place += 1);
                runs[next].size = std::mem::replace(&mut wanted, Dim::ONE);
                runs.insert(next + 1, inner);
            }
            next += 1;
        }
        ranges.push(start..next);
    }
    Some(ranges)
}

/// For each of `sizes`, the axes of `dims` that multiply to it. Axes of size 1 are left out.
fn axes_within(dims: &[Dim], sizes: &[Dim]) -> Option<Vec<Axes>> {
    let mut axes = (0..dims.len()).filter(|&axis| dims[axis] != 1);
    let take = |&size: &Dim| {
        let (mut taken, mut held) = (Axes::new(), Dim::ONE);
        while held != size {
            let axis = axes.next()?;
            held = held * dims[axis];
            taken.push(axis);
        }
        Some(taken)
    };
    sizes.iter().map(take).collect()
}

/// A permutation of `dims` that puts its long axes in `order`, and gives `wanted` if it can.
fn around_units(dims: &[Dim], order: &[usize], wanted: &[Dim]) -> Axes {
    let fits = wanted.len() == dims.len()
        && wanted.iter().filter(|&&size| size != 1).eq(order.iter().map(|&axis| &dims[axis]));
    let (mut long, mut units) = (order.iter().copied(), (0..dims.len()).filter(|&axis| dims[axis] == 1));
    let pattern = if fits { wanted } else { dims };
    pattern.iter().filter_map(|&size| if size == 1 { units.next() } else { long.next() }).collect()
}

impl Shuffle {
    pub fn identity(dims: &[Dim]) -> Shuffle {
        let whole = Some(Run { size: product(dims), place: 0 }).filter(|run| run.size != 1);
        Shuffle { from: dims.to_vec(), to: dims.to_vec(), runs: whole.into_iter().collect() }
    }

    pub fn reshape(mut self, dims: &[Dim]) -> Shuffle {
        dims.clone_into(&mut self.to);
        self
    }

    /// None where the result is no rearrangement of whole factors, as when 2×3 is transposed and read as 2×3.
    pub fn transpose(mut self, permutation: &[usize]) -> Option<Shuffle> {
        if !moves_only_units(&self.to, permutation) {
            let ranges = cut(&mut self.runs, &self.to)?;
            let (mut joined, mut next) = (Vec::<Run>::with_capacity(self.runs.len()), 0);
            for run in permutation.iter().flat_map(|&axis| &self.runs[ranges[axis].clone()]) {
                match joined.last_mut().filter(|_| run.place == next) {
                    Some(last) => last.size = last.size * run.size,
                    None => joined.push(*run),
                }
                next = run.place + 1;
            }
            let place = |run: &Run| joined.iter().filter(|other| other.place < run.place).count();
            self.runs.clear();
            self.runs.extend(joined.iter().map(|run| Run { place: place(run), ..*run }));
        }
        self.to = permuted(&self.to, permutation);
        Some(self)
    }

    fn sizes(&self) -> Vec<Dim> {
        self.runs.iter().map(|run| run.size).collect()
    }

    fn places(&self) -> Axes {
        self.runs.iter().map(|run| run.place).collect()
    }

    /// The sizes of the runs in the order of the source.
    fn stored(&self) -> Vec<Dim> {
        let mut sizes = vec![Dim::ONE; self.runs.len()];
        self.runs.iter().for_each(|run| sizes[run.place] = run.size);
        sizes
    }

    pub fn then(mut self, next: &Shuffle) -> Option<Shuffle> {
        if next.transposes() {
            self = Shuffle { to: next.stored(), ..self }.transpose(&next.places())?;
        }
        Some(self.reshape(&next.to))
    }

    pub fn inverse(&self) -> Shuffle {
        let mut runs = self.runs.clone();
        self.runs.iter().enumerate().for_each(|(place, run)| runs[run.place] = Run { place, ..*run });
        Shuffle { from: self.to.clone(), to: self.from.clone(), runs }
    }

    /// Whether the order of the elements changes.
    pub fn transposes(&self) -> bool {
        self.runs.len() > 1
    }

    pub fn is_identity(&self) -> bool {
        !self.transposes() && self.from == self.to
    }

    /// The runs of each axis of the result, cut so that each also lies within one axis of the source.
    pub fn runs_by_axis(&self) -> Option<Vec<Vec<Run>>> {
        let mut stored = self.inverse().runs;
        cut(&mut stored, &self.from)?;
        let mut runs = Shuffle { runs: stored, ..self.clone() }.inverse().runs;
        let ranges = cut(&mut runs, &self.to)?;
        Some(ranges.into_iter().map(|range| runs[range].to_vec()).collect())
    }

    /// As few ops as do it. Whole axes are transposed, unless that takes a higher rank than needed.
    pub fn moves(&self) -> Vec<Move> {
        let (from, to) = (&self.from, &self.to);
        if !self.transposes() {
            return Vec::from_iter((from != to).then(|| Move::Reshape(to.clone())));
        }
        let (sizes, places, stored) = (self.sizes(), self.places(), self.stored());
        let is_low = |dims: &[Dim]| dims.len() <= sizes.len().max(4);
        let (input, permutation) = if let Some(axes) = axes_within(from, &stored).filter(|_| is_low(from)) {
            let order: Axes = places.iter().flat_map(|&place| axes[place].clone()).collect();
            (from.clone(), around_units(from, &order, to))
        } else if let Some(axes) = axes_within(to, &sizes).filter(|_| is_low(to)) {
            let order: Axes = sorting(&places).into_iter().flat_map(|run| axes[run].clone()).collect();
            let back = around_units(to, &order, from);
            (permuted(to, &back), sorting(&back))
        } else {
            (stored, places)
        };
        let last = permutation.iter().map(|&axis| &input[axis]).ne(to).then(|| Move::Reshape(to.clone()));
        let first = (input != *from).then_some(Move::Reshape(input));
        let middle = (!permutation.is_sorted()).then_some(Move::Transpose(permutation));
        [first, middle, last].into_iter().flatten().collect()
    }

    pub fn apply<'e>(&self, value: Val<'e>) -> Val<'e> {
        self.moves().into_iter().fold(value, |value, step| match step {
            Move::Reshape(dims) => value.reshape(dims),
            Move::Transpose(permutation) => value.transpose(&permutation),
        })
    }

    pub fn cost(&self, is_at_boundary: bool) -> u64 {
        cost_of(&self.from, &self.moves(), is_at_boundary)
    }
}

/// The number of elements, with a guess for symbolic sizes.
pub fn typical_count(dims: &[Dim]) -> u64 {
    let size = |dim: &Dim| dim.constant().or_else(|| dim.substitute(&|_| Some(Dim::new(8))).constant());
    let count =
        dims.iter().fold(1u64, |count, dim| count.saturating_mul(size(dim).unwrap_or(8).max(1) as u64));
    count.min(1 << 32)
}

/// What every layout rule lowers, which is why none undoes another.
///
/// A transpose that keeps the last axis copies whole rows, and one with too many axes for XNNPACK is slow. One at
/// an input or an output counts a little less than one inside, because `--channels-last` can remove it.
fn cost_of(from: &[Dim], moves: &[Move], is_at_boundary: bool) -> u64 {
    let (count, mut dims) = (typical_count(from), from.to_vec());
    let cost = |step: &Move| match step {
        Move::Reshape(to) => {
            dims.clone_from(to);
            // More than one symbolic size has to be computed at run time.
            OPERATOR_COST * if to.iter().filter(|dim| dim.is_symbolic()).count() > 1 { 4 } else { 1 }
        }
        Move::Transpose(permutation) => {
            let keeps_rows = permutation.iter().rfind(|&&axis| dims[axis] != 1).copied()
                == dims.iter().rposition(|&size| size != 1);
            dims = permuted(&dims, permutation);
            let moved = count * if dims.len() > xnnpack::MAX_RANK { 8 } else { 2 - u64::from(keeps_rows) };
            OPERATOR_COST + 2 + moved - if is_at_boundary { moved / 8 + 1 } else { 0 }
        }
    };
    moves.iter().map(cost).sum()
}

/// Reshapes and transposes in a row, of which each but the last has only the next for a user.
pub struct Chain<'g> {
    pub input: Value,
    pub last: Node<'g>,
    pub shuffle: Shuffle,
    pub cost: u64,
    pub length: usize,
}

pub fn is_shuffle(node: Node) -> bool {
    matches!(node.op, Op::Reshape(_) | Op::Transpose(_))
}

/// Whether `value` is, up to a reshape, a parameter or something that is only returned.
pub fn is_port<'g>(graph: View<'g>, value: Value) -> bool {
    let past_reshape = |user: Node<'g>| {
        if user.tag() == OpTag::Reshape { graph.sole_user(user.result()) } else { Some(user) }
    };
    graph.producer(graph.unreshaped(value)).is_none()
        || graph.sole_user(value).and_then(past_reshape).is_some_and(|user| user.tag() == OpTag::Return)
}

impl<'g> Chain<'g> {
    /// The chain that `node` is part of.
    pub fn around(node: Node<'g>) -> Option<Chain<'g>> {
        let graph = node.view;
        let next = |node: &Node<'g>| graph.sole_user(node.result()).filter(|&user| is_shuffle(user));
        let last = std::iter::successors(Some(node).filter(|&node| is_shuffle(node)), next).last()?;
        let previous = |node: &Node<'g>| graph.private_def(node.operand(0)).filter(|&node| is_shuffle(node));
        let nodes: Vec<Node> = std::iter::successors(Some(last), previous).collect();
        let input = nodes.last()?.operand(0);
        let step = |node: &Node| match node.op {
            Op::Transpose(op) => Move::Transpose(op.permutation.clone()),
            _ => Move::Reshape(node.ty().dims().to_vec()),
        };
        let (moves, from): (Vec<Move>, _) = (nodes.iter().rev().map(step).collect(), graph.ty(input));
        (from.quant().is_none() && from.count() != 0).then_some(())?;
        let shuffle = moves.iter().try_fold(Shuffle::identity(from.dims()), |shuffle, step| match step {
            Move::Reshape(dims) => Some(shuffle.reshape(dims)),
            Move::Transpose(permutation) => shuffle.transpose(permutation),
        })?;
        let cost = cost_of(from.dims(), &moves, is_port(graph, input) || is_port(graph, last.result()));
        Some(Chain { input, last, shuffle, cost, length: nodes.len() })
    }

    /// The chain that ends in `node`.
    pub fn ending_in(node: Node<'g>) -> Option<Chain<'g>> {
        (is_shuffle(node) && !node.view.sole_user(node.result()).is_some_and(is_shuffle)).then_some(())?;
        Chain::around(node)
    }

    pub fn output(&self) -> Value {
        self.last.result()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where each element of the result comes from.
    fn sources(from: &[Dim], moves: &[Move]) -> Vec<usize> {
        let sizes = |dims: &[Dim]| dims.iter().map(|dim| dim.size().unwrap()).collect::<Vec<_>>();
        let mut shape = sizes(from);
        let mut data: Vec<usize> = (0..shape.iter().product()).collect();
        for step in moves {
            match step {
                Move::Reshape(dims) => shape = sizes(dims),
                Move::Transpose(permutation) => {
                    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>();
                    let places = permutation.iter().fold(vec![0], |places, &axis| {
                        let steps = || (0..shape[axis]).map(|index| index * stride(axis));
                        places.iter().flat_map(|place| steps().map(move |step| place + step)).collect()
                    });
                    (data, shape) = (permuted(&data, &places), permuted(&shape, permutation));
                }
            }
        }
        data
    }

    #[test]
    fn the_shortest_moves_do_what_the_longest_do() {
        let mut state = 1u64;
        let mut below = |count: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % count
        };
        let mut composed = 0;
        for _ in 0..2000 {
            let dims = |below: &mut dyn FnMut(usize) -> usize| {
                let mut dims = vec![Dim::ONE; 1 + below(5)];
                for factor in [2, 2, 2, 3, 3] {
                    let axis = below(dims.len());
                    dims[axis] = dims[axis] * factor;
                }
                dims
            };
            let from = dims(&mut below);
            let (mut moves, mut shuffle) = (Vec::new(), Some(Shuffle::identity(&from)));
            for _ in 0..2 {
                let to = dims(&mut below);
                let permutation = sorting(&to.iter().map(|_| below(100)).collect::<Vec<_>>());
                shuffle = shuffle.and_then(|shuffle| shuffle.reshape(&to).transpose(&permutation));
                moves.extend([Move::Reshape(to), Move::Transpose(permutation)]);
            }
            let Some(shuffle) = shuffle else { continue };
            assert_eq!(sources(&from, &shuffle.moves()), sources(&from, &moves), "{moves:?}");
            assert_eq!(shuffle.clone().then(&shuffle.inverse()), Some(Shuffle::identity(&from)));
            composed += 1;
        }
        assert!(composed > 1000);
    }
}
