//! Tensors as JavaScript passes them: `{ name, element, shape, bytes }`.

use crate::js::{self, Answer, object};
use js_sys::{Array, Uint8Array};
use serde::Deserialize;
use stepdown::ir::{Elem, Error, Weight};
use stepdown::{Arrays, Tensor};
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct Raw {
    name: String,
    element: String,
    shape: Vec<usize>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
}

fn named(tensors: JsValue) -> Answer<Vec<(String, Tensor)>> {
    let array = |Raw { name, element, shape, bytes }: Raw| {
        let size = |elem: &Elem| shape.iter().try_fold(elem.size(), |size, &length| size.checked_mul(length));
        let elem = Elem::from_name(&element).filter(|elem| size(elem) == Some(bytes.length() as usize));
        let elem = elem
            .ok_or_else(|| Error::usage(format!("the data of `{name}` does not fill its shape {shape:?}")))?;
        let mut tensor = Tensor::zeros(elem, shape);
        bytes.copy_to(tensor.data_mut());
        Ok((name, tensor))
    };
    js::from_js::<Vec<Raw>>(tensors)?.into_iter().map(array).collect()
}

pub fn from_js(tensors: JsValue) -> Answer<Arrays> {
    Ok(Arrays(named(tensors)?.into_iter().map(|(name, tensor)| (name, Weight::dense(tensor))).collect()))
}

pub fn unnamed(tensors: JsValue) -> Answer<Vec<Tensor>> {
    Ok(named(tensors)?.into_iter().map(|(_, tensor)| tensor).collect())
}

/// JavaScript has no arrays of 16-bit floats everywhere yet.
pub fn to_js(names: Vec<String>, tensors: Vec<Tensor>) -> JsValue {
    let widened = |tensor: Tensor| match tensor.elem() {
        Elem::F16 | Elem::BF16 => Tensor::from_scalars(Elem::F32, tensor.shape(), tensor.scalars()),
        _ => tensor,
    };
    exactly(names, tensors.into_iter().map(widened).collect())
}

pub fn exactly(names: Vec<String>, tensors: Vec<Tensor>) -> JsValue {
    let raw = |(name, tensor): (String, Tensor)| {
        object([
            ("name", name.into()),
            ("element", tensor.elem().name().into()),
            ("shape", js::to_js(&tensor.shape())),
            ("bytes", Uint8Array::from(tensor.bytes()).into()),
        ])
    };
    names.into_iter().zip(tensors).map(raw).collect::<Array>().into()
}
