//! Finds ops by name, kind, type, shape or source line.

use crate::History;
use crate::mention::{Few, Mention, location};
use std::ops::Range;
use stepdown_ir::{Op, Sorting};
use stepdown_layout::{Face, Item};

impl History<'_> {
    /// What holds every word of `query` at `step`, in program order. Constants come last.
    pub fn search(self, step: usize, query: &str) -> Vec<Item> {
        let view = self.view(step);
        let plain = |text: &str| text.to_lowercase().replace('×', "x");
        let words: Vec<String> = query.split_whitespace().map(plain).collect();
        let matches = |&item: &Item| {
            if words.is_empty() {
                return true;
            }
            let mut text = Face::of(view, item).title;
            if let (Item::Op(id), Some(location)) = (item, location(view, item)) {
                let source = location.source.as_ref().map(ToString::to_string).unwrap_or_default();
                text += &format!(
                    " {} {} {source}",
                    view.node(id).name(),
                    location.path.as_deref().unwrap_or_default()
                );
            }
            text.extend(item.results(view).into_iter().map(|value| format!(" {}", view.full_type(value))));
            let text = plain(&text);
            words.iter().all(|word| text.contains(word))
        };

        let mut functions: Vec<_> = view.functions().collect();
        functions.order_by_key(|function| !function.public);
        let mut regions: Vec<_> = functions.iter().map(|function| view.region(function.region)).collect();
        let (mut found, mut index) = (Vec::new(), 0);
        while let Some(&region) = regions.get(index) {
            let (params, nodes) =
                (if index < functions.len() { region.params() } else { &[] }, region.nodes());
            regions.extend(nodes.iter().flat_map(|node| node.regions()));
            let items = params
                .iter()
                .map(|&value| Item::Param(value))
                .chain(nodes.iter().map(|node| Item::Op(node.id)));
            found.extend(items.filter(matches));
            index += 1;
        }
        found.order_by_key(
            |&item| matches!(item, Item::Op(id) if matches!(view.node(id).op, Op::Constant(_))),
        );
        found
    }

    /// A part of what [`History::search`] found.
    pub fn page(self, step: usize, found: &[Item], range: Range<usize>) -> Few<Mention> {
        let first = found.iter().take(range.end).skip(range.start).map(|&item| self.mention(step, item));
        Few { first: first.collect(), count: found.len() }
    }
}
