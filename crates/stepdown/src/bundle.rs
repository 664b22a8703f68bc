//! An ONNX model or a SavedModel among the files of a folder, an archive or a selection, with its weights.

use crate::Model;
use crate::archive::Archive;
use crate::ports::some_of;
use std::cell::RefCell;
use std::sync::Arc;
use stepdown_ir::{Error, Result, Source};

fn parts(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect()
}

/// macOS puts a `._model.onnx` of its own beside each file that it archives.
fn is_model(path: &str) -> bool {
    let name = parts(path).last().map(|name| name.to_ascii_lowercase()).unwrap_or_default();
    !name.starts_with("._") && name.ends_with(".onnx")
        || matches!(&*name, "saved_model.pb" | "saved_model.pbtxt")
}

/// The index of the one `.onnx` or `saved_model.pb` among `paths`.
pub fn model_among(paths: &[&str]) -> Result<usize> {
    let models: Vec<usize> = (0..paths.len()).filter(|&index| is_model(paths[index])).collect();
    match models[..] {
        [only] => Ok(only),
        [] => Err(Error::input("none of the files is an .onnx or a saved_model.pb")
            .help("give a model of another format on its own")),
        _ => {
            let names = some_of(models.iter().map(|&index| paths[index]));
            Err(Error::input(format!("there are several models: {names}")).help("give one of them"))
        }
    }
}

pub fn missing_data(name: &str) -> Error {
    Error::input(format!("the model keeps its weights in `{name}`, which is missing"))
        .help("give the model together with that file")
}

fn open_among(paths: &[&str], open: &dyn Fn(usize) -> Result<Arc<dyn Source>>) -> Result<Model> {
    let model = model_among(paths)?;
    let paths: Vec<Vec<&str>> = paths.iter().map(|path| parts(path)).collect();
    let folder = &paths[model][..paths[model].len() - 1];
    let sibling = |name: &str| {
        let wanted = [folder, &parts(name)].concat();
        // A selection of files has no folders.
        let loose = || {
            paths.iter().position(|path| folder.is_empty() && path.len() == 1 && path.last() == wanted.last())
        };
        open(paths.iter().position(|path| *path == wanted).or_else(loose).ok_or_else(|| missing_data(name))?)
    };
    Model::open_file(open(model)?, &sibling)
}

impl Model {
    /// Opens the one `.onnx` or `saved_model.pb` among `files`, which are paths with their contents. The others may hold its data.
    pub fn open_files(files: &[(String, Arc<dyn Source>)]) -> Result<Model> {
        let paths: Vec<&str> = files.iter().map(|(path, _)| path.as_str()).collect();
        open_among(&paths, &|index| Ok(files[index].1.clone()))
    }
}

pub fn open_zip(source: Arc<dyn Source>) -> Result<Model> {
    let archive = RefCell::new(Archive::open(source)?);
    let names = archive.borrow().names.clone();
    let paths: Vec<&str> = names.iter().map(String::as_str).collect();
    if !paths.iter().any(|path| is_model(path)) {
        return Err(crate::format::other_archive(&paths));
    }
    open_among(&paths, &|index| archive.borrow_mut().file(index))
}
