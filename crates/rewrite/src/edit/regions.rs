//! Building regions, and using those of other ops.

use super::{Edit, Val, ids};
use crate::Skip;
use crate::analysis::{is_elementwise, neutral_element};
use rustc_hash::FxHashMap;
use stepdown_ir::ops::*;
use stepdown_ir::{Body, Dim, Op, Region, Scalar, Slide, TensorType, Type};

impl<'e> Edit<'e> {
    /// A new region with `params`, which returns what `build` does. Outer values may be used inside.
    pub fn region(&'e self, params: &[Type], build: impl FnOnce(&[Val<'e>]) -> Vec<Val<'e>>) -> Body {
        let opened = self.attempt(|builder| builder.open_region(params));
        let results =
            build(&opened.map_or_else(|| self.stand_ins(params.iter().cloned()), |params| self.all(params)));
        let unused = || Body { region: self.root.parent().id, captures: Vec::new() };
        self.attempt(|builder| builder.close_region(&ids(&results))).unwrap_or_else(unused)
    }

    /// Copies the ops of `region` to here. `arguments` stand for its parameters, then its captures.
    pub fn inline(&'e self, region: Region, arguments: &[Val<'e>]) -> Vec<Val<'e>> {
        match self.attempt(|builder| builder.inline(region, &ids(arguments))) {
            Some(results) => self.all(results),
            None => self.stand_ins(region.result_types()),
        }
    }

    /// Applies a region of the root, which computes on scalars, to whole tensors at once.
    pub fn apply(&'e self, region: usize, arguments: &[Val<'e>]) -> Vec<Val<'e>> {
        let captures = self.all(self.root.bodies().swap_remove(region).captures);
        let region = self.root.region(region);
        let params = region.params().iter().chain(region.captured()).copied();
        let mut values: FxHashMap<_, _> = params.zip(arguments.iter().chain(&captures).copied()).collect();
        let types: Vec<TensorType> = arguments.iter().map(|argument| argument.ty()).collect();
        let dims = stepdown_ir::broadcast_dims(&types.iter().collect::<Vec<_>>()).unwrap_or_default();

        for node in region.nodes().into_iter().filter(|node| node.id != region.terminator().id) {
            let operands: Vec<Val> = node.inputs().map(|input| values[&input]).collect();
            let on_scalars = node.takes_only_tensors()
                && node.inputs().chain(node.results()).all(|v| node.view.ty(v).rank() == 0);
            let result = match node.op {
                Op::Convert(_) if on_scalars => operands[0].convert(node.ty().elem),
                Op::BitcastConvert(_) if on_scalars => operands[0].bitcast(node.ty().elem),
                op if on_scalars && (is_elementwise(op) || matches!(op, Op::Constant(_))) => {
                    self.add(op.clone(), &operands)
                }
                _ => {
                    self.fail(Skip::refused(format!(
                        "its region holds `{}`, which is not elementwise",
                        node.name()
                    )));
                    let elems = region.results().into_iter().map(|result| region.view.ty(result).elem);
                    return self.stand_ins(elems.map(|elem| TensorType::new(elem, dims.clone()).into()));
                }
            };
            values.insert(node.result(), result);
        }
        region.results().iter().map(|result| values[result].expand(&dims)).collect()
    }

    /// Runs `step` on `state` for each index from 0 to `count`, in a loop.
    pub fn repeat(
        &'e self,
        count: Dim,
        state: &[Val<'e>],
        step: impl FnOnce(Val<'e>, &[Val<'e>]) -> Vec<Val<'e>>,
    ) -> Vec<Val<'e>> {
        let (limit, start) = (self.size(count), [&[self.size(0)], state].concat());
        let step = |state: &[Val<'e>]| [vec![state[0] + 1], step(state[0], &state[1..])].concat();
        self.repeat_while(&start, |state| state[0].lt(limit), step).split_off(1)
    }

    /// Runs `step` on `state` for as long as `goes_on` holds.
    pub fn repeat_while(
        &'e self,
        state: &[Val<'e>],
        goes_on: impl FnOnce(&[Val<'e>]) -> Val<'e>,
        step: impl FnOnce(&[Val<'e>]) -> Vec<Val<'e>>,
    ) -> Vec<Val<'e>> {
        let types: Vec<Type> = state.iter().map(|value| value.full_type()).collect();
        let bodies = [self.region(&types, |state| vec![goes_on(state)]), self.region(&types, step)];
        self.add_op(While, state, &bodies, &types)
    }
}

impl<'e> Val<'e> {
    /// Applies `op`, a reduction by a `kind` that has a neutral element, whose result has `dims`.
    fn combined(self, op: impl Into<Op>, kind: BinaryKind, dims: impl IntoIterator<Item = Dim>) -> Val<'e> {
        let (edit, scalar) = (self.edit, Type::from(TensorType::scalar(self.elem())));
        let start = neutral_element(kind, self.elem()).unwrap_or_else(|| {
            edit.fail(Skip::refused(format!("{} cannot be reduced this way", self.elem())));
            Scalar::Int(0)
        });
        let body = edit.region(&[scalar.clone(), scalar], |pair| vec![pair[0].binary(kind, pair[1])]);
        edit.add_op(op, &[self, self.number(start)], &[body], &[self.ty().with_dims(dims).into()])[0]
    }

    /// Combines the elements along `axes`, which are dropped.
    pub fn reduce(self, kind: BinaryKind, axes: &[usize]) -> Val<'e> {
        let kept = crate::analysis::other_axes(self.rank(), axes).into_iter().map(|axis| self.dim(axis));
        self.combined(Reduce { dimensions: axes.to_vec() }, kind, kept)
    }

    pub fn reduce_window(self, kind: BinaryKind, window_dimensions: Vec<i64>, slides: Vec<Slide>) -> Val<'e> {
        let dims: Vec<Dim> = (0..self.rank())
            .map(|axis| slides[axis].output(self.dim(axis), window_dimensions[axis].into()))
            .collect();
        self.combined(ReduceWindow { window_dimensions, slides }, kind, dims)
    }

    pub fn sum(self, axis: usize) -> Val<'e> {
        self.reduce(BinaryKind::Add, &[axis])
    }
}
