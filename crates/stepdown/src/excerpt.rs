//! The part of a text file that an error points at.

use serde::Serialize;
use stepdown_ir::{Place, Source};

/// One line, cut short around the place. It may hold control characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Excerpt {
    pub line: u32,
    pub before: String,
    pub after: String,
}

/// `None` unless `place` is a line and column.
pub fn excerpt(source: &dyn Source, place: Place) -> Option<Excerpt> {
    const BEFORE: u64 = 60;
    const WIDTH: u64 = 140;
    let Place::Text { line, column, offset } = place else { return None };
    let lead = u64::from(column.saturating_sub(1));
    let start = offset.checked_sub(lead.min(BEFORE))?;
    let mut bytes = vec![0; source.size().checked_sub(start)?.min(WIDTH) as usize];
    source.read_at(start, &mut bytes).ok()?;
    let (before, rest) = bytes.split_at_checked((offset - start) as usize)?;
    let end = rest.iter().position(|byte| b"\r\n".contains(byte));
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let text = |bytes| String::from_utf8_lossy(bytes).replace('\t', " ");
    Some(Excerpt {
        line,
        before: dots(lead > BEFORE).to_owned() + &text(before),
        after: text(&rest[..end.unwrap_or(rest.len())])
            + dots(end.is_none() && start + WIDTH < source.size()),
    })
}
