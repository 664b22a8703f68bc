//! Keeping as many elements as the data says.

use super::prelude::*;

/// The positions at which `chosen`, a vector, holds, followed by zeros; and how many there are.
pub fn positions_of(chosen: Val) -> (Val, Val) {
    let (edit, ones) = (chosen.edit, chosen.convert(Elem::I32));
    let places = ones.cumsum(0, true, false).except(!chosen, -1).unsqueeze(1);
    let positions = scatter_nd(
        edit.filled(&ones.ty(), 0),
        places,
        1,
        edit.iota(ones.dim(0), 0, 1),
        Some(BinaryKind::Add),
    );
    (positions, ones.sum(0))
}

/// The coordinates, in a tensor of `dims`, of row-major `positions`.
pub fn coordinates<'e>(positions: Val<'e>, dims: &[Dim]) -> Vec<Val<'e>> {
    let size = |dim: Dim| positions.edit.size(dim);
    (0..dims.len()).map(|axis| positions / size(product(&dims[axis + 1..])) % size(dims[axis])).collect()
}

/// Non-maximum suppression of `scores`, which are [batch, classes, boxes]. `edges` are the low and the high
/// edge of the boxes along two axes, each [batch, 1, boxes]. Gives up to `limit` boxes for each class,
/// filled up to `most` with -1.
pub fn suppress<'e>(
    edges: [(Val<'e>, Val<'e>); 2],
    scores: Val<'e>,
    (limit, most): (Val<'e>, Dim),
    [most_overlap, least_score]: [Val<'e>; 2],
) -> Val<'e> {
    let edit = scores.edit;
    let areas = (edges[0].1 - edges[0].0) * (edges[1].1 - edges[1].0);

    let picks = edit.filled(&TensorType::new(Elem::I32, [scores.dim(0), scores.dim(1), most]), -1);
    let start = [edit.size(0), scores.gt(least_score), picks];
    let goes_on = |state: &[Val<'e>]| state[0].lt(limit) & state[1].reduce(BinaryKind::Or, &[0, 1, 2]);
    edit.repeat_while(&start, goes_on, |state| {
        let (round, remaining) = (state[0], state[1]);
        let best =
            arg_best(scores.except(!remaining, f64::NEG_INFINITY), 2, BinaryKind::Maximum).unsqueeze(2);
        let of_best = |x: Val<'e>| gather_elements(x.squeeze(1), 1, best.squeeze(2)).unsqueeze(2);
        let [height, width] =
            edges.map(|(low, high)| (high.min(of_best(high)) - low.max(of_best(low))).max(0));
        let shared = height * width;
        let overlaps = shared.gt(0) & (shared / (areas + of_best(areas) - shared)).gt(most_overlap);
        let pick = best.except(!remaining.reduce(BinaryKind::Or, &[2]).unsqueeze(2), -1);
        vec![
            round + 1,
            remaining & !overlaps & edit.iota(scores.dim(2), 2, 3).ne(best),
            state[2].with_row(2, round, pick),
        ]
    })[2]
}
