//! What goes to the terminal. Text from a model passes through [`escaped`], so it cannot steer it.

use std::fmt::Write as _;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};
use stepdown::ir::{Diagnostic, Place};
use stepdown::{Error, Progress, Result, Source, excerpt};

pub const RED: &str = "31";
pub const GREEN: &str = "32";
const YELLOW: &str = "33";

pub fn escaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text { plain.extend(c.escape_default()) } else { plain.push(c) }
    }
    plain
}

fn is_fancy(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_some_and(|name| name != "dumb")
}

fn painted(stream: &impl IsTerminal, color: &str, text: &str) -> String {
    let is_wanted = is_fancy(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if is_wanted { format!("\x1b[{color}m{text}\x1b[0m") } else { text.to_owned() }
}

/// Each line may have a color. A reader that has seen enough, such as `head`, is no error.
pub fn print_lines(lines: impl IntoIterator<Item = (Option<&'static str>, String)>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let printed = lines.into_iter().try_for_each(|(color, line)| {
        let line = escaped(&line);
        writeln!(out, "{}", color.map(|color| painted(&io::stdout(), color, &line)).unwrap_or(line))
    });
    match printed.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Further lines are indented, so that only our own can begin with a label.
fn labelled(color: &str, label: &str, message: &str) -> String {
    let lines: Vec<String> = message.split('\n').map(escaped).collect();
    format!("{}: {}\n", painted(&io::stderr(), color, label), lines.join("\n  "))
}

pub fn print_warnings(warnings: &[String]) {
    warnings
        .iter()
        .for_each(|warning| _ = io::stderr().write_all(labelled(YELLOW, "warning", warning).as_bytes()));
}

pub fn print_error(error: &Error, model: Option<(&Path, &dyn Source)>) {
    let messages: Vec<String> =
        error.diagnostics.iter().map(|diagnostic| render(diagnostic, model)).collect();
    _ = io::stderr().write_all(messages.join("\n").as_bytes());
}

fn render(diagnostic: &Diagnostic, model: Option<(&Path, &dyn Source)>) -> String {
    let (mut text, location) = (labelled(RED, "error", &diagnostic.message), &diagnostic.location);
    let mut line = |line: String| _ = writeln!(text, "{}", escaped(&line));
    if let (Some(place), Some((path, source))) = (location.place, model) {
        match place {
            Place::Text { line: row, column, .. } => line(format!("  --> {}:{row}:{column}", path.display())),
            Place::Byte { offset } => line(format!("  --> {}, byte {offset}", path.display())),
        }
        if let Some(excerpt) = excerpt(source, place) {
            let (number, indent) = (format!("{:>4}", excerpt.line), escaped(&excerpt.before).chars().count());
            line(format!("{number} | {}{}", excerpt.before, excerpt.after));
            line(format!("{} | {}^", " ".repeat(number.len()), " ".repeat(indent)));
        }
    }
    let source = location.source.as_ref().map(ToString::to_string);
    for (label, note) in [("layer", location.path.as_deref()), ("source", source.as_deref())]
        .into_iter()
        .chain(diagnostic.help.iter().flat_map(|help| help.lines()).map(|help| ("help", Some(help))))
    {
        note.into_iter().for_each(|note| line(format!("  {label}: {note}")));
    }
    text
}

/// One line on a terminal, for work that takes long enough to wonder about. It goes when dropped.
pub struct ProgressLine {
    next: Option<Instant>,
    is_shown: bool,
}

const BAR_LENGTH: usize = 24;
const ERASE_LINE: &str = "\r\x1b[K";

impl ProgressLine {
    pub fn new() -> ProgressLine {
        let next = is_fancy(&io::stderr()).then(|| Instant::now() + Duration::from_millis(400));
        ProgressLine { next, is_shown: false }
    }

    pub fn show(&mut self, progress: Progress) {
        if self.next.is_some_and(|next| next <= Instant::now()) {
            let Progress { phase, detail, fraction } = progress;
            let done = (fraction.clamp(0.0, 1.0) * BAR_LENGTH as f32) as usize;
            let bar = painted(&io::stderr(), GREEN, &"━".repeat(done)) + &"─".repeat(BAR_LENGTH - done);
            _ = write!(io::stderr(), "{ERASE_LINE}{bar} {:3.0}%  {phase}: {detail}", 100.0 * fraction);
            (self.next, self.is_shown) = (Some(Instant::now() + Duration::from_millis(50)), true);
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.is_shown {
            _ = write!(io::stderr(), "{ERASE_LINE}");
        }
    }
}
