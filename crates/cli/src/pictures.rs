//! A folder of pictures, for calibration.

use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use stepdown::ir::Elem;
use stepdown::{Error, Picture, Result, Tensor};

fn decode(path: &Path) -> ImageResult<Tensor> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    let shape = [image.height() as usize, image.width() as usize, 3];
    Ok(Tensor::new(Elem::U8, shape, image.into_rgb8().into_raw()))
}

/// The PNG and JPEG files in `folder` and below, by name. Hidden ones are left out.
pub fn in_folder(folder: &Path) -> Result<Vec<Picture>> {
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let shown = walk
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'));
    let paths = shown.map(|entry| Ok(entry?.into_path())).collect::<std::io::Result<Vec<PathBuf>>>()?;
    let is_picture = |path: &PathBuf| {
        path.is_file()
            && ImageReader::open(path)
                .and_then(ImageReader::with_guessed_format)
                .is_ok_and(|reader| reader.format().is_some())
    };
    let picture = |path: PathBuf| Picture {
        name: path.display().to_string(),
        decode: Arc::new(move || {
            decode(&path).map_err(|error| Error::input(error.to_string()).help("save it as PNG or JPEG"))
        }),
    };
    let pictures: Vec<Picture> = paths.into_iter().filter(is_picture).map(picture).collect();
    if pictures.is_empty() {
        return Err(Error::input(format!("{} holds no pictures", folder.display()))
            .help("give PNG or JPEG files, or an .npz"));
    }
    Ok(pictures)
}
