//! Files as sources.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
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
