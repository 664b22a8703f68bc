//! A log of MLIR's `--mlir-print-ir-after-all`, as one whole module per pass.
//!
//! A pass that runs on a function dumps only that function, so each dump is laid over those before it.

use crate::Pass;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use stepdown::Model;
use stepdown_ir::{Error, Result, Source};

const HEADER: &str = "// -----// IR Dump ";
/// A log may open with the compiler's other messages, but not with more than this many bytes of them.
const PREAMBLE: u64 = 1 << 16;
const MAX_BYTES: u64 = 500_000_000;

pub fn is_log(source: &dyn Source) -> Result<bool> {
    Ok(String::from_utf8_lossy(&source.first(PREAMBLE)?).contains(HEADER))
}

/// The lines of the log that make up the module at one moment.
#[derive(Default)]
struct Module<'t> {
    /// All but the functions: the module's own lines, aliases and resources.
    frame: Vec<usize>,
    functions: BTreeMap<&'t str, Range<usize>>,
}

/// The passes that changed something, after the first dump.
pub fn read(source: &dyn Source) -> Result<Vec<Pass>> {
    if source.size() > MAX_BYTES {
        let error = Error::input(format!("the log is larger than the limit of {} MB", MAX_BYTES / 1_000_000));
        return Err(error.help("leave the weights out with --mlir-elide-elementsattrs-if-larger=16"));
    }
    let bytes = source.first(MAX_BYTES)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.lines().collect();
    let headers: Vec<usize> =
        (0..lines.len()).filter(|&at| lines[at].contains(HEADER)).chain([lines.len()]).collect();

    let (mut module, mut passes, mut idle, mut first_error) =
        (Module::default(), Vec::<Pass>::new(), 0, None);
    for bounds in headers.windows(2) {
        if !module.update(&lines, bounds[0] + 1..bounds[1]) {
            idle += 1;
            continue;
        }
        let mut note = match std::mem::take(&mut idle) {
            0 => String::new(),
            1 => "The dump before this one changed nothing.".into(),
            count => format!("The {count} dumps before this one changed nothing."),
        };
        let model = match (stepdown_mlir::read(Arc::new(module.text(&lines))), passes.last()) {
            (Ok(graph), _) => Rc::new(Model::from_graph(graph)),
            (Err(error), Some(last)) => {
                note = format!("This dump cannot be read, so the graph is shown as it was: {error}");
                last.model.clone()
            }
            // Until every function has been dumped once, calls may lead nowhere.
            (Err(error), None) => {
                first_error.get_or_insert(error);
                continue;
            }
        };
        passes.push(Pass { name: pass_name(lines[bounds[0]]).into(), note, model });
    }
    if passes.is_empty() {
        return Err(first_error.unwrap_or_else(|| Error::input("the log holds no function")));
    }
    Ok(passes)
}

/// `CSE` from `After CSE (cse)`, or from `After mlir::CSE: cse{options}`.
fn pass_name(header: &str) -> &str {
    let title = header.split_once(HEADER).map_or(header, |(_, title)| title).trim_start_matches("After ");
    let end = [" (", ": ", " //"].iter().filter_map(|mark| title.find(mark)).min().unwrap_or(title.len());
    title[..end].rsplit("::").next().unwrap_or(title)
}

/// The name of the function that `line` begins, in short or generic form.
fn function_name(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let op = line.split([' ', '(']).next()?.trim_matches('"');
    let name = line
        .split_once("sym_name = \"")
        .or_else(|| line.split_once('@'))
        .filter(|_| op.ends_with(".func"))?
        .1;
    name.trim_start_matches('"').split(['(', '"']).next()
}

impl<'t> Module<'t> {
    /// Takes in one dump, and says whether a function changed.
    fn update(&mut self, lines: &[&'t str], dump: Range<usize>) -> bool {
        let indent = |at: usize| lines[at].len() - lines[at].trim_start().len();
        let (mut dumped, mut at) = (Module::default(), dump.start);
        while at < dump.end {
            let mut end = at + 1;
            if let Some(name) = function_name(lines[at]) {
                if lines[at].trim_end().ends_with('{') {
                    let closes = |&other: &usize| {
                        indent(other) == indent(at) && lines[other].trim_start().starts_with('}')
                    };
                    end = (end..dump.end).find(closes).map_or(dump.end, |last| last + 1);
                }
                dumped.functions.insert(name, at..end);
            } else if lines[at].starts_with([' ', '#', '!', '{', '}', '"']) || lines[at].starts_with("module")
            {
                // Any other line is one of the compiler's messages.
                dumped.frame.push(at);
            }
            at = end;
        }
        let text = |range: &Range<usize>| lines[range.clone()].iter().map(|line| line.trim());
        let is_new = |(name, new)| self.functions.get(name).is_none_or(|old| !text(old).eq(text(new)));
        let changed = dumped.functions.iter().any(is_new);
        if dumped
            .frame
            .iter()
            .any(|&at| lines[at].starts_with("module") || lines[at].starts_with("\"builtin.module"))
        {
            let lost_some = dumped.functions.len() != self.functions.len();
            *self = dumped;
            return changed || lost_some;
        }
        self.functions.append(&mut dumped.functions);
        changed
    }

    /// The log with every other line blank, so that line numbers stay true.
    fn text(&self, lines: &[&str]) -> Vec<u8> {
        let mut kept: Vec<usize> =
            self.functions.values().cloned().flatten().chain(self.frame.iter().copied()).collect();
        kept.sort_unstable();
        let (mut text, mut line) = (Vec::new(), 0);
        for at in kept {
            text.resize(text.len() + at - std::mem::replace(&mut line, at), b'\n');
            text.extend(lines[at].bytes());
        }
        text
    }
}
