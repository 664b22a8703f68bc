//! Carrying out a plan: one recorded step for each unit, then the conversions between them cancel.

use crate::masks::MASKED;
use crate::patches::{Declined, Draft, Operand};
use crate::plan::{LEAST_WIDENED, Plan, Subject};
use crate::rules::{self, Editor};
use crate::units::{Kind, Weights, activations, bias, is_float, weights};
use crate::weights::{bias_grid, drift, halved, in_bytes, in_nibbles, recovered, source_grid, with_room_for};
use crate::{Precision, conversions, ranges};
use rustc_hash::FxHashMap;
use stepdown_eval::load;
use stepdown_ir::ops::lite::ArithmeticKind;
use stepdown_ir::{
    Elem, Error, Grain, Graph, Node, Op, OpId, Patch, Quant, Result, RuleInfo, Tensor, Value, Weight,
};
use stepdown_kernels::extremes;
use stepdown_tflite::quantized::{Scaling, scaling};

/// The model under one plan.
pub struct Quantized {
    pub graph: Graph,
    pub plan: Plan,
    /// For each unit, the step that changed it.
    pub steps: Vec<Option<usize>>,
    /// What the new operators give, quantized or not, in the place of each float value.
    pub successors: FxHashMap<Value, Value>,
}

/// A unit's weights as they are rounded, and its bias with the drift from that taken out.
#[derive(Clone)]
struct Rounded {
    grid: Quant,
    bias: Option<Tensor>,
}

/// What has been worked out from the weights, which every plan would read again.
#[derive(Default)]
pub struct Cache(FxHashMap<(OpId, Precision), Option<Rounded>>);

enum Failure {
    Declined(Declined),
    Error(Error),
}

impl From<Declined> for Failure {
    fn from(declined: Declined) -> Failure {
        Failure::Declined(declined)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Error(error)
    }
}

fn too_large() -> Declined {
    Declined("a constant of it is out of range".into())
}

/// One unit, as it was in the float model and as it is after the steps before its own.
struct Lowering<'s, 'g> {
    subject: &'s Subject<'s>,
    float: Node<'s>,
    node: Node<'g>,
    cache: &'s mut Cache,
}

type Lowered = Result<(Patch, Vec<Value>, &'static RuleInfo), Failure>;

impl Lowering<'_, '_> {
    /// `form` is `WeightInt4`, `WeightInt8`, or `Int8` for one scale in all.
    fn rounded(&mut self, own: Weights, form: Precision) -> Result<Rounded, Failure> {
        let key = (self.float.id, form);
        if !self.cache.0.contains_key(&key) {
            let rounded = self.round(own, form)?;
            self.cache.0.insert(key, rounded);
        }
        Ok(self.cache.0[&key].clone().ok_or_else(too_large)?)
    }

    fn round(&self, own: Weights, form: Precision) -> Result<Option<Rounded>> {
        let (data, axis) = (load(own.data)?, (form != Precision::Int8).then_some(own.axis));
        let given = source_grid(own.data).map(|_| recovered(own.data, axis, Elem::I8)).transpose()?.flatten();
        let grid = match form {
            Precision::WeightInt4 => in_nibbles(&data),
            _ => given
                .filter(|grid| {
                    grid.zero_points.iter().all(|&zero| zero == 0)
                        && (axis.is_none() || grid.scales.len() > 1)
                })
                .or_else(|| in_bytes(&data, axis.map_or(Grain::Tensor, Grain::Axis))),
        };
        let Some(grid) = grid else { return Ok(None) };
        let mut shift = bias(self.float)
            .and_then(|index| self.subject.view.constant(self.float.operand(index)))
            .map(load)
            .transpose()?;
        // Under a stride, each pixel of a transposed convolution meets other weights.
        let seen = self
            .subject
            .statistics
            .get(&self.float.operand(0))
            .filter(|_| own.kind == Kind::Layer { input: 0 });
        let means: Vec<f32> = seen.map_or(Vec::new(), |seen| seen.channels.means().collect());
        if let Some(shift) = shift.as_mut().filter(|_| form == Precision::WeightInt8)
            && data.shape().last() == Some(&means.len())
            && !matches!(self.float.op, Op::LiteConv3d(_))
            && means.iter().all(|mean| mean.is_finite())
        {
            shift
                .data_mut::<f32>()
                .iter_mut()
                .zip(drift(&data, &grid, &means))
                .for_each(|(bias, drift)| *bias -= drift);
        }
        Ok(Some(Rounded { grid, bias: shift }))
    }

    fn finish(&self, operands: &[Operand], grid: Option<&Quant>, rule: &'static RuleInfo) -> Lowered {
        let mut draft = Draft::at(self.node);
        let results = draft.rebuilt(self.node, operands, grid)?;
        Ok((draft.replacing(self.node, &results)?, results, rule))
    }

    fn table(&self, own: Weights, data: &Weight, grid: Option<&Quant>) -> Lowered {
        let mut draft = Draft::at(self.node);
        let rows = vec![draft.lookup(self.node, own, data, grid)?];
        Ok((draft.replacing(self.node, &rows)?, rows, &rules::TABLE))
    }

    fn in_halves(&self) -> Lowered {
        let (view, own) = (self.node.view, weights(self.float));
        if let Some(table) = own.filter(|own| matches!(own.kind, Kind::Table { .. })) {
            return self.table(table, &halved(table.data)?.ok_or_else(too_large)?, None);
        }
        let operand = |(index, input): (usize, Value)| {
            let is_worth = |data: &&Weight| {
                data.count() >= LEAST_WIDENED && data.as_splat().is_none()
                    || own.is_some_and(|own| own.operand == index)
            };
            let data = view.constant(input).filter(|data| data.elem() == Elem::F32).filter(is_worth);
            Ok(data
                .map(halved)
                .transpose()?
                .flatten()
                .map_or(Operand::Kept, |half| Operand::Widened(half, None)))
        };
        let operands = self.node.inputs().enumerate().map(operand).collect::<Result<Vec<_>>>()?;
        if operands.iter().all(|operand| matches!(operand, Operand::Kept)) {
            return Err(too_large().into());
        }
        self.finish(&operands, None, &rules::WEIGHTS)
    }

    fn with_float_activations(&mut self, precision: Precision) -> Lowered {
        let own = weights(self.float).ok_or_else(|| Declined("it has no weights".into()))?;
        let form = if precision == Precision::WeightInt4 { precision } else { Precision::WeightInt8 };
        let Rounded { grid, bias: shift } = self.rounded(own, form)?;
        if let Kind::Table { .. } = own.kind {
            return self.table(own, own.data, Some(&grid));
        }
        let mut operands = vec![Operand::Kept; self.node.inputs().len()];
        if let Some((index, shift)) = bias(self.float).zip(shift) {
            operands[index] = Operand::Replaced(Weight::dense(shift), None);
        }
        let is_hybrid = precision != Precision::WeightInt8;
        operands[own.operand] =
            if is_hybrid { Operand::Rounded(grid) } else { Operand::Widened(own.data.clone(), Some(grid)) };
        self.finish(&operands, None, if is_hybrid { &rules::DYNAMIC } else { &rules::WEIGHTS })
    }

    /// The grid of a constant operand of an op that is no layer.
    fn constant_grid(&self, value: Value, data: &Weight, elem: Elem) -> Result<Quant, Failure> {
        let data = load(data)?;
        let (low, high) = extremes(data.data());
        Ok(match self.subject.masks.masks.get(&value) {
            Some(&scores) => {
                let rest: Vec<f32> =
                    data.data().iter().copied().filter(|x: &f32| x.abs() < -MASKED).collect();
                let (rest, depth) =
                    (ranges::hull(extremes(&rest), (0.0, 0.0)), self.subject.ranges().depth(scores));
                ranges::grid((low.max(rest.0 - depth), high.min(rest.1 + depth)), elem)
            }
            None if high.max(-low) < 1e30 => ranges::grid((low, high), elem),
            None => return Err(too_large().into()),
        })
    }

    fn in_integers(&mut self, plan: &Plan, elem: Elem) -> Lowered {
        let (view, scaling) = (self.subject.view, scaling(self.float.op, elem));
        let planned = |value: Value| &plan.grids[&(value, elem)];
        // An op that gives no float, such as an argmax, has only its operand's grid.
        let last = activations(self.float).last().expect("a unit has activations");
        let (result, own) = (planned(last), weights(self.float));
        let is_sum = matches!(self.float.op, Op::LiteArithmetic(op) if matches!(op.kind, ArithmeticKind::Add | ArithmeticKind::Sub));
        let mut operands = Vec::new();
        for input in self.float.inputs() {
            let grid = match (view.constant(input), &scaling) {
                _ if !is_float(view, input) => None,
                (_, Some(Scaling::Same)) => Some(result.clone()),
                (Some(_), Some(Scaling::Layer)) => None,
                (Some(data), _) => match own.filter(|own| own.data == data && elem == Elem::I8) {
                    Some(own) => Some(self.rounded(own, Precision::Int8)?.grid),
                    None => Some(self.constant_grid(input, data, elem)?),
                },
                (None, _) => Some(planned(input).clone()),
            };
            // A sum takes no terms in steps that are far too fine to show in it.
            let least = if is_sum && elem == Elem::I8 { result.scales[0] / 512.0 } else { 0.0 };
            let coarse = |grid: Quant| Quant { scales: [grid.scales[0].max(least)].into(), ..grid };
            operands.push(grid.map(coarse).map_or(Operand::Kept, Operand::Rounded));
        }
        if let Some((own, Kind::Layer { input })) = own.map(|own| (own, own.kind)) {
            let (Rounded { mut grid, bias: shift }, input) =
                (self.rounded(own, Precision::WeightInt8)?, planned(self.float.operand(input)));
            if let Some((index, shift)) = bias(self.float).zip(shift) {
                grid = with_room_for(&grid, shift.data(), input);
                operands[index] = Operand::Replaced(Weight::dense(shift), Some(bias_grid(input, &grid)));
            }
            operands[own.operand] = Operand::Rounded(grid);
        }
        let rule = match scaling {
            Some(Scaling::Layer) => &rules::LAYER,
            Some(Scaling::Same) => &rules::SAME_SCALE,
            Some(Scaling::Fixed(_)) => &rules::FIXED_RANGE,
            _ => &rules::OPERATOR,
        };
        self.finish(&operands, Some(result), rule)
    }

    fn at(&mut self, plan: &Plan, precision: Precision) -> Lowered {
        match precision.activations() {
            Some(elem) => self.in_integers(plan, elem),
            None if precision == Precision::Fp16 => self.in_halves(),
            None => self.with_float_activations(precision),
        }
    }
}

pub fn apply(
    subject: &Subject,
    wanted: &[Precision],
    cache: &mut Cache,
    progress: &mut dyn FnMut(f32),
) -> Result<Quantized> {
    let (mut graph, mut plan) = (subject.view.graph().clone(), subject.plan(wanted));
    let mut editor = Editor { graph: &mut graph, disabled: &subject.settings.disabled };
    let (mut steps, mut successors) = (vec![None; wanted.len()], FxHashMap::default());
    for (unit, step) in steps.iter_mut().enumerate() {
        progress(unit as f32 / wanted.len() as f32);
        let float = subject.node(unit);
        while let precision = plan.precisions[unit].0
            && precision != Precision::Float
            && step.is_none()
        {
            let reason = match (Lowering { subject, float, node: editor.graph.head().node(float.id), cache })
                .at(&plan, precision)
            {
                Ok((patch, results, rule)) if editor.allows(rule) => {
                    editor.commit(patch, rule);
                    successors.extend(float.results().zip(results));
                    *step = Some(editor.graph.steps().len());
                    continue;
                }
                Ok((_, _, rule)) => format!("the rule `{}` is switched off", rule.name),
                Err(Failure::Declined(Declined(reason))) => reason,
                Err(Failure::Error(error)) => return Err(float.blame(error)),
            };
            let has_more =
                weights(float).is_some() && !matches!(precision, Precision::WeightInt8 | Precision::Fp16);
            plan.precisions[unit] =
                (if has_more { Precision::WeightInt8 } else { Precision::Float }, Some(reason));
        }
    }
    conversions::cancel(&mut editor);
    Ok(Quantized { graph, plan, steps, successors })
}
