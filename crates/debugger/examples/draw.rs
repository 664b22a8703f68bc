//! Draws every function of the files named, as the page would, and fails if one cannot be read or drawn.

use std::process::ExitCode;
use std::sync::Arc;
use stepdown_debugger::{Opened, PictureRequest};
use stepdown_ir::{Error, Result};

/// How many functions the file has.
fn draw(path: &str) -> Result<usize> {
    let opened = Opened::read(&[(path.into(), Arc::new(std::fs::read(path)?))])?;
    let (history, source) = (opened.history(), opened.history().view(0));
    for function in source.functions() {
        let request = PictureRequest { region: Some(function.region.0), ..PictureRequest::default() };
        let has_ops = source.region(function.region).nodes().iter().any(|node| node.is_counted());
        if history.picture(&request, &[])?.marks.is_empty() && has_ops {
            return Err(Error::internal(format!("the picture of @{} is empty", function.name)));
        }
    }
    Ok(source.functions().count())
}

fn main() -> ExitCode {
    let (mut drawn, mut status) = (0, ExitCode::SUCCESS);
    for path in std::env::args().skip(1) {
        match draw(&path) {
            Ok(count) => drawn += count,
            Err(error) => {
                eprintln!("{path}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    println!("{drawn} functions are read and drawn");
    status
}
