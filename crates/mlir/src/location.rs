//! From MLIR's nested locations to a layer path and the user's source line.

use crate::syntax::MAX_DEPTH;
use std::sync::Arc;
use stepdown_ir::{Location, Place, SourceLine};

/// The default is the unknown location.
#[derive(Clone, Copy, Default)]
pub struct LocId(Option<usize>);

#[derive(Clone)]
pub enum Loc {
    File(SourceLine),
    Named(Arc<str>, LocId),
    /// Callee, then caller.
    CallSite(LocId, LocId),
    Fused(Vec<LocId>),
}

#[derive(Clone, Default)]
struct Summary {
    name: Option<Arc<str>>,
    path: Option<Arc<str>>,
    /// The innermost frame, and the innermost one outside libraries.
    line: Option<SourceLine>,
    user_line: Option<SourceLine>,
}

#[derive(Default)]
pub struct Locations(Vec<(Loc, Option<Summary>)>);

impl Locations {
    pub fn add(&mut self, loc: Loc) -> LocId {
        self.0.push((loc, None));
        LocId(Some(self.0.len() - 1))
    }

    /// A location that is defined later, or else stays unknown.
    pub fn reserve(&mut self) -> LocId {
        self.add(Loc::Fused(Vec::new()))
    }

    pub fn define(&mut self, id: LocId, loc: Loc) {
        if let Some(index) = id.0 {
            self.0[index].0 = loc;
        }
    }

    pub fn name(&mut self, id: LocId) -> Option<Arc<str>> {
        self.summary(id, 0).name
    }

    pub fn resolve(&mut self, id: LocId, place: Place) -> Location {
        let summary = self.summary(id, 0);
        Location { path: summary.path, source: summary.user_line.or(summary.line), place: Some(place) }
    }

    fn summary(&mut self, id: LocId, depth: usize) -> Summary {
        let Some(index) = id.0.filter(|_| depth < MAX_DEPTH) else { return Summary::default() };
        if let Some(known) = &self.0[index].1 {
            return known.clone();
        }
        // A cycle of aliases finds this.
        self.0[index].1 = Some(Summary::default());
        let loc = self.0[index].0.clone();
        let mut merged = |parts: &[LocId]| {
            parts.iter().map(|&part| self.summary(part, depth + 1)).fold(Summary::default(), |a, b| Summary {
                name: a.name.or(b.name),
                path: a.path.or(b.path),
                line: a.line.or(b.line),
                user_line: a.user_line.or(b.user_line),
            })
        };
        let summary = match loc {
            Loc::File(line) => Summary {
                user_line: (!is_library(&line.file)).then(|| line.clone()),
                line: Some(line),
                ..Summary::default()
            },
            // A name that ends in a colon is the op's type, wrapped around its real location.
            Loc::Named(name, child) if name.ends_with(':') => merged(&[child]),
            Loc::Named(name, child) => {
                Summary { path: layer_path(&name), name: Some(name), ..merged(&[child]) }
            }
            // Names in a stack are those of Python functions, unless they hold a path.
            Loc::CallSite(callee, caller) => {
                let frames = merged(&[callee, caller]);
                Summary { name: None, path: frames.path.clone().filter(|path| path.contains('/')), ..frames }
            }
            Loc::Fused(parts) => merged(&parts),
        };
        self.0[index].1 = Some(summary.clone());
        summary
    }
}

fn is_library(file: &str) -> bool {
    // Exports that keep only file names still show Flax's layers by theirs.
    const FLAX: [&str; 9] = [
        "attention.py",
        "axes_scan.py",
        "lift.py",
        "linear.py",
        "module.py",
        "normalization.py",
        "pooling.py",
        "recurrent.py",
        "transforms.py",
    ];
    file.contains("site-packages") || file.contains("dist-packages") || FLAX.contains(&file)
}

/// Drops the `jit(f)/` that JAX puts first, and the parameters that old versions put last.
fn layer_path(name: &str) -> Option<Arc<str>> {
    let mut path = name;
    if name.starts_with("jit(") {
        path = name.split_once('[').map_or(name, |(path, _)| path);
        path = path.split_once('/')?.1;
        path = path.strip_prefix("jit(main)/").unwrap_or(path);
    }
    (!path.is_empty()).then(|| path.into())
}
