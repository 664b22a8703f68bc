//! Operators. One is typed if the op table can say all that it does, and opaque otherwise.

use super::{Reader, Scope, entry, flexible, options, tensor};
use crate::carried::{self, CUSTOM_CODE, CUSTOM_OPTIONS, RESULT_GRID};
use crate::schema::{self, Kind, operator::*};
use stepdown_flat::Table;
use stepdown_ir::ops::lite::KERNEL_OPTIONS;
use stepdown_ir::ops::{Constant, Opaque};
use stepdown_ir::{Attr, Attrs, Body, Elem, Op, Real, Result, Storage, Tensor, Type, Value, Weight};

#[derive(Default)]
struct Settings {
    attrs: Attrs,
    /// The options that differ from their defaults.
    changed: Vec<&'static str>,
    bodies: Vec<Body>,
    /// False if it holds something that could not be written again.
    is_understood: bool,
}

impl Reader<'_> {
    pub fn operator(&mut self, operator: Table, scope: &mut Scope) -> Result<()> {
        use schema::operator_code::{CODE, SMALL_CODE, VERSION};
        let code_table = entry(&self.codes, operator.scalar_or_zero::<u32>(CODE_INDEX)?, "operator code")?;
        let code =
            code_table.scalar_or_zero::<i32>(CODE)?.max(code_table.scalar_or_zero::<i8>(SMALL_CODE)?.into());
        let known = schema::case_name("BuiltinOperator", code);
        let name = known.map_or_else(|| format!("OPERATOR_{code}"), str::to_owned);

        let (inputs, outputs) = (operator.values::<i32>(INPUTS)?, operator.values::<i32>(OUTPUTS)?);
        let given = inputs.iter().rposition(|&index| index != -1).map_or(0, |last| last + 1);
        let mut operands =
            inputs[..given].iter().map(|&index| self.value(index, scope)).collect::<Result<Vec<_>>>()?;
        let results = self.types(&outputs, scope)?;
        let mut settings = self.settings(&name, operator, code_table, scope)?;
        if name == "RESHAPE" {
            self.shape_operand(&mut settings, &mut operands)?;
        }

        let is_quantized =
            |&value| self.builder.full_type(value).as_tensor().is_some_and(|ty| ty.quant().is_some());
        if let (Some(&result), [Type::Tensor(ty)]) = (outputs.first(), &results[..])
            && ty.elem == Elem::F32
            && name != "DEQUANTIZE"
            && operands.first().is_some_and(is_quantized)
            && let Some(quant) =
                self.quant(scope.tensors[result as usize], Storage::of(Elem::U8), &scope.tensors)?
            && let Some((scale, zero_point)) = quant.uniform()
        {
            settings.changed.push(RESULT_GRID);
            settings
                .attrs
                .push(RESULT_GRID, Attr::List(vec![Attr::Float(Real(scale.into())), Attr::Int(zero_point)]));
        }

        let first =
            outputs.first().map(|&index| tensor::location(scope.tensors[index as usize], operator.position));
        let location = first.transpose()?.unwrap_or_default();
        self.builder.location = location.clone();
        let name = format!("tfl.{}", name.to_lowercase());
        let Settings { attrs, bodies, .. } = &settings;
        let typed = self.typed(&name, &settings, &operands).filter(|_| settings.is_understood);
        let add = |op: Op| self.builder.add(op.clone(), &operands, bodies, &results).ok().zip(Some(op));
        let (values, op) = match typed.and_then(add) {
            Some(added) => added,
            None => {
                // Some kernels count the operands that are left out.
                for _ in given..inputs.len() {
                    operands.push(self.value(-1, scope)?);
                }
                self.builder.location = location;
                let op = Op::from(Opaque { name: name.into(), attrs: attrs.clone() });
                (self.builder.add(op.clone(), &operands, bodies, &results)?, op)
            }
        };
        // LiteRT has no kernel for StableHLO in custom ops, so that is lowered like any other.
        let is_flexible = attrs.get(CUSTOM_CODE).is_some() && carried::custom_code(&op).is_none();
        if known.is_some() && !is_flexible {
            let version = self.versions.entry(carried::key(&op)).or_insert(Some(1));
            let own = code_table.scalar::<i32>(VERSION)?.unwrap_or(1);
            *version = version.filter(|_| settings.is_understood).map(|version| version.max(own));
        }
        self.bind(&outputs, values, scope)
    }

    fn settings(&mut self, name: &str, operator: Table, code: Table, scope: &Scope) -> Result<Settings> {
        /// More than any table has gained from one release to the next.
        const NEW_SLOTS: u16 = 8;
        let mut settings = Settings { is_understood: true, ..Settings::default() };
        if name == "CUSTOM" {
            let custom = code.text(schema::operator_code::CUSTOM_NAME)?.unwrap_or_default();
            // Its options hold the position in the file of code for an accelerator.
            settings.is_understood = custom != "DISPATCH_OP";
            settings.attrs.push(CUSTOM_CODE, Attr::Text(custom.into()));
            let data = match operator.scalar_or_zero::<u64>(LARGE_CUSTOM_OPTIONS_OFFSET)? {
                0 | 1 => operator.byte_range(schema::operator::CUSTOM_OPTIONS)?,
                offset => self.file.range(offset, operator.scalar_or_zero(LARGE_CUSTOM_OPTIONS_SIZE)?)?,
            };
            if !data.is_empty() {
                settings.attrs.push(CUSTOM_OPTIONS, self.bytes(data)?);
            }
        }
        if let Some(options) = schema::options(name) {
            // As in the runtime, a table of another kind counts as none.
            let is_ours = operator.scalar_or_zero::<u8>(options.slot)? == options.tag;
            let table = if is_ours { operator.table(options.slot + 1)? } else { None };
            for field in &options.fields {
                match (options::option(table, field)?, field.kind) {
                    (None, _) => {}
                    (Some((indices, _)), Kind::Subgraph | Kind::Subgraphs) => {
                        let indices = if let Attr::List(indices) = indices { indices } else { vec![indices] };
                        for index in indices.iter().filter_map(Attr::as_int) {
                            settings.bodies.push(self.subgraph(index as i32)?);
                        }
                    }
                    (Some((_, true)), _)
                        if KERNEL_OPTIONS.contains(&field.name) && field.name != schema::ASYMMETRIC => {}
                    (Some((value, is_default)), _) => {
                        settings.changed.extend((!is_default).then_some(field.name));
                        settings.attrs.push(field.name, value);
                    }
                }
            }
            for slot in options.slot_count..options.slot_count + NEW_SLOTS {
                settings.is_understood &= !table.map_or(Ok(false), |table| table.has(slot))?;
            }
        }
        let intermediates = self.types(&operator.values::<i32>(INTERMEDIATES)?, scope)?;
        if !intermediates.is_empty() {
            settings.changed.push(carried::INTERMEDIATES);
            let types = intermediates.into_iter().map(Attr::Type).collect();
            settings.attrs.push(carried::INTERMEDIATES, Attr::List(types));
        }
        Ok(settings)
    }

    /// Old files give a reshape's shape as an option, which counts unless the operand is a vector of i32.
    fn shape_operand(&mut self, settings: &mut Settings, operands: &mut Vec<Value>) -> Result<()> {
        let mut sizes: Vec<i64> = settings.attrs.read("new_shape")?;
        (settings.attrs, settings.changed) = Default::default();
        let given = operands.get(1).and_then(|&shape| self.builder.full_type(shape).as_tensor());
        let is_computed = |&shape| !matches!(self.builder.producer(shape), Some(Op::Constant(_)));
        // A computed shape may be declared without a rank.
        if operands.is_empty()
            || given.is_some_and(|ty| ty.elem == Elem::I32 && (ty.rank() == 1 || is_computed(&operands[1])))
        {
            return Ok(());
        }
        if sizes == [0] {
            sizes.clear();
        }
        let shape = Constant { value: Weight::dense(Tensor::from_scalars(Elem::I32, [sizes.len()], sizes)) };
        self.builder.location = Default::default();
        operands.truncate(1);
        operands.extend(self.builder.add(shape, &[], &[], &[])?);
        Ok(())
    }

    fn typed(&self, name: &str, settings: &Settings, operands: &[Value]) -> Option<Op> {
        let read = |name: &str, attrs: &Attrs| {
            let op = Op::from_attrs(name, attrs.clone()).ok()?;
            (!matches!(op, Op::Opaque(_) | Op::CustomCall(_) | Op::Composite(_) | Op::Case(_))).then_some(op)
        };
        let attrs = &settings.attrs;
        if let Some(code) = attrs.get(CUSTOM_CODE).and_then(Attr::as_str) {
            let bytes = attrs.read::<Weight>(CUSTOM_OPTIONS).ok().filter(|_| code.starts_with("stablehlo."));
            let bytes = bytes.map(|bytes| bytes.read()).transpose().ok()?;
            let attrs = flexible::attrs(code, bytes.as_ref().map_or(&[], Tensor::bytes))?;
            return read(code, &attrs).filter(|_| code.starts_with("stablehlo."));
        }
        let Some(op) = read(name, attrs) else {
            return read(&format!("stablehlo.{}", name.strip_prefix("tfl.stablehlo_")?), attrs);
        };
        let types: Vec<_> =
            operands.iter().filter_map(|&value| self.builder.full_type(value).as_tensor()).collect();
        let (kept, is_wide) = (op.attrs(), types.iter().any(|ty| ty.elem == Elem::I16));
        let is_kept = |&name: &&str| {
            kept.get(name).is_some()
                || name == schema::ASYMMETRIC
                || KERNEL_OPTIONS.contains(&name) && !is_wide
        };
        let is_symmetric = schema::is_hybrid(&op, &types) && !settings.changed.contains(&schema::ASYMMETRIC);
        (settings.changed.iter().all(is_kept) && !is_symmetric).then_some(op)
    }
}
