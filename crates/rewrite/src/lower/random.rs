//! Random bits. LiteRT has XLA's generators, but only gives their words in a plain row.

use super::bits::integer_of;
use super::known;
use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    lower_random_bits,
    Exact,
    "LiteRT generates the words, which are then arranged as XLA arranges them."
)];

fn lower_random_bits(graph: View, rng: Node<RngBitGenerator>) -> Outcome {
    let edit = Edit::at(rng);
    let (given, ty) = (edit.of(rng.state()), graph.ty(rng.results().next_back().matched()?));
    let is_three_fry = rng.rng_algorithm == RngAlgorithm::ThreeFry;
    let (bytes, per_word) =
        (known(given.dim(0), "the size of its state")? * given.elem().size(), 8 / given.elem().size());
    require!(
        bytes == 16 || bytes == 24 && !is_three_fry,
        "its state has {bytes} bytes, which is not what the generator takes"
    );
    require!(ty.elem.is_integer() || ty.elem.is_float(), "it makes random {}", ty.elem);
    let shape = ty
        .dims()
        .iter()
        .map(|&size| known(size, "the shape of its result"))
        .collect::<Result<Vec<_>, _>>()?;

    // ThreeFry's words come in pairs, which are neighbours along the first even axis, or else the first longest.
    let longest = (0..shape.len()).rev().max_by_key(|&axis| shape[axis]);
    let paired = shape
        .iter()
        .position(|size| size % 2 == 0)
        .or(longest)
        .filter(|_| is_three_fry && ty.elem.size() < 8);
    let dims = paired.map_or(vec![ty.count()], |axis| {
        vec![
            product(&ty.dims()[..axis]),
            shape[axis].div_ceil(2).into(),
            product(&ty.dims()[axis + 1..]),
            2.into(),
        ]
    });
    let state = if per_word == 1 { given } else { given.reshape([(bytes / 8).into(), per_word.into()]) }
        .bitcast(Elem::U64);
    let types = [state.ty(), TensorType::new(integer_of(ty.elem.size().max(4), false), dims)];
    let results = edit.kernel_op(
        lite::RngBitGenerator { algorithm: rng.rng_algorithm },
        &[state],
        0..0,
        Fit::Bits,
        &types,
    );

    let words =
        paired.map_or(results[1], |axis| results[1].regroup(&[&[0], &[1, 3], &[2]]).slice(1, 0, shape[axis]));
    let bits = words.reshape(ty.dims().to_vec()).convert(integer_of(ty.elem.size(), false)).bitcast(ty.elem);
    edit.replace_all(&[results[0].bitcast(given.elem()).flatten(), bits])
}
