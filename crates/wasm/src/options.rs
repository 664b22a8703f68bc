//! Options as JavaScript passes them: `{ values, files: [{ key, name, source }] }`.

use crate::js::{Answer, from_js, to_js};
use crate::source;
use serde::Deserialize;
use stepdown::ir::Error;
use stepdown::{OPTIONS, Options};
use stepdown_debugger::FAULTY_RULES;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct Settings {
    /// Through JSON's types, because only those reveal a field that `Options` lacks.
    values: serde_json::Value,
    files: Vec<File>,
    /// Whether to add the rule that is wrong on purpose.
    #[serde(default)]
    faulty: bool,
}

#[derive(Deserialize)]
struct File {
    key: String,
    name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    source: JsValue,
}

pub fn options(settings: JsValue) -> Answer<Options> {
    let Settings { values, files, faulty } = from_js(settings)?;
    let mut options: Options =
        serde_json::from_value(values).map_err(|error| Error::usage(format!("options: {error}")))?;
    for File { key, name, source } in files {
        options.attach(&key, name, source::open(source.unchecked_into()))?;
    }
    options.extra_rules.extend(FAULTY_RULES.iter().filter(|_| faulty));
    Ok(options)
}

#[wasm_bindgen(js_name = optionList)]
pub fn option_list() -> JsValue {
    to_js(&OPTIONS)
}

/// The value of one option after each of `uses` of its flag.
#[wasm_bindgen(js_name = parseOption)]
pub fn parse_option(key: &str, uses: Vec<String>) -> Answer {
    let mut options = Options::default();
    uses.iter().try_for_each(|text| options.set(key, text))?;
    Ok(js_sys::Reflect::get(&to_js(&options), &key.into()).unwrap_or_default())
}

#[wasm_bindgen(js_name = commandLine)]
pub fn command_line(settings: JsValue, model: &str) -> Answer<String> {
    Ok(options(settings)?.command_line(model))
}
