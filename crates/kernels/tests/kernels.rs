//! Each kernel against the plainest way to compute the same thing, on seeded random cases.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stepdown_kernels::*;
use stepdown_tensor::{Complex, Elem, Scalar, Tensor};

/// Multiples of 1/4, whose sums and products are exact in any order.
fn quarters(shape: &[usize], seed: u64) -> Array {
    let value = |index: u64| ((index + seed % 1000).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) % 17;
    let count = shape.iter().product::<usize>() as u64;
    Tensor::from_scalars(Elem::F32, shape, (0..count).map(|index| value(index) as f64 / 4.0 - 2.0)).into()
}

/// An array of `shape` whose axes are shuffled, reversed and strided in memory.
fn scrambled(shape: &[usize], seed: u64) -> Array {
    let mut order: Vec<usize> = (0..shape.len()).collect();
    order.sort_by_key(|axis| seed >> (8 * axis + 3) & 7);
    let step = |axis: usize| 1 + usize::from(seed >> (8 * axis) & 7 == 1);
    let stored: Vec<usize> = order.iter().map(|&axis| shape[axis] * step(axis)).collect();
    let back: Vec<usize> =
        (0..shape.len()).map(|axis| order.iter().position(|&own| own == axis).unwrap()).collect();
    (0..shape.len()).fold(quarters(&stored, seed).transposed(&back), |array, axis| {
        let array = array.sliced(axis, 0, shape[axis], step(axis) as isize);
        if seed >> (8 * axis) & 7 == 2 { array.reversed(axis) } else { array }
    })
}

fn numbers(array: &Array) -> Vec<f64> {
    array.scalars().map(Scalar::to_f64).collect()
}

fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![vec![]], |heads, &size| {
        heads.iter().flat_map(|head| (0..size).map(move |index| [head, &[index][..]].concat())).collect()
    })
}

fn at(array: &Array, index: &[usize]) -> f64 {
    array.clone().block(index, &vec![1; index.len()]).first().to_f64()
}

fn floats(values: &[f32]) -> Array {
    Tensor::new(Elem::F32, [values.len()], values.to_vec()).into()
}

type Formula = fn(f64, f64) -> f64;

const OPS: [(Arith, Formula); 6] = [
    (Arith::Add, |a, b| a + b),
    (Arith::Max, f64::max),
    (Arith::Min, f64::min),
    (Arith::Mul, |a, b| a * b),
    (Arith::Sub, |a, b| a - b),
    (Arith::Div, |a, b| f64::from((a / b) as f32)),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn copies_keep_every_element(shape in vec(0..12usize, 0..4), long in 1..150usize, seed: u64, width in 0..4usize) {
        let elem = [Elem::I8, Elem::F16, Elem::F32, Elem::F64][width];
        let array = convert(scrambled(&[&shape[..shape.len().min(2)], &[long]].concat(), seed), elem);
        prop_assert_eq!(numbers(&array.clone().dense().into()), numbers(&array));
        let array = scrambled(&shape, seed);
        let reversed: Vec<usize> = shape.iter().rev().copied().collect();
        prop_assert_eq!(numbers(&array.clone().reshaped(&reversed)), numbers(&array));
    }

    #[test]
    fn elementwise_kernels_broadcast(shape in vec(0..20usize, 0..4), units: [u8; 2], seeds: [u64; 2], op in 0..6usize) {
        let operand = |side: usize| {
            let sizes = shape.iter().enumerate().map(|(axis, &size)| if units[side] >> (2 * axis) & 3 == 0 { 1 } else { size });
            scrambled(&sizes.collect::<Vec<_>>(), seeds[side])
        };
        let (a, b) = (operand(0), operand(1));
        let plain = |function: &dyn Fn(f64, f64) -> f64| {
            let shape = broadcast_shape([a.shape(), b.shape()]).unwrap();
            let [a, b] = [&a, &b].map(|operand| numbers(&operand.clone().broadcast_to(&shape)));
            format!("{:?}", a.into_iter().zip(b).map(|(a, b)| function(a, b) + 0.0).collect::<Vec<_>>())
        };
        let shown = |array: &Array| format!("{:?}", numbers(array).iter().map(|value| value + 0.0).collect::<Vec<_>>());
        prop_assert_eq!(shown(&arith(OPS[op].0, operand(0), operand(1))), plain(&OPS[op].1));
        prop_assert_eq!(shown(&arith(OPS[op].0, a.clone(), operand(1))), plain(&OPS[op].1));
        let [whole_a, whole_b] = [&a, &b].map(|operand| convert(operand.clone(), Elem::I32));
        if OPS[op].0.takes(Elem::I32) {
            prop_assert_eq!(shown(&arith(OPS[op].0, whole_a.clone(), whole_b.clone())), plain(&|a, b| OPS[op].1(a.trunc(), b.trunc())));
        }
        prop_assert_eq!(shown(&not(compare(Order::Equal, whole_a, whole_b))), plain(&|a, b| f64::from(u8::from(a.trunc() != b.trunc()))));
        let less = compare(Order::Less, a.clone(), b.clone());
        prop_assert_eq!(shown(&less), plain(&|a, b| f64::from(u8::from(a < b))));
        prop_assert_eq!(shown(&select(less, a.clone(), b.clone())), plain(&f64::min));
    }

    #[test]
    fn reductions_visit_their_axes(shape in vec(0..24usize, 1..4), mask: u8, seed: u64, op in 0..3usize) {
        let (axes, kept): (Vec<usize>, Vec<usize>) = (0..shape.len()).partition(|axis| mask >> axis & 1 == 1);
        let input = scrambled(&shape, seed);
        let values = numbers(&input.clone().transposed(&[&kept[..], &axes].concat()));
        let [rows, length] = [&kept, &axes].map(|axes| axes.iter().map(|&axis| shape[axis]).product::<usize>());
        let expected = (0..rows).map(|row| values[row * length..][..length].iter().copied().fold(0.5, OPS[op].1));
        prop_assert_eq!(numbers(&reduce(OPS[op].0, input, &axes, 0.5.into())), expected.collect::<Vec<_>>());
    }

    #[test]
    fn padding_places_each_element(axes in vec((0..5usize, -4..4i64, -4..4i64, 0..3i64), 1..4), seed: u64) {
        let input = scrambled(&axes.iter().map(|axis| axis.0).collect::<Vec<_>>(), seed);
        let margins: Vec<Margin> = axes.iter().map(|&(_, low, high, interior)| Margin { low, high, interior }).collect();
        let result = pad(input.clone(), 9f32.to_bits().into(), &margins, seed % 2 == 0);
        for index in indices(result.shape()) {
            let source = index.iter().zip(&axes).map(|(&place, &(size, low, _, interior))| {
                let place = place as i64 - low;
                usize::try_from(place / (interior + 1)).ok().filter(|&own| own < size && place % (interior + 1) == 0)
            });
            prop_assert_eq!(at(&result, &index), source.collect::<Option<Vec<_>>>().map_or(9.0, |source| at(&input, &source)));
        }
    }

    #[test]
    fn products_agree(batch in 1..3usize, m in 0..15usize, k in prop_oneof![0..9usize, 250..560usize], n in prop_oneof![1..70usize, 250..300usize], seeds: [u64; 2]) {
        let (lhs, rhs) = (scrambled(&[batch, m, k], seeds[0]), scrambled(&[batch, k, n], seeds[1]));
        let bias = quarters(&[n], 1).dense();
        let finish = Finish { bias: Some(bias.data()), limits: Some((-20.0, 30.0)).filter(|_| m % 2 == 0) };
        let [simd, plain] = [Kernels::Simd, Kernels::Plain].map(|mode| contract(lhs.clone(), rhs.clone(), [1, 1], Elem::F32, finish, mode));
        prop_assert_eq!(numbers(&simd), numbers(&plain));
        if m % 2 == 1 {
            let sum: f64 = (0..k).map(|i| at(&lhs, &[batch - 1, m - 1, i]) * at(&rhs, &[batch - 1, i, n - 1])).sum();
            prop_assert_eq!(at(&plain, &[batch - 1, m - 1, n - 1]), sum + bias.get(n - 1).to_f64());
        }
    }

    #[test]
    fn paired_products_are_exact(m in 1..15usize, k in prop_oneof![1..9usize, 250..300usize], n in 1..70usize, seeds: [u64; 2]) {
        let whole = |shape: &[usize], seed, step| arith(Arith::Mul, quarters(shape, seed), floats(&[step]));
        let (lhs, rhs) = (whole(&[m, 2 * k], seeds[0], 124.0), whole(&[n, 2 * k], seeds[1], 60.0));
        let paired = |array: &Array| {
            let mut pairs = Tensor::zeros(Elem::F32, [array.shape()[0], k]);
            pairs.data_mut::<i16>().copy_from_slice(convert(array.clone(), Elem::I16).dense().data());
            Array::from(pairs)
        };
        let product = |lhs, rhs: Array, mode| contract(lhs, rhs.transposed(&[1, 0]), [0, 1], Elem::F32, Finish::default(), mode);
        prop_assert_eq!(numbers(&product(paired(&lhs), paired(&rhs), Kernels::Paired)), numbers(&product(lhs, rhs, Kernels::Plain)));
    }

    #[test]
    fn convolutions_agree(
        space in vec((1..12usize, 1..4usize, 1..3usize, 1..3usize), 0..3),
        (groups, depth, each) in prop_oneof![(1..4usize, 1..40usize, 1..40usize), (2..90usize, Just(1), 1..3usize)],
        seeds: [u64; 2],
    ) {
        let (sizes, window): (Vec<usize>, Vec<usize>) = space.iter().map(|axis| (axis.0, axis.1)).unzip();
        let steps: Vec<Step> = space.iter().map(|&(.., stride, dilation)| Step { stride, dilation }).collect();
        let input = scrambled(&[&[2], &sizes[..], &[groups * depth]].concat(), seeds[0]);
        let filter = scrambled(&[&window[..], &[depth, groups * each]].concat(), seeds[1]);
        let [simd, plain] = [Kernels::Simd, Kernels::Plain].map(|mode| convolve(input.clone(), filter.clone(), &steps, Elem::F32, Finish::default(), mode));
        prop_assert_eq!((simd.shape(), numbers(&simd)), (plain.shape(), numbers(&plain)));
        if let Some(last) = indices(plain.shape()).pop() {
            let term = |tap: Vec<usize>| {
                let place = steps.iter().enumerate().map(|(axis, step)| last[axis + 1] * step.stride + tap[axis] * step.dilation);
                let source: Vec<usize> = [1].into_iter().chain(place).chain([(groups - 1) * depth + tap[steps.len()]]).collect();
                at(&input, &source) * at(&filter, &[&tap[..], &[groups * each - 1]].concat())
            };
            prop_assert_eq!(at(&plain, &last), indices(&filter.shape()[..=steps.len()]).into_iter().map(term).sum::<f64>());
        }
    }

    #[test]
    fn three_by_three_convolutions_agree(height in 13..20usize, width in 13..32usize, depth in 32..37usize, outputs in 32..50usize, seeds: [u64; 2]) {
        let (input, filter) = (scrambled(&[1 + depth % 2, height, width, depth], seeds[0]), scrambled(&[3, 3, depth, outputs], seeds[1]));
        let input = if seeds[0] % 8 == 0 { arith(Arith::Div, floats(&[1.0]), arith(Arith::Max, input, floats(&[0.0]))) } else { input };
        let filter = if seeds[0] % 8 == 0 { arith(Arith::Max, filter, floats(&[1.0])) } else { filter };
        let bias = quarters(&[outputs], 1).dense();
        let finish = Finish { bias: Some(bias.data()), limits: Some((-20.0, f32::INFINITY)) };
        let steps = [Step { stride: 1, dilation: 1 }; 2];
        let [simd, plain] = [Kernels::Simd, Kernels::Plain].map(|mode| convolve(input.clone(), filter.clone(), &steps, Elem::F32, finish, mode));
        prop_assert!(simd.dense() == plain.dense());
    }

    #[test]
    fn softmax_follows_its_formula(length in 1..100usize, seed: u64, log: bool) {
        let input = quarters(&[3, length], seed);
        let result = numbers(&softmax(input.clone(), log, Kernels::Simd));
        for (row, result) in numbers(&input).chunks(length).zip(result.chunks(length)) {
            let total: f64 = row.iter().map(|x| x.exp()).sum();
            for (x, &y) in row.iter().zip(result) {
                let logarithm = if log { y } else { y.ln() };
                prop_assert!((logarithm - (x - total.ln())).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn fourier_follows_its_formula(length in 1..40usize, seed: u64) {
        let signal = quarters(&[length], seed);
        let spectrum = fourier(convert(signal.clone(), Elem::C64), 0, false);
        for (k, bin) in spectrum.clone().dense().data::<Complex>().iter().enumerate() {
            let term = |(n, x): (usize, &f64)| -x * (std::f64::consts::TAU * (k * n) as f64 / length as f64).sin();
            prop_assert!((f64::from(bin.im) - numbers(&signal).iter().enumerate().map(term).sum::<f64>()).abs() < 1e-5);
        }
        prop_assert!(numbers(&fourier(spectrum, 0, true)).iter().zip(numbers(&signal)).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}

#[test]
fn vector_math_is_close_to_libm() {
    use Math::*;
    let sizes = (-400..=90).map(|step| 1.05f32.powi(step)).chain([0.0, 200.0, 1e30, f32::INFINITY, f32::NAN]);
    let inputs: Vec<f32> = sizes.flat_map(|size| [size, -size]).collect();
    for function in [Rsqrt, HardSwish, Exp, Log, Tanh, Logistic, Erf, Gelu, GeluTanh] {
        let [simd, plain] =
            [Kernels::Simd, Kernels::Plain].map(|mode| numbers(&math(function, floats(&inputs), mode)));
        for ((&x, got), wanted) in inputs.iter().zip(simd).zip(plain) {
            // These subtract nearly equal numbers in their left tails.
            let floor = if matches!(function, Gelu | GeluTanh | HardSwish) {
                2e-7 * f64::from(x.abs())
            } else {
                1e-37
            };
            let close = (got - wanted).abs() <= 5e-7 * wanted.abs() + floor;
            assert!(
                close || got == wanted || got.is_nan() && wanted.is_nan(),
                "{function:?}({x}) is {got}, not {wanted}"
            );
        }
    }
}

#[test]
fn extremes_keep_nan_and_the_sign_of_zero() {
    let (a, b) = (floats(&[f32::NAN, 1.0, 0.0, -0.0]), floats(&[1.0, f32::NAN, -0.0, 0.0]));
    assert_eq!(format!("{:?}", numbers(&arith(Arith::Max, a.clone(), b.clone()))), "[NaN, NaN, 0.0, 0.0]");
    assert_eq!(format!("{:?}", numbers(&arith(Arith::Min, a, b))), "[NaN, NaN, -0.0, -0.0]");
}

#[test]
fn long_sums_keep_their_precision() {
    let tenths = floats(&[0.1, 0.1]).broadcast(&[1_000_000, 2], [1]);
    assert!((reduce(Arith::Add, tenths, &[0], 0.0.into()).first().to_f64() / 1e5 - 1.0).abs() < 5e-5);
}

#[test]
fn a_unique_buffer_is_reused() {
    let (weights, scales) = (quarters(&[8, 4], 0).dense(), quarters(&[4, 1], 1));
    let address = weights.bytes().as_ptr();
    let scaled = arith(Arith::Mul, Array::from(weights).transposed(&[1, 0]), scales);
    assert_eq!(scaled.transposed(&[1, 0]).dense().bytes().as_ptr(), address);
}

#[test]
fn a_weight_that_remembers_its_packing_gives_the_same_each_time() {
    let (filter, matrix) = (quarters(&[3, 3, 40, 34], 1), quarters(&[300, 300], 2));
    let kept = [&filter, &matrix].map(|weight| weight.clone().remembering());
    for (round, size) in [34, 5, 16, 5, 34].into_iter().enumerate() {
        let results = |[filter, matrix]: [&Array; 2], kernels| {
            let image = |channels| quarters(&[1, size, size, channels], round as u64);
            let steps = [Step { stride: 1, dilation: 1 }; 2];
            let layer = |channels| {
                convolve(image(channels), filter.clone(), &steps, Elem::F32, Finish::default(), kernels)
            };
            let product =
                |rhs| contract(quarters(&[size, 300], 3), rhs, [0, 1], Elem::F32, Finish::default(), kernels);
            let piece = matrix.clone().sliced(1, 10 * round, 20, 1);
            [
                layer(40),
                layer(80),
                product(matrix.clone()),
                product(matrix.clone().transposed(&[1, 0])),
                product(piece),
            ]
            .map(|result| numbers(&result))
        };
        assert!(results(kept.each_ref(), Kernels::Simd) == results([&filter, &matrix], Kernels::Plain));
    }
}
