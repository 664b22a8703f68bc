//! Regions on scalars: the reducers, comparators and combiners that ops call once per element.

use super::scalar;
use crate::datum::Datum;
use crate::load::load_array;
use crate::machine::Machine;
use rustc_hash::FxHashMap;
use stepdown_ir::ops::BinaryKind;
use stepdown_ir::{Elem, Op, Region, Result, Scalar, Value};
use stepdown_kernels::Array;

pub struct Body<'g> {
    region: Region<'g>,
    captures: Vec<Datum>,
    /// None if the region does more than elementwise arithmetic, and takes the whole interpreter.
    program: Option<Program<'g>>,
    results: Vec<Scalar>,
}

/// Straight-line code on registers, of which the parameters come first.
#[derive(Default)]
struct Program<'g> {
    registers: Vec<Scalar>,
    code: Vec<Instruction<'g>>,
    results: Vec<usize>,
}

struct Instruction<'g> {
    op: &'g Op,
    operands: Vec<usize>,
    target: usize,
    /// Of the first operand, and of the result.
    elems: [Elem; 2],
}

const MAX_REGISTERS: usize = 10_000;
const MAX_CALL_DEPTH: usize = 8;

impl<'g> Program<'g> {
    fn compile(region: Region<'g>, captures: &[Datum]) -> Option<Program<'g>> {
        let mut program =
            Program { registers: vec![Scalar::Int(0); region.params().len()], ..Program::default() };
        for capture in captures {
            program.registers.push(capture.clone().array().ok().filter(|array| array.count() == 1)?.first());
        }
        program.results = program.inline(region, (0..program.registers.len()).collect(), 0)?;
        Some(program)
    }

    fn register(&mut self, value: Scalar) -> Option<usize> {
        self.registers.push(value);
        (self.registers.len() <= MAX_REGISTERS).then(|| self.registers.len() - 1)
    }

    fn inline(&mut self, region: Region<'g>, arguments: Vec<usize>, depth: usize) -> Option<Vec<usize>> {
        let view = region.view;
        let is_single = |value: Value| view.full_type(value).as_tensor().is_some_and(|ty| ty.count() == 1);
        let mut registers: FxHashMap<Value, usize> =
            region.params().iter().chain(region.captured()).copied().zip(arguments).collect();
        for node in region.nodes() {
            let operands: Vec<usize> = node.inputs().map(|value| registers[&value]).collect();
            let results = match node.op {
                _ if !node.results().all(is_single) || node.is_quantized() => return None,
                Op::Return(_) => return Some(operands),
                Op::Reshape(_) | Op::BroadcastInDim(_) | Op::Identity(_) => operands,
                Op::Constant(constant) => vec![self.register(load_array(&constant.value).ok()?.first())?],
                Op::Call(_) | Op::Composite(_) if depth < MAX_CALL_DEPTH => {
                    self.register(Scalar::Int(0))?;
                    self.inline(view.region(view.function(node.callee()?)?.region), operands, depth + 1)?
                }
                Op::Unary(_)
                | Op::Binary(_)
                | Op::Compare(_)
                | Op::Select(_)
                | Op::Clamp(_)
                | Op::Convert(_)
                | Op::BitcastConvert(_)
                | Op::ReducePrecision(_)
                | Op::Fma(_) => {
                    let (target, elems) =
                        (self.register(Scalar::Int(0))?, [view.ty(node.operand(0)).elem, node.ty().elem]);
                    self.code.push(Instruction { op: node.op, operands, target, elems });
                    vec![target]
                }
                _ => return None,
            };
            registers.extend(node.results().zip(results));
        }
        None
    }
}

impl<'g> Body<'g> {
    pub fn new(region: Region<'g>, captures: Vec<Datum>) -> Body<'g> {
        Body { region, program: Program::compile(region, &captures), captures, results: Vec::new() }
    }

    /// The op, if the body is one commutative op on its two parameters.
    pub fn as_binary(&self) -> Option<BinaryKind> {
        let Program { code, results, .. } = self.program.as_ref()?;
        let [Instruction { op: Op::Binary(op), operands, target, .. }] = &code[..] else { return None };
        let is_plain = matches!(operands[..], [0, 1] | [1, 0]) && *results == [*target];
        (is_plain && op.kind.is_commutative()).then_some(op.kind)
    }

    pub fn call(&mut self, machine: &mut Machine<'g, '_>, arguments: &[Scalar]) -> Result<&[Scalar]> {
        self.results.clear();
        let Some(Program { registers, code, results }) = &mut self.program else {
            let view = self.region.view;
            let datum = |(&param, &value)| Datum::Array(Array::scalar(view.ty(param).elem, value));
            let params = self.region.params().iter().zip(arguments).map(datum);
            for result in
                machine.region(self.region, params.chain(self.captures.iter().cloned()).collect())?
            {
                self.results.push(result.array()?.first());
            }
            return Ok(&self.results);
        };
        machine.spend(10 * (code.len() as u64 + 1))?;
        registers[..arguments.len()].copy_from_slice(arguments);
        let mut values = [Scalar::Int(0); 3];
        for Instruction { op, operands, target, elems } in &*code {
            values.iter_mut().zip(operands).for_each(|(value, &register)| *value = registers[register]);
            registers[*target] = scalar::apply(op, elems[0], elems[1], &values[..operands.len()])?;
        }
        self.results.extend(results.iter().map(|&register| registers[register]));
        Ok(&self.results)
    }

    pub fn holds(&mut self, machine: &mut Machine<'g, '_>, arguments: &[Scalar]) -> Result<bool> {
        Ok(self.call(machine, arguments)?[0] != Scalar::Int(0))
    }
}

/// Overwrites one element.
pub fn put(tensor: &mut stepdown_ir::Tensor, index: usize, value: Scalar) {
    let (bytes, size) = (value.to_bits(tensor.elem()).to_le_bytes(), tensor.elem().size());
    tensor.data_mut::<u8>()[index * size..][..size].copy_from_slice(&bytes[..size]);
}
