//! Files that appear whole or not at all.

use crate::input::FileSource;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use stepdown::{Error, Output, Result, Source};
use tempfile::TempPath;

/// The temporary files, for an interrupt to remove.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Written under another name until [`PendingFile::commit`], and removed if it is dropped.
pub struct PendingFile {
    target: PathBuf,
    file: BufWriter<File>,
    /// None if the target is a stream or a device, which cannot be replaced.
    temporary: Option<TempPath>,
}

fn failure(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

/// Where `path` leads, whether or not the file is there.
pub fn resolved(path: &Path) -> PathBuf {
    let by_folder =
        || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}

pub fn is_standard_output(path: &Path) -> bool {
    matches!(path.to_str(), Some("-" | "/dev/stdout"))
}

impl PendingFile {
    pub fn create(path: &Path, is_text: bool) -> Result<PendingFile> {
        if path.is_dir() {
            return Err(
                Error::usage(format!("{} is a folder", path.display())).help("name the file to write")
            );
        }
        if is_standard_output(path) && !is_text && io::stdout().is_terminal() {
            return Err(Error::usage("the output is binary, and standard output is a terminal")
                .help("name a file to write"));
        }
        let is_stream = is_standard_output(path) || path.exists() && !path.is_file();
        let target = if is_stream { path.to_owned() } else { resolved(path) };
        let created = match is_stream {
            true => tempfile::tempfile().map(|file| (file, None)),
            false => beside(&target).map(|(file, temporary)| (file, Some(temporary))),
        };
        let (file, temporary) = created.map_err(|error| failure(path, error))?;
        Ok(PendingFile { target, file: BufWriter::with_capacity(1 << 16, file), temporary })
    }

    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        let mut file = self.file.get_ref();
        let done = match self.temporary {
            Some(temporary) => temporary.persist(&self.target).map_err(|failed| failed.error),
            None => file.rewind().and_then(|()| {
                let mut stream: Box<dyn Write> = match is_standard_output(&self.target) {
                    true => Box::new(io::stdout().lock()),
                    false => Box::new(File::create(&self.target)?),
                };
                io::copy(&mut file, &mut stream).and_then(|_| stream.flush())
            }),
        };
        Ok(done.map_err(|error| failure(&self.target, error))?)
    }
}

/// In the target's folder, because only there is a rename atomic.
fn beside(target: &Path) -> io::Result<(File, TempPath)> {
    clean_up_on_interrupt()?;
    let existing = fs::metadata(target).ok().map(|metadata| metadata.permissions());
    if existing.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut unfinished = UNFINISHED.lock().expect("no holder panics");
    let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    let (file, temporary) =
        tempfile::Builder::new().prefix(".stepdown-").make_in(folder, create)?.into_parts();
    unfinished.push(temporary.to_path_buf());
    existing.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    Ok((file, temporary))
}

#[cfg(unix)]
fn remove_all(paths: &[PathBuf]) {
    paths.iter().for_each(|path| _ = fs::remove_file(path));
}

/// For a process that ends without unwinding, perhaps while it holds the list.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn remove_unfinished() {
    UNFINISHED.try_lock().iter().for_each(|paths| remove_all(paths));
}

#[cfg(unix)]
fn clean_up_on_interrupt() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    if !UNFINISHED.lock().expect("no holder panics").is_empty() {
        return Ok(());
    }
    // Once the signal for a file that grows too large is caught, the write fails like any other.
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM, SIGXFSZ])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            // A file that is being created is listed first.
            let unfinished = UNFINISHED.lock().expect("no holder panics");
            remove_all(&unfinished);
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn clean_up_on_interrupt() -> io::Result<()> {
    Ok(())
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| failure(&self.target, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|error| failure(&self.target, error))
    }
}

impl Output for PendingFile {
    /// Otherwise ext4 places the blocks, and waits for the disk, as the file replaces an older one.
    #[cfg(target_os = "linux")]
    fn reserve(&mut self, bytes: u64) {
        _ = rustix::fs::fallocate(self.file.get_ref(), rustix::fs::FallocateFlags::KEEP_SIZE, 0, bytes);
    }

    fn read_back(&mut self) -> Result<Arc<dyn Source>> {
        self.flush()?;
        Ok(Arc::new(FileSource::new(self.file.get_ref().try_clone()?)?))
    }
}
