//! Writing a patch as expressions: `edit.replace((x * 2.0).exp())`.
//!
//! The first failure is remembered and returned at the end, so expressions need no `?`. Ops on
//! constants are folded as they are written, and ops that change nothing are left out.

mod elementwise;
mod fold;
mod grids;
mod kernel;
mod movement;
mod regions;
mod sizes;

pub use fold::{FOLD_BYTES, MAX_COST, fold};
pub use kernel::Fit;
pub use sizes::MAX_SIZES;

use crate::analysis::is_elementwise;
use crate::{Outcome, Skip};
use std::cell::{Ref, RefCell};
use stepdown_ir::ops::{Constant, Iota};
use stepdown_ir::{Body, Builder, Dim, Elem, Node, Op, Scalar, Tensor, TensorType, Type, Value, Weight};

pub struct Edit<'e> {
    root: Node<'e>,
    builder: RefCell<Builder<'e>>,
    failure: RefCell<Option<Skip>>,
    /// The types of the values that could not be built, whose ids count down from the greatest.
    stand_ins: RefCell<Vec<Type>>,
}

/// A value, old or new, in an edit.
#[derive(Clone, Copy)]
pub struct Val<'e> {
    pub edit: &'e Edit<'e>,
    pub id: Value,
}

fn ids(values: &[Val]) -> Vec<Value> {
    values.iter().map(|value| value.id).collect()
}

impl<'e> Edit<'e> {
    pub fn at<T>(root: Node<'e, T>) -> Edit<'e> {
        let (failure, stand_ins) = Default::default();
        Edit { root: root.untyped(), builder: RefCell::new(Builder::at(root)), failure, stand_ins }
    }

    /// The graph before the edit.
    pub fn view(&self) -> stepdown_ir::View<'e> {
        self.root.view
    }

    pub fn of(&'e self, id: Value) -> Val<'e> {
        Val { edit: self, id }
    }

    pub fn all(&'e self, ids: impl IntoIterator<Item = Value>) -> Vec<Val<'e>> {
        ids.into_iter().map(|id| self.of(id)).collect()
    }

    /// The operands of the root.
    pub fn operands(&'e self) -> Vec<Val<'e>> {
        self.all(self.root.operands())
    }

    /// Gives the ops added from now on the location of `node`, for one that stands more for it than for the root.
    pub fn locate_at<T>(&self, node: Node<T>) {
        self.builder.borrow_mut().location = node.location().clone();
    }

    /// Makes the edit end in `skip`, unless it has failed already.
    pub fn fail(&self, skip: impl Into<Skip>) {
        self.failure.borrow_mut().get_or_insert(skip.into());
    }

    /// Takes the failure that the edit would end in.
    pub fn failure(&self) -> Option<Skip> {
        self.failure.take()
    }

    /// Runs `action` on the builder, unless the edit has failed or fails now.
    fn attempt<T>(
        &self,
        action: impl FnOnce(&mut Builder<'e>) -> Result<T, stepdown_ir::TypeError>,
    ) -> Option<T> {
        if self.failure.borrow().is_some() {
            return None;
        }
        action(&mut self.builder.borrow_mut()).map_err(|error| self.fail(error)).ok()
    }

    fn stand_ins(&'e self, types: impl IntoIterator<Item = Type>) -> Vec<Val<'e>> {
        let mut known = self.stand_ins.borrow_mut();
        let first = known.len();
        known.extend(types);
        (first..known.len()).map(|index| self.of(Value(u32::MAX - index as u32))).collect()
    }

    /// Adds any op. `declared` is as for [`Builder::add`].
    pub fn add_op(
        &'e self,
        op: impl Into<Op>,
        operands: &[Val<'e>],
        bodies: &[Body],
        declared: &[Type],
    ) -> Vec<Val<'e>> {
        let op = op.into();
        let Some(results) = self.attempt(|builder| builder.add(op.clone(), &ids(operands), bodies, declared))
        else {
            let types: Vec<Type> = operands.iter().map(|operand| operand.full_type()).collect();
            let inferred = op.retyped(&types, &[], declared).ok();
            return self.stand_ins(
                inferred.unwrap_or_else(|| if declared.is_empty() { types } else { declared.to_vec() }),
            );
        };
        let results = self.all(results);
        // Folding would take the integers for the numbers that they stand for.
        let is_quantized = |ty: &Type| ty.as_tensor().is_some_and(|ty| ty.quant().is_some());
        let is_plain = |operand: &Val| !is_quantized(&operand.borrowed_type());
        if matches!(op, Op::Constant(_))
            || declared.iter().any(is_quantized)
            || !operands.iter().all(is_plain)
        {
            return results;
        }
        if let [result] = results[..]
            && let Some(sizes) =
                result.full_type().as_tensor().and_then(|ty| self.fold_sizes(&op, operands, ty))
        {
            return vec![sizes];
        }
        let weights = operands.iter().map(|operand| operand.weight()).collect::<Option<Vec<_>>>();
        if let (Some(weights), [result], true) = (weights, results.as_slice(), bodies.is_empty()) {
            match result.full_type().as_tensor().map(|ty| fold(&op, weights, ty)) {
                Some(Ok(weight)) => return vec![self.constant(weight)],
                Some(Err(Skip::Failed(error))) => self.fail(error),
                _ => {}
            }
        }
        results
    }

    /// Adds an op whose one result follows from its operands.
    pub fn add(&'e self, op: impl Into<Op>, operands: &[Val<'e>]) -> Val<'e> {
        self.add_op(op, operands, &[], &[])[0]
    }

    pub fn add_typed(&'e self, op: impl Into<Op>, operands: &[Val<'e>], ty: TensorType) -> Val<'e> {
        self.add_op(op, operands, &[], &[ty.into()])[0]
    }

    /// The root on its own operands, with other regions or result types.
    pub fn copy_root(&'e self, bodies: &[Body], declared: &[Type]) -> Vec<Val<'e>> {
        let results = self.add_op(self.root.op.clone(), &self.operands(), bodies, declared);
        self.builder.borrow_mut().set_origin(self.root.id);
        results
    }

    /// The root, an elementwise op, on operands of other shapes.
    pub fn like_root(&'e self, operands: &[Val<'e>]) -> Val<'e> {
        match self.root.op {
            Op::Convert(_) => operands[0].convert(self.root.ty().elem),
            op => self.add(op.clone(), operands),
        }
    }

    pub fn constant(&'e self, value: Weight) -> Val<'e> {
        self.add(Constant { value }, &[])
    }

    pub fn tensor(&'e self, tensor: Tensor) -> Val<'e> {
        self.constant(Weight::dense(tensor))
    }

    pub fn scalar(&'e self, elem: Elem, value: impl Into<Scalar>) -> Val<'e> {
        self.constant(Weight::splat(elem, [], value.into()))
    }

    pub fn filled(&'e self, ty: &TensorType, value: impl Into<Scalar>) -> Val<'e> {
        self.scalar(ty.elem, value).expand(ty.dims())
    }

    /// An i32 vector of axes or sizes, computed at run time if one is symbolic.
    pub fn sizes<D: Into<Dim>>(&'e self, sizes: impl IntoIterator<Item = D>) -> Val<'e> {
        let sizes: Vec<Dim> = sizes.into_iter().map(Into::into).collect();
        self.sizes_in(&[sizes.len()], sizes)
    }

    /// One size as an i32 scalar.
    pub fn size(&'e self, size: impl Into<Dim>) -> Val<'e> {
        self.sizes_in(&[], vec![size.into()])
    }

    pub fn sizes_in(&'e self, shape: &[usize], sizes: Vec<Dim>) -> Val<'e> {
        self.holding(sizes, &TensorType::fixed(Elem::I32, shape))
    }

    /// 0, 1, … as i32 along `axis` of a tensor of `rank`, whose other axes have size 1.
    pub fn iota(&'e self, size: Dim, axis: usize, rank: usize) -> Val<'e> {
        let vector = self.add_typed(Iota { iota_dimension: 0 }, &[], TensorType::new(Elem::I32, [size]));
        vector.reshape((0..rank).map(|each| if each == axis { size } else { Dim::ONE }))
    }

    /// Ends the edit by replacing the root's result. That of an elementwise op is broadcast as needed.
    pub fn replace(&'e self, value: Val<'e>) -> Outcome {
        let value = if is_elementwise(self.root.op) { value.expand(self.root.ty().dims()) } else { value };
        self.replace_all(&[value])
    }

    /// Ends the edit by replacing all the root's results.
    pub fn replace_all(&self, values: &[Val]) -> Outcome {
        self.attempt(|builder| {
            builder.erase(self.root.id);
            let mut pairs = self.root.results().zip(values);
            pairs.try_for_each(|(old, new)| builder.replace(old, new.id))
        });
        if values.len() != self.root.results().len() {
            self.fail(stepdown_ir::Error::internal("some results have no replacement"));
        }
        self.finish()
    }

    /// Ends the edit by replacing any values of the root's region. None of the new ones may depend on the one it replaces.
    pub fn replace_values(&self, pairs: &[(Value, Val)]) -> Outcome {
        self.attempt(|builder| pairs.iter().try_for_each(|&(old, new)| builder.replace(old, new.id)));
        self.finish()
    }

    /// Ends the edit by removing the root, whose results are unused.
    pub fn erase(&self) -> Outcome {
        self.builder.borrow_mut().erase(self.root.id);
        self.finish()
    }

    fn finish(&self) -> Outcome {
        let builder = self.builder.replace(Builder::for_functions(self.root.view));
        self.failure.take().map_or(Ok(builder.finish()), Err)
    }
}

impl<'e> Val<'e> {
    /// Nothing can be added to the edit while this is held.
    fn borrowed_type(self) -> Ref<'e, Type> {
        let stand_in =
            Ref::filter_map(self.edit.stand_ins.borrow(), |all| all.get((u32::MAX - self.id.0) as usize));
        stand_in
            .unwrap_or_else(|_| Ref::map(self.edit.builder.borrow(), |builder| builder.full_type(self.id)))
    }

    pub fn full_type(self) -> Type {
        self.borrowed_type().clone()
    }

    pub fn ty(self) -> TensorType {
        self.borrowed_type().tensor().clone()
    }

    pub fn elem(self) -> Elem {
        self.borrowed_type().tensor().elem
    }

    pub fn dims(self) -> Vec<Dim> {
        self.borrowed_type().tensor().dims().to_vec()
    }

    pub fn dim(self, axis: usize) -> Dim {
        self.borrowed_type().tensor().dim(axis)
    }

    pub fn rank(self) -> usize {
        self.borrowed_type().tensor().rank()
    }

    fn producer(self) -> Option<Op> {
        if self.edit.failure.borrow().is_some() {
            None
        } else {
            self.edit.builder.borrow().producer(self.id).cloned()
        }
    }

    /// Its data, if it is a constant.
    pub fn weight(self) -> Option<Weight> {
        if let Op::Constant(constant) = self.producer()? { Some(constant.value.clone()) } else { None }
    }

    pub fn splat(self) -> Option<Scalar> {
        self.weight()?.as_splat()
    }
}
