//! The recipe file: the choices of a quantization, for making them again.

use crate::ports::about;
use crate::{Attachment, Options};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use stepdown_ir::{Error, Result};
use stepdown_quantize::{IoType, Precision};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;

/// A signal-to-noise ratio that is asked for: a number of decibels, or `"off"`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    #[serde(untagged)]
    Decibels(f64),
}

impl Level {
    pub fn decibels(self) -> f64 {
        if let Level::Decibels(decibels) = self { decibels } else { f64::NEG_INFINITY }
    }
}

/// Its fields are the options of the same names.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    version: u32,
    pub quantize: Option<Precision>,
    pub integer_only: bool,
    pub io_type: Option<IoType>,
    pub preprocess: Option<String>,
    pub aim_db: Option<Level>,
    pub floor_db: Option<Level>,
    pub keep: BTreeMap<String, Precision>,
}

impl Recipe {
    fn read(file: &Attachment) -> Result<Recipe> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let bytes = file.source.first(MAX_BYTES)?;
        let text = str::from_utf8(&bytes).map_err(|_| Error::input("it is not UTF-8 text"))?;
        let text = text.trim_start_matches('\u{feff}');
        let malformed = |error: serde_json::Error| Error::input(format!("it is no recipe: {error}"));
        match serde_json::from_str::<Header>(text).map_err(malformed)?.version {
            VERSION => serde_json::from_str(text).map_err(malformed),
            other => Err(Error::input(format!(
                "the recipe has version {other}, and this stepdown reads {VERSION}"
            ))),
        }
    }

    /// What `options` ask for: their recipe file's choices, and their own above those.
    pub fn of(options: &Options) -> Result<Recipe> {
        let read = |file: &Attachment| Recipe::read(file).map_err(|error| about(&file.name, error));
        let file = options.recipe.as_ref().map(read).transpose()?.unwrap_or_default();
        Ok(Recipe {
            version: VERSION,
            quantize: options.quantize.or(file.quantize).filter(|&mode| mode != Precision::Float),
            integer_only: options.integer_only || file.integer_only,
            io_type: options.io_type.or(file.io_type),
            preprocess: options.preprocess.clone().or(file.preprocess),
            aim_db: options.aim_db.or(file.aim_db),
            floor_db: options.floor_db.or(file.floor_db),
            keep: file.keep.into_iter().chain(options.keep.clone()).collect(),
        })
    }
}
