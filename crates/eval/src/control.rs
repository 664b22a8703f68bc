//! Ops that pass values on or choose what runs: calls, loops, branches, tuples and one-device collectives.

use crate::datum::{Datum, is_token};
use crate::hlo;
use crate::machine::Machine;
use stepdown_ir::ops::{Collective, CollectiveKind};
use stepdown_ir::{Attr, Elem, Error, Node, Op, Result, Scalar, Type};
use stepdown_kernels::{Array, convert};

impl<'g> Machine<'g, '_> {
    pub(crate) fn dispatch(&mut self, node: Node<'g>, mut operands: Vec<Datum>) -> Result<Vec<Datum>> {
        let mut captures: Vec<Vec<Datum>> = vec![Vec::new(); node.regions().len()];
        for (index, captured) in captures.iter_mut().enumerate().rev() {
            *captured = operands.split_off(operands.len() - node.region(index).captured().len());
        }
        match node.op {
            Op::Constant(constant) => Ok(vec![Datum::Weight(constant.value.clone())]),
            Op::Call(_) | Op::Composite(_) => {
                let callee = node.callee().and_then(|name| self.view.function(name));
                let callee = callee.ok_or_else(|| Error::internal("a call has lost its function"))?;
                self.region(self.view.region(callee.region), operands)
            }
            Op::While(_) | Op::LiteWhile(_) => {
                let outermost = self.loop_cache.is_none();
                self.loop_cache.get_or_insert_default();
                let results = self.repeat(node, operands, &captures);
                self.loop_cache.take_if(|_| outermost);
                results
            }
            Op::If(_) | Op::LiteIf(_) | Op::Case(_) => {
                let selector = self.single(operands.remove(0))?;
                let last = captures.len() - 1;
                let index = match node.op {
                    Op::Case(_) => usize::try_from(selector).map_or(last, |index| index.min(last)),
                    _ => usize::from(selector == 0),
                };
                operands.append(&mut captures[index]);
                self.region(node.region(index), operands)
            }
            Op::ManualComputation(_) => {
                let region = node.region(0);
                let whole = |(&param, operand)| self.symbols.admits(self.view.full_type(param), operand);
                if !region.params().iter().zip(&operands).all(whole) {
                    return Err(several_devices(node));
                }
                operands.append(&mut captures[0]);
                self.region(region, operands)
            }
            Op::Tuple(_) => Ok(vec![Datum::Tuple(operands.into())]),
            Op::GetTupleElement(op) => match &operands[0] {
                Datum::Tuple(parts) => Ok(vec![parts[op.index].clone()]),
                _ => Err(Error::internal("a tuple is not one at run time")),
            },
            Op::Identity(_) => Ok(operands),
            Op::Collective(op) => on_one_device(node, op, operands),
            Op::DeviceId(_) => Ok(vec![Datum::Array(Array::scalar(Elem::U32, Scalar::Int(0)))]),
            Op::CustomCall(call) => hlo::custom_call(self, node, call, operands),
            Op::Opaque(op) if makes_token(&op.name, &node.result_types()) => Ok(vec![Datum::Token]),
            Op::Opaque(op) if op.name.starts_with("tfl.") && captures.iter().all(Vec::is_empty) => {
                self.carried(node, op, operands)
            }
            Op::Opaque(op) => Err(Error::unsupported(format!(
                "{} with results ({}) cannot be evaluated",
                op.name,
                Type::list(&node.result_types())
            ))),
            _ => self.compute(node, operands, captures),
        }
    }

    pub(crate) fn repeat(
        &mut self,
        node: Node<'g>,
        mut state: Vec<Datum>,
        captures: &[Vec<Datum>],
    ) -> Result<Vec<Datum>> {
        loop {
            let mut condition = self.region(node.region(0), [&state[..], &captures[0]].concat())?;
            ensure!(condition.len() == 1, "the condition of a loop must give one value");
            if self.single(condition.remove(0))? == 0 {
                return Ok(state);
            }
            state.extend_from_slice(&captures[1]);
            state = self.region(node.region(1), state)?;
        }
    }

    pub(crate) fn single(&mut self, datum: Datum) -> Result<i128> {
        let array = self.array(datum)?;
        ensure!(array.count() == 1, "a condition must have one element, not {}", array.count());
        Ok(array.first().to_i128())
    }
}

fn makes_token(name: &str, results: &[Type]) -> bool {
    matches!(name, "stablehlo.after_all" | "stablehlo.create_token")
        && matches!(results, [ty] if is_token(ty))
}

fn several_devices(node: Node) -> Error {
    Error::unsupported(format!("{} spans several devices, and cannot be evaluated on one", node.name()))
}

#[inline(never)]
fn on_one_device(node: Node, op: &Collective, operands: Vec<Datum>) -> Result<Vec<Datum>> {
    let rows_and_width = |attr: &Attr| match attr {
        Attr::Tensor(table) if table.count() > 0 => {
            (table.shape().first().copied(), table.shape().get(1).copied())
        }
        Attr::List(rows) if !rows.is_empty() => {
            (Some(rows.len()), if let Attr::List(row) = &rows[0] { Some(row.len()) } else { None })
        }
        _ => (None, None),
    };
    let count = |name: &str| node.view.graph().attrs.get(name).and_then(Attr::as_int).unwrap_or(1);
    let alone = count("mhlo.num_replicas") <= 1 && count("mhlo.num_partitions") <= 1;
    let (pairs, _) = rows_and_width(&op.source_target_pairs);
    if rows_and_width(&op.replica_groups).1.map_or(!alone, |members| members > 1) || pairs > Some(1) {
        return Err(several_devices(node));
    }
    let pass = |(operand, ty): (Datum, Type)| {
        let array = operand.array()?;
        let elem = ty.as_tensor().map_or(array.elem(), |ty| ty.elem);
        let receives = op.kind != CollectiveKind::Permute || pairs.is_some();
        let zeros = Array::scalar(elem, Scalar::Int(0)).broadcast_to(array.shape());
        Ok(Datum::Array(if receives { convert(array, elem) } else { zeros }))
    };
    operands.into_iter().zip(node.result_types()).map(pass).collect()
}
