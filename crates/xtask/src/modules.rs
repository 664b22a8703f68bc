//! Makes the two WebAssembly modules that are shipped out of the one that is compiled.
//!
//! Fused multiply-add makes the kernels a third faster, but Node 20 and Safari refuse a module that holds it.
//! It is put in here because the compiler, given relaxed SIMD, also relaxes minima and maxima, and so loses NaN.

use anyhow::{Result, ensure};
use std::convert::Infallible;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, Function, FunctionSection, Module, NameMap, NameSection, ValType};
use wasmparser::Operator::{F32x4Add, F32x4Mul, LocalGet};
use wasmparser::{FunctionBody, KnownCustom, Name, Parser, Payload, Validator};

type Encoded<T = ()> = Result<T, Error<Infallible>>;

/// The code in which a product and a sum may be rounded together. Only `Kernels::Simd` reaches it.
const FUSED: [&str; 2] = ["stepdown_kernels::tile::", "stepdown_kernels::depthwise::"];

struct Rewriter<'m> {
    is_relaxed: bool,
    names: &'m [&'m str],
    /// The old index of each function in its new place, and the reverse. Imports come first, and stay.
    order: Vec<usize>,
    places: Vec<u32>,
    /// Of each function by its old index: its type, and the number of its parameters.
    signatures: Vec<(u32, u32)>,
}

/// Functions are also put in the order of their names. Instances of one generic then lie together, and the
/// download shrinks by 7%.
pub fn derive(compiled: &[u8], is_relaxed: bool, keeps_names: bool) -> Result<Vec<u8>> {
    let types = Validator::new().validate_all(compiled)?;
    let types = types.as_ref();
    let mut names = vec![""; types.function_count() as usize];
    let (mut signatures, mut defined) = (Vec::new(), 0);
    for payload in Parser::new(0).parse_all(compiled) {
        match payload? {
            Payload::FunctionSection(section) => {
                defined = section.count() as usize;
                signatures.resize(names.len() - defined, (0, 0));
                for ty in section {
                    let ty = ty?;
                    let params = types[types.core_type_at_in_module(ty)].unwrap_func().params();
                    signatures.push((ty, params.len() as u32));
                }
            }
            Payload::CustomSection(section) if let KnownCustom::Name(parts) = section.as_known() => {
                for part in parts {
                    let Name::Function(map) = part? else { continue };
                    for naming in map {
                        let naming = naming?;
                        names[naming.index as usize] = naming.name;
                    }
                }
            }
            _ => {}
        }
    }
    for module in FUSED {
        ensure!(names.iter().any(|name| name.starts_with(module)), "no function is left in {module}");
    }
    let mut order: Vec<usize> = (0..names.len()).collect();
    order[names.len() - defined..].sort_by_key(|&index| names[index]);
    let mut places = vec![0; order.len()];
    (0..).zip(&order).for_each(|(place, &index)| places[index] = place);

    let mut module = Module::new();
    let mut rewriter = Rewriter { is_relaxed, names: &names, order, places, signatures };
    rewriter.parse_core_module(&mut module, Parser::new(0), compiled)?;
    if keeps_names {
        let (mut section, mut map) = (NameSection::new(), NameMap::new());
        (0..).zip(&rewriter.order).for_each(|(place, &index)| map.append(place, names[index]));
        section.functions(&map);
        module.section(&section);
    }
    Ok(module.finish())
}

impl Rewriter<'_> {
    /// The old indices of the `count` functions that are not imports.
    fn defined(&self, count: u32) -> Vec<usize> {
        self.order[self.order.len() - count as usize..].to_vec()
    }

    fn body(&mut self, index: usize, body: &FunctionBody) -> Encoded<Function> {
        let mut locals = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, ty) = group?;
            locals.push((count, self.val_type(ty)?));
        }
        let fuses = self.is_relaxed && FUSED.iter().any(|module| self.names[index].starts_with(module));
        let first = self.signatures[index].1 + locals.iter().map(|(count, _)| count).sum::<u32>();
        let [a, b, sum] = [first, first + 1, first + 2];
        locals.extend(fuses.then_some((3, ValType::V128)));
        let mut function = Function::new(locals);
        let operators = body.get_operators_reader()?.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut rest = &operators[..];
        while let [next, later @ ..] = rest {
            rest = match rest {
                [F32x4Mul, F32x4Add, later @ ..] if fuses => {
                    function.instructions().local_set(b).local_set(a).local_set(sum);
                    function.instructions().local_get(a).local_get(b).local_get(sum).f32x4_relaxed_madd();
                    later
                }
                [F32x4Mul, LocalGet { local_index }, F32x4Add, later @ ..] if fuses => {
                    function.instructions().local_get(*local_index).f32x4_relaxed_madd();
                    later
                }
                _ => {
                    function.instruction(&self.instruction(next.clone())?);
                    later
                }
            };
        }
        Ok(function)
    }
}

impl Reencode for Rewriter<'_> {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Encoded<u32> {
        Ok(self.places[index as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: wasmparser::FunctionSectionReader,
    ) -> Encoded {
        self.defined(section.count())
            .into_iter()
            .for_each(|index| _ = functions.function(self.signatures[index].0));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: wasmparser::CodeSectionReader,
    ) -> Encoded {
        let defined = self.defined(section.count());
        let imports = self.order.len() - defined.len();
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for index in defined {
            code.function(&self.body(index, &bodies[index - imports])?);
        }
        Ok(())
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: wasmparser::CustomSectionReader) -> Encoded {
        Ok(())
    }
}
