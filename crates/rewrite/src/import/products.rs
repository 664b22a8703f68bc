//! Matrix products and Einstein sums.

use super::prelude::*;

/// NumPy's `matmul`.
pub fn matmul<'e>(a: Val<'e>, b: Val<'e>) -> Result<Val<'e>, Skip> {
    valid(a.rank() > 0 && b.rank() > 0, "a scalar is no matrix")?;
    if b.rank() <= 2 || a.rank() == 1 {
        let dot = DotGeneral {
            lhs_batching_dimensions: Vec::new(),
            rhs_batching_dimensions: Vec::new(),
            lhs_contracting_dimensions: vec![a.rank() - 1],
            rhs_contracting_dimensions: vec![b.rank().saturating_sub(2)],
        };
        return Ok(a.edit.add(dot, &[a, b]));
    }
    let batch_of = |x: Val| x.ty().with_dims(x.dims()[..x.rank() - 2].to_vec());
    let batch = stepdown_ir::broadcast_dims(&[&batch_of(a), &batch_of(b)])?;
    let whole = |x: Val<'e>| x.expand(&[batch.as_slice(), &x.dims()[x.rank() - 2..]].concat());
    Ok(whole(a).matmul(whole(b)))
}

/// A tensor with a label for each axis. Letters are their codes, and the axes of an ellipsis count down to -1.
#[derive(Clone)]
struct Labelled<'e> {
    value: Val<'e>,
    labels: Vec<i32>,
}

fn labels(term: &str, rank: usize) -> Vec<i32> {
    let letters = |part: &str| part.chars().map(|letter| letter as i32).collect::<Vec<_>>();
    let Some((before, after)) = term.split_once("...") else { return letters(term) };
    let hidden = rank.saturating_sub(before.len() + after.len()) as i32;
    [letters(before), (-hidden..0).collect(), letters(after)].concat()
}

impl<'e> Labelled<'e> {
    fn axes_of(&self, labels: &[i32]) -> Axes {
        labels.iter().filter_map(|label| self.labels.iter().position(|own| own == label)).collect()
    }

    /// Takes the diagonal where a label repeats, and sums over the labels that `is_needed` rejects.
    fn simplified(mut self, is_needed: impl Fn(i32, Dim) -> bool) -> Labelled<'e> {
        for axis in (0..self.labels.len()).rev() {
            let (label, x) = (self.labels[axis], self.value);
            let twin = self.labels[..axis].iter().position(|&other| other == label);
            let count = |axis| x.edit.iota(x.dim(axis), axis, x.rank());
            if twin.is_some() || !is_needed(label, x.dim(axis)) {
                self.value = twin.map_or(x, |twin| x.except(count(twin).ne(count(axis)), 0)).sum(axis);
                self.labels.remove(axis);
            }
        }
        self
    }

    fn times(self, other: Labelled<'e>, is_needed: impl Fn(i32) -> bool) -> Labelled<'e> {
        let (shared, left): (Vec<i32>, Vec<i32>) =
            self.labels.iter().partition(|label| other.labels.contains(label));
        let (batch, summed): (Vec<i32>, Vec<i32>) = shared.iter().partition(|&&label| is_needed(label));
        let dot = DotGeneral {
            lhs_batching_dimensions: self.axes_of(&batch),
            rhs_batching_dimensions: other.axes_of(&batch),
            lhs_contracting_dimensions: self.axes_of(&summed),
            rhs_contracting_dimensions: other.axes_of(&summed),
        };
        let right = other.labels.iter().copied().filter(|label| !shared.contains(label)).collect();
        Labelled {
            value: self.value.edit.add(dot, &[self.value, other.value]),
            labels: [batch, left, right].concat(),
        }
    }
}

/// Lowers an operator whose attribute `equation` is an Einstein sum of its inputs.
pub fn einsum<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (equation, inputs) = (op.text("equation", "").replace(' ', ""), op.all_inputs()?);
    let (left, right) =
        equation.split_once("->").map_or((equation.as_str(), None), |(left, right)| (left, Some(right)));
    let terms: Vec<Labelled> = left
        .split(',')
        .zip(&inputs)
        .map(|(term, &value)| Labelled { value, labels: labels(term, value.rank()) })
        .collect();
    let fits = terms.len() == inputs.len() && terms.iter().all(|term| term.labels.len() == term.value.rank());
    valid(fits && equation.is_ascii(), "its equation does not fit its operands")?;

    let mut all: Vec<i32> = terms.iter().flat_map(|term| term.labels.clone()).collect();
    all.sort_unstable();
    let hidden = all.first().map_or(0, |&least| (-least).max(0) as usize);
    let output = match right {
        Some(right) => labels(right, hidden + right.len().saturating_sub(3)),
        None => {
            all.chunk_by(|a, b| a == b).filter(|run| run[0] < 0 || run.len() == 1).map(|run| run[0]).collect()
        }
    };
    let is_in = |label: i32, terms: &[Labelled]| {
        output.contains(&label) || terms.iter().any(|term| term.labels.contains(&label))
    };
    // An axis of size 1 broadcasts against a longer one of the same label, so it can go.
    let is_long = |label: i32| {
        terms.iter().any(|term| term.axes_of(&[label]).iter().any(|&axis| term.value.dim(axis) != 1))
    };
    let simplified = |index: usize| {
        let is_elsewhere = |label| is_in(label, &terms[..index]) || is_in(label, &terms[index + 1..]);
        terms[index].clone().simplified(|label, size| is_elsewhere(label) && (size != 1 || !is_long(label)))
    };
    let terms: Vec<Labelled> = (0..terms.len()).map(simplified).collect();
    let result = (1..terms.len()).fold(terms[0].clone(), |total, index| {
        total.times(terms[index].clone(), |label| is_in(label, &terms[index + 1..]))
    });
    valid(result.axes_of(&output).len() == output.len(), "its result has a label that no operand has")?;
    Ok(vec![op.edit.add(Transpose { permutation: result.axes_of(&output) }, &[result.value])])
}
