//! The reader. Weights stay ranges of the file; what the op table lacks is kept opaque.

mod flexible;
mod function;
mod operator;
mod options;
mod quant;
mod tensor;

use crate::{archive, carried, schema};
use std::collections::BTreeMap;
use std::sync::Arc;
use stepdown_flat::{Buffer, Table};
use stepdown_ir::ops::lite::FILE_OPERATORS;
use stepdown_ir::{
    Attr, Attrs, Body, Builder, Elem, Error, Graph, Place, Result, Source, Tensor, Value, Weight,
};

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
    /// The subgraphs that have been read.
    is_read: Vec<bool>,
    /// By [`carried::key`]. None for an operator that cannot be written again.
    versions: BTreeMap<String, Option<i32>>,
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

/// Each signature is a function, and `serving_default` is `main`. So is subgraph 0 if it has no signature.
pub fn read(source: Arc<dyn Source>) -> Result<Graph> {
    use schema::model::*;
    let file = Buffer::new(&*source);
    let model = file.root()?;
    let subgraphs = model.tables(SUBGRAPHS)?;
    let mut reader = Reader {
        source: &source,
        file: &file,
        codes: model.tables(OPERATOR_CODES)?,
        buffers: model.tables(BUFFERS)?,
        is_read: vec![false; subgraphs.len()],
        subgraphs,
        versions: BTreeMap::new(),
        builder: Builder::for_new_graph(),
    };
    let entries = reader.functions(model.tables(SIGNATURES)?)?;
    let version =
        |(key, version): (&String, &Option<i32>)| Some((key.as_str().into(), Attr::Int((*version)?.into())));
    let mut attrs = Attrs::default();
    attrs.push(FILE_OPERATORS, Attr::Dict(Attrs(reader.versions.iter().filter_map(version).collect())));
    attrs.push(carried::ENTRIES, Attr::Dict(entries));
    attrs.push(carried::DESCRIPTION, Attr::Text(model.text(DESCRIPTION)?.unwrap_or_default().into()));
    attrs.push(carried::METADATA, Attr::Dict(reader.metadata(model.tables(METADATA)?)?));
    if let Some(bytes) = archive::read(&*source)? {
        attrs
            .push(carried::ARCHIVE, Attr::Tensor(Weight::dense(Tensor::new(Elem::U8, [bytes.len()], bytes))));
    }
    let mut graph = reader.builder.into_graph()?;
    graph.attrs = attrs;
    Ok(graph)
}

impl Reader<'_> {
    fn metadata(&self, entries: Vec<Table>) -> Result<Attrs> {
        use schema::metadata::*;
        let entry = |table: Table| {
            let data = self.bytes(self.buffer(table.scalar_or_zero(BUFFER)?)?)?;
            Ok((table.text(NAME)?.unwrap_or_default().into(), data))
        };
        entries.into_iter().map(entry).collect::<Result<_>>().map(Attrs)
    }

    fn subgraph(&mut self, index: i32) -> Result<Body> {
        use schema::subgraph::*;
        let table = entry(&self.subgraphs, index, "subgraph")?;
        self.is_read[index as usize] = true;
        let tensors = table.tables(TENSORS)?;
        let mut scope = Scope { values: vec![None; tensors.len()], tensors };
        let inputs = table.values(INPUTS)?;
        let params = self.builder.open_region(&self.types(&inputs, &scope)?)?;
        self.bind(&inputs, params, &mut scope)?;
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
