//! Runs `tests/rules/RULE.mlir`. With `BLESS=1` it writes the `//>` lines instead of comparing them.
//!
//! A file opens with `// key: value` lines. Each public function, with the private ones after it, is a case.

use std::path::PathBuf;
use std::sync::Arc;
use stepdown_eval::{CheckOptions, Verdict, check, load};
use stepdown_ir::{Elem, Graph, Result, Scalar, Weight};
use stepdown_mlir::{Style, print, print_diff, read_text};
use stepdown_rewrite::{Settings, apply, rules, run, why_not};

/// An expansion can run to hundreds of lines, which nobody would review.
const SHOWN_LINES: usize = 16;

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../tests/rules")
}

fn settings(header: &str) -> (Settings, Vec<&str>) {
    let (mut settings, mut before) = (Settings::default(), Vec::new());
    for (key, value) in header.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(": ")) {
        let (name, given) = value.split_once(" = ").unwrap_or_default();
        match key {
            "rule" => {}
            "before" => before = value.split(", ").collect(),
            "shape" => settings
                .shapes
                .push((name.into(), given.split('x').map(|size| size.parse().unwrap()).collect())),
            "weight" => settings
                .weights
                .push((name.into(), Weight::splat(Elem::F32, [], Scalar::Float(given.parse().unwrap())))),
            "f64" => settings.f64_as_f32 = true,
            "channels_last" => settings.channels_last.push(value.into()),
            _ => panic!("unknown key {key}"),
        }
    }
    (settings, before)
}

fn assert_same_numbers(graph: &Graph, result: &Graph, settings: &Settings) -> Result<()> {
    let options = CheckOptions { weights: settings.weights.clone(), ..CheckOptions::default() };
    let check = check(graph, result, &options, &mut |_| {})?;
    if check.verdict > Verdict::Rounding {
        return Err(check.failure().unwrap_or(stepdown_ir::Error::input(format!(
            "{} {:?}",
            check.summary(),
            check.notes
        ))));
    }
    Ok(())
}

/// What the rule does to one case, and whether it fired.
fn outcome(rule: &str, header: &str, case: &str) -> Result<(Vec<String>, bool)> {
    let (settings, before) = settings(header);
    let style = Style { max_elements: 12, load: Some(&load) };
    let mut graph = read_text(case)?;
    let source = print(graph.source(), &style);
    apply(&mut graph, &before, &settings)?;
    let first = graph.steps().len() + 1;
    apply(&mut graph, &[rule], &settings)?;

    let diffs: String = (first..=graph.steps().len()).map(|step| print_diff(&graph, step, &style)).collect();
    let mut lines: Vec<String> = diffs.lines().map(String::from).collect();
    if lines.len() > SHOWN_LINES {
        let hidden = lines.split_off(SHOWN_LINES).len();
        lines.push(format!("and {hidden} more lines"));
    }
    let refusals = graph.head().nodes().flat_map(|node| why_not(graph.head(), node.id));
    lines.extend(
        refusals
            .filter(|(info, _)| info.name == rule)
            .map(|(_, refusal)| format!("refused: {}", refusal.reason)),
    );
    if lines.is_empty() {
        lines.push("unchanged".into());
    }
    assert_eq!(print(graph.source(), &style), source, "history no longer shows the input");
    let fired = graph.steps().len() >= first;
    // The ops of other formats have no meaning here until they are lowered.
    let is_lowered = |graph: &Graph| {
        graph.head().nodes().all(|node| {
            stepdown_rewrite::Dialect::of(node.op).is_none() && node.name() != "stablehlo.custom_call"
        })
    };
    if fired && (is_lowered(&graph) || !rule.contains("_tf_")) {
        let printed = print(graph.head(), &Style { max_elements: usize::MAX, ..style });
        assert_same_numbers(&graph, &read_text(&printed)?, &settings)?;
    }

    // Every case also goes through the whole pipeline and the writer.
    let mut graph = read_text(case)?;
    match run(&mut graph, &settings, &mut |_| {}) {
        Ok(()) => {
            let mut bytes = Vec::new();
            stepdown_tflite::write(graph.head(), &load, &mut bytes)?;
            assert_same_numbers(&graph, &stepdown_tflite::read(Arc::new(bytes))?, &settings)?;
        }
        Err(error) => lines.extend(
            error.diagnostics.iter().map(|diagnostic| format!("not converted: {}", diagnostic.message)),
        ),
    }
    Ok((lines, fired))
}

fn run_file(rule: &str, faults: &mut Vec<String>) {
    let path = folder().join(format!("{rule}.mlir"));
    let Ok(text) = std::fs::read_to_string(&path) else {
        return faults.push(format!("{rule} has no test file"));
    };
    let plain: String =
        text.lines().filter(|line| !line.starts_with("//>")).map(|line| format!("{line}\n")).collect();
    let plain = if plain.starts_with("//") { plain } else { format!("// rule: {rule}\n\n{plain}") };
    let mut parts = plain.split("\nfunc.func @");
    let header = parts.next().unwrap();
    let (mut rewritten, mut fired) = (header.to_owned(), false);
    for case in parts.map(|rest| format!("func.func @{}\n", rest.trim_end())) {
        rewritten += &format!("\n{case}");
        match outcome(rule, header, &case) {
            Ok((lines, changed)) => {
                rewritten.extend(lines.iter().map(|line| format!("//> {line}\n")));
                fired |= changed;
            }
            Err(error) => faults.push(format!("{rule}, {}: {error}", case.split(['@', '(']).nth(1).unwrap())),
        }
    }
    if !fired {
        faults.push(format!("{rule} never fires"));
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, rewritten).unwrap();
    } else if rewritten != text {
        faults.push(format!("{rule} now does this; review it, then run with BLESS=1:\n{rewritten}"));
    }
}

#[test]
fn every_rule_does_what_its_file_says() {
    let mut faults = Vec::new();
    for (_, rule) in rules() {
        run_file(rule.name, &mut faults);
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
    assert_eq!(std::fs::read_dir(folder()).unwrap().count(), rules().len(), "a test file has no rule");
}
