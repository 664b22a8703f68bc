//! Sorting, built on TOPK_V2, which keeps equal elements in their order.

use crate::prelude::*;
use std::cmp::Ordering;
use stepdown_ir::Sorting;

pub const RULES: &[Rule] = &[
    rule!(lower_top_k, Exact, "The largest elements along the last axis are a TOPK_V2."),
    rule!(sort_to_top_k, Exact, "The start of a sort by one key is a TOPK_V2."),
    rule!(sort_by_keys, Exact, "A sort by keys is a full TOPK_V2 for each key, the last key first."),
    rule!(
        sort_by_counting,
        Exact,
        "In any sort, an element's place is the number of elements that go before it."
    ),
];

/// A comparator is tried on every order of its keys, so their number is bounded.
const MAX_KEYS: usize = 6;
/// Counting compares every pair of elements.
const MAX_PAIRS: i64 = 1 << 26;

/// The `k` largest elements of each row, and their positions.
fn top_k(rows: Val, k: Dim) -> Vec<Val> {
    let (edit, mut dims) = (rows.edit, rows.dims());
    dims[rows.rank() - 1] = k;
    let results = [rows.ty().with_dims(dims.clone()), TensorType::new(Elem::I32, dims)];
    // u64 has no kernel, but with its top bit flipped it orders as i64 does.
    let flip = |x| if rows.elem() == Elem::U64 { Val::bitcast(x, Elem::I64) + i64::MIN } else { x };
    let types = [results[0].with_elem(flip(rows).elem()), results[1].clone()];
    let found = edit.kernel_op(
        lite::Builtin { kind: Code::TopkV2 },
        &[flip(rows), edit.size(k)],
        0..1,
        Fit::Values,
        &types,
    );
    vec![flip(found[0]).bitcast(rows.elem()), found[1]]
}

fn lower_top_k(_: View, op: Node<TopK>) -> Outcome {
    let edit = Edit::at(op);
    edit.replace_all(&top_k(edit.of(op.input()), op.k.into()))
}

/// The operands that the comparator looks at, most significant first, each with the order that goes first.
fn keys(comparator: Region) -> Option<Vec<(usize, Ordering)>> {
    let (graph, params) = (comparator.view, comparator.params());
    let mut used: Axes = (0..params.len() / 2)
        .filter(|pair| params[2 * pair..][..2].iter().any(|&param| graph.use_count(param) > 0))
        .collect();
    (used.len() <= MAX_KEYS).then_some(())?;
    let goes_first = |orders: &[Ordering]| {
        let results =
            under_orders(comparator, |index| Param { pair: index / 2, second: index % 2 == 1 }, orders)?;
        if let [Symbolic::Truth(truth)] = results[..] { Some(truth) } else { None }
    };
    let with = |settings: &[(usize, Ordering)]| {
        let mut orders = vec![Ordering::Equal; params.len() / 2];
        settings.iter().for_each(|&(pair, order)| orders[pair] = order);
        orders
    };
    let direction = |pair| {
        Some((
            pair,
            if goes_first(&with(&[(pair, Ordering::Greater)]))? { Ordering::Greater } else { Ordering::Less },
        ))
    };
    let mut keys = used.drain(..).map(direction).collect::<Option<Vec<_>>>()?;
    let overruled_by = |key: (usize, Ordering), others: &[(usize, Ordering)]| {
        others
            .iter()
            .filter(|other| {
                other.0 != key.0 && goes_first(&with(&[key, (other.0, other.1.reverse())])) != Some(true)
            })
            .count()
    };
    let unsorted = keys.clone();
    keys.order_by_key(|&key| overruled_by(key, &unsorted));

    let is_lexicographic = (0..3usize.pow(keys.len() as u32)).all(|case| {
        let settings: Vec<_> = keys
            .iter()
            .enumerate()
            .map(|(at, key)| (key.0, ORDERS[case / 3usize.pow(at as u32) % 3]))
            .collect();
        let deciding = settings.iter().zip(&keys).find(|(setting, _)| setting.1.is_ne());
        goes_first(&with(&settings)) == Some(deciding.is_some_and(|(setting, key)| setting.1 == key.1))
    });
    is_lexicographic.then_some(keys)
}

/// Sorts the root's operands, as rows, into the order that `find_order` gives for them.
fn sort_rows<'e>(
    edit: &'e Edit<'e>,
    sort: Node<Sort>,
    find_order: impl FnOnce(&[Val<'e>]) -> Result<Option<Val<'e>>, Skip>,
) -> Outcome {
    let rank = sort.ty().rank();
    let axis = sort.dimension.rem_euclid(rank as i64) as usize;
    let others = other_axes(rank, &[axis]);
    let rows: Vec<Val> = edit.operands().iter().map(|input| input.regroup(&[&others, &[axis]])).collect();
    let order = find_order(&rows)?;
    let dims = permuted(sort.ty().dims(), &[others.as_slice(), &[axis]].concat());
    let sorted = |&row: &Val<'e>| in_order(row, order).reshape(dims.clone()).move_axis(rank - 1, axis);
    edit.replace_all(&rows.iter().map(sorted).collect::<Vec<_>>())
}

fn in_order<'e>(rows: Val<'e>, order: Option<Val<'e>>) -> Val<'e> {
    order.map_or(rows, |order| rows.take_batched(1, order, 1))
}

/// A key whose largest elements are those that go first. Unlike negation, `not` reverses every integer's order.
fn descending(key: Val, first: Ordering) -> Val {
    match first {
        Ordering::Greater => key,
        _ if key.elem().is_float() => -key,
        _ => !key,
    }
}

fn sort_to_top_k(graph: View, sort: Node<Sort>) -> Outcome {
    let rank = sort.ty().rank();
    let axis = sort.dimension.rem_euclid(rank as i64) as usize;
    let users = sort.results().flat_map(|result| graph.users(result));
    let slices: Vec<Node<Slice>> = users.map(Node::cast).collect::<Option<_>>().matched()?;
    let k = slices.iter().map(|slice| slice.limit_indices[axis].size()).max().flatten().matched()?;
    (slices.iter().all(|slice| !slice.limit_indices[axis].is_symbolic()) && k > 0).matched()?;
    let [(key, first)] = keys(sort.region(0)).matched()?[..] else { return Err(Skip::NoMatch) };

    let edit = Edit::at(sort);
    let rows = |operand: usize| edit.of(sort.operand(operand)).move_axis(axis, rank - 1);
    let found = top_k(descending(rows(key), first), k.into());
    let start = |slice: &Node<Slice>| {
        let operand = sort.results().position(|result| result == slice.input()).unwrap_or(key);
        let sorted = match rows(operand) {
            _ if operand == key && first.is_gt() => found[0],
            rows if matches!(rows.elem(), Elem::I32 | Elem::I64)
                && is_iota(graph, sort.operand(operand), axis) =>
            {
                found[1].convert(rows.elem())
            }
            rows => rows.take_batched(rank - 1, found[1], rank - 1),
        };
        (slice.result(), edit.add(slice.op.clone(), &[sorted.move_axis(rank - 1, axis)]))
    };
    edit.replace_values(&slices.iter().map(start).collect::<Vec<_>>())
}

fn sort_by_keys(_: View, sort: Node<Sort>) -> Outcome {
    let keys = keys(sort.region(0))
        .ok_or_else(|| Skip::refused("its comparator is more than a comparison of keys"))?;
    let edit = Edit::at(sort);
    sort_rows(&edit, sort, |rows| {
        Ok(keys.iter().rev().fold(None, |order, &(operand, first)| {
            let key = descending(in_order(rows[operand], order), first);
            let moves = top_k(key, key.dim(1))[1];
            Some(order.map_or(moves, |order| in_order(order, Some(moves))))
        }))
    })
}

fn sort_by_counting(_: View, sort: Node<Sort>) -> Outcome {
    let edit = Edit::at(sort);
    sort_rows(&edit, sort, |rows| {
        let length = rows[0].dim(1);
        let pairs = (rows[0].ty().count() * length).constant().unwrap_or(0);
        require!(
            pairs <= MAX_PAIRS,
            "its comparator is more than a comparison of keys, and would have to be run on {pairs} pairs"
        );
        // Element [row, i, j] says whether j goes before i.
        let before = edit
            .apply(0, &rows.iter().flat_map(|row| [row.unsqueeze(1), row.unsqueeze(2)]).collect::<Vec<_>>())
            [0];
        let is_earlier = edit.iota(length, 2, 3).lt(edit.iota(length, 1, 3));
        let after = before.transpose(&[0, 2, 1]);
        let places = before.ne(after).select(before, is_earlier).convert(Elem::I32).sum(2);
        Ok(Some(top_k(-places, length)[1]))
    })
}
