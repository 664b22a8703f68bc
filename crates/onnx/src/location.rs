//! A node's layer path and source line, from its name and from what PyTorch's exporter notes.

use crate::proto::{entry, node};
use stepdown_ir::{Location, Place, Result, SourceLine};
use stepdown_protobuf::Message;

pub fn of_node(message: &Message) -> Result<Location> {
    let name = message.text(node::NAME)?;
    let (mut path, mut source) = (name.trim_matches('/').to_owned(), None);
    for note in message.messages(node::METADATA) {
        let note = note?;
        match note.text(entry::KEY)?.as_str() {
            "pkg.torch.onnx.name_scopes" => path = module_path(&note.text(entry::VALUE)?),
            "pkg.torch.onnx.stack_trace" => source = innermost_line(&note.text(entry::VALUE)?),
            _ => {}
        }
    }
    let path = (!path.is_empty()).then(|| path.into());
    Ok(Location { path, source, place: Some(Place::Byte { offset: message.offset }) })
}

/// `['', 'encoder', 'encoder.layer.0', 'add']` is `encoder/layer.0/add`.
fn module_path(scopes: &str) -> String {
    let scopes: Vec<&str> = scopes.split('\'').skip(1).step_by(2).collect();
    let own_part = |pair: &[&'_ str]| {
        pair[1].strip_prefix(pair[0]).and_then(|rest| rest.strip_prefix('.')).unwrap_or(pair[1]).to_owned()
    };
    scopes.windows(2).map(own_part).collect::<Vec<_>>().join("/")
}

/// The last frame of a Python traceback that is not inside PyTorch itself.
fn innermost_line(trace: &str) -> Option<SourceLine> {
    let frames = trace.split("File \"").filter_map(|frame| frame.split_once("\", line "));
    let (file, rest) = frames.filter(|(file, _)| !file.replace('\\', "/").contains("/torch/nn/")).last()?;
    let line = rest.split(',').next()?.parse().ok()?;
    Some(SourceLine { file: file.rsplit(['/', '\\']).next()?.into(), line, column: 0 })
}
