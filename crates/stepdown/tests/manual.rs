//! The pages of the manual that come from the code. With `BLESS=1` they are written instead of compared.

use std::collections::BTreeSet;
use std::path::PathBuf;
use stepdown::ir::Op;
use stepdown::rewrite::{Dialect, operators};

const NOTE: &str = "Written from the code by `BLESS=1 cargo test -p stepdown --test manual`.";

fn path(file: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(file)
}

fn assert_page(file: &str, text: String) {
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path(file), &text).unwrap();
    }
    assert!(std::fs::read_to_string(path(file)).unwrap() == text, "{file} is out of date. {NOTE}");
}

#[test]
fn the_list_of_rules_is_current() {
    let mut text = format!(
        "# Rules\n\nEach rule under the first stage it runs in. `--disable RULE` switches one off.\n{NOTE}\n"
    );
    let (rules, mut seen) = (stepdown::rules(), BTreeSet::new());
    for (stage, _) in rules.iter().filter(|(stage, _)| seen.insert(*stage)) {
        text += &format!("\n## {stage}\n\n| Rule | Numbers | Meaning |\n|---|---|---|\n");
        for (_, rule) in rules.iter().filter(|(own, _)| own == stage) {
            text += &format!(
                "| `{}` | {:?} | {} |\n",
                rule.name,
                rule.numerics,
                rule.summary.replace('|', "\\|")
            );
        }
    }
    assert_page("docs/rules.md", text);
}

#[test]
fn the_list_of_operators_is_current() {
    let mut text = format!(
        "# Operators\n\nSome forms of an operator are refused; see [what converts](conversion.md) and [TensorFlow](tensorflow.md).\n{NOTE}\n"
    );
    let known = |prefixes: &[&str]| {
        Op::names()
            .into_iter()
            .filter(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
            .collect()
    };
    let sections: [(&str, BTreeSet<&str>); 4] = [
        ("TensorFlow", operators(Dialect::TensorFlow).collect()),
        ("ONNX", operators(Dialect::Onnx).collect()),
        ("StableHLO and CHLO", known(&["stablehlo.", "chlo."])),
        ("LiteRT, as conversions write it", known(&["tfl."])),
    ];
    for (title, names) in sections {
        let names = Vec::from_iter(names.iter().map(|name| name.trim_start_matches("stablehlo.")));
        text += &format!("\n## {title}\n\n");
        for group in
            names.chunk_by(|a, b| a.trim_start_matches("tfl.")[..1] == b.trim_start_matches("tfl.")[..1])
        {
            text += &format!("- `{}`\n", group.join("`, `"));
        }
    }
    assert_page("docs/operators.md", text);
}

/// A row of `tests/catalogue.tsv` is an entry, its title, and its tests as `FILE` or `FILE::TEXT IN IT`.
#[test]
fn each_entry_of_the_catalogue_of_rewrites_has_a_test() {
    let table = std::fs::read_to_string(path("tests/catalogue.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    assert!(rows.iter().map(|row| row[0].to_owned()).eq((1..=26).map(|number| format!("C{number}"))));
    for row in rows {
        assert!(row.len() > 2, "{} names no test", row[0]);
        for test in &row[2..] {
            let (file, name) = test.split_once("::").unwrap_or((test, ""));
            assert!(
                std::fs::read_to_string(path(file)).is_ok_and(|text| text.contains(name)),
                "{}: there is no {test}",
                row[0]
            );
        }
    }
}
