use std::sync::Arc;
use stepdown::Options;
use stepdown_debugger::{Mode, Opened, PictureRequest, Ref, item_code};
use stepdown_ir::Source;
use stepdown_layout::{Scene, Sides};

fn open(texts: &[&str]) -> Opened {
    let file = |text: &&str| ("model.mlir".to_owned(), Arc::new(text.as_bytes().to_vec()) as Arc<dyn Source>);
    Opened::read(&texts.iter().map(file).collect::<Vec<_>>()).unwrap()
}

fn rewritten_examples() -> impl Iterator<Item = Opened> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/examples")).unwrap();
    let paths = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "mlir"));
    paths.map(|path| {
        let mut opened = open(&[&std::fs::read_to_string(path).unwrap()]);
        opened.model().unwrap().rewrite(&Options::default(), &mut |_| {}).unwrap();
        opened
    })
}

fn request(mode: Mode, from: usize, to: usize) -> PictureRequest {
    PictureRequest { mode, from, to, ..PictureRequest::default() }
}

fn assert_no_overlap(scene: &Scene, mode: Mode) {
    let cards: Vec<_> = scene.graph.node_weights().collect();
    for (index, a) in cards.iter().enumerate() {
        for b in cards[..index].iter().filter(|b| b.parent == a.parent) {
            let seen_together = mode == Mode::Overlay || a.sides.bits() & b.sides.bits() != 0;
            let apart = (0..2)
                .any(|k| a.corner[k] + a.size[k] < b.corner[k] || b.corner[k] + b.size[k] < a.corner[k]);
            assert!(apart || !seen_together, "{} overlaps {}", a.face.title, b.face.title);
        }
    }
}

#[test]
fn every_step_of_every_example_has_its_pictures_and_its_excerpt() {
    for opened in rewritten_examples() {
        let history = opened.history();
        for to in 1..=history.last_step() {
            for (mode, from) in
                [(Mode::Split, to - 1), (Mode::Overlay, to - 1), (Mode::Split, 0), (Mode::Model, to)]
            {
                let scene = history.picture(&request(mode, from, to), &[]).unwrap().scene;
                assert!(scene.graph.node_count() > 0);
                assert_no_overlap(&scene, mode);
                assert!(!history.lines(&request(mode, from, to), None).unwrap().is_empty());
            }
            let excerpt = history.excerpt(to).unwrap();
            stepdown_mlir::read_text(&excerpt).unwrap_or_else(|error| panic!("{error}\n{excerpt}"));
        }
    }
}

#[test]
fn every_operator_of_a_result_comes_from_source_ops_that_become_it() {
    for opened in rewritten_examples() {
        let (history, step) = (opened.history(), opened.history().last_step());
        for item in history.search(step, "tfl.") {
            let op = Ref { step, item: item_code(item) };
            let sources = history.describe(op).unwrap().sources.first;
            let becomes_it =
                |at| history.describe(at).unwrap().becomes.first.iter().any(|later| later.at == op);
            assert!(sources.iter().any(|source| becomes_it(source.at)), "{:?}", history.describe(op));
        }
    }
}

fn function(body: &str) -> String {
    format!("func.func @main(%x: i32, %y: i32) -> i32 {{\n{body}\nreturn %z : i32\n}}\n")
}

/// The titles of the cards that only the first graph has, and only the second.
fn differences(opened: &Opened, to: usize) -> [Vec<String>; 2] {
    let scene = opened.history().picture(&request(Mode::Split, to - 1, to), &[]).unwrap().scene;
    let only = |sides| scene.graph.node_weights().filter(move |card| card.sides == sides);
    [Sides::BEFORE, Sides::AFTER].map(|sides| only(sides).map(|card| card.face.title.clone()).collect())
}

#[test]
fn swapped_operands_are_a_change_and_new_names_are_none() {
    let first = function("%a = t.neg %x : i32\n%z = t.sub %a, %y : i32");
    let renamed = function("%b = t.neg %x : i32\n%z = t.sub %b, %y : i32");
    let swapped = function("%a = t.neg %x : i32\n%z = t.sub %y, %a : i32");
    assert!(differences(&open(&[&first, &renamed]), 1).iter().all(Vec::is_empty));
    assert_eq!(differences(&open(&[&first, &swapped]), 1), [["t.sub"], ["t.sub"]]);
}

#[test]
fn locations_tell_which_of_two_like_ops_is_gone() {
    let both = function("%a = t.neg %x : i32 loc(\"one\")\n%z = t.neg %a : i32 loc(\"two\")");
    let opened = open(&[&both, &function("%z = t.neg %x : i32 loc(\"two\")")]);
    let removed = opened.history().change(0, 1).removed.first;
    assert_eq!(
        removed.iter().map(|op| op.location.as_ref().unwrap().path.as_deref()).collect::<Vec<_>>(),
        [Some("one")]
    );
}

#[test]
fn a_dump_of_one_function_is_laid_over_the_module() {
    let helper = |op| {
        format!(
            "func.func private @helper(%x: i32) -> i32 {{\n  %z = t.{op} %x : i32\n  return %z : i32\n}}\n"
        )
    };
    let main = function("  %z = call @helper(%x) : (i32) -> i32").replace("return", "  return");
    let module: String = (main.clone() + &helper("old")).lines().map(|line| format!("  {line}\n")).collect();
    let dumps = [
        ("Parse (parse)", format!("module {{\n{module}}}\n")),
        ("Idle (idle)", main),
        ("a::Renew: renew{x=1}", helper("new")),
    ];
    let log: String = dumps
        .iter()
        .map(|(pass, text)| format!("note\n// -----// IR Dump After {pass} //----- //\n{text}"))
        .collect();
    for log in [log.clone(), log.replace('\n', "\r\n")] {
        let opened = open(&[&log]);
        assert_eq!(
            opened.history().outline().rules.iter().map(|rule| &rule.name).collect::<Vec<_>>(),
            ["Renew"]
        );
        assert_eq!(differences(&opened, 1), [["t.old"], ["t.new"]]);
        assert_eq!(opened.history().view(1).functions().count(), 2);
    }
}
