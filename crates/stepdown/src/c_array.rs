//! A `.tflite` as C source, for microcontrollers, which have no files.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;
use stepdown_ir::{Error, Result, Source};
use stepdown_tflite::runtimes::micro;

/// Source is five times as large, and no microcontroller has this much flash.
const MAX_BYTES: u64 = 64 << 20;

/// A C identifier that resembles `name`.
fn identifier(name: &str) -> String {
    let plain: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let words: Vec<&str> = plain.split('_').filter(|word| !word.is_empty()).collect();
    let prefix = if words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
        None
    } else {
        Some("model")
    };
    prefix.into_iter().chain(words).collect::<Vec<_>>().join("_")
}

/// Writes the model as an array, and for C++ a function that registers its operators. The result is valid
/// C11 and C++11, as a header or on its own.
pub fn write_c_array(name: &str, tflite: Arc<dyn Source>, out: &mut dyn Write) -> Result<()> {
    if tflite.size() > MAX_BYTES {
        let message = format!("the model has {} bytes, and a C array at most {MAX_BYTES}", tflite.size());
        return Err(Error::unsupported(message).help("make it smaller with --quantize int8"));
    }
    let bytes = tflite.first(MAX_BYTES)?;
    let graph = stepdown_tflite::read(tflite)?;
    let operators: BTreeSet<&str> =
        graph.head().nodes().filter(|node| node.is_counted()).map(|node| node.op.name()).collect();
    let (name, methods) =
        (identifier(name), Vec::from_iter(operators.iter().filter_map(|op| micro::registration(op))));

    writeln!(out, "/* A LiteRT model, written by stepdown. Compile or include this file once. */\n")?;
    writeln!(out, "#ifndef __cplusplus\n#include <stdalign.h>\n#endif\n")?;
    writeln!(
        out,
        "extern const unsigned int {name}_tflite_len;\nconst unsigned int {name}_tflite_len = {};",
        bytes.len()
    )?;
    writeln!(out, "alignas(16) extern const unsigned char {name}_tflite[];")?;
    writeln!(out, "alignas(16) const unsigned char {name}_tflite[] = {{")?;
    for row in bytes.chunks(16) {
        let digit = |half: u8| b"0123456789abcdef"[usize::from(half)];
        let cells = row.iter().flat_map(|byte| [b'0', b'x', digit(byte >> 4), digit(byte & 15), b',']);
        out.write_all(&Vec::from_iter(b"  ".iter().copied().chain(cells).chain([b'\n'])))?;
    }
    writeln!(out, "}};\n\n#ifdef __cplusplus")?;
    for op in operators.iter().filter(|op| micro::registration(op).is_none()) {
        let operator = identifier(op.trim_start_matches("tfl.")).to_uppercase();
        writeln!(
            out,
            "// LiteRT for Microcontrollers has no kernel for {operator}; register one of your own."
        )?;
    }
    writeln!(out, "constexpr unsigned int {name}_operator_count = {};\n", operators.len())?;
    writeln!(
        out,
        "// Takes a tflite::MicroMutableOpResolver<{name}_operator_count>, and tells whether all went well."
    )?;
    writeln!(
        out,
        "template <typename Resolver>\nbool {name}_register(Resolver& resolver) {{\n  int failures = 0;"
    )?;
    methods.iter().try_for_each(|method| writeln!(out, "  failures += resolver.{method}() != 0;"))?;
    Ok(writeln!(out, "  return failures == 0;\n}}\n#endif")?)
}
