//! The opaque ops of a graph that was read from a `.tflite`.

use crate::datum::Datum;
use crate::lite::untyped::{self, Call};
use crate::machine::Machine;
use crate::{cost, quantized};
use stepdown_ir::ops::Opaque;
use stepdown_ir::ops::lite::KERNEL_OPTIONS;
use stepdown_ir::{Attr, Elem, Error, Node, Op, Result, Scalar};
use stepdown_kernels::Array;

/// What lasts from one op to another.
#[derive(Default)]
pub struct Resources {
    /// Each variable under the op that names it. A handle is a position here.
    variables: Vec<(Opaque, Option<Datum>)>,
    is_initialized: bool,
}

/// The op of the table that means the same, if only the choice of a kernel kept `op` from being one.
fn typed(op: &Opaque) -> Option<Op> {
    let typed = Op::from_attrs(&op.name, op.attrs.clone()).ok().filter(Op::is_lite)?;
    let kept = typed.attrs();
    let is_kept = |(name, value): &(std::sync::Arc<str>, Attr)| {
        kept.get(name).is_some() || KERNEL_OPTIONS.contains(&&**name) || value.as_int() == Some(0)
    };
    op.attrs.0.iter().all(is_kept).then_some(typed)
}

impl<'g> Machine<'g, '_> {
    #[inline(never)]
    pub(crate) fn carried(
        &mut self,
        node: Node<'g>,
        op: &Opaque,
        mut operands: Vec<Datum>,
    ) -> Result<Vec<Datum>> {
        let (name, regions) = (op.name.trim_start_matches("tfl."), node.regions().len());
        match (name, operands.len(), regions) {
            ("no_value", ..) => Ok(vec![Datum::Token]),
            ("stablehlo_composite" | "call", _, 1) => self.region(node.region(0), operands),
            ("stablehlo_case", 1.., 1..) => {
                let index = usize::try_from(self.single(operands.remove(0))?).unwrap_or(regions);
                self.region(node.region(index.min(regions - 1)), operands)
            }
            ("while", _, 2) => self.repeat(node, operands, &[Vec::new(), Vec::new()]),
            ("if", 1.., 2) => {
                let index = usize::from(self.single(operands.remove(0))? == 0);
                self.region(node.region(index), operands)
            }
            ("call_once", _, 1) if std::mem::replace(&mut self.resources.is_initialized, true) => {
                Ok(Vec::new())
            }
            ("call_once", _, 1) => self.region(node.region(0), operands),
            ("var_handle", ..) => {
                let variables = &mut self.resources.variables;
                let index = variables.iter().position(|(other, _)| other == op).unwrap_or_else(|| {
                    variables.push((op.clone(), None));
                    variables.len() - 1
                });
                Ok(vec![Datum::Array(Array::scalar(Elem::I32, Scalar::Int(index as i128)))])
            }
            ("read_variable", 1, _) | ("assign_variable", 2, _) => {
                let index = self.single(operands.remove(0))? as usize;
                let unset = || Error::input("a variable is used before it has a value");
                let (_, value) = self.resources.variables.get_mut(index).ok_or_else(unset)?;
                let Some(new) = operands.pop() else { return Ok(vec![value.clone().ok_or_else(unset)?]) };
                *value = Some(new);
                Ok(Vec::new())
            }
            ("variable", ..) if node.results().any(|state| self.view.use_count(state) > 1) => {
                Err(Error::unsupported("a state that several ops share cannot be evaluated"))
            }
            _ => self.builtin(node, op, operands),
        }
    }

    fn builtin(&mut self, node: Node<'g>, op: &Opaque, operands: Vec<Datum>) -> Result<Vec<Datum>> {
        let (view, types) = (self.view, node.result_types());
        let unknown = |why: &str| {
            let name = match op.attrs.get("custom_code").and_then(Attr::as_str) {
                Some(code) => format!("the custom op `{code}`"),
                None => op.name.to_string(),
            };
            Error::unsupported(format!("{name}{why} passes through, but cannot be evaluated"))
        };
        let results = types.iter().map(|ty| ty.as_tensor().cloned()).collect::<Option<Vec<_>>>();
        let results = results.ok_or_else(|| unknown(&format!(" of {}", stepdown_ir::Type::list(&types))))?;
        if let Some(typed) =
            typed(op).filter(|typed| typed.retyped(&view.types(&node.operands()), &[], &types).is_ok())
        {
            return self.compute(Node { op: &typed, ..node }, operands, Vec::new());
        }

        let name = op.name.trim_start_matches("tfl.");
        let is_integer = node.inputs().next().is_some_and(|input| quantized::quant_of(view, input).is_some());
        if is_integer && (name.ends_with("lstm") || name == "svdf") {
            return Err(unknown(", whose integer kernel rounds in its own way,"));
        }
        // A sparse constant holds the integers themselves.
        let in_reals = name != "sparse_constant";
        let real_type = |ty: stepdown_ir::TensorType| {
            if in_reals && ty.quant().is_some() { ty.with_elem(Elem::F32) } else { ty }
        };
        let mut arrays = Vec::new();
        for (value, datum) in node.inputs().zip(operands) {
            let array = if let Datum::Token = datum { None } else { Some(self.array(datum)?) };
            arrays.push(array.map(|array| quantized::real(view, value, array)));
        }
        self.spend(arrays.iter().flatten().map(|array| cost::elements(array.shape())).sum())?;
        let results = results.into_iter().map(real_type).collect();
        let call = Call { name, attrs: &op.attrs, operands: arrays, results, mode: self.kernels };
        let named = |error: Error| Error::new(error.kind, format!("{}: {error}", op.name));
        let arrays = untyped::apply(&call).map_err(named)?.ok_or_else(|| unknown(""))?;
        ensure!(arrays.len() == types.len(), "{} has {} results, not {}", op.name, arrays.len(), types.len());
        let stored = |(value, array)| match quantized::quant_of(view, value).filter(|_| in_reals) {
            Some(quant) => stepdown_kernels::quantize(array, quant),
            None => array,
        };
        Ok(node.results().zip(arrays).map(stored).map(Datum::Array).collect())
    }
}
