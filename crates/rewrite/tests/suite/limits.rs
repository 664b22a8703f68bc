//! Models that must be refused quickly, and models whose size must not matter.

use stepdown_ir::{Error, ErrorKind, Graph};
use stepdown_mlir::read_text;
use stepdown_rewrite::{Settings, run};

fn convert(text: &str, settings: &Settings) -> Result<Graph, Error> {
    let mut graph = read_text(text).unwrap();
    run(&mut graph, settings, &mut |_| {}).map(|()| graph)
}

fn refusal(text: &str) -> Error {
    convert(text, &Settings::default()).err().expect("a refusal")
}

fn function(name: &str, visibility: &str, body: &str) -> String {
    format!(
        "func.func {visibility} @{name}(%x: tensor<3xf32>) -> tensor<3xf32> {{\n{body}\nreturn %y : tensor<3xf32>\n}}\n"
    )
}

fn call(result: &str, callee: &str, operand: &str) -> String {
    format!("{result} = call @{callee}({operand}) : (tensor<3xf32>) -> tensor<3xf32>\n")
}

#[test]
fn recursion_is_refused() {
    let text = function("main", "public", &call("%y", "f", "%x"))
        + &function("f", "private", &call("%y", "f", "%x"));
    assert!(refusal(&text).to_string().contains("@f calls itself"));
}

#[test]
fn calls_that_double_at_each_level_are_refused() {
    let twice =
        |level: usize| call("%a", &format!("f{level}"), "%x") + &call("%y", &format!("f{level}"), "%a");
    let mut text = function("main", "public", &twice(0))
        + &function("f80", "private", "%y = stablehlo.sine %x : tensor<3xf32>");
    text.extend((0..80).map(|level| function(&format!("f{level}"), "private", &twice(level + 1))));
    assert!(refusal(&text).to_string().contains("once its calls are inlined"));
}

#[test]
fn all_unsupported_ops_are_listed_together() {
    let body = r#"
        %a = "acme.warp"(%x) : (tensor<3xf32>) -> tensor<3xf32>
        %b = "acme.warp"(%a) : (tensor<3xf32>) -> tensor<3xf32>
        %y = stablehlo.custom_call @lapack_sgetrf(%b) : (tensor<3xf32>) -> tensor<3xf32>"#;
    let error = refusal(&function("main", "public", body));
    assert_eq!(error.kind, ErrorKind::Unsupported);
    let [warp, lapack] = &error.diagnostics[..] else { panic!("{error}") };
    assert!(warp.message.contains("acme.warp") && warp.ops.len() == 2, "{warp}");
    assert!(
        lapack.to_string().contains("lapack_sgetrf") && lapack.to_string().contains("line 5"),
        "{lapack}"
    );
}

#[test]
fn a_rule_that_is_off_is_named_when_it_is_needed() {
    let text = function("main", "public", "%y = stablehlo.sine %x : tensor<3xf32>");
    let off = |name: &str| {
        convert(&text, &Settings { disabled: vec![name.into()], ..Settings::default() }).err().unwrap()
    };
    assert!(off("legalize_unary").to_string().contains("`legalize_unary` is switched off"));
    assert_eq!(off("no_such_rule").kind, ErrorKind::Usage);
}

#[test]
fn steps_grow_in_proportion_to_chains_and_fans() {
    let steps = |count: usize, source: fn(usize) -> usize| {
        let mut body = String::from("%v0 = stablehlo.sine %x : tensor<3xf32>\n");
        for index in 1..=count {
            body += &format!(
                "%r{index} = stablehlo.reshape %v{} : (tensor<3xf32>) -> tensor<3xf32>\n",
                source(index)
            );
            body += &format!("%v{index} = stablehlo.atan2 %r{index}, %v{} : tensor<3xf32>\n", index - 1);
        }
        body += &format!("%y = stablehlo.abs %v{count} : tensor<3xf32>");
        convert(&function("main", "public", &body), &Settings::default()).unwrap().steps().len()
    };
    for source in [(|index| index - 1) as fn(usize) -> usize, |_| 0] {
        assert_eq!(
            steps(4000, source) - steps(2000, source),
            2 * (steps(2000, source) - steps(1000, source))
        );
    }
}
