//! Signatures, and the subgraphs that no operator refers to.

use super::{Reader, entry, options, tensor};
use crate::carried::VARIABLE;
use crate::schema::{self, DEFAULT_SIGNATURE, signature, subgraph, tensor_map};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use stepdown_flat::Table;
use stepdown_ir::{Attr, Attrs, Elem, Function, Result, Sorting};

/// The inputs or the outputs of a function.
#[derive(Default)]
struct Ports {
    names: Vec<Option<Arc<str>>>,
    marks: Vec<Attrs>,
    /// What the writer needs to give each tensor and its place in the signature back.
    records: Vec<Attr>,
}

impl Reader<'_> {
    /// Adds all functions, and gives the value of [`crate::carried::ENTRIES`].
    pub fn functions(&mut self, signatures: Vec<Table>) -> Result<Attrs> {
        let locate = |table: Table<'_>| table.scalar_or_zero::<i32>(signature::SUBGRAPH);
        let mut listed = Vec::new();
        for table in signatures {
            listed.push((locate(table)?, table.text(signature::KEY)?, Some(table)));
        }
        if listed.iter().all(|&(index, ..)| index != 0) {
            listed.push((0, None, None));
        }
        listed.order_by_key(|&(index, ..)| index);

        let (mut entries, mut names) = (Attrs::default(), FxHashSet::default());
        let mut unique = |name: &str| {
            let mut name = name.to_owned();
            while !names.insert(name.clone()) {
                name += &format!("_{}", names.len());
            }
            Arc::<str>::from(name)
        };
        for (index, key, table) in listed {
            let name = unique(key.as_deref().filter(|&key| key != DEFAULT_SIGNATURE).unwrap_or("main"));
            let mut record = self.function(name.clone(), index, table, true)?;
            record.0.extend(key.map(|key| ("signature".into(), Attr::Text(key.into()))));
            entries.push(name, Attr::Dict(record));
        }
        for index in 0..self.subgraphs.len() {
            if !self.is_read[index] {
                self.function(unique(&format!("subgraph_{index}")), index as i32, None, false)?;
            }
        }
        Ok(entries)
    }

    fn function(
        &mut self,
        name: Arc<str>,
        index: i32,
        signature: Option<Table>,
        public: bool,
    ) -> Result<Attrs> {
        let table = entry(&self.subgraphs, index, "subgraph")?;
        let tensors = table.tables(subgraph::TENSORS)?;
        let listed = |slot| signature.map_or(Ok(Vec::new()), |signature| signature.tables(slot));
        let inputs = ports(&tensors, table.values(subgraph::INPUTS)?, listed(signature::INPUTS)?)?;
        let outputs = ports(&tensors, table.values(subgraph::OUTPUTS)?, listed(signature::OUTPUTS)?)?;
        let region = self.subgraph(index)?.region;
        let (input_names, output_names, input_attrs) = (inputs.names, outputs.names, inputs.marks);
        self.builder.add_function(Function {
            name,
            public,
            region,
            input_names,
            output_names,
            input_attrs,
            channels_last: Vec::new(),
        });
        Ok(Attrs(vec![
            ("inputs".into(), Attr::List(inputs.records)),
            ("outputs".into(), Attr::List(outputs.records)),
        ]))
    }
}

/// `listed` is the signature's map from names to tensors, whose order is its own.
fn ports(tensors: &[Table], indices: Vec<i32>, listed: Vec<Table>) -> Result<Ports> {
    let mut given = FxHashMap::<i32, Vec<(usize, Option<String>)>>::default();
    for (place, map) in listed.into_iter().enumerate().rev() {
        given
            .entry(map.scalar_or_zero(tensor_map::TENSOR)?)
            .or_default()
            .push((place, map.text(tensor_map::NAME)?));
    }
    let (mut ports, mut taken) = (Ports::default(), FxHashSet::default());
    for index in indices {
        let tensor = entry(tensors, index, "tensor")?;
        let (own, signed) = (tensor.text(schema::tensor::NAME)?, given.get_mut(&index).and_then(Vec::pop));
        let name = signed.as_ref().map_or(own.as_deref(), |(_, name)| name.as_deref());
        let name = name.map(Arc::<str>::from).filter(|name| !name.is_empty() && taken.insert(name.clone()));
        let mut record = Attrs::default();
        record.0.extend(name.clone().map(|name| ("name".into(), Attr::Text(name))));
        record.push("tensor", Attr::Text(own.unwrap_or_default().into()));
        record.0.extend(signed.map(|(place, _)| ("place".into(), Attr::Int(place as i64))));
        if tensor.values::<i32>(schema::tensor::SHAPE_SIGNATURE)?.contains(&-1) {
            record.push("shape", options::numbers(tensor, schema::tensor::SHAPE, Elem::I32)?);
        }
        ports
            .marks
            .push(Attrs(Vec::from_iter(tensor::is_variable(tensor)?.then(|| (VARIABLE.into(), Attr::Unit)))));
        ports.names.push(name);
        ports.records.push(Attr::Dict(record));
    }
    Ok(ports)
}
