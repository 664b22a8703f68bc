//! Values and errors as JavaScript sees them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use stepdown::ir::Error;
use wasm_bindgen::prelude::*;

/// Thrown as a plain `{ kind, diagnostics }`, which can pass between workers.
pub struct Thrown(Error);

pub type Answer<T = JsValue> = Result<T, Thrown>;

impl From<Error> for Thrown {
    fn from(error: Error) -> Thrown {
        Thrown(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> JsValue {
        to_js(&error)
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).unwrap_or_else(JsValue::from)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Answer<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| Error::usage(error.to_string()).into())
}

pub fn object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = js_sys::Object::new();
    for (name, value) in fields {
        js_sys::Reflect::set(&object, &name.into(), &value).expect("a new object takes any field");
    }
    object.into()
}

/// Without this a panic is a trap that says only "unreachable".
#[wasm_bindgen(start)]
fn explain_panics() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(Thrown(Error::internal(panic.to_string())).into())
    }));
}
