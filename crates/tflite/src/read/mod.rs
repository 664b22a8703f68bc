//! The reader. Weights stay ranges of the file; what the op table lacks is kept opaque.

mod operator;
mod quant;
mod tensor;

use crate::schema::{self, DEFAULT_SIGNATURE};
use std::sync::Arc;
use stepdown_flat::{Buffer, Table};
use stepdown_ir::{Attrs, Body, Builder, Error, Function, Graph, Place, Result, Source, Value};

/// Constants up to this many bytes are read at once, so that rules can see their values.
pub const INLINE_BYTES: u64 = 4096;

/// Whether a file that starts with `start` is a `.tflite`.
pub fn is_tflite(start: &[u8]) -> bool {
    start.get(4..8) == Some(schema::IDENTIFIER.as_bytes())
}

struct Reader<'b> {
    source: &'b Arc<dyn Source>,
    file: &'b Buffer<'b>,
    codes: Vec<Table<'b>>,
    buffers: Vec<Table<'b>>,
    subgraphs: Vec<Table<'b>>,
    builder: Builder<'static>,
}

/// The tensors of one subgraph, with the value that each holds so far.
struct Scope<'b> {
    tensors: Vec<Table<'b>>,
    values: Vec<Option<Value>>,
}

fn entry<T: Copy>(list: &[T], index: impl Into<i64>, what: &str) -> Result<T> {
    let index = index.into();
    let found = usize::try_from(index).ok().and_then(|index| list.get(index));
    found
        .copied()
        .ok_or_else(|| Error::input(format!("the file refers to {what} {index}, but has {}", list.len())))
}

/// Each signature is a function, and `serving_default` is `main`. So is subgraph 0 of a file without any.
pub fn read(source: Arc<dyn Source>) -> Result<Graph> {
    use schema::model::*;
    let file = Buffer::new(&*source);
    let model = file.root()?;
    let mut reader = Reader {
        source: &source,
        file: &file,
        codes: model.tables(OPERATOR_CODES)?,
        buffers: model.tables(BUFFERS)?,
        subgraphs: model.tables(SUBGRAPHS)?,
        builder: Builder::for_new_graph(),
    };
    let signatures = model.tables(SIGNATURES)?;
    if signatures.is_empty() {
        reader.function(None)?;
    }
    signatures.into_iter().try_for_each(|signature| reader.function(Some(signature)))?;
    Ok(reader.builder.into_graph()?)
}

impl Reader<'_> {
    fn function(&mut self, signature: Option<Table>) -> Result<()> {
        use schema::{signature as slot, subgraph};
        let (key, index) = match signature {
            Some(signature) => (signature.text(slot::KEY)?, signature.scalar_or_zero(slot::SUBGRAPH)?),
            None => (None, 0),
        };
        let table = entry(&self.subgraphs, index, "subgraph")?;
        let tensors = table.tables(subgraph::TENSORS)?;
        let names = |ends: u16, listed: u16| -> Result<Vec<Option<Arc<str>>>> {
            let mut given = rustc_hash::FxHashMap::<i32, Vec<Option<String>>>::default();
            for map in
                signature.map(|signature| signature.tables(listed)).transpose()?.into_iter().flatten().rev()
            {
                let index = map.scalar_or_zero(schema::tensor_map::TENSOR)?;
                given.entry(index).or_default().push(map.text(schema::tensor_map::NAME)?);
            }
            let name = |index: i32| match given.get_mut(&index).and_then(Vec::pop) {
                Some(name) => Ok(name),
                None => Ok(entry(&tensors, index, "tensor")?.text(schema::tensor::NAME)?),
            };
            let names = table.values(ends)?.into_iter().map(name).collect::<Result<Vec<_>>>()?;
            Ok(names.into_iter().map(|name| name.filter(|name| !name.is_empty()).map(Arc::from)).collect())
        };
        let (input_names, output_names) =
            (names(subgraph::INPUTS, slot::INPUTS)?, names(subgraph::OUTPUTS, slot::OUTPUTS)?);
        let name = key.as_deref().filter(|&key| key != DEFAULT_SIGNATURE).unwrap_or("main").into();
        let (region, input_attrs) = (self.subgraph(index)?.region, vec![Attrs::default(); input_names.len()]);
        self.builder.add_function(Function {
            name,
            public: true,
            region,
            input_names,
            output_names,
            input_attrs,
        });
        Ok(())
    }

    fn subgraph(&mut self, index: i32) -> Result<Body> {
        use schema::subgraph::*;
        let table = entry(&self.subgraphs, index, "subgraph")?;
        let tensors = table.tables(TENSORS)?;
        let mut scope = Scope { values: vec![None; tensors.len()], tensors };
        let inputs = table.values(INPUTS)?;
        let params = self.builder.open_region(&self.types(&inputs, &scope)?)?;
        scope.bind(&inputs, params);
        for operator in table.tables(OPERATORS)? {
            let place = Place::Byte { offset: operator.position };
            self.operator(operator, &mut scope).map_err(|error| error.at(place))?;
        }
        let outputs = table.values(OUTPUTS)?.into_iter().map(|index| self.value(index, &mut scope));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        self.builder.location = Arc::default();
        Ok(self.builder.close_region(&outputs)?)
    }
}
