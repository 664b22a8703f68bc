//! Pictures as the input of a model: resized, cropped and normalised as the user states.

use std::sync::Arc;
use stepdown_ir::{Elem, Error, Result, Tensor, TensorType};

/// A picture that is decoded when it is needed, into bytes of shape `[height, width, 3]`.
#[derive(Clone)]
pub struct Picture {
    pub name: String,
    pub decode: Arc<dyn Fn() -> Result<Tensor> + Send + Sync>,
}

pub const PREPROCESS_HELP: &str = "--preprocess takes `imagenet`, a range such as `0..1` or `-1..1`, or means and \
    deviations as in `0.5,0.5,0.5/0.25,0.25,0.25`; `+bgr` and `+stretch` may follow";

/// A byte `b` becomes `(b / 255 - mean) / deviation`.
#[derive(Debug, PartialEq)]
pub struct Preprocess {
    means: [f32; 3],
    deviations: [f32; 3],
    is_bgr: bool,
    /// Whether the whole picture is squeezed into the input, instead of its middle being cut out.
    stretches: bool,
}

impl Preprocess {
    pub fn parse(text: &str) -> Result<Preprocess> {
        let lower = text.to_lowercase().replace(' ', "");
        let (numbers, flags) = lower.split_once('+').unwrap_or((&lower, ""));
        let three = |list: &str| {
            let values = list.split(',').map(|number| number.parse().ok()).collect::<Option<Vec<f32>>>()?;
            if let [value] = values[..] { Some([value; 3]) } else { values.try_into().ok() }
        };
        let range = |(low, high): (&str, &str)| {
            let (low, high): (f32, f32) = (low.parse().ok()?, high.parse().ok()?);
            Some(([-low / (high - low); 3], [1.0 / (high - low); 3]))
        };
        let found = match numbers {
            "imagenet" => Some(([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])),
            _ if numbers.contains("..") => numbers.split_once("..").and_then(range),
            _ => numbers.split_once('/').and_then(|(means, deviations)| three(means).zip(three(deviations))),
        };
        let is_sound = |(means, deviations): &([f32; 3], [f32; 3])| {
            means.iter().all(|mean| mean.is_finite())
                && deviations.iter().all(|deviation| deviation.is_normal())
                && flags.split('+').all(|flag| matches!(flag, "" | "bgr" | "stretch"))
        };
        let unknown = || Error::usage(format!("`{text}` is no preprocessing")).help(PREPROCESS_HELP);
        let (means, deviations) = found.filter(is_sound).ok_or_else(unknown)?;
        Ok(Preprocess {
            means,
            deviations,
            is_bgr: flags.contains("bgr"),
            stretches: flags.contains("stretch"),
        })
    }

    /// `picture` as a value of `ty`, which has its channels first or last, and perhaps a batch before them.
    pub fn apply(&self, picture: &Tensor, ty: &TensorType) -> Result<Tensor> {
        let (&[rows @ 1..=usize::MAX, columns @ 1..=usize::MAX, 3], Elem::U8) =
            (picture.shape(), picture.elem())
        else {
            return Err(Error::input(format!("a picture is a tensor<HxWx3xui8>, not a {}", picture.ty())));
        };
        let sizes: Vec<Option<usize>> = ty.dims().iter().map(|dim| dim.size()).collect();
        let (is_last, channels, height, width) = match sizes[sizes.len().saturating_sub(3)..] {
            [Some(height), Some(width), Some(channels @ (1 | 3))] => (true, channels, height, width),
            [Some(channels @ (1 | 3)), Some(height), Some(width)] => (false, channels, height, width),
            _ => {
                return Err(Error::input(format!(
                    "the model takes a {ty}, which is no picture of a fixed size"
                ))
                .help("fix the size with --shape, or calibrate on an .npz"));
            }
        };
        let zooms = [rows as f32 / height as f32, columns as f32 / width as f32];
        let zooms = if self.stretches { zooms } else { [zooms[0].min(zooms[1]); 2] };
        let (downs, acrosses) = (taps(rows, height, zooms[0]), taps(columns, width, zooms[1]));
        let mut values = vec![0f32; height * width * channels];
        for (y, down) in downs.iter().enumerate() {
            let mut line = vec![0f32; 3 * columns];
            for &(row, weight) in down {
                let bytes = &picture.bytes()[3 * columns * row..];
                line.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum += weight * f32::from(byte) / 255.0);
            }
            for (x, across) in acrosses.iter().enumerate() {
                let [red, green, blue] = [0, 1, 2]
                    .map(|own| across.iter().map(|&(at, weight)| weight * line[3 * at + own]).sum::<f32>());
                let pixel = match channels {
                    1 => [0.299 * red + 0.587 * green + 0.114 * blue; 3],
                    _ => {
                        if self.is_bgr {
                            [blue, green, red]
                        } else {
                            [red, green, blue]
                        }
                    }
                };
                for (channel, level) in pixel.into_iter().enumerate().take(channels) {
                    let at = if is_last {
                        (y * width + x) * channels + channel
                    } else {
                        (channel * height + y) * width + x
                    };
                    values[at] = (level - self.means[channel]) / self.deviations[channel];
                }
            }
        }
        let shape: Vec<usize> = sizes.iter().map(|size| size.unwrap_or(1)).collect();
        let batch = values.iter().cycle().take(shape.iter().product());
        let number = |&value: &f32| f64::from(if ty.elem.is_float() { value } else { value.round() });
        Ok(Tensor::from_scalars(ty.elem, &shape[..], batch.map(number)))
    }
}

/// For each of `to` pixels, those of `from` that it averages, with their weights. The middles coincide.
fn taps(from: usize, to: usize, zoom: f32) -> Vec<Vec<(usize, f32)>> {
    let reach = zoom.max(1.0);
    let pixel = |index: usize| {
        let middle = from as f32 / 2.0 + (index as f32 + 0.5 - to as f32 / 2.0) * zoom;
        let near = (middle - reach).max(0.0) as usize..from.min((middle + reach) as usize + 1);
        let weights: Vec<_> =
            near.map(|at| (at, (1.0 - (at as f32 + 0.5 - middle).abs() / reach).max(0.0))).collect();
        let total: f32 = weights.iter().map(|tap| tap.1).sum();
        weights.into_iter().map(|(at, weight)| (at, weight / total)).collect()
    };
    (0..to).map(pixel).collect()
}
