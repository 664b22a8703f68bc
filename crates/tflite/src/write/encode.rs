//! The FlatBuffer.

use super::flatten::{Model, Operator, Slot, Subgraph};
use crate::schema::{self, Field, Kind, Options};
use flatbuffers::{
    FlatBufferBuilder, ForwardsUOffset, TableFinishedWIPOffset, UnionWIPOffset, WIPOffset,
    field_index_to_field_offset,
};
use stepdown_ir::{Attrs, Dim, Elem, Error, Grain, Quant, Real, Result};

type Offset = WIPOffset<UnionWIPOffset>;

#[derive(Clone, Copy)]
enum Value {
    Byte(u8),
    /// Any scalar of 32 bits.
    Word(u32),
    Offset(Offset),
}

struct Encoder {
    builder: FlatBufferBuilder<'static>,
    /// The code and version of each kind of operator, in order of first use.
    codes: Vec<(i32, u32)>,
    /// What every symbol is in the shapes that hold until the user resizes an input.
    symbol_size: i64,
}

/// Gives the bytes, and for each weight the position of the field that must lead to its data.
pub fn model(model: &Model, is_far: bool) -> Result<(Vec<u8>, Vec<usize>)> {
    use schema::model::*;
    let mut encoder =
        Encoder { builder: FlatBufferBuilder::new(), codes: Vec::new(), symbol_size: symbol_size(model) };
    let (mut buffers, mut distances) = (vec![encoder.table(&[])], Vec::new());
    for weight in &model.weights {
        let builder = &mut encoder.builder;
        let table = builder.start_table();
        if is_far {
            builder.push_slot_always(field_index_to_field_offset(schema::buffer::SIZE), weight.size());
            builder.push_slot_always(field_index_to_field_offset(schema::buffer::OFFSET), 0u64);
        } else {
            builder.push_slot_always(field_index_to_field_offset(schema::buffer::DATA), 0u32);
        }
        distances.push(builder.unfinished_data().len());
        buffers.push(builder.end_table(table).as_union_value());
    }
    let subgraphs: Vec<Offset> =
        model.subgraphs.iter().map(|subgraph| encoder.subgraph(subgraph)).collect::<Result<_>>()?;
    let signatures = model.signatures.iter().zip(&model.subgraphs).enumerate();
    let signatures: Vec<Offset> =
        signatures.map(|(index, (key, subgraph))| encoder.signature(key, subgraph, index)).collect();
    let codes: Vec<Offset> =
        encoder.codes.clone().into_iter().map(|(code, version)| encoder.code(code, version)).collect();
    let fields = [
        (VERSION, Value::Word(3)),
        (OPERATOR_CODES, encoder.tables(&codes)),
        (SUBGRAPHS, encoder.tables(&subgraphs)),
        (DESCRIPTION, encoder.text("Converted by stepdown")),
        (BUFFERS, encoder.tables(&buffers)),
        (SIGNATURES, encoder.tables(&signatures)),
    ];
    let root = encoder.table(&fields);
    encoder.builder.finish(root, Some(schema::IDENTIFIER));
    let bytes = encoder.builder.finished_data().to_vec();
    let positions = distances.into_iter().map(|distance| bytes.len() - distance).collect();
    Ok((bytes, positions))
}

fn size_for(dim: Dim, symbol_size: i64) -> Option<i64> {
    dim.substitute(&|_| Some(Dim::new(symbol_size))).constant()
}

/// 1, unless a window needs more room than that: the file should run as it is loaded.
fn symbol_size(model: &Model) -> i64 {
    let tensors = model.subgraphs.iter().flat_map(|subgraph| &subgraph.tensors);
    let mut dims: Vec<Dim> =
        tensors.flat_map(|slot| slot.ty.dims()).copied().filter(|dim| dim.is_symbolic()).collect();
    dims.sort_unstable();
    dims.dedup();
    let fits = |&size: &i64| dims.iter().all(|&dim| size_for(dim, size).is_none_or(|size| size >= 1));
    (0..10).map(|power| 1 << power).find(fits).unwrap_or(1)
}

impl Encoder {
    fn table(&mut self, fields: &[(u16, Value)]) -> Offset {
        let table = self.builder.start_table();
        for &(slot, value) in fields {
            let slot = field_index_to_field_offset(slot);
            match value {
                Value::Byte(value) => self.builder.push_slot_always(slot, value),
                Value::Word(value) => self.builder.push_slot_always(slot, value),
                Value::Offset(offset) => self.builder.push_slot_always(slot, offset),
            }
        }
        WIPOffset::<TableFinishedWIPOffset>::as_union_value(self.builder.end_table(table))
    }

    fn tables(&mut self, tables: &[Offset]) -> Value {
        let vector: WIPOffset<flatbuffers::Vector<ForwardsUOffset<_>>> = self.builder.create_vector(tables);
        Value::Offset(vector.as_union_value())
    }

    fn integers(&mut self, values: &[i32]) -> Value {
        Value::Offset(self.builder.create_vector(values).as_union_value())
    }

    fn text(&mut self, text: &str) -> Value {
        Value::Offset(self.builder.create_string(text).as_union_value())
    }

    fn code(&mut self, code: i32, version: u32) -> Offset {
        use schema::operator_code::*;
        let small = code.min(i8::MAX.into()) as u8;
        self.table(&[
            (CODE, Value::Word(code as u32)),
            (VERSION, Value::Word(version)),
            (SMALL_CODE, Value::Byte(small)),
        ])
    }

    fn signature(&mut self, key: &str, subgraph: &Subgraph, index: usize) -> Offset {
        use schema::{signature::*, tensor_map};
        let mut ends = |indices: &[i32]| {
            let entry = |&index: &i32| {
                let name = self.text(&subgraph.tensors[index as usize].name);
                self.table(&[(tensor_map::NAME, name), (tensor_map::TENSOR, Value::Word(index as u32))])
            };
            let entries: Vec<Offset> = indices.iter().map(entry).collect();
            self.tables(&entries)
        };
        let (inputs, outputs) = (ends(&subgraph.inputs), ends(&subgraph.outputs));
        let key = self.text(key);
        self.table(&[(INPUTS, inputs), (OUTPUTS, outputs), (KEY, key), (SUBGRAPH, Value::Word(index as u32))])
    }

    fn subgraph(&mut self, subgraph: &Subgraph) -> Result<Offset> {
        use schema::subgraph::*;
        let tensors: Vec<Offset> = subgraph.tensors.iter().map(|slot| self.tensor(slot)).collect();
        let operators: Vec<Offset> = subgraph
            .operators
            .iter()
            .map(|operator| self.operator(operator, subgraph))
            .collect::<Result<_>>()?;
        let fields = [
            (TENSORS, self.tables(&tensors)),
            (INPUTS, self.integers(&subgraph.inputs)),
            (OUTPUTS, self.integers(&subgraph.outputs)),
            (OPERATORS, self.tables(&operators)),
            (NAME, self.text(&subgraph.name)),
        ];
        Ok(self.table(&fields))
    }

    fn tensor(&mut self, slot: &Slot) -> Offset {
        use schema::tensor::*;
        let dims = slot.ty.dims().iter();
        let initial = |&dim: &Dim| {
            dim.constant()
                .unwrap_or_else(|| size_for(dim, self.symbol_size).unwrap_or(1).clamp(1, i32::MAX.into()))
                as i32
        };
        let shape: Vec<i32> = dims.clone().map(initial).collect();
        let mut fields = vec![(SHAPE, self.integers(&shape)), (NAME, self.text(&slot.name))];
        if !slot.ty.is_static() {
            let signature: Vec<i32> = dims.map(|dim| dim.constant().unwrap_or(-1) as i32).collect();
            fields.push((SHAPE_SIGNATURE, self.integers(&signature)));
        }
        fields.extend(
            slot.ty
                .quant()
                .map(|quant| (QUANTIZATION, Value::Offset(self.quantization(quant, slot, &shape)))),
        );
        let code = schema::stored_type(&slot.ty).0 as u8;
        fields.extend([
            (BUFFER, Value::Word(slot.buffer)),
            (TYPE, Value::Byte(code)),
            (HAS_RANK, Value::Byte(1)),
        ]);
        self.table(&fields)
    }

    fn quantization(&mut self, quant: &Quant, slot: &Slot, shape: &[i32]) -> Offset {
        use schema::{blockwise_quantization::*, quantization::*};
        let Grain::Blocks(blocks) = &quant.grain else {
            let scales = Value::Offset(self.builder.create_vector(&quant.scales).as_union_value());
            let zero_points = Value::Offset(self.builder.create_vector(&quant.zero_points).as_union_value());
            let mut fields = vec![(SCALE, scales), (ZERO_POINT, zero_points)];
            if let Grain::Axis(axis @ 1..) = quant.grain {
                fields.push((QUANTIZED_DIMENSION, Value::Word(axis as u32)));
            }
            return self.table(&fields);
        };
        let mut sizes = shape.to_vec();
        blocks.iter().for_each(|&(axis, size)| sizes[axis] = size as i32);
        let [scales, zero_points] = slot.blocks.map(|index| Value::Word(index as u32));
        let size = match sizes.split_last() {
            Some((&last, others)) if others.iter().all(|&size| size == 1) => {
                (BLOCK_SIZE, Value::Word(last as u32))
            }
            _ => (BLOCK_SHAPE, self.integers(&sizes)),
        };
        let details = self.table(&[(SCALES, scales), (ZERO_POINTS, zero_points), size]);
        self.table(&[(DETAILS, Value::Offset(details)), (DETAILS_TYPE, Value::Byte(schema::BLOCKWISE))])
    }

    fn operator(&mut self, operator: &Operator, subgraph: &Subgraph) -> Result<Offset> {
        use schema::operator::*;
        let name = schema::operator_name(operator.op.name());
        let code = schema::case_value("BuiltinOperator", &name);
        let code = (
            code.ok_or_else(|| Error::internal(format!("the schema has no operator {name}")))?,
            operator.version,
        );
        let index = self.codes.iter().position(|&known| known == code).unwrap_or_else(|| {
            self.codes.push(code);
            self.codes.len() - 1
        });
        let mut fields = vec![
            (CODE_INDEX, Value::Word(index as u32)),
            (INPUTS, self.integers(&operator.inputs)),
            (OUTPUTS, self.integers(&operator.outputs)),
        ];
        let mut attrs = operator.op.attrs();
        let types: Vec<_> =
            operator.inputs.iter().map(|&input| &subgraph.tensors[input as usize].ty).collect();
        if schema::is_hybrid(&operator.op, &types) {
            attrs.push(schema::ASYMMETRIC, stepdown_ir::Attr::Bool(true));
        }
        let options = schema::options(&name);
        let is_stored =
            |key: &str| options.is_some_and(|options| options.fields.iter().any(|field| field.name == key));
        if let Some((key, _)) = attrs.0.iter().find(|(key, _)| !is_stored(key)) {
            return Err(Error::internal(format!("the schema has no option `{key}` for {name}")));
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
            if field.kind == Kind::Subgraph {
                fields.extend(subgraphs.next().map(|&index| (field.slot, Value::Word(index as u32))));
            } else if attrs.get(field.name).is_some() {
                let value = option(field, attrs);
                let unfit = || {
                    Error::unsupported(format!("the option `{}` is too large for a .tflite file", field.name))
                };
                fields.push((field.slot, value.ok_or_else(unfit)?));
            }
        }
        Ok(self.table(&fields))
    }
}

fn option(field: &Field, attrs: &Attrs) -> Option<Value> {
    let attr = attrs.get(field.name)?;
    Some(match field.kind {
        Kind::Bool | Kind::I8 => Value::Byte(i8::try_from(attr.as_int()?).ok()? as u8),
        Kind::I32 => Value::Word(i32::try_from(attr.as_int()?).ok()? as u32),
        Kind::F32 => Value::Word((attrs.read::<Real>(field.name).ok()?.0 as f32).to_bits()),
        Kind::Elem => Value::Byte(schema::type_code(Elem::from_name(attr.as_str()?)?) as u8),
        Kind::Enum(name) => Value::Byte(schema::case_value(name, attr.as_str()?)? as u8),
        Kind::List | Kind::Subgraph => return None,
    })
}
