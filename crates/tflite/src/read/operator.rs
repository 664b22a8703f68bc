//! Operators and their options.

use super::{Reader, Scope, entry, tensor};
use crate::schema::{self, Field, Kind, operator::*};
use stepdown_flat::Table;
use stepdown_ir::ops::{Constant, Opaque};
use stepdown_ir::{Attr, Attrs, Elem, Op, Real, Result, Tensor, Weight};

/// An option's value, and whether that is its default.
fn option(table: Option<Table>, field: &Field) -> Result<(Attr, bool)> {
    let (slot, default) = (field.slot, field.default);
    let value = match (table, field.kind) {
        (_, Kind::List) => {
            let items = table.map(|table| table.values::<i32>(slot)).transpose()?.unwrap_or_default();
            return Ok((
                Attr::List(items.iter().map(|&item| Attr::Int(item.into())).collect()),
                items.is_empty(),
            ));
        }
        (None, _) => default,
        (Some(table), Kind::I32 | Kind::F32 | Kind::Subgraph) => table.scalar(slot)?.unwrap_or(default),
        (Some(table), _) => table.scalar::<i8>(slot)?.map_or(default, i32::from),
    };
    let attr = match field.kind {
        Kind::Bool => Some(Attr::Bool(value != 0)),
        Kind::F32 => Some(Attr::Float(Real(f32::from_bits(value as u32).into()))),
        Kind::Elem => schema::elem_of(value as i8).map(|elem| Attr::Text(elem.name().into())),
        Kind::Enum(name) => schema::case_name(name, value).map(|case| Attr::Keyword(case.into())),
        _ => None,
    };
    Ok((attr.unwrap_or(Attr::Int(value.into())), value == default))
}

impl Reader<'_> {
    pub fn operator(&mut self, operator: Table, scope: &mut Scope) -> Result<()> {
        use schema::operator_code::{CODE, CUSTOM_NAME, SMALL_CODE};
        let code_table = entry(&self.codes, operator.scalar_or_zero::<u32>(CODE_INDEX)?, "operator code")?;
        let code =
            code_table.scalar_or_zero::<i32>(CODE)?.max(code_table.scalar_or_zero::<i8>(SMALL_CODE)?.into());
        let name = schema::case_name("BuiltinOperator", code)
            .map_or_else(|| format!("OPERATOR_{code}"), str::to_owned);

        let (mut inputs, outputs) = (operator.values::<i32>(INPUTS)?, operator.values::<i32>(OUTPUTS)?);
        while inputs.pop_if(|index| *index == -1).is_some() {}
        let mut operands =
            inputs.into_iter().map(|index| self.value(index, scope)).collect::<Result<Vec<_>>>()?;
        let results = self.types(&outputs, scope)?;

        let (mut attrs, mut changed, mut bodies) = (Attrs::default(), Vec::new(), Vec::new());
        if let Some(custom) = code_table.text(CUSTOM_NAME)?.filter(|_| name == "CUSTOM") {
            attrs.push("custom_code", Attr::Text(custom.into()));
        }
        if let Some(options) = schema::options(&name) {
            // As in the runtime, a table of another kind counts as none.
            let is_ours = operator.scalar_or_zero::<u8>(options.slot)? == options.tag;
            let table = if is_ours { operator.table(options.slot + 1)? } else { None };
            for field in &options.fields {
                match option(table, field)? {
                    (Attr::Int(index), _) if field.kind == Kind::Subgraph => {
                        bodies.push(self.subgraph(index as i32)?)
                    }
                    (Attr::List(sizes), _) if name == "RESHAPE" => {
                        if operands.len() == 1 {
                            let shape = Tensor::from_scalars(
                                Elem::I32,
                                [sizes.len()],
                                sizes.iter().filter_map(Attr::as_int),
                            );
                            operands.extend(self.builder.add(
                                Constant { value: Weight::dense(shape) },
                                &[],
                                &[],
                                &[],
                            )?);
                        }
                    }
                    (value, is_default) => {
                        changed.extend((!is_default).then_some(field.name));
                        attrs.push(field.name, value);
                    }
                }
            }
        }

        let first =
            outputs.first().map(|&index| tensor::location(scope.tensors[index as usize], operator.position));
        self.builder.location = first.transpose()?.unwrap_or_default();
        let name = format!("tfl.{}", name.to_lowercase());
        let types: Vec<_> =
            operands.iter().filter_map(|&value| self.builder.full_type(value).as_tensor()).collect();
        let keeps_options = |op: &Op| {
            changed.iter().all(|&name| name == schema::ASYMMETRIC || op.attrs().get(name).is_some())
                && (changed.contains(&schema::ASYMMETRIC) || !schema::is_hybrid(op, &types))
        };
        let typed = Op::from_attrs(&name, attrs.clone()).ok().filter(keeps_options);
        let values = match typed.and_then(|op| self.builder.add(op, &operands, &bodies, &results).ok()) {
            Some(values) => values,
            None => self.builder.add(Opaque { name: name.into(), attrs }, &operands, &bodies, &results)?,
        };
        scope.bind(&outputs, values);
        Ok(())
    }
}
