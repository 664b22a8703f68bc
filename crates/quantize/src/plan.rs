//! From the precision that is wanted for each unit to the one it can have, and to the grids around it.

use crate::masks::Masks;
use crate::ranges::{Ranges, span};
use crate::statistics::Statistics;
use crate::units::{Kind, Unit, Weights, activations, bias, is_float, is_product, weights};
use crate::weights::BLOCK;
use crate::{Precision, Settings};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::{Elem, Node, Op, OpId, Quant, Sorting, Value, View};
use stepdown_tflite::quantized::{Scaling, scaling};

/// A smaller constant is not worth an operator to widen it, unless it is the weights of a layer.
pub const LEAST_WIDENED: usize = 1024;

/// The float model, and what calibration has found out about it.
pub struct Subject<'a> {
    pub view: View<'a>,
    pub units: Vec<Unit>,
    pub statistics: Statistics,
    pub masks: Masks,
    /// The ops on sizes and positions.
    pub counting: FxHashSet<OpId>,
    pub settings: &'a Settings,
}

pub struct Plan {
    /// For each unit, with the reason if that is not what was wanted.
    pub precisions: Vec<(Precision, Option<String>)>,
    /// By value and type.
    pub grids: FxHashMap<(Value, Elem), Quant>,
}

/// Whether `node` only rearranges or picks, and so takes its precision from its neighbours.
pub fn follows(node: Node) -> bool {
    scaling(node.op, Elem::I8) == Some(Scaling::Same) && weights(node).is_none()
}

/// The nearest to `wanted` that needs no calibration.
fn without_ranges(node: Node, wanted: Precision) -> Precision {
    use Precision::*;
    let Some(own) = weights(node) else {
        let is_large = |input| {
            is_float(node.view, input)
                && node
                    .view
                    .constant(input)
                    .is_some_and(|data| data.count() >= LEAST_WIDENED && data.as_splat().is_none())
        };
        return if wanted == Fp16 && node.inputs().any(is_large) { Fp16 } else { Float };
    };
    let (is_dense, depth) =
        (matches!(node.op, Op::LiteFullyConnected(_)), own.data.shape()[own.data.shape().len() - 1]);
    let is_table = matches!(own.kind, Kind::Table { .. });
    // XNNPACK rounds the input of only these, and the other hybrid kernels are slower than floats.
    let is_hybrid = is_dense
        || matches!(node.op, Op::LiteConv2d(_)) && node.view.ty(node.operand(0)).dim(3) == depth as i64;
    match wanted {
        Fp16 | Float => wanted,
        WeightInt4 if (is_dense || is_table) && depth.is_multiple_of(BLOCK) => WeightInt4,
        Int8 | Dynamic if is_hybrid => Dynamic,
        _ => WeightInt8,
    }
}

impl<'a> Subject<'a> {
    pub fn node(&self, unit: usize) -> Node<'a> {
        self.view.node(self.units[unit].op)
    }

    pub fn ranges(&self) -> Ranges<'_> {
        Ranges { view: self.view, statistics: &self.statistics, masks: &self.masks }
    }

    /// Why `node` cannot compute on activations of `elem`.
    fn obstacle(&self, node: Node, elem: Elem) -> Option<String> {
        let is_constant = |index: usize| self.view.constant(node.operand(index)).is_some();
        let is_mask = self.masks.makers.contains(&node.id)
            || self.masks.appliers.contains(&node.id) && !self.settings.integer_only;
        Some(match scaling(node.op, elem) {
            _ if self.counting.contains(&node.id) => "it computes with sizes or indices".into(),
            _ if is_mask => "it deals with an attention mask".into(),
            None => {
                format!("LiteRT has no {} kernel for it", if elem == Elem::I8 { "int8" } else { "int16" })
            }
            Some(Scaling::Layer) if weights(node).is_none() || !bias(node).is_none_or(is_constant) => {
                "its weights are not constant".into()
            }
            _ if activations(node).any(|value| !self.statistics.contains_key(&value)) => {
                "no sample reaches it".into()
            }
            _ if !activations(node).all(|value| self.ranges().is_known(value)) => {
                "on the samples, a tensor around it is always zero, or not finite".into()
            }
            _ => return None,
        })
    }

    fn possible(&self, node: Node, wanted: Precision) -> (Precision, Option<String>) {
        let Some(elem) = wanted.activations() else { return (without_ranges(node, wanted), None) };
        // One scale for a table would double it: in 16 bits, or beside the copy that a tied layer has.
        let doubles = |own: Weights| {
            matches!(own.kind, Kind::Table { .. })
                && (elem == Elem::I16 || self.view.use_count(node.operand(own.operand)) > 1)
        };
        match self.obstacle(node, elem) {
            _ if weights(node).is_some_and(doubles) && !self.settings.integer_only => {
                (Precision::WeightInt8, None)
            }
            None => (wanted, None),
            reason if self.settings.integer_only && self.obstacle(node, Elem::I8).is_none() => {
                (Precision::Int8, reason)
            }
            reason => (without_ranges(node, wanted), reason),
        }
    }

    pub fn plan(&self, wanted: &[Precision]) -> Plan {
        let mut precisions: Vec<_> =
            wanted.iter().enumerate().map(|(unit, &wanted)| self.possible(self.node(unit), wanted)).collect();
        if wanted.iter().any(|&precision| precision != self.settings.mode) {
            self.follow_neighbours(&mut precisions);
            if !self.settings.integer_only {
                self.drop_islands(&mut precisions);
            }
        }
        let mut grids = FxHashMap::default();
        for elem in [Elem::I8, Elem::I16] {
            let units = (0..self.units.len()).filter(|&unit| precisions[unit].0.activations() == Some(elem));
            self.choose_grids(&units.map(|unit| self.node(unit)).collect::<Vec<_>>(), elem, &mut grids);
        }
        Plan { precisions, grids }
    }

    fn is_kept(&self, unit: usize) -> bool {
        self.settings.keep.contains_key(&self.units[unit].name)
    }

    /// A follower computes as its operands' ops do, or else as all its users do.
    fn follow_neighbours(&self, precisions: &mut [(Precision, Option<String>)]) {
        let positions: FxHashMap<OpId, usize> = self.units.iter().map(|unit| unit.op).zip(0..).collect();
        let followers: Vec<usize> =
            (0..self.units.len()).filter(|&unit| follows(self.node(unit)) && !self.is_kept(unit)).collect();
        let widest = |precisions: &[(Precision, _)], neighbours: Vec<Option<Node>>| {
            let integer = |node: Option<Node>| {
                Some(precisions[*positions.get(&node?.id)?].0).filter(|own| own.activations().is_some())
            };
            let all: Vec<Precision> = neighbours.into_iter().map(integer).collect::<Option<_>>()?;
            all.into_iter().max_by_key(|own| own.activations())
        };
        for &unit in &followers {
            let node = self.node(unit);
            let operands = node
                .inputs()
                .filter(|&input| is_float(self.view, input) && self.view.constant(input).is_none());
            let wanted = widest(precisions, operands.map(|input| self.view.producer(input)).collect());
            precisions[unit] = self.possible(node, wanted.unwrap_or(Precision::Float));
        }
        for &unit in followers.iter().rev() {
            if precisions[unit].0 == Precision::Float {
                let users = self.node(unit).results().flat_map(|result| self.view.users(result)).map(Some);
                let otherwise =
                    if self.settings.integer_only { self.settings.mode } else { Precision::Float };
                precisions[unit] =
                    self.possible(self.node(unit), widest(precisions, users.collect()).unwrap_or(otherwise));
            }
        }
    }

    /// Integer ops among float ones gain nothing unless they include a product, and cost two conversions.
    fn drop_islands(&self, precisions: &mut [(Precision, Option<String>)]) {
        let integers: Vec<usize> =
            (0..self.units.len()).filter(|&unit| precisions[unit].0.activations().is_some()).collect();
        let ops: FxHashSet<OpId> = integers.iter().map(|&unit| self.units[unit].op).collect();
        let mut islands = UnionFind::<u32>::new(self.view.graph().op_bound());
        for node in integers.iter().map(|&unit| self.node(unit)) {
            let producers = node.inputs().filter_map(|input| self.view.producer(input));
            producers
                .filter(|other| ops.contains(&other.id))
                .for_each(|other| _ = islands.union(node.id.0, other.id.0));
        }
        let island = |unit: usize| islands.find(self.units[unit].op.0);
        let worthy = integers.iter().filter(|&&unit| is_product(self.node(unit)) || self.is_kept(unit));
        let worthy: FxHashSet<u32> = worthy.map(|&unit| island(unit)).collect();
        for unit in integers.into_iter().filter(|&unit| !worthy.contains(&island(unit))) {
            let reason = "its neighbours compute in floats".to_owned();
            precisions[unit] = (without_ranges(self.node(unit), Precision::Dynamic), Some(reason));
        }
    }

    /// The grids around `nodes`, which compute in `elem`.
    fn choose_grids(&self, nodes: &[Node], elem: Elem, grids: &mut FxHashMap<(Value, Elem), Quant>) {
        let (view, ranges) = (self.view, self.ranges());
        let mut classes =
            UnionFind::<u32>::new(if nodes.is_empty() { 0 } else { view.graph().value_bound() });
        let mut fixed = FxHashMap::<Value, Quant>::default();
        let width =
            |value: Value| Some(span(&ranges.grid(&[value], elem))).map_or(0.0, |(low, high)| high - low);
        for &node in nodes {
            let (results, operands): (Vec<Value>, Vec<Value>) =
                activations(node).partition(|&value| node.results().any(|own| own == value));
            match (scaling(node.op, elem), results.first()) {
                (Some(Scaling::Fixed(grid)), Some(&result)) => _ = fixed.insert(result, grid),
                (Some(Scaling::Same), Some(&result)) => {
                    let is_alone = node.inputs().filter(|&input| is_float(view, input)).count() == 1;
                    if let Some(grid) =
                        operands.first().and_then(|operand| fixed.get(operand)).filter(|_| is_alone).cloned()
                    {
                        fixed.extend(results.iter().map(|&result| (result, grid.clone())));
                    }
                    // Otherwise the operand is requantized, and its other users keep their finer steps.
                    let shares = |&&operand: &&Value| {
                        is_alone
                            || !fixed.contains_key(&operand)
                                && !self.masks.masks.contains_key(&operand)
                                && (view.use_count(operand) == 1 || 2.0 * width(operand) >= width(result))
                    };
                    operands
                        .iter()
                        .filter(shares)
                        .chain(&results)
                        .for_each(|value| _ = classes.union(value.0, result.0));
                }
                _ => {}
            }
        }
        let mut values: Vec<Value> = nodes.iter().flat_map(|&node| activations(node)).collect();
        values.order_by_key(|value| (classes.find(value.0), *value));
        values.dedup();
        for members in values.chunk_by(|a, b| classes.equiv(a.0, b.0)) {
            let grid = members
                .iter()
                .find_map(|value| fixed.get(value))
                .cloned()
                .unwrap_or_else(|| ranges.grid(members, elem));
            grids.extend(members.iter().map(|&value| ((value, elem), grid.clone())));
        }
    }
}
