//! Operators and their options in the FlatBuffer.

use super::encode::{Encoder, Offset, Value};
use super::file::{Operator, Subgraph};
use crate::carried;
use crate::schema::{self, Field, Kind, Options};
use stepdown_ir::{Attr, Attrs, Elem, Error, Op, Real, Result, Tensor, Weight};

/// The op's attributes, with the options that the op table takes for granted.
fn attrs(operator: &Operator, subgraph: &Subgraph) -> Attrs {
    let mut attrs = operator.op.attrs();
    let slots = operator.inputs.iter().filter_map(|&input| subgraph.tensors.get(input as usize));
    if schema::is_hybrid(&operator.op, &slots.map(|slot| &slot.ty).collect::<Vec<_>>()) {
        attrs.push(schema::ASYMMETRIC, Attr::Bool(true));
    }
    match &operator.op {
        Op::Sort(_) => attrs.push("is_stable", Attr::Bool(true)),
        // The runtime has no defaults for these.
        Op::ReduceWindow(op) => {
            let rank = op.slides.len();
            let defaults = [
                ("window_strides", 1, 1),
                ("base_dilations", 1, 1),
                ("window_dilations", 1, 1),
                ("padding", 0, 2),
            ];
            for (name, value, each) in defaults {
                if attrs.get(name).is_none() {
                    attrs.push(name, Attr::List(vec![Attr::Int(value); each * rank]));
                }
            }
        }
        _ => {}
    }
    attrs
}

impl Encoder {
    pub fn operator(&mut self, operator: &Operator, subgraph: &Subgraph) -> Result<Offset> {
        use schema::operator::*;
        let name = schema::operator_name(operator.op.name());
        let code = schema::case_value("BuiltinOperator", &name);
        let code = code.ok_or_else(|| Error::unsupported(format!("LiteRT has no operator {name}")))?;
        let code = (code, carried::custom_code(&operator.op).map(str::to_owned), operator.version);
        let index = self.codes.iter().position(|known| *known == code).unwrap_or_else(|| {
            self.codes.push(code);
            self.codes.len() - 1
        });
        let mut fields = vec![
            (CODE_INDEX, Value::Word(index as u32)),
            (INPUTS, self.integers(&operator.inputs)),
            (OUTPUTS, self.integers(&operator.outputs)),
        ];
        if !operator.intermediates.is_empty() {
            fields.push((INTERMEDIATES, self.integers(&operator.intermediates)));
        }
        let (attrs, options) = (attrs(operator, subgraph), schema::options(&name));
        if let Ok(data) = attrs.read::<Weight>(carried::CUSTOM_OPTIONS) {
            fields.push((CUSTOM_OPTIONS, self.vector(&data.read()?)));
        }
        let is_stored = |key: &str| {
            [carried::CUSTOM_CODE, carried::CUSTOM_OPTIONS, carried::INTERMEDIATES, carried::RESULT_GRID]
                .contains(&key)
                || options.is_some_and(|options| options.fields.iter().any(|field| field.name == key))
        };
        if let Some((key, _)) =
            attrs.0.iter().find(|(key, value)| !is_stored(key) && *value != Attr::List(Vec::new()))
        {
            return Err(Error::unsupported(format!("LiteRT's {name} has no option `{key}`")));
        }
        if let Some(options) = options.filter(|_| !attrs.0.is_empty() || !operator.subgraphs.is_empty()) {
            let table = self.options(options, &attrs, &operator.subgraphs)?;
            fields
                .extend([(options.slot + 1, Value::Offset(table)), (options.slot, Value::Byte(options.tag))]);
        }
        Ok(self.table(&fields))
    }

    fn options(&mut self, options: &Options, attrs: &Attrs, subgraphs: &[i32]) -> Result<Offset> {
        let mut subgraphs = subgraphs.iter();
        let mut fields = Vec::new();
        for field in &options.fields {
            let unfit =
                || Error::unsupported(format!("the option `{}` is too large for a .tflite file", field.name));
            let value = match field.kind {
                Kind::Subgraph => subgraphs.next().map(|&index| Value::Word(index as u32)),
                Kind::Subgraphs => Some(self.integers(subgraphs.as_slice())),
                _ if attrs.get(field.name).is_none() => None,
                _ => Some(self.option(field, attrs).ok_or_else(unfit)?),
            };
            fields.extend(value.map(|value| (field.slot, value)));
        }
        Ok(self.table(&fields))
    }

    fn option(&mut self, field: &Field, attrs: &Attrs) -> Option<Value> {
        let attr = attrs.get(field.name)?;
        let number = match (field.kind, attr.as_str()) {
            (Kind::Text, text) => return Some(self.text(text?)),
            (Kind::Bytes, _) => {
                return Some(self.vector(&attrs.read::<Weight>(field.name).ok()?.read().ok()?));
            }
            (Kind::List(Elem::F32), _) => {
                let items: Vec<Real> = attrs.read(field.name).ok()?;
                return Some(self.vector(&Tensor::from_scalars(
                    Elem::F32,
                    [items.len()],
                    items.iter().map(|item| item.0),
                )));
            }
            (Kind::List(elem), _) => {
                let items: Vec<i64> = attrs.read(field.name).ok()?;
                return Some(self.vector(&Tensor::from_scalars(elem, [items.len()], items)));
            }
            (Kind::F32, _) => {
                return Some(Value::Word((attrs.read::<Real>(field.name).ok()?.0 as f32).to_bits()));
            }
            (Kind::Elem, Some(name)) => schema::type_code(Elem::from_name(name)?).into(),
            (Kind::Enum(enumeration), Some(name)) => schema::case_value(enumeration, name)?.into(),
            _ => attr.as_int()?,
        };
        Some(match field.kind.width() {
            1 => Value::Byte(i8::try_from(number).ok()? as u8),
            4 => Value::Word(i32::try_from(number).ok()? as u32),
            _ => Value::Long(number),
        })
    }
}
