//! What the ops compute.

use crate::{floats, integers, parse, run_main};
use stepdown_eval::{fold, load, operation_count, statistics};
use stepdown_ir::ops::{Binary, BinaryKind, Reverse, Transpose};
use stepdown_ir::{Elem, ErrorKind, Op, Recipe, Scalar, Tensor, Weight};

fn numbers(line: &str) -> Vec<Scalar> {
    line.split_whitespace()
        .map(|word| word.parse().map_or_else(|_| Scalar::Float(word.parse().unwrap()), Scalar::Int))
        .collect()
}

#[test]
fn stablehlo_ops_give_what_xla_gives() {
    for case in include_str!("stablehlo.mlir").split("// -----") {
        let lines = |mark| case.lines().filter_map(move |line| line.strip_prefix(mark)).map(numbers);
        let graph = parse(case);
        let view = graph.source();
        let types = view.region(view.entries()[0].region).params().iter().map(|&param| view.ty(param));
        let inputs: Vec<Tensor> = types
            .zip(lines("//<"))
            .map(|(ty, values)| Tensor::from_scalars(ty.elem, ty.shape().unwrap(), values))
            .collect();
        let outputs = run_main(case, &inputs).unwrap_or_else(|error| panic!("{error}{case}"));
        assert_eq!(outputs.len(), lines("//>").count(), "{case}");
        for (output, expected) in outputs.iter().zip(lines("//>")) {
            let close = |(got, wanted): (Scalar, &Scalar)| match (got, *wanted) {
                (Scalar::Float(got), Scalar::Float(wanted)) => {
                    got == wanted || (got - wanted).abs() <= 2e-6 * wanted.abs().max(1.0)
                }
                _ => got == *wanted,
            };
            assert!(
                output.len() == expected.len() && output.scalars().zip(&expected).all(close),
                "{output:?} is not {expected:?}{case}"
            );
        }
    }
}

/// Runs the lines of a function from `%x` to `%y`.
fn apply(input: Tensor, result: &str, body: &str) -> stepdown_ir::Result<Tensor> {
    let text = format!(
        "func.func @main(%x: {}) -> {result} {{\n{body} : {result}\nreturn %y : {result}\n}}",
        input.ty()
    );
    Ok(run_main(&text, &[input])?.remove(0))
}

#[test]
fn same_padding_puts_the_odd_element_last_and_averages_leave_it_out() {
    let pool = "%y = tfl.average_pool_2d %x {padding = SAME, stride_h = 1, stride_w = 2, filter_height = 1, filter_width = 3}";
    let pooled = apply(floats(&[1, 1, 4, 1], &[1.0, 2.0, 6.0, 8.0]), "tensor<1x1x2x1xf32>", pool);
    assert_eq!(pooled.unwrap(), floats(&[1, 1, 2, 1], &[3.0, 7.0]));
}

#[test]
fn a_transposed_convolution_spreads_each_pixel() {
    let body = "%s = stablehlo.constant dense<[1, 1, 4, 1]> : tensor<4xi32>
        %w = stablehlo.constant dense<[[[[1.0], [10.0], [100.0]]]]> : tensor<1x1x3x1xf32>
        %y = tfl.transpose_conv %s, %w, %x {padding = SAME, stride_h = 1, stride_w = 2}";
    let spread = apply(floats(&[1, 1, 2, 1], &[1.0, 2.0]), "tensor<1x1x4x1xf32>", body);
    assert_eq!(spread.unwrap(), floats(&[1, 1, 4, 1], &[1.0, 10.0, 102.0, 20.0]));
}

#[test]
fn what_fails_in_litert_is_an_error() {
    let failure = |result, body| apply(integers(&[2], &[0, 2]), result, body).unwrap_err().to_string();
    assert!(
        failure("tensor<2xi32>", "%y = tfl.gather %x, %x {axis = 0, batch_dims = 0}").contains("index 2")
    );
    assert!(failure("tensor<2xi32>", "%y = tfl.div %x, %x").contains("division by zero"));
    assert!(failure("tensor<3xi32>", "%y = tfl.add %x, %x").contains("tensor<3xi32>) is declared"));
}

#[test]
fn symbols_are_solved_from_the_inputs() {
    let text = "func.func @main(%x: tensor<{2*b}xf32>) -> tensor<{b}x2xf32> {
        %y = stablehlo.reshape %x : (tensor<{2*b}xf32>) -> tensor<{b}x2xf32>
        return %y : tensor<{b}x2xf32>
    }";
    assert_eq!(run_main(text, &[floats(&[6], &[0.0; 6])]).unwrap()[0].shape(), [3, 2]);
    assert_eq!(run_main(text, &[floats(&[5], &[0.0; 5])]).unwrap_err().kind, ErrorKind::Usage);
}

#[test]
fn sizes_that_clash_at_run_time_are_an_error() {
    let text = "func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
        %y = stablehlo.add %a, %b : tensor<?xf32>
        return %y : tensor<?xf32>
    }";
    let error = run_main(text, &[floats(&[2], &[0.0; 2]), floats(&[3], &[0.0; 3])]).unwrap_err();
    assert!(error.to_string().contains("stablehlo.add at run time"), "{error}");
}

#[test]
fn endless_programs_are_stopped() {
    let looping = "func.func @main(%x: tensor<i1>) -> tensor<i1> {
        %y = stablehlo.while(%go = %x) : tensor<i1> cond { stablehlo.return %go : tensor<i1> } do { stablehlo.return %go : tensor<i1> }
        return %y : tensor<i1>
    }";
    let recursive = "func.func @main(%x: tensor<i1>) -> tensor<i1> {
        %y = call @main(%x) : (tensor<i1>) -> tensor<i1>
        return %y : tensor<i1>
    }";
    for text in [looping, recursive] {
        assert_eq!(
            run_main(text, &[Tensor::splat(Elem::Bool, [], Scalar::Int(1))]).unwrap_err().kind,
            ErrorKind::Unsupported
        );
    }
}

#[test]
fn an_unknown_op_is_named() {
    let error = apply(
        floats(&[], &[1.0]),
        "tensor<f32>",
        "%y = \"acme.frob\"(%x) : (tensor<f32>) -> tensor<f32>\n//",
    )
    .unwrap_err();
    assert!(error.kind == ErrorKind::Unsupported && error.to_string().contains("acme.frob"), "{error}");
}

#[test]
fn a_chain_of_recipes_loads() {
    let derived = |op: Op, inputs: &[Weight], shape: [usize; 2]| {
        Weight::new(Elem::F32, shape, Recipe::Derived { op, inputs: inputs.to_vec() })
    };
    let stored = Weight::dense(floats(&[2, 3], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    let turned = derived(Transpose { permutation: vec![1, 0] }.into(), &[stored], [3, 2]);
    let scaled = derived(
        Binary { kind: BinaryKind::Multiply }.into(),
        &[turned, Weight::dense(floats(&[2], &[1.0, 10.0]))],
        [3, 2],
    );
    let flipped = derived(Reverse { dimensions: vec![0] }.into(), &[scaled], [3, 2]);
    assert_eq!(load(&flipped).unwrap(), floats(&[3, 2], &[3.0, 60.0, 2.0, 50.0, 1.0, 40.0]));
}

#[test]
fn one_op_folds_and_has_a_cost() {
    let graph = parse(
        "func.func @main(%x: tensor<3xf32>) -> tensor<f32> {
            %y = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
            return %y : tensor<f32>
        }",
    );
    let (node, x) = (graph.source().nodes().next().unwrap(), floats(&[3], &[1.0, 2.0, 3.0]));
    assert_eq!(fold(node, &[x.clone(), x]).unwrap(), [floats(&[], &[14.0])]);
    assert_eq!(operation_count(node), 6);
}

#[test]
fn statistics_leave_out_what_is_not_finite() {
    let summary = statistics(&floats(&[4], &[0.0, 4.0, f64::NAN, f64::INFINITY]));
    assert_eq!(
        (summary.mean, summary.deviation, summary.zeros, summary.nans, summary.infinities),
        (2.0, 2.0, 1, 1, 1)
    );
    assert_eq!((summary.histogram[0], summary.histogram.last()), (1, Some(&1)));
}
