//! Reading images between their pixels.

use super::prelude::*;

/// The whole positions around a point along one axis, each with its weight.
pub type Taps<'e> = Vec<(Val<'e>, Val<'e>)>;

pub fn linear_taps(position: Val) -> Taps {
    let (low, beyond) = (position.floor(), position - position.floor());
    vec![(low, beyond.number(1) - beyond), (low + 1, beyond)]
}

/// The weighted pixels of `images`, [batch, axes…, channels], at every combination of one tap per
/// axis. The taps and `batch` broadcast to one shape, to which the results add the channels.
pub fn weighted_pixels<'e>(images: Val<'e>, batch: Val<'e>, axes: Vec<Taps<'e>>) -> Vec<Val<'e>> {
    let (edit, last) = (images.edit, images.rank() - 1);
    let pixels = images.reshape([product(&images.dims()[..last]), images.dim(last)]);
    let combinations =
        axes.iter().enumerate().fold(vec![(batch, edit.scalar(Elem::F32, 1))], |outer, (axis, taps)| {
            let size = edit.size(images.dim(axis + 1));
            let within =
                |&(at, weight): &(Val<'e>, Val<'e>)| (at.convert(Elem::I32).max(0).min(size - 1), weight);
            let taps: Taps = taps.iter().map(within).collect();
            outer
                .iter()
                .flat_map(|&(row, weight)| taps.iter().map(move |&(at, own)| (row * size + at, weight * own)))
                .collect()
        });
    combinations
        .into_iter()
        .map(|(row, weight)| pixels.gather(0, row) * weight.unsqueeze(weight.rank()).convert(images.elem()))
        .collect()
}

pub fn total(terms: Vec<Val>) -> Result<Val, Skip> {
    terms.into_iter().reduce(|a, b| a + b).matched()
}

/// The weight of a sample at `distance`, for cubic interpolation with the parameter `a`.
pub fn cubic_weight(distance: Val, a: f64) -> Val {
    let near = (distance * (a + 2.0) - (a + 3.0)) * distance * distance + 1;
    let far = ((distance * a - 5.0 * a) * distance + 8.0 * a) * distance - 4.0 * a;
    far.except(distance.le(1), near).except(distance.ge(2), 0)
}
