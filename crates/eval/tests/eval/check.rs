//! The check on histories made by hand: it names each wrong step, and lets rounding pass.

use crate::{floats, parse};
use stepdown_eval::{
    Ahead, Check, CheckOptions, Culprit, Verdict, check, check_steps, sample_inputs, values,
};
use stepdown_ir::ops::{Binary, BinaryKind, Constant, ReduceWindow, Transpose, Unary, UnaryKind};
use stepdown_ir::{Builder, Elem, Graph, Node, Numerics, Op, RuleInfo, Value, Weight};

const fn rule(name: &'static str) -> RuleInfo {
    RuleInfo { name, summary: "", numerics: Numerics::Rounding, file: "", line: 0 }
}

static RIGHT: RuleInfo = rule("right");
static WRONG: RuleInfo = rule("wrong");

/// Replaces the first op called `name`.
fn rewrite(
    graph: &mut Graph,
    rule: &'static RuleInfo,
    name: &str,
    make: impl Fn(&mut Builder, Node) -> Value,
) {
    let node = graph.head().nodes().find(|node| node.name() == name).unwrap();
    let mut builder = Builder::at(node);
    let new = make(&mut builder, node);
    builder.replace(node.result(), new).unwrap();
    let patch = builder.finish();
    graph.commit(patch, rule, "test");
}

fn remade(builder: &mut Builder, node: Node, op: impl Into<Op>) -> Value {
    builder.add(op, &node.operands(), &node.bodies(), &node.result_types()).unwrap()[0]
}

fn copy(builder: &mut Builder, node: Node) -> Value {
    remade(builder, node, node.op.clone())
}

fn multiply_by(factor: f64) -> impl Fn(&mut Builder, Node) -> Value {
    move |builder, node| {
        let factor = builder
            .add(Constant { value: Weight::splat(Elem::F32, [], factor.into()) }, &[], &[], &[])
            .unwrap()[0];
        builder.add(Binary { kind: BinaryKind::Multiply }, &[node.operand(0), factor], &[], &[]).unwrap()[0]
    }
}

fn checked(graph: &Graph, options: &CheckOptions) -> Check {
    check(graph, graph, options, &mut |_| {}).unwrap()
}

fn verdicts(graph: &Graph) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    check_steps(graph, &CheckOptions::default(), 1..=usize::MAX, &mut |step| verdicts.push(step.verdict))
        .unwrap();
    verdicts
}

const LAYERS: &str = r#"func.func @main(%x: tensor<4x4x4xf32>) -> tensor<2x4x4xf32> {
    %t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<4x4x4xf32>) -> tensor<4x4x4xf32> loc("model.py":7:3)
    %three = stablehlo.constant dense<3.0> : tensor<4x4x4xf32>
    %d = stablehlo.divide %t, %three : tensor<4x4x4xf32>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %p = "stablehlo.reduce_window"(%d, %zero) ({
        ^bb0(%a: tensor<f32>, %b: tensor<f32>):
        %s = stablehlo.add %a, %b : tensor<f32>
        stablehlo.return %s : tensor<f32>
    }) {window_dimensions = array<i64: 2, 1, 1>, window_strides = array<i64: 2, 1, 1>, padding = dense<[[1, 0], [0, 0], [0, 0]]> : tensor<3x2xi64>}
        : (tensor<4x4x4xf32>, tensor<f32>) -> tensor<2x4x4xf32>
    %y = stablehlo.tanh %p : tensor<2x4x4xf32>
    return %y : tensor<2x4x4xf32>
}"#;

/// Puts one wrong step between two right ones, and expects it to be named.
fn caught(text: &str, name: &str, make: impl Fn(&mut Builder, Node) -> Value) -> String {
    let mut graph = parse(text);
    rewrite(&mut graph, &RIGHT, "stablehlo.tanh", copy);
    rewrite(&mut graph, &WRONG, name, make);
    rewrite(&mut graph, &RIGHT, "stablehlo.tanh", copy);
    let report = checked(&graph, &CheckOptions::default());
    assert_eq!(
        report.fault.as_ref().map(|fault| fault.culprit),
        Some(Culprit::Step { step: 2, rule: "wrong" })
    );
    assert_eq!([verdicts(&graph)[0], verdicts(&graph)[2]], [Verdict::Matches; 2]);
    report.failure().unwrap().to_string()
}

#[test]
fn runs_made_ahead_are_not_repeated_and_change_no_verdict() {
    for (factor, verdict) in [(1.0 / 3.0, Verdict::Matches), (0.5, Verdict::Differs)] {
        let mut graph = parse(LAYERS);
        rewrite(&mut graph, &WRONG, "stablehlo.divide", multiply_by(factor));
        let mut options = CheckOptions::default();
        options.inputs = sample_inputs(&graph, &options).ok();
        let mut ahead = Ahead::run_result(&graph, &graph, &options, &mut |_| {}).unwrap();
        ahead.source = Ahead::run_source(&graph, &options);
        options.ahead = Some(ahead);
        let report = check(&graph, &graph, &options, &mut |at| assert_eq!(at.phase, "steps")).unwrap();
        assert_eq!(report.verdict, verdict);
    }
}

#[test]
fn a_swapped_axis_is_named_with_its_source_line() {
    let message = caught(LAYERS, "stablehlo.transpose", |builder, node| {
        remade(builder, node, Transpose { permutation: vec![2, 0, 1] })
    });
    assert!(
        message.contains("- stablehlo.transpose (model.py:7:3") && message.contains("--disable wrong"),
        "{message}"
    );
}

#[test]
fn a_dropped_padding_is_named() {
    caught(LAYERS, "stablehlo.reduce_window", |builder, node| {
        let mut op = node.cast::<ReduceWindow>().unwrap().op.clone();
        op.slides[0].low = 0;
        remade(builder, node, op)
    });
}

#[test]
fn a_slightly_wrong_constant_is_named() {
    caught(LAYERS, "stablehlo.divide", multiply_by(0.333));
}

#[test]
fn a_wrong_step_inside_a_reducer_is_named() {
    caught(LAYERS, "stablehlo.add", |builder, node| {
        remade(builder, node, Binary { kind: BinaryKind::Maximum })
    });
}

#[test]
fn a_fault_that_only_an_early_iteration_shows_is_named() {
    let text = "func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
        %zero = stablehlo.constant dense<0> : tensor<i32>
        %one = stablehlo.constant dense<1> : tensor<i32>
        %r:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<8xf32> cond {
            %go = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
            stablehlo.return %go : tensor<i1>
        } do {
            %j = stablehlo.add %i, %one : tensor<i32>
            %m = stablehlo.abs %v : tensor<8xf32>
            stablehlo.return %j, %m : tensor<i32>, tensor<8xf32>
        }
        %y = stablehlo.tanh %r#1 : tensor<8xf32>
        return %y : tensor<8xf32>
    }";
    caught(text, "stablehlo.abs", |_, node| node.operand(0));
}

const FLOOR: &str = "func.func @main(%x: tensor<4096xf32>) -> tensor<4096xf32> {
    %seven = stablehlo.constant dense<7.0> : tensor<4096xf32>
    %d = stablehlo.divide %x, %seven : tensor<4096xf32>
    %y = stablehlo.floor %d : tensor<4096xf32>
    return %y : tensor<4096xf32>
}";

#[test]
fn a_tie_that_rounding_flips_is_no_fault() {
    let mut graph = parse(FLOOR);
    rewrite(&mut graph, &RIGHT, "stablehlo.divide", multiply_by(1.0 / 7.0));
    let just_below: Vec<f64> = (1..=4096u16).map(|n| (f32::from(n) * 7.0).next_down().into()).collect();
    let report = checked(
        &graph,
        &CheckOptions { inputs: Some(vec![floats(&[4096], &just_below)]), ..CheckOptions::default() },
    );
    assert_eq!(report.verdict, Verdict::Rounding, "{:?}", report.fault);
}

#[test]
fn a_chaotic_loop_is_no_fault() {
    let mut graph = parse(
        "func.func @main(%x: tensor<4096xf32>) -> tensor<4096xf32> {
            %zero = stablehlo.constant dense<0> : tensor<i32>
            %one = stablehlo.constant dense<1> : tensor<i32>
            %end = stablehlo.constant dense<16> : tensor<i32>
            %gain = stablehlo.constant dense<0.3> : tensor<4096xf32>
            %r:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<4096xf32> cond {
                %go = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
                stablehlo.return %go : tensor<i1>
            } do {
                %j = stablehlo.add %i, %one : tensor<i32>
                %d = stablehlo.divide %v, %gain : tensor<4096xf32>
                %s = stablehlo.sine %d : tensor<4096xf32>
                stablehlo.return %j, %s : tensor<i32>, tensor<4096xf32>
            }
            return %r#1 : tensor<4096xf32>
        }",
    );
    rewrite(&mut graph, &RIGHT, "stablehlo.divide", multiply_by(1.0 / 0.3));
    let report = checked(&graph, &CheckOptions::default());
    assert!(
        report.verdict == Verdict::Rounding && report.notes[0].contains("sensitive to rounding"),
        "{report:?}"
    );
}

#[test]
fn the_far_tail_of_a_gelu_is_no_fault() {
    let mut graph = parse(
        "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
            %c = stablehlo.constant dense<-0.70710678> : tensor<2xf32>
            %two = stablehlo.constant dense<2.0> : tensor<2xf32>
            %u = stablehlo.multiply %x, %c : tensor<2xf32>
            %e = chlo.erfc %u : tensor<2xf32> -> tensor<2xf32>
            %p = stablehlo.multiply %x, %e : tensor<2xf32>
            %y = stablehlo.divide %p, %two : tensor<2xf32>
            return %y : tensor<2xf32>
        }",
    );
    let gelu = Unary { kind: UnaryKind::Gelu };
    rewrite(&mut graph, &RIGHT, "stablehlo.divide", |builder, node| {
        builder.add(gelu.clone(), node.parent().params(), &[], &[]).unwrap()[0]
    });
    let report = checked(
        &graph,
        &CheckOptions { inputs: Some(vec![floats(&[2], &[-5.3, -7.0])]), ..CheckOptions::default() },
    );
    assert_eq!(report.verdict, Verdict::Rounding, "{:?}", report.fault);
}

#[test]
fn a_wrong_file_is_blamed_on_the_writer() {
    let report =
        check(&parse(FLOOR), &parse(&FLOOR.replace("floor", "ceil")), &CheckOptions::default(), &mut |_| {});
    assert_eq!(report.unwrap().fault.unwrap().culprit, Culprit::Writer);
}

#[test]
fn expected_outputs_are_compared_too() {
    let culprit = |output: f64| {
        let (inputs, expected) =
            (Some(vec![floats(&[4096], &[15.0; 4096])]), vec![Some(floats(&[4096], &[output; 4096]))]);
        checked(&parse(FLOOR), &CheckOptions { inputs, expected, ..CheckOptions::default() })
            .fault
            .map(|fault| fault.culprit)
    };
    assert_eq!((culprit(2.0), culprit(3.0)), (None, Some(Culprit::Expected)));
}

#[test]
fn indices_stay_within_their_table() {
    let graph = parse(
        "func.func @main(%i: tensor<64xi32>, %t: tensor<5xf32>) -> tensor<64xf32> {
            %r = stablehlo.reshape %i : (tensor<64xi32>) -> tensor<64x1xi32>
            %y = call @take(%t, %r) : (tensor<5xf32>, tensor<64x1xi32>) -> tensor<64xf32>
            return %y : tensor<64xf32>
        }
        func.func private @take(%t: tensor<5xf32>, %i: tensor<64x1xi32>) -> tensor<64xf32> {
            %y = tfl.gather_nd %t, %i : tensor<64xf32>
            return %y : tensor<64xf32>
        }",
    );
    let indices = sample_inputs(&graph, &CheckOptions::default()).unwrap().remove(0);
    assert_eq!(
        (indices.data::<i32>().iter().min(), indices.data::<i32>().iter().max()),
        (Some(&0), Some(&4))
    );
}

#[test]
fn other_inputs_are_tried_when_the_source_gives_nan() {
    let text = "func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
        %y = chlo.acosh %x : tensor<64xf32> -> tensor<64xf32>
        return %y : tensor<64xf32>
    }";
    let report = checked(&parse(text), &CheckOptions::default());
    assert!(
        report.notes.is_empty() && report.runs.iter().any(|run| run.outputs[0].compared == 64),
        "{report:?}"
    );
}

#[test]
fn a_symbolic_size_takes_several_values_that_its_assertion_allows() {
    let text = r#"func.func @main(%x: tensor<{b}xf32>) -> tensor<{b}xf32> {
        %b = stablehlo.get_dimension_size %x, dim = 0 : (tensor<{b}xf32>) -> tensor<i32>
        %least = stablehlo.constant dense<10> : tensor<i32>
        %holds = stablehlo.compare GE, %b, %least : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.custom_call @shape_assertion(%holds) {has_side_effect = true} : (tensor<i1>) -> ()
        return %x : tensor<{b}xf32>
    }"#;
    let report = checked(&parse(text), &CheckOptions::default());
    assert_eq!(report.runs.iter().map(|run| run.outputs[0].compared).collect::<Vec<_>>(), [12, 16, 32]);
}

#[test]
fn a_source_that_cannot_be_evaluated_matches_only_by_expected_outputs() {
    let mut graph =
        parse(&FLOOR.replace("stablehlo.floor %d :", "\"acme.frob\"(%d) : (tensor<4096xf32>) ->"));
    assert_eq!(checked(&graph, &CheckOptions::default()).summary(), "not checked");
    rewrite(&mut graph, &RIGHT, "acme.frob", multiply_by(2.0));
    let report = checked(&graph, &CheckOptions::default());
    assert!(
        report.summary().starts_with("checked from step 1") && report.notes[0].contains("acme.frob"),
        "{report:?}"
    );
    let (inputs, expected) =
        (Some(vec![floats(&[4096], &[7.0; 4096])]), vec![Some(floats(&[4096], &[2.0; 4096]))]);
    assert_eq!(
        checked(&graph, &CheckOptions { inputs, expected, ..CheckOptions::default() }).summary(),
        "matches exactly"
    );
}

#[test]
fn any_value_can_be_read_at_any_step() {
    let mut graph = parse(FLOOR);
    rewrite(&mut graph, &WRONG, "stablehlo.divide", multiply_by(2.0));
    let options =
        CheckOptions { inputs: Some(vec![floats(&[4096], &[14.0; 4096])]), ..CheckOptions::default() };
    let floor = graph.source().nodes().find(|node| node.name() == "stablehlo.floor").unwrap().result();
    assert_eq!(
        [0, 1].map(|step| values(graph.view(step), &options, &[floor]).unwrap()[0].get(0).to_f64()),
        [2.0, 28.0]
    );
}
