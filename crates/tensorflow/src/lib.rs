//! Reads TensorFlow's SavedModels and GraphDefs, in binary and as text. Nothing is lowered here.
//!
//! Each node becomes an opaque op, named and typed as in MLIR's `tf` and `tf_executor` dialects. Constants
//! and restored variables become `stablehlo.constant`. A function is written out at each call, and
//! is a region of any other op that names it. Control edges are kept only beside TensorFlow 1's
//! `Switch`, as further operands and results. Sizes in result types are only what the file says.

mod checkpoint;
mod import;
mod nodes;
mod proto;
mod signatures;
mod tensors;
mod variables;

use nodes::{Library, Scope};
use proto::{graph, meta, saved_model};
use std::sync::Arc;
use stepdown_ir::{Error, Graph, Place, Result, Siblings, Source};
use stepdown_protobuf::{Message, Reader};

/// The text form is read whole.
const MAX_TEXT_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Container {
    /// If not, it is a GraphDef.
    pub is_saved_model: bool,
    pub is_text: bool,
}

impl Container {
    /// Tells the container from the first bytes of a file.
    pub fn of(start: &[u8]) -> Option<Container> {
        /// What follows a key of one byte and a length.
        fn content(bytes: &[u8], key: u8) -> Option<&[u8]> {
            let rest = bytes.strip_prefix(&[key])?;
            rest.get(1 + rest.iter().position(|&byte| byte < 0x80)?..)
        }
        let container = |is_saved_model, is_text| Some(Container { is_saved_model, is_text });
        let meta_graph = start.strip_prefix(b"\x08\x01").and_then(|rest| content(rest, 0x12));
        if let Some([0x0a | 0x12, ..]) = meta_graph {
            return container(true, false);
        }
        // A node begins with its name, and then its op.
        let name = content(start, 0x0a).and_then(|node| content(node, 0x0a)).unwrap_or_default();
        if name.first() != Some(&0x12) && name.iter().find(|byte| !byte.is_ascii_graphic()) == Some(&0x12) {
            return container(false, false);
        }
        let text = String::from_utf8_lossy(start);
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let line = lines.find(|line| !line.is_empty() && !line.starts_with('#'))?;
        match line.split(['{', '<', ':']).next()?.trim() {
            "saved_model_schema_version" | "meta_graphs" => container(true, true),
            "node" | "library" | "versions" => container(false, true),
            _ => None,
        }
    }
}

/// The model in binary, and for a text, the place that each of its messages came from.
struct File {
    source: Arc<dyn Source>,
    origins: Option<Vec<(u64, Place)>>,
}

impl File {
    fn of_text(source: &dyn Source, is_saved_model: bool) -> Result<File> {
        if source.size() > MAX_TEXT_BYTES {
            return Err(Error::input("the text passes the limit of 1 GiB").help("save the graph in binary"));
        }
        let text = source.first(MAX_TEXT_BYTES)?;
        let (mut line, mut line_start, mut seen) = (1, 0, 0);
        let mut place = |offset: u64| {
            for (at, _) in
                (seen..).zip(&text[seen as usize..offset as usize]).filter(|(_, byte)| **byte == b'\n')
            {
                (line, line_start) = (line + 1, at + 1);
            }
            seen = offset;
            Place::Text { line, column: (offset - line_start + 1) as u32, offset }
        };
        let fields = if is_saved_model { proto::SAVED_MODEL } else { proto::GRAPH };
        let binary = stepdown_protobuf::text::transcode(&text, fields, tensors::type_number)
            .map_err(|error| Error::input(error.message).at(place(error.offset)))?;
        let origins = binary.origins.into_iter().map(|(offset, origin)| (offset, place(origin))).collect();
        Ok(File { source: Arc::new(binary.bytes), origins: Some(origins) })
    }

    fn place(&self, offset: u64) -> Place {
        let before =
            self.origins.as_ref().and_then(|all| all[..all.partition_point(|&(at, _)| at <= offset)].last());
        before.map_or(Place::Byte { offset }, |&(_, place)| place)
    }
}

pub fn read(source: Arc<dyn Source>, container: Container, siblings: Siblings) -> Result<Graph> {
    let file = match container.is_text {
        true => File::of_text(&*source, container.is_saved_model)?,
        false => File { source, origins: None },
    };
    read_file(&file, container.is_saved_model, siblings).map_err(|mut error| {
        for place in error.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.location.place.as_mut())
        {
            if let Place::Byte { offset } = *place {
                *place = file.place(offset);
            }
        }
        error
    })
}

/// The graph of a SavedModel that is tagged for serving, and for nothing else if there is a choice.
fn serving_graph<'r>(model: &Message<'r>) -> Result<Message<'r>> {
    let mut tagged = Vec::new();
    for each in model.messages(saved_model::GRAPHS) {
        let each = each?;
        let tags =
            each.message(meta::INFO)?.map(|info| info.texts(meta::TAGS)).transpose()?.unwrap_or_default();
        tagged.push(((!tags.iter().any(|tag| tag == "serve"), tags.len()), each));
    }
    let best = tagged.into_iter().min_by_key(|(rank, _)| *rank);
    Ok(best.ok_or_else(|| model.invalid("the SavedModel holds no graph"))?.1)
}

fn read_file(file: &File, is_saved_model: bool, siblings: Siblings) -> Result<Graph> {
    let reader = Reader::new(&*file.source, "the TensorFlow file");
    let (mut message, mut saved) = (reader.root()?, None);
    if is_saved_model {
        let served = saved.insert(serving_graph(&message)?);
        message =
            served.message(meta::GRAPH)?.ok_or_else(|| served.invalid("the SavedModel holds no graph"))?;
    }
    let (mut graph, library) = (Scope::read(&message, graph::NODES, Vec::new())?, Library::of(&message)?);
    let (signatures, restore) = match &saved {
        Some(saved) => {
            let restore = saved.message(meta::SAVER)?.map(|saver| saver.text(meta::RESTORE)).transpose()?;
            (
                signatures::of_saved_model(saved, &mut graph, &library)?,
                restore.and_then(|name| graph.index_of(graph.read_edge(&name)?)),
            )
        }
        None => (vec![signatures::of_graph(&mut graph)?], None),
    };
    let variables = variables::Variables::find(&graph, &library, restore, siblings)?;
    let mut importer = import::Importer::new(file, &library, variables);
    signatures.into_iter().try_for_each(|signature| importer.signature(&graph, &message, signature))?;
    Ok(importer.builder.into_graph()?)
}
