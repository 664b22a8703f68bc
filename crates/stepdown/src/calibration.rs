//! Calibration data: arrays or pictures, cut into samples that fit the model.

use crate::pictures::{PREPROCESS_HELP, Picture, Preprocess};
use crate::ports::{Ports, about, fit};
use crate::{Arrays, Options};
use std::sync::Arc;
use stepdown_eval::load;
use stepdown_ir::{Elem, Encoding, Error, Recipe, Result, Tensor, TensorType, Weight};

pub struct Calibration {
    name: String,
    pub count: usize,
    content: Content,
}

enum Content {
    Arrays(Vec<Stack>),
    Pictures(Vec<Picture>, Preprocess, TensorType),
}

/// The samples of one input, one after another.
struct Stack {
    key: String,
    array: Weight,
    ty: TensorType,
    shape: Vec<usize>,
    count: usize,
}

impl Stack {
    fn new(key: String, array: &Weight, ty: &TensorType, is_batched: bool) -> Result<Stack> {
        let (given, batch) = (array.shape(), ty.dims().first().and_then(|dim| dim.size()));
        let (count, shape) = match (given, batch) {
            ([count, rest @ ..], _) if rest.len() == ty.rank() => (*count, rest.to_vec()),
            ([rows, rest @ ..], Some(batch @ 1..)) if rows.is_multiple_of(batch) => {
                (rows / batch, [&[batch], rest].concat())
            }
            ([rows, rest @ ..], None) if is_batched => (*rows, [&[1], rest].concat()),
            _ => (1, given.to_vec()),
        };
        if TensorType::fixed(ty.elem, &shape).meet(&ty.with_elem(ty.elem)).is_none() {
            return Err(Error::input(format!(
                "the array `{key}` is a {}, which is no stack of the model's {ty}",
                array.ty()
            ))
            .help("stack the samples along a new first axis, or along the batch axis"));
        }
        // What is not stored plainly cannot be read in parts.
        let is_plain = matches!(array.recipe(), Recipe::Range { encoding: Encoding::Raw, .. });
        let whole = || load(array).map(|data| Arc::new(data.bytes().to_vec()));
        let array = match is_plain {
            true => array.clone(),
            false => Weight::new(
                array.elem(),
                given,
                Recipe::Range { source: whole()?, offset: 0, encoding: Encoding::Raw },
            ),
        };
        Ok(Stack { key, array, ty: ty.clone(), shape, count })
    }

    fn get(&self, index: usize) -> Result<Tensor> {
        let mut recipe = self.array.recipe().clone();
        if let Recipe::Range { offset, .. } = &mut recipe {
            *offset += self.array.byte_size() / self.count as u64 * (index % self.count) as u64;
        }
        load(&fit(&self.key, &Weight::new(self.array.elem(), &self.shape[..], recipe), &self.ty)?)
    }
}

fn stacks(arrays: &Arrays, ports: &Ports) -> Result<Vec<Stack>> {
    // A first axis that all inputs leave open is the batch, and one that only some have is a length.
    let firsts = || ports.entries.iter().filter_map(|(_, ty)| ty.dims().first());
    let is_batched = ports.entries.iter().all(|(_, ty)| ty.rank() > 1)
        && firsts().zip(firsts().skip(1)).all(|(a, b)| a == b);
    let stack = |(key, (_, ty)): (String, &(String, TensorType))| {
        let array = arrays.get(&key).expect("the key was found");
        Stack::new(key, array, ty, is_batched)
    };
    let stacks =
        ports.all_keys(arrays)?.into_iter().zip(&ports.entries).map(stack).collect::<Result<Vec<_>>>()?;
    let most = stacks.iter().max_by_key(|stack| stack.count);
    match stacks
        .iter()
        .zip(std::iter::repeat(most).flatten())
        .find(|(own, most)| own.count != 1 && own.count != most.count)
    {
        Some((own, most)) => Err(Error::input(format!(
            "`{}` holds {} samples, but `{}` holds {}",
            most.key, most.count, own.key, own.count
        ))),
        None => Ok(stacks),
    }
}

impl Calibration {
    /// The data that `options` give for a model with these inputs, once it is known to be of use.
    pub fn of(options: &Options, ports: &Ports) -> Result<Option<Calibration>> {
        let name =
            options.calibration.as_ref().map_or("the calibration folder".into(), |file| file.name.clone());
        let content =
            match (&options.calibration, &options.preprocess, options.pictures.is_empty()) {
                (None, _, true) => return Ok(None),
                (Some(file), None, _) => {
                    Content::Arrays(file.read(|arrays| stacks(&ports.turned(arrays), ports))?)
                }
                (None, None, _) => {
                    return Err(Error::usage("pictures must be prepared as the model was trained")
                        .help(PREPROCESS_HELP));
                }
                (file, Some(text), _) => {
                    let [(_, ty)] = &ports.entries[..] else {
                        return Err(Error::usage("pictures calibrate only a model with one input")
                            .help("use an .npz"));
                    };
                    let picture = |(name, array): (String, Weight)| Picture {
                        name,
                        decode: Arc::new(move || load(&array)),
                    };
                    let packed = file
                        .as_ref()
                        .map(|file| file.read(|arrays| Ok(arrays.0.iter().cloned().map(picture).collect())));
                    Content::Pictures(
                        packed.transpose()?.unwrap_or(options.pictures.clone()),
                        Preprocess::parse(text)?,
                        ty.clone(),
                    )
                }
            };
        let count = match &content {
            Content::Arrays(stacks) => stacks.iter().map(|stack| stack.count).max().unwrap_or(1),
            Content::Pictures(pictures, ..) => pictures.len(),
        };
        let calibration = Calibration { name, count, content };
        calibration.verify().map(|()| Some(calibration))
    }

    fn verify(&self) -> Result<()> {
        let fault = |message: &str| {
            Error::input(format!("{}: {message}", self.name)).help("calibrate on real inputs of the model")
        };
        if self.count == 0 {
            return Err(fault("it holds no samples"));
        }
        let mut firsts = Vec::new();
        for index in 0..self.count {
            let sample = self.get(index)?;
            firsts.extend(sample.iter().skip(firsts.len()).map(|tensor| tensor.scalars().next()));
            if sample.is_empty()
                || sample
                    .iter()
                    .zip(&firsts)
                    .any(|(tensor, &first)| tensor.scalars().any(|own| Some(own) != first))
            {
                return Ok(());
            }
        }
        Err(fault("the data is constant, and so shows no range"))
    }

    pub fn get(&self, index: usize) -> Result<Vec<Tensor>> {
        let sample = |stack: &Stack| {
            let tensor = stack.get(index)?;
            let wrong = match tensor.elem() {
                Elem::F32 => {
                    tensor.data::<f32>().iter().find(|value| !value.is_finite()).map(|&value| value.into())
                }
                _ => tensor.scalars().map(|value| value.to_f64()).find(|value| !value.is_finite()),
            };
            let message =
                |value: f64| format!("sample {index} of `{}` is not finite: it holds {value}", stack.key);
            wrong.map_or(Ok(tensor), |value| Err(Error::input(message(value)).help("leave that sample out")))
        };
        match &self.content {
            Content::Arrays(stacks) => {
                stacks.iter().map(sample).collect::<Result<_>>().map_err(|error| about(&self.name, error))
            }
            Content::Pictures(pictures, preprocess, ty) => {
                let Picture { name, decode } = &pictures[index];
                Ok(vec![
                    decode()
                        .and_then(|picture| preprocess.apply(&picture, ty))
                        .map_err(|error| about(name, error))?,
                ])
            }
        }
    }
}
