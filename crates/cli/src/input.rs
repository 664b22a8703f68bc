//! Files as sources.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use stepdown::{Error, Result, Source};

pub struct FileSource {
    file: File,
    size: u64,
}

impl FileSource {
    pub fn new(file: File) -> io::Result<FileSource> {
        Ok(FileSource { size: file.metadata()?.len(), file })
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    #[cfg(unix)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, buffer, offset)
    }

    #[cfg(windows)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut filled = 0;
        while filled < buffer.len() {
            match std::os::windows::fs::FileExt::seek_read(
                &self.file,
                &mut buffer[filled..],
                offset + filled as u64,
            )? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                length => filled += length,
            }
        }
        Ok(())
    }
}

/// A pipe cannot be read by range, so it goes to a temporary file first.
fn spooled(mut stream: impl Read) -> io::Result<FileSource> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    FileSource::new(file)
}

pub fn open(path: &Path) -> Result<Arc<dyn Source>> {
    if path.is_dir() {
        return Err(Error::input(format!("{} is a folder", path.display())).help("name a file in it"));
    }
    let source = match path.to_str() {
        Some("-") => spooled(io::stdin().lock()),
        _ => File::open(path)
            .and_then(|file| if path.is_file() { FileSource::new(file) } else { spooled(file) }),
    };
    Ok(Arc::new(source.map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))?))
}

/// `path`, or the one `.onnx` or `saved_model.pb` in it if it is a folder.
pub fn model_path(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let unreadable = |error| Error::input(format!("cannot read {}: {error}", path.display()));
    let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(unreadable)?;
    files.sort();
    let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
    let index = stepdown::model_among(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
    Ok(files.swap_remove(index))
}

/// The data file that `model` calls `name`. A link must not carry another file's bytes into the output.
pub fn data_path(model: &Path, name: &str) -> Result<PathBuf> {
    let folder = |file: PathBuf| file.parent()?.canonicalize().ok();
    let given = std::path::absolute(model).ok().filter(|_| model.is_file()).and_then(folder);
    let data =
        given.as_ref().and_then(|folder| folder.join(name).canonicalize().ok()).filter(|data| data.is_file());
    let data = data.ok_or_else(|| stepdown::missing_data(name))?;
    // In a download cache, the model and its data are both links into one store.
    let real = model.canonicalize().ok().and_then(folder);
    if !given.iter().any(|folder| data.starts_with(folder)) && data.parent() != real.as_deref() {
        return Err(Error::input(format!("the data file `{name}` is a link that leaves the model's folder"))
            .help("copy the file beside the model"));
    }
    Ok(data)
}
