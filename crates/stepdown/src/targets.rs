//! What stands between a converted model and each runtime, and the memory that its activations take.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use stepdown_ir::{Dim, Location, Node, OpId, Region, Value, View};
use stepdown_tflite::runtimes::{Verdict, gpu, micro, xnnpack};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Cpu,
    Gpu,
}

#[derive(Clone, Debug, Serialize)]
pub struct Targets {
    pub xnnpack: Vec<Obstacle>,
    /// Between two of them, LiteRT's built-in kernels run.
    pub xnnpack_partitions: usize,
    pub gpu: Vec<Obstacle>,
    pub micro: Vec<Obstacle>,
    /// The most that inputs, outputs and intermediate tensors take at one time, with every symbolic size 1.
    pub peak_activation_bytes: u64,
}

/// The operators of one kind that a runtime does not take, for one reason.
#[derive(Clone, Debug, Serialize)]
pub struct Obstacle {
    /// Such as `GATHER_ND`.
    pub operator: String,
    pub reason: String,
    /// Of the first.
    pub location: Location,
    pub ops: Vec<OpId>,
}

impl Obstacle {
    pub fn describe(&self) -> String {
        let count = if self.ops.len() > 1 { format!(" ({} times)", self.ops.len()) } else { String::new() };
        let place = Some(self.location.to_string()).filter(|place| !place.is_empty());
        format!(
            "{}{count}: {}{}",
            self.operator,
            self.reason,
            place.map_or(String::new(), |place| format!("; at {place}"))
        )
    }
}

fn regions<'g>(region: Region<'g>, all: &mut Vec<(Region<'g>, Vec<Node<'g>>)>) {
    let operators: Vec<Node> = region.nodes().into_iter().filter(|node| node.is_lite()).collect();
    let inner: Vec<Region> = operators.iter().flat_map(|node| node.regions()).collect();
    all.push((region, operators));
    inner.into_iter().for_each(|inner| regions(inner, all));
}

fn bytes(view: View, value: Value) -> u64 {
    let count = view.ty(value).count().substitute(&|_| Some(Dim::ONE)).size().unwrap_or(0);
    count as u64 * view.ty(value).elem.size() as u64
}

/// A tensor lives from the operator that makes it to the last that reads it. Inputs and outputs live throughout.
fn peak_bytes(region: Region) -> u64 {
    let (view, operators) = (region.view, region.nodes());
    let mut readers: FxHashMap<Value, usize> = FxHashMap::default();
    let mut live: u64 = region.params().iter().map(|&param| bytes(view, param)).sum();
    let mut peak = live;
    for node in operators.into_iter().filter(|node| node.is_lite()) {
        live += node.results().map(|result| bytes(view, result)).sum::<u64>();
        peak = peak.max(live + node.regions().map(peak_bytes).max().unwrap_or(0));
        readers.extend(node.results().map(|result| (result, view.use_count(result) + 1)));
        for value in node.inputs().chain(node.results()) {
            if let Some(left) = readers.get_mut(&value) {
                *left -= 1;
                live -= if *left == 0 { bytes(view, value) } else { 0 };
            }
        }
    }
    peak
}

impl Targets {
    /// For a graph of LiteRT operators.
    pub fn of(view: View) -> Targets {
        let (entries, mut all) = (view.entries(), Vec::new());
        entries.iter().for_each(|entry| regions(view.region(entry.region), &mut all));
        let obstacles = |takes: fn(Node) -> Verdict| {
            let mut found: Vec<Obstacle> = Vec::new();
            for &node in all.iter().flat_map(|(_, operators)| operators) {
                let Err(reason) = takes(node) else { continue };
                let operator = node.name().trim_start_matches("tfl.").to_uppercase();
                match found.iter_mut().find(|known| known.operator == operator && known.reason == reason) {
                    Some(known) => known.ops.push(node.id),
                    None => {
                        let location = (**node.location()).clone();
                        found.push(Obstacle { operator, reason, location, ops: vec![node.id] });
                    }
                }
            }
            found
        };
        Targets {
            xnnpack: obstacles(xnnpack::takes),
            xnnpack_partitions: all.iter().map(|&(region, _)| xnnpack::partitions(region)).sum(),
            gpu: obstacles(gpu::takes),
            micro: obstacles(micro::takes),
            peak_activation_bytes: entries
                .iter()
                .map(|entry| peak_bytes(view.region(entry.region)))
                .max()
                .unwrap_or(0),
        }
    }

    /// One line for each runtime.
    pub fn summary(&self) -> Vec<String> {
        let line = |(runtime, obstacles): (&str, &Vec<Obstacle>)| {
            let mut names: Vec<&str> = obstacles.iter().map(|obstacle| &*obstacle.operator).collect();
            names.sort_unstable();
            names.dedup();
            match obstacles.iter().map(|obstacle| obstacle.ops.len()).sum::<usize>() {
                0 => format!("{runtime} takes every operator"),
                count => format!("{runtime} takes all but {count}: {}", names.join(", ")),
            }
        };
        [("XNNPACK", &self.xnnpack), ("the GPU", &self.gpu), ("Micro", &self.micro)].map(line).into()
    }
}
