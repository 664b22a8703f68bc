//! One op at one step, typed or not.

use crate::graph::{NEVER, OpData};
use crate::{Body, Error, Location, Op, OpId, OpKind, Region, TensorType, Type, Value, View};
use std::ops::Deref;
use std::sync::Arc;

/// Dereferences to the op, so that `node.permutation` reads an attribute.
pub struct Node<'g, T = Op> {
    pub view: View<'g>,
    pub id: OpId,
    pub op: &'g T,
}

impl<T> Clone for Node<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Node<'_, T> {}

impl<T> Deref for Node<'_, T> {
    type Target = T;
    fn deref(&self) -> &T {
        self.op
    }
}

impl<'g, T> Node<'g, T> {
    fn data(self) -> &'g OpData {
        self.view.op_data(self.id)
    }

    pub fn untyped(self) -> Node<'g> {
        self.view.node(self.id)
    }

    pub fn cast<U: OpKind>(self) -> Option<Node<'g, U>> {
        U::from_op(&self.data().op).map(|op| Node { view: self.view, id: self.id, op })
    }

    /// The operands, then the captures of each region.
    pub fn inputs(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<'g, T> {
        let view = self.view;
        self.data().inputs.iter().map(move |&value| view.resolve(value))
    }

    pub fn operand(self, index: usize) -> Value {
        self.view.resolve(self.data().inputs[index])
    }

    pub fn operands(self) -> Vec<Value> {
        let captures: usize = self.regions().map(|region| region.captured().len()).sum();
        self.inputs().take(self.data().inputs.len() - captures).collect()
    }

    pub fn results(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + use<T> {
        self.data().results.clone().map(Value)
    }

    /// The first result.
    pub fn result(self) -> Value {
        debug_assert!(!self.data().results.is_empty());
        Value(self.data().results.start)
    }

    /// The type of the first result.
    pub fn ty(self) -> &'g TensorType {
        self.view.ty(self.result())
    }

    pub fn result_types(self) -> Vec<Type> {
        self.results().map(|value| self.view.full_type(value).clone()).collect()
    }

    /// Whether an input or a result has a quantized type.
    pub fn is_quantized(self) -> bool {
        let mut types =
            self.data().inputs.iter().copied().chain(self.results()).map(|value| self.view.full_type(value));
        types.any(|ty| ty.as_tensor().is_some_and(|ty| ty.quant().is_some()))
    }

    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'g>> + use<'g, T> {
        let view = self.view;
        self.data().regions.iter().map(move |&id| view.region(id))
    }

    pub fn region(self, index: usize) -> Region<'g> {
        self.view.region(self.data().regions[index])
    }

    pub fn bodies(self) -> Vec<Body> {
        let mut captures = self.inputs().skip(self.operands().len());
        let body = |region: Region| Body {
            region: region.id,
            captures: captures.by_ref().take(region.captured().len()).collect(),
        };
        self.regions().map(body).collect()
    }

    pub fn parent(self) -> Region<'g> {
        self.view.region(self.data().parent)
    }

    pub fn location(self) -> &'g Arc<Location> {
        &self.data().location
    }

    /// Orders ops as the source did. Ops that one rewrite made share a position.
    pub fn position(self) -> u32 {
        self.data().position
    }

    /// The op that this one was copied from, by inlining or retyping.
    pub fn origin(self) -> Option<OpId> {
        self.data().origin
    }

    /// The step that made the op; 0 if the source has it.
    pub fn created(self) -> usize {
        self.data().life.start as usize
    }

    /// The step that removes the op, if any ever does.
    pub fn removed(self) -> Option<usize> {
        Some(self.data().life.end).filter(|&step| step != NEVER).map(|step| step as usize)
    }

    /// Blames this op for `error`.
    pub fn blame(self, error: Error) -> Error {
        error.at_op(self.id, self.location())
    }
}
