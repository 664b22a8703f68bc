//! Every ONNX and TensorFlow operator on operands and attributes that do not fit it: an error is fine, a panic is not.

use std::panic::catch_unwind;
use stepdown_rewrite::{Dialect, Settings, operators, run};

const PARAMS: [&str; 12] = [
    "f32",
    "3xf32",
    "2x3xf32",
    "1x2x3xf32",
    "1x2x4x4xf32",
    "2x2x1x1xf32",
    "1x2x2x2x2xf32",
    "0x3xf32",
    "{n}x3xf32",
    "2xi32",
    "2x2xi64",
    "i1",
];
const CONSTANTS: [(&str, &str); 12] = [
    ("0", "i32"),
    ("1", "i64"),
    ("-1", "i32"),
    ("3", "i32"),
    ("", "0xi64"),
    ("[1]", "1xi64"),
    ("[-7]", "1xi32"),
    ("[2, 0]", "2xi32"),
    ("[[1, 0], [0, 2]]", "2x2xi32"),
    ("[1, 2, 2, 1]", "4xi64"),
    ("0.0", "f32"),
    ("[0.5, 2.0]", "2xf32"),
];
/// Those without which many operators stop at once.
const COMMON: [&str; 5] = [
    "kernel_shape = [2, 2]",
    "strides = [1, 1, 1, 1]",
    "ksize = [1, 2, 2, 1]",
    "padding = \"SAME\"",
    "to = 1",
];
const NAMES: &str =
    "axis axes batch_dims block_size blocksize dilations group hidden_size k num_heads pads perm split";
const VALUES: [&str; 8] = ["0", "1", "2", "-1", "7", "[]", "[1, 0]", "[-3, 2, 9, 0]"];

fn model(name: &str, below: &mut impl FnMut(usize) -> usize) -> String {
    let mut params = Vec::new();
    let (mut lines, count) = (String::new(), [0, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7][below(11)]);
    for index in 0..count {
        if below(5) < if index == 0 { 4 } else { 2 } {
            params.push(format!("%{index}: tensor<{}>", PARAMS[below(PARAMS.len())]));
        } else {
            let (value, ty) = CONSTANTS[below(CONSTANTS.len())];
            lines += &format!("%{index} = stablehlo.constant dense<{value}> : tensor<{ty}>\n");
        }
    }
    let mut attrs = vec![format!("opset = {}", [9, 20][below(2)])];
    attrs.extend(COMMON.iter().filter(|_| below(3) > 0).map(|attr| attr.to_string()));
    for key in NAMES.split(' ') {
        attrs.extend((below(6) == 0).then(|| format!("{key} = {}", VALUES[below(VALUES.len())])));
    }
    let numbered = |prefix: &str, count| {
        (0..count).map(|index| format!("{prefix}{index}")).collect::<Vec<_>>().join(", ")
    };
    let result_count = [0, 1, 1, 1, 1, 2, 3][below(7)];
    let (results, types) = (numbered("%y", result_count), vec!["tensor<*xf32>"; result_count].join(", "));
    let (equals, colon) = if result_count > 0 { ("=", ":") } else { ("", "") };
    let (params, operands, attrs) = (params.join(", "), numbered("%", count), attrs.join(", "));
    format!(
        "func.func @main({params}) -> ({types}) {{\n{lines}{results} {equals} {name} {operands} {{{attrs}}} {colon} {types}
        return {results} {colon} {types}\n}}"
    )
}

#[test]
fn no_operator_panics() {
    let draws = std::env::var("MISFIT_DRAWS").map_or(4, |draws| draws.parse().unwrap());
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let dataflow = "Enter Exit LoopCond Merge Switch _SwitchN NextIteration.Source NextIteration.Sink";
    let names = (operators(Dialect::Onnx)
        .map(|name| if name.contains('.') { name.into() } else { format!("onnx.{name}") }))
    .chain(operators(Dialect::TensorFlow).map(|name| format!("tf.{name}")))
    .chain(dataflow.split(' ').map(|name| format!("tf_executor.{name}")));
    let (mut panicked, mut opened, mut tried) = (Vec::new(), 0, 0);
    for name in names {
        for _ in 0..draws {
            let text = model(&name, &mut below);
            let convert = || {
                stepdown_mlir::read_text(&text)
                    .map(|mut graph| run(&mut graph, &Settings::default(), &mut |_| {}))
            };
            tried += 1;
            match catch_unwind(convert) {
                Ok(read) => opened += usize::from(read.is_ok()),
                Err(_) => {
                    eprintln!("{text}");
                    panicked.push(name.clone());
                }
            }
        }
    }
    panicked.dedup();
    assert!(panicked.is_empty(), "{panicked:?}");
    assert!(opened > tried * 3 / 4, "only {opened} of {tried} are MLIR");
}

#[test]
fn a_litert_layer_of_scalars_is_left_alone() {
    let text = "func.func @main(%x: tensor<f32>, %w: tensor<f32>) -> tensor<f32> {
        %y = tfl.fully_connected %x, %w, %w : tensor<f32>
        return %y : tensor<f32>
    }";
    let mut graph = stepdown_mlir::read_text(text).unwrap();
    _ = run(&mut graph, &Settings::default(), &mut |_| {});
    assert!(graph.steps().iter().all(|step| step.stage != "fuse"));
}
