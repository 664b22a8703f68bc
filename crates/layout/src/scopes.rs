//! Groups ops by their layer paths, and decides which groups are open.
//!
//! A group is an unbroken run of ops in program order, so closing one cannot make a cycle.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::ops::Range;

/// A picture opens as deep as it can without passing this many cards,
const COMFORTABLE: usize = 90;
/// and deeper if it would have fewer than this.
const TOO_FEW: usize = 10;
/// Fewer ops than this are not worth a box.
const MIN_OPS: usize = 3;
/// Closing a scope of this many ops hides more than it saves.
const ALWAYS_OPEN: usize = 4;
const MAX_DEPTH: usize = 24;

/// What the user has opened and closed. The rest is decided by size.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Folding {
    /// Whether each path is open.
    pub paths: FxHashMap<String, bool>,
    /// Whether the other scopes are open.
    pub all: Option<bool>,
    /// The path of an op that is to be visible, unless `paths` closes it in.
    pub reveal: Option<String>,
}

pub(crate) struct Group<'a> {
    pub path: &'a str,
    /// The part of the path that the enclosing group does not give.
    pub name: &'a str,
    pub members: Range<usize>,
    pub parent: Option<usize>,
    pub open: bool,
    depth: usize,
}

/// The scope of an op whose path is `path`: all but the op's own name.
pub(crate) fn scope_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(scope, _)| scope)
}

/// The visible groups, each after its parent. `scopes` has one entry per member, none for a boundary.
pub(crate) fn groups<'a>(scopes: &[Option<&'a str>], folding: &Folding) -> Vec<Group<'a>> {
    let mut groups = runs(scopes);
    let cards_at = |depth: usize| {
        let closed = groups.iter().filter(|group| group.depth == depth);
        scopes.len() - closed.map(|group| group.members.len() - 1).sum::<usize>()
    };
    let mut depth = 0;
    while depth < MAX_DEPTH && (cards_at(depth) < TOO_FEW || cards_at(depth + 1) <= COMFORTABLE) {
        depth += 1;
    }

    let mut places: Vec<Option<usize>> = Vec::with_capacity(groups.len());
    let mut visible: Vec<Group> = Vec::new();
    for mut group in groups.drain(..) {
        let parent = group.parent.map(|parent| places[parent].filter(|&place| visible[place].open));
        places.push((parent != Some(None)).then_some(visible.len()));
        if parent != Some(None) {
            let holds = |path: &str| path.strip_prefix(group.path).is_some_and(|rest| rest.starts_with('/'));
            let revealed = folding.reveal.as_deref().is_some_and(holds).then_some(true);
            let chosen = folding.paths.get(group.path).copied().or(revealed).or(folding.all);
            group.open = chosen.unwrap_or(group.depth < depth || group.members.len() <= ALWAYS_OPEN);
            group.parent = parent.flatten();
            visible.push(group);
        }
    }
    visible
}

/// The path of the scope one level into `scope` from its first `length` bytes.
fn next_level(scope: &str, length: usize) -> Option<&str> {
    let start = if length == 0 { 0 } else { length + 1 };
    let rest = scope.get(start..).filter(|rest| !rest.is_empty())?;
    // A path may begin with a slash, which opens no level.
    let end = rest.bytes().skip(1).position(|byte| byte == b'/').map_or(rest.len(), |at| at + 1);
    Some(&scope[..start + end])
}

fn runs<'a>(scopes: &[Option<&'a str>]) -> Vec<Group<'a>> {
    let scoped = scopes.iter().flatten().filter(|scope| !scope.is_empty()).count();
    let mut groups: Vec<Group> = Vec::new();
    // Members, the length of the path they share, and the group they are in.
    let mut pending = vec![(0..scopes.len(), 0, None::<usize>, 0)];
    while let Some((members, length, parent, level)) = pending.pop() {
        let path_of = |index: usize| next_level(scopes[index]?, length).filter(|_| level < MAX_DEPTH);
        let mut start = members.start;
        while start < members.end {
            let path = path_of(start);
            let run =
                start..(start + 1..members.end).find(|&index| path_of(index) != path).unwrap_or(members.end);
            start = run.end;
            let Some(path) = path.filter(|_| run.len() >= MIN_OPS) else { continue };
            // A scope that holds all of its parent, or nearly the whole picture, says nothing new.
            let is_redundant = match parent {
                Some(parent) => groups[parent].members == run,
                None => 10 * run.len() >= 9 * scoped && scoped > TOO_FEW || run.len() == scoped,
            };
            if !is_redundant {
                let name = path[length..].trim_start_matches('/');
                let depth = parent.map_or(0, |parent| groups[parent].depth + 1);
                groups.push(Group { path, name, members: run.clone(), parent, open: false, depth });
            }
            pending.push((
                run,
                path.len(),
                if is_redundant { parent } else { Some(groups.len() - 1) },
                level + 1,
            ));
        }
    }
    groups
}
