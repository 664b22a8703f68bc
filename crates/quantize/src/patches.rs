//! The patches that put a quantized operator in the place of a float one.

use crate::units::{Kind, Weights, is_builtin, is_float};
use crate::weights::stored;
use stepdown_ir::ops::Constant;
use stepdown_ir::ops::lite::{Builtin, Code, Concatenation, Gather, Shape};
use stepdown_ir::{
    Builder, Dim, Elem, Error, Node, Op, Patch, Quant, Tensor, TensorType, Type, TypeError, Value, Weight,
};
use stepdown_tflite::support::accepts;

/// What becomes of one operand.
#[derive(Clone)]
pub enum Operand {
    Kept,
    Other(Value),
    /// An activation or a constant, on this grid.
    Rounded(Quant),
    /// Another float constant, which goes on the grid if there is one.
    Replaced(Weight, Option<Quant>),
    /// A constant that is widened to f32 as the model loads: in f16, or on the grid.
    Widened(Weight, Option<Quant>),
}

/// Why an operator stays as it is.
pub struct Declined(pub String);

impl From<TypeError> for Declined {
    fn from(error: TypeError) -> Declined {
        Declined(Error::internal(error.0).to_string())
    }
}

pub struct Draft<'g> {
    pub builder: Builder<'g>,
}

type Drafted<T> = Result<T, Declined>;

impl<'g> Draft<'g> {
    pub fn at(root: Node<'g>) -> Draft<'g> {
        Draft { builder: Builder::at(root) }
    }

    /// Adds an operator, if LiteRT has it for these types.
    pub fn operator(
        &mut self,
        op: impl Into<Op>,
        operands: &[Value],
        results: &[TensorType],
    ) -> Drafted<Vec<Value>> {
        let op = op.into();
        let types: Vec<&TensorType> = operands.iter().map(|&operand| self.builder.ty(operand)).collect();
        accepts(&op, &types, &results.iter().collect::<Vec<_>>()).map_err(Declined)?;
        let results: Vec<Type> = results.iter().cloned().map(Type::from).collect();
        Ok(self.builder.add(op, operands, &[], &results)?)
    }

    fn builtin(&mut self, kind: Code, operands: &[Value], ty: TensorType) -> Drafted<Value> {
        Ok(self.operator(Builtin { kind }, operands, &[ty])?[0])
    }

    pub fn constant(&mut self, weight: &Weight, grid: Option<&Quant>) -> Drafted<Value> {
        let (value, ty) = match grid {
            Some(grid) => (stored(weight, grid), weight.ty().with_quant(grid.clone())),
            None => (weight.clone(), weight.ty()),
        };
        Ok(self.builder.add(Constant { value }, &[], &[], &[ty.into()])?[0])
    }

    pub fn quantize(&mut self, value: Value, grid: &Quant) -> Drafted<Value> {
        match self.builder.producer(value) {
            Some(Op::Constant(constant)) if self.builder.ty(value).quant().is_none() => {
                self.constant(&constant.value.clone(), Some(grid))
            }
            _ => self.builtin(Code::Quantize, &[value], self.builder.ty(value).with_quant(grid.clone())),
        }
    }

    pub fn dequantize(&mut self, value: Value) -> Drafted<Value> {
        self.builtin(Code::Dequantize, &[value], self.builder.ty(value).with_elem(Elem::F32))
    }

    /// `node` on other operands, with its float results on `grid` if there is one.
    pub fn rebuilt(&mut self, node: Node, operands: &[Operand], grid: Option<&Quant>) -> Drafted<Vec<Value>> {
        self.builder.move_to(node);
        let operand = |(value, change): (Value, &Operand)| match change {
            Operand::Kept => Ok(value),
            Operand::Other(value) => Ok(*value),
            Operand::Rounded(grid) => self.quantize(value, grid),
            Operand::Replaced(weight, grid) => self.constant(weight, grid.as_ref()),
            Operand::Widened(weight, grid) => {
                self.constant(weight, grid.as_ref()).and_then(|value| self.dequantize(value))
            }
        };
        let operands = node.inputs().zip(operands).map(operand).collect::<Drafted<Vec<_>>>()?;
        let ty = |result: Value| match grid.filter(|_| is_float(node.view, result)) {
            Some(grid) => node.view.ty(result).with_quant(grid.clone()),
            None => node.view.ty(result).clone(),
        };
        // On a grid that starts at zero, nothing is less than the padding of PAD, which XNNPACK has.
        let pads_with_zero = is_builtin(node, Code::PadV2)
            && grid.is_some_and(|grid| grid.zero_points[0] == grid.storage.min)
            && node.view.splat(node.operand(2)).is_some_and(|filler| filler.to_f64() <= 0.0);
        let (op, operands) = if pads_with_zero {
            (Builtin { kind: Code::Pad }.into(), &operands[..2])
        } else {
            (node.op.clone(), &operands[..])
        };
        self.operator(op, operands, &node.results().map(ty).collect::<Vec<_>>())
    }

    /// The rows that `node` looks up, from a table on `grid`, or in f16 if there is none.
    pub fn lookup(
        &mut self,
        node: Node,
        table: Weights,
        data: &Weight,
        grid: Option<&Quant>,
    ) -> Drafted<Value> {
        let Kind::Table { indices } = table.kind else { return Err(Declined("it has no table".into())) };
        let (indices, ty) = (node.operand(indices), node.ty().clone());
        let (given, table) = (node.view.ty(indices), self.constant(data, grid)?);
        if grid.is_none() {
            let rows = self.operator(
                Gather { axis: 0, batch_dims: 0 },
                &[table, indices],
                &[ty.with_elem(Elem::F16)],
            )?;
            return self.builtin(Code::Cast, &rows, ty);
        }
        // The one operator that takes a scale for each row wants a vector of i32.
        let (mut flat, vector) = (indices, TensorType::new(Elem::I32, [given.count()]));
        if given.elem != Elem::I32 {
            flat = self.builtin(Code::Cast, &[flat], given.with_elem(Elem::I32))?;
        }
        if given.rank() == 1 {
            return self.builtin(Code::EmbeddingLookup, &[flat, table], ty);
        }
        let all = self.sizes(&[Dim::UNKNOWN])?;
        let (flat, width) = (self.builtin(Code::Reshape, &[flat, all], vector)?, ty.dim(ty.rank() - 1));
        let rows =
            self.builtin(Code::EmbeddingLookup, &[flat, table], ty.with_dims([given.count(), width]))?;
        let shape = if ty.dims().iter().filter(|dim| dim.constant().is_none()).count() <= 1 {
            self.sizes(ty.dims())?
        } else {
            let [outer, whole] = [given.rank(), ty.rank()].map(|rank| TensorType::fixed(Elem::I32, &[rank]));
            let parts = [
                self.operator(Shape { out_type: Elem::I32 }, &[indices], &[outer])?[0],
                self.sizes(&[width])?,
            ];
            self.operator(Concatenation { axis: 0 }, &parts, &[whole])?[0]
        };
        self.builtin(Code::Reshape, &[rows, shape], ty)
    }

    /// A shape for RESHAPE, in which the one size that is not constant is -1.
    fn sizes(&mut self, dims: &[Dim]) -> Drafted<Value> {
        let sizes = dims.iter().map(|dim| dim.constant().unwrap_or(-1));
        self.constant(&Weight::dense(Tensor::from_scalars(Elem::I32, [dims.len()], sizes)), None)
    }

    /// Ends the patch by putting `values`, dequantized where need be, in the place of the results of `node`.
    pub fn replacing(mut self, node: Node, values: &[Value]) -> Drafted<Patch> {
        for (old, &new) in node.results().zip(values) {
            let needs_float = is_float(node.view, old) && self.builder.ty(new).quant().is_some();
            let new = if needs_float { self.dequantize(new)? } else { new };
            self.builder.replace(old, new)?;
        }
        Ok(self.builder.finish())
    }
}
