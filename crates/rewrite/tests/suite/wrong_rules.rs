//! Rules that are wrong on purpose, run inside the real pipeline: the check must name each.

use std::sync::Arc;
use stepdown_eval::{CheckOptions, Culprit, check, load};
use stepdown_ir::ops::{Binary, BinaryKind, Convolution, Softmax, Transpose};
use stepdown_ir::{Node, Slide, View};
use stepdown_rewrite::{Edit, Outcome, Rule, Settings, Skip, rule, run};

/// Every axis has size 4, so that no wrong rule gives itself away by a shape.
const MODEL: &str = r#"
func.func @main(%x: tensor<4x4x4x4xf32>, %w: tensor<4x4x3x3xf32>) -> tensor<4x4x4x4xf32> {
  %conv = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1],
    window = {pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<4x4x4x4xf32>, tensor<4x4x3x3xf32>) -> tensor<4x4x4x4xf32> loc("model.py":10:4)
  %three = stablehlo.constant dense<3.0> : tensor<4x4x4x4xf32>
  %scaled = stablehlo.divide %conv, %three : tensor<4x4x4x4xf32> loc("model.py":11:4)
  %moved = stablehlo.transpose %scaled, dims = [0, 2, 3, 1] : (tensor<4x4x4x4xf32>) -> tensor<4x4x4x4xf32> loc("model.py":12:4)
  %y = layer.softmax %moved {axis = 1} : tensor<4x4x4x4xf32> loc("model.py":13:4)
  return %y : tensor<4x4x4x4xf32>
}"#;

fn only_if(condition: bool) -> Result<(), Skip> {
    condition.then_some(()).ok_or(Skip::NoMatch)
}

fn swapped_axis(_: View, softmax: Node<Softmax>) -> Outcome {
    only_if(softmax.axis == 1)?;
    let edit = Edit::at(softmax);
    edit.replace(edit.add(Softmax { axis: 2, ..*softmax.op }, &edit.operands()))
}

fn inverse_permutation(_: View, transpose: Node<Transpose>) -> Outcome {
    only_if(transpose.created() == 0)?;
    let edit = Edit::at(transpose);
    edit.replace(edit.of(transpose.input()).transpose(&[0, 3, 1, 2]))
}

fn dropped_padding(_: View, conv: Node<Convolution>) -> Outcome {
    only_if(conv.slides[0].low == 1)?;
    let slides = vec![Slide { low: 0, high: 2, ..conv.slides[0] }, conv.slides[1]];
    let edit = Edit::at(conv);
    edit.replace(edit.add(Convolution { slides, ..conv.op.clone() }, &edit.operands()))
}

fn wrong_constant(_: View, divide: Node<Binary>) -> Outcome {
    only_if(divide.kind == BinaryKind::Divide)?;
    let edit = Edit::at(divide);
    edit.replace(edit.of(divide.lhs()) * 0.33)
}

static WRONG: [(&str, Rule, u32); 4] = [
    ("recognize", rule!(swapped_axis, Exact, "Takes the softmax along another axis."), 13),
    ("prepare", rule!(inverse_permutation, Exact, "Confuses a permutation with its inverse."), 12),
    ("layout", rule!(dropped_padding, Exact, "Drops the padding above, and makes up for it below."), 10),
    ("fuse", rule!(wrong_constant, Rounding, "Takes a third to be 0.33."), 11),
];

#[test]
fn the_check_names_each_wrong_rule_and_its_source_line() {
    for (stage, wrong, line) in &WRONG {
        let mut graph = stepdown_mlir::read_text(MODEL).unwrap();
        run(&mut graph, &Settings { extra_rules: vec![(stage, wrong)], ..Settings::default() }, &mut |_| {})
            .unwrap();
        let mut bytes = Vec::new();
        stepdown_tflite::write(graph.head(), &load, &mut bytes).unwrap();
        let written = stepdown_tflite::read(Arc::new(bytes)).unwrap();

        let name = wrong.info.name;
        let fault =
            check(&graph, &written, &CheckOptions::default(), &mut |_| {}).unwrap().fault.expect(name);
        let step = 1 + graph.steps().iter().position(|step| step.rule.name == name).unwrap();
        assert_eq!(fault.culprit, Culprit::Step { step, rule: name });
        assert_eq!(fault.removed[0].location.source.as_ref().unwrap().line, *line, "{name}");
    }
}
