//! Options written out again, as a command.

use super::{Attachment, OPTIONS, OptionKind, Options};
use serde::Serialize;

/// The inverse of `parse_word`, for an option that is set.
fn spelled(value: &impl Serialize) -> Vec<String> {
    match serde_json::to_value(value).unwrap_or_default() {
        serde_json::Value::String(word) => vec![word],
        other => other.as_f64().iter().map(f64::to_string).collect(),
    }
}

impl Options {
    /// One entry for each use of the option's flag: its value, or nothing for a plain flag.
    fn uses(&self, key: &str) -> Vec<String> {
        let flag = |is_given: bool| is_given.then(String::new).into_iter().collect();
        let file = |file: &Option<Attachment>| file.iter().map(|file| file.name.clone()).collect();
        let shape = |sizes: &[usize]| sizes.iter().map(usize::to_string).collect::<Vec<_>>().join("x");
        match key {
            "shapes" => self.shapes.iter().map(|(name, sizes)| format!("{name}={}", shape(sizes))).collect(),
            "dims" => self.dims.iter().map(|(name, size)| format!("{name}={size}")).collect(),
            "weights" => file(&self.weights),
            "f64_as_f32" => flag(self.f64_as_f32),
            "optimize" => flag(self.optimize),
            "signatures" => self.signatures.clone(),
            "from" => self.from.clone(),
            "to" => self.to.clone(),
            "disable" => self.disable.clone(),
            "target" => spelled(&self.target),
            "channels_last" => self.channels_last.clone(),
            "quantize" => spelled(&self.quantize),
            "calibration" => file(&self.calibration),
            "preprocess" => spelled(&self.preprocess),
            "integer_only" => flag(self.integer_only),
            "io_type" => spelled(&self.io_type),
            "keep" => {
                self.keep.iter().map(|(unit, precision)| format!("{unit}={}", precision.name())).collect()
            }
            "recipe" => file(&self.recipe),
            "aim_db" => spelled(&self.aim_db),
            "floor_db" => spelled(&self.floor_db),
            "check" => flag(!self.check),
            "check_steps" => flag(self.check_steps),
            "inputs" => file(&self.inputs),
            _ => Vec::new(),
        }
    }

    /// The command, for a POSIX shell, that converts the file called `model` with these options.
    pub fn command_line(&self, model: &str) -> String {
        let stem = model.rsplit_once('.').map_or(model, |(stem, _)| stem);
        let suffix = if model.ends_with(".tflite") { ".out.tflite" } else { ".tflite" };
        let path = |name: &str| quoted(&format!("{}{name}", if name.starts_with('-') { "./" } else { "" }));
        let mut words =
            vec!["stepdown convert".into(), path(model), "-o".into(), path(&format!("{stem}{suffix}"))];
        for info in OPTIONS {
            for value in self.uses(info.key) {
                words.push(match info.kind {
                    OptionKind::Flag => format!("--{}", info.flag),
                    _ if value.starts_with('-') => format!("--{}={}", info.flag, quoted(&value)),
                    _ => format!("--{} {}", info.flag, quoted(&value)),
                });
            }
        }
        words.join(" ")
    }
}

/// `word` as a POSIX shell takes it.
pub fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-./=+,:%".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    #[test]
    fn every_option_comes_back_in_the_command_line() {
        let mut options = Options::default();
        for info in OPTIONS {
            for example in info.example.split('|') {
                match info.kind {
                    OptionKind::File => options.attach(info.key, example, Arc::new(Vec::new())).unwrap(),
                    _ => options.set(info.key, example).unwrap(),
                }
                assert_eq!(options.uses(info.key), [example]);
            }
        }
        assert!(options.command_line("it's.mlir").starts_with(
            r"stepdown convert 'it'\''s.mlir' -o 'it'\''s.tflite' --shape NAME=1x3x224x224 --dim"
        ));
    }
}
