//! The options of a conversion, defined once for the command line, JavaScript and the page.

mod command_line;

pub use command_line::quoted;

use crate::pictures::Preprocess;
use crate::ports::about;
use crate::{Arrays, Level, Picture, Target};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use stepdown_ir::{Error, Result, Source};
use stepdown_quantize::{IoType, Precision};
use stepdown_rewrite::Rule;

#[derive(Clone, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub signatures: Vec<String>,
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub shapes: BTreeMap<String, Vec<usize>>,
    pub dims: BTreeMap<String, usize>,
    #[serde(skip)]
    pub weights: Option<Attachment>,
    pub f64_as_f32: bool,
    pub optimize: bool,
    pub disable: Vec<String>,
    pub target: Option<Target>,
    /// Names of inputs and outputs, or `auto`.
    pub channels_last: Vec<String>,
    pub quantize: Option<Precision>,
    #[serde(skip)]
    pub calibration: Option<Attachment>,
    /// Calibration data, in place of a file.
    #[serde(skip)]
    pub pictures: Vec<Picture>,
    pub preprocess: Option<String>,
    pub integer_only: bool,
    pub io_type: Option<IoType>,
    pub keep: BTreeMap<String, Precision>,
    #[serde(skip)]
    pub recipe: Option<Attachment>,
    pub aim_db: Option<Level>,
    pub floor_db: Option<Level>,
    pub check: bool,
    pub check_steps: bool,
    #[serde(skip)]
    pub inputs: Option<Attachment>,
    /// Further rules, each tried first in the stage of that name.
    #[serde(skip)]
    pub extra_rules: Vec<(&'static str, &'static Rule)>,
}

/// A file that an option names.
#[derive(Clone)]
pub struct Attachment {
    pub name: String,
    pub source: Arc<dyn Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OptionKind {
    /// True or false. Its flag sets the opposite of the default.
    Flag,
    /// Strings; the flag may be repeated.
    List,
    /// `NAME=VALUE` pairs; the flag may be repeated.
    Map,
    File,
    /// One value.
    Text,
    /// One of the words that the example lists, with `|` between them.
    Choice,
}

#[derive(Debug, Serialize)]
pub struct OptionInfo {
    /// The field of [`Options`].
    pub key: &'static str,
    /// Without its dashes.
    pub flag: &'static str,
    pub kind: OptionKind,
    pub example: &'static str,
    pub help: &'static str,
    /// Whether it changes the rewrites, as opposed to the check.
    pub affects_result: bool,
}

#[rustfmt::skip]
pub const OPTIONS: &[OptionInfo] = {
    use OptionKind::*;
    const fn result(key: &'static str, flag: &'static str, kind: OptionKind, example: &'static str, help: &'static str) -> OptionInfo {
        OptionInfo { key, flag, kind, example, help, affects_result: true }
    }
    const fn check(key: &'static str, flag: &'static str, kind: OptionKind, example: &'static str, help: &'static str) -> OptionInfo {
        OptionInfo { key, flag, kind, example, help, affects_result: false }
    }
    &[
        result("shapes", "shape", Map, "NAME=1x3x224x224", "Fix the shape of an input"),
        result("dims", "dim", Map, "NAME=4", "Fix a symbolic dimension"),
        result("signatures", "signature", List, "NAME", "Convert only this signature or public function"),
        result("from", "from", List, "TENSOR", "Cut the model: make this tensor an input"),
        result("to", "to", List, "TENSOR", "Cut the model: make this tensor an output, in place of its own"),
        result("weights", "weights", File, "W.npz", "Bind inputs to the arrays of an .npz or safetensors file"),
        result("f64_as_f32", "f64-as-f32", Flag, "", "Compute f64 in f32, as LiteRT's kernels require"),
        result("optimize", "optimize", Flag, "", "Rewrite a .tflite too, instead of keeping its operators"),
        result("disable", "disable", List, "RULE", "Switch a rule off"),
        result("target", "target", Choice, "cpu|gpu", "Rewrite what LiteRT's GPU delegate rejects, if gpu"),
        result("channels_last", "channels-last", List, "auto", "Give these inputs and outputs their channels last; auto finds the images"),
        result("quantize", "quantize", Choice, "fp16|weight-int8|weight-int4|dynamic|int8|int16x8", "Store weights, and perhaps activations, in fewer bits"),
        result("calibration", "calibration", File, "X.npz", "Real inputs, from which ranges come: an .npz, an .npy or a folder of pictures"),
        result("preprocess", "preprocess", Text, "imagenet", "How pictures become inputs: imagenet, 0..1, -1..1 or MEANS/DEVIATIONS"),
        result("integer_only", "integer-only", Flag, "", "Give harmful units int16 activations instead of float ones"),
        result("io_type", "io-type", Choice, "int8|uint8|int16", "Make float inputs and outputs integers"),
        result("keep", "keep", Map, "UNIT=float", "Fix the precision of a unit: float, or a mode"),
        result("recipe", "recipe", File, "R.json", "Quantize as this recipe says"),
        result("aim_db", "aim-db", Text, "20", "Under this signal-to-noise ratio, harmful units get more bits; or off"),
        check("floor_db", "floor-db", Text, "10", "Under this signal-to-noise ratio, a quantized model fails the check; or off"),
        check("check", "no-check", Flag, "", "Skip the comparison of the result with its source"),
        check("check_steps", "check-steps", Flag, "", "Also check every rewrite on its own"),
        check("inputs", "inputs", File, "X.npz", "Check on these inputs, and against any output_N beside them"),
    ]
};

impl Attachment {
    /// Gives its arrays to `take`. An error from either names the file.
    pub fn read<T>(&self, take: impl FnOnce(&Arrays) -> Result<T>) -> Result<T> {
        Arrays::read(self.source.clone())
            .and_then(|arrays| take(&arrays))
            .map_err(|error| about(&self.name, error))
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            signatures: Vec::new(),
            from: Vec::new(),
            to: Vec::new(),
            shapes: BTreeMap::new(),
            dims: BTreeMap::new(),
            weights: None,
            f64_as_f32: false,
            disable: Vec::new(),
            target: None,
            channels_last: Vec::new(),
            quantize: None,
            calibration: None,
            pictures: Vec::new(),
            preprocess: None,
            integer_only: false,
            io_type: None,
            keep: BTreeMap::new(),
            recipe: None,
            aim_db: None,
            floor_db: None,
            check: true,
            optimize: false,
            check_steps: false,
            inputs: None,
            extra_rules: Vec::new(),
        }
    }
}

/// A word or a number as the type that JSON would make of it.
fn parse_word<T: DeserializeOwned>(text: &str) -> Option<T> {
    let value = text
        .trim()
        .parse::<f64>()
        .map_or_else(|_| text.trim().to_lowercase().into(), serde_json::Value::from);
    serde_json::from_value(value).ok()
}

fn word<T: DeserializeOwned>(info: &OptionInfo, text: &str) -> Result<Option<T>> {
    let wanted = if info.kind == OptionKind::Choice { "one of" } else { "a value such as" };
    let unknown = || {
        Error::usage(format!(
            "--{} takes {wanted} {}, not `{text}`",
            info.flag,
            info.example.replace('|', ", ")
        ))
    };
    parse_word(text).map(Some).ok_or_else(unknown)
}

fn parse_shape(text: &str) -> Option<Vec<usize>> {
    let sizes = text.trim_matches(['[', ']', '(', ')', ' ']).trim_end_matches(',');
    if sizes.is_empty() {
        return Some(Vec::new());
    }
    sizes.split(['x', 'X', '×', ',']).map(|size| size.trim().parse().ok()).collect()
}

fn insert<T: PartialEq>(
    map: &mut BTreeMap<String, T>,
    info: &OptionInfo,
    text: &str,
    parse: fn(&str) -> Option<T>,
) -> Result<()> {
    let pair = text.rsplit_once('=').and_then(|(name, value)| Some((name.trim(), parse(value.trim())?)));
    let malformed =
        || Error::usage(format!("--{} takes a value such as {}, not `{text}`", info.flag, info.example));
    let (name, value) = pair.filter(|(name, _)| !name.is_empty()).ok_or_else(malformed)?;
    if map.get(name).is_some_and(|earlier| *earlier != value) {
        return Err(Error::usage(format!("--{} gives `{name}` two values", info.flag)));
    }
    map.insert(name.to_owned(), value);
    Ok(())
}

impl Options {
    /// Applies one use of an option's flag, with its value as the command line takes it.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        match OPTIONS.iter().find(|info| info.key == key).map(|info| (key, info)) {
            Some(("shapes", info)) => insert(&mut self.shapes, info, text, parse_shape)?,
            Some(("dims", info)) => insert(&mut self.dims, info, text, |size| size.parse().ok())?,
            Some(("signatures", _)) => self.signatures.push(text.into()),
            Some(("from", _)) => self.from.push(text.into()),
            Some(("to", _)) => self.to.push(text.into()),
            Some(("f64_as_f32", _)) => self.f64_as_f32 = true,
            Some(("optimize", _)) => self.optimize = true,
            Some(("disable", _)) => self.disable.extend(text.split(',').map(|rule| rule.trim().to_owned())),
            Some(("target", info)) => self.target = word(info, text)?,
            Some(("channels_last", _)) => {
                self.channels_last.extend(text.split(',').map(|name| name.trim().to_owned()))
            }
            Some(("quantize", info)) => self.quantize = word(info, text)?,
            Some(("preprocess", _)) => {
                self.preprocess = Preprocess::parse(text).map(|_| Some(text.into()))?
            }
            Some(("integer_only", _)) => self.integer_only = true,
            Some(("io_type", info)) => self.io_type = word(info, text)?,
            Some(("keep", info)) => insert(&mut self.keep, info, text, parse_word)?,
            Some(("aim_db", info)) => self.aim_db = word(info, text)?,
            Some(("floor_db", info)) => self.floor_db = word(info, text)?,
            Some(("check", _)) => self.check = false,
            Some(("check_steps", _)) => self.check_steps = true,
            _ => return Err(Error::usage(format!("no option `{key}` takes text"))),
        }
        Ok(())
    }

    /// Gives a file to an option that takes one.
    pub fn attach(&mut self, key: &str, name: impl Into<String>, source: Arc<dyn Source>) -> Result<()> {
        let slot = match key {
            "weights" => &mut self.weights,
            "calibration" => &mut self.calibration,
            "recipe" => &mut self.recipe,
            "inputs" => &mut self.inputs,
            _ => return Err(Error::usage(format!("no option `{key}` takes a file"))),
        };
        *slot = Some(Attachment { name: name.into(), source });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_read_as_people_type_them() {
        for text in ["x=1x3", "x=1,3", "x = [1, 3]", "x=(1, 3,)", "x=1X3"] {
            let mut options = Options::default();
            options.set("shapes", text).unwrap();
            assert_eq!(options.shapes["x"], [1, 3], "{text}");
        }
        for text in ["1x3", "=1", "x=1x", "x=-1", "x=1.5"] {
            assert!(Options::default().set("shapes", text).is_err(), "{text}");
        }
    }
}
