//! The FlatBuffer.

use super::file::{Model, Signature, Slot, Subgraph};
use crate::{carried, schema};
use flatbuffers::{
    FlatBufferBuilder, ForwardsUOffset, TableFinishedWIPOffset, UnionWIPOffset, WIPOffset,
    field_index_to_field_offset,
};
use stepdown_ir::{Attr, Attrs, Dim, Error, Grain, Quant, Result, Tensor};

pub type Offset = WIPOffset<UnionWIPOffset>;

#[derive(Clone, Copy)]
pub enum Value {
    Byte(u8),
    /// Any scalar of 32 bits.
    Word(u32),
    Long(i64),
    Offset(Offset),
}

pub struct Encoder {
    builder: FlatBufferBuilder<'static>,
    /// The code, the custom name and the version of each kind of operator, in order of first use.
    pub codes: Vec<(i32, Option<String>, u32)>,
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
    let signatures: Vec<Offset> =
        model.signatures.iter().map(|signature| encoder.signature(signature)).collect();
    let codes: Vec<Offset> = encoder.codes.clone().into_iter().map(|code| encoder.code(code)).collect();
    let entry = |(name, buffer): &(std::sync::Arc<str>, u32)| {
        let name = encoder.text(name);
        encoder.table(&[(schema::metadata::NAME, name), (schema::metadata::BUFFER, Value::Word(*buffer))])
    };
    let metadata: Vec<Offset> = model.metadata.iter().map(entry).collect();
    let fields = [
        (VERSION, Value::Word(3)),
        (OPERATOR_CODES, encoder.tables(&codes)),
        (SUBGRAPHS, encoder.tables(&subgraphs)),
        (DESCRIPTION, encoder.text(&model.description)),
        (BUFFERS, encoder.tables(&buffers)),
        (METADATA, encoder.tables(&metadata)),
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
    pub fn table(&mut self, fields: &[(u16, Value)]) -> Offset {
        let table = self.builder.start_table();
        for &(slot, value) in fields {
            let slot = field_index_to_field_offset(slot);
            match value {
                Value::Byte(value) => self.builder.push_slot_always(slot, value),
                Value::Word(value) => self.builder.push_slot_always(slot, value),
                Value::Long(value) => self.builder.push_slot_always(slot, value),
                Value::Offset(offset) => self.builder.push_slot_always(slot, offset),
            }
        }
        WIPOffset::<TableFinishedWIPOffset>::as_union_value(self.builder.end_table(table))
    }

    fn tables(&mut self, tables: &[Offset]) -> Value {
        let vector: WIPOffset<flatbuffers::Vector<ForwardsUOffset<_>>> = self.builder.create_vector(tables);
        Value::Offset(vector.as_union_value())
    }

    pub fn integers(&mut self, values: &[i32]) -> Value {
        Value::Offset(self.builder.create_vector(values).as_union_value())
    }

    pub fn vector(&mut self, tensor: &Tensor) -> Value {
        Value::Offset(match tensor.elem().size() {
            1 => self.builder.create_vector(tensor.data::<u8>()).as_union_value(),
            2 => self.builder.create_vector(tensor.data::<u16>()).as_union_value(),
            4 => self.builder.create_vector(tensor.data::<u32>()).as_union_value(),
            _ => self.builder.create_vector(tensor.data::<u64>()).as_union_value(),
        })
    }

    pub fn text(&mut self, text: &str) -> Value {
        Value::Offset(self.builder.create_string(text).as_union_value())
    }

    fn code(&mut self, (code, custom, version): (i32, Option<String>, u32)) -> Offset {
        use schema::operator_code::*;
        let mut fields = Vec::from_iter(custom.map(|name| (CUSTOM_NAME, self.text(&name))));
        let small = Value::Byte(code.min(i8::MAX.into()) as u8);
        fields.extend([
            (CODE, Value::Word(code as u32)),
            (VERSION, Value::Word(version)),
            (SMALL_CODE, small),
        ]);
        self.table(&fields)
    }

    fn signature(&mut self, signature: &Signature) -> Offset {
        use schema::{signature::*, tensor_map};
        let mut ends = |ports: &[(String, i32)]| {
            let entry = |(name, index): &(String, i32)| {
                let name = self.text(name);
                self.table(&[(tensor_map::NAME, name), (tensor_map::TENSOR, Value::Word(*index as u32))])
            };
            let entries: Vec<Offset> = ports.iter().map(entry).collect();
            self.tables(&entries)
        };
        let (inputs, outputs) = (ends(&signature.inputs), ends(&signature.outputs));
        let (key, subgraph) = (self.text(&signature.key), Value::Word(signature.subgraph as u32));
        self.table(&[(INPUTS, inputs), (OUTPUTS, outputs), (KEY, key), (SUBGRAPH, subgraph)])
    }

    fn subgraph(&mut self, subgraph: &Subgraph) -> Result<Offset> {
        use schema::subgraph::*;
        let tensors: Vec<Offset> =
            subgraph.tensors.iter().map(|slot| self.tensor(slot)).collect::<Result<_>>()?;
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

    fn tensor(&mut self, slot: &Slot) -> Result<Offset> {
        use schema::tensor::*;
        let dims = slot.ty.dims().iter();
        let initial = |&dim: &Dim| {
            dim.constant()
                .unwrap_or_else(|| size_for(dim, self.symbol_size).unwrap_or(1).clamp(1, i32::MAX.into()))
                as i32
        };
        let mut shape: Vec<i32> = dims.clone().map(initial).collect();
        for (axis, &size) in slot.first_shape.iter().flatten().enumerate() {
            shape[axis] = slot.ty.dim(axis).constant().unwrap_or(size) as i32;
        }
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
        if let Some(attrs) = &slot.sparsity {
            fields.push((SPARSITY, self.sparsity(attrs)?));
        }
        fields.extend(slot.is_variable.then_some((IS_VARIABLE, Value::Byte(1))));
        fields.extend([
            (BUFFER, Value::Word(slot.buffer)),
            (TYPE, Value::Byte(slot.code as u8)),
            (HAS_RANK, Value::Byte(1)),
        ]);
        Ok(self.table(&fields))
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

    fn sparsity(&mut self, attrs: &Attrs) -> Result<Value> {
        use schema::{dimension_metadata::*, sparsity::*};
        let malformed =
            || Error::input("the `dims` of a sparse constant must be sizes, or pairs of index vectors");
        let mut dims = Vec::new();
        for dim in carried::list(attrs, "dims") {
            let Attr::List(vectors) = dim else {
                dims.push(
                    self.table(&[(DENSE_SIZE, Value::Word(dim.as_int().ok_or_else(malformed)? as u32))]),
                );
                continue;
            };
            let mut fields = vec![(FORMAT, Value::Byte(1))];
            for (slot, vector) in [ARRAY_SEGMENTS_TYPE, ARRAY_INDICES_TYPE].into_iter().zip(vectors) {
                let Attr::Tensor(vector) = vector else { return Err(malformed()) };
                let tag = schema::INDEX_TYPES
                    .iter()
                    .position(|&elem| elem == vector.elem())
                    .ok_or_else(malformed)?;
                let values = self.vector(&vector.read()?);
                fields.extend([
                    (slot + 1, Value::Offset(self.table(&[(0, values)]))),
                    (slot, Value::Byte(tag as u8 + 1)),
                ]);
            }
            dims.push(self.table(&fields));
        }
        let mut fields = vec![(DIM_METADATA, self.tables(&dims))];
        for (slot, name) in [(TRAVERSAL_ORDER, "traversal_order"), (BLOCK_MAP, "block_map")] {
            let axes: Vec<i32> = attrs.read::<Vec<i64>>(name)?.into_iter().map(|axis| axis as i32).collect();
            fields.push((slot, self.integers(&axes)));
        }
        Ok(Value::Offset(self.table(&fields)))
    }
}
