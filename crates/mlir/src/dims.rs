//! Symbolic sizes, as JAX and the printer spell them: `2*b + 1`, `floordiv(h, 2)`.

use stepdown_ir::Dim;

/// `None` if `text` is no size expression.
pub fn parse_dim(text: &str) -> Option<Dim> {
    // The length bounds both the nesting and the growth of products.
    const MAX_LENGTH: usize = 512;
    let mut rest = Some(text).filter(|text| text.len() <= MAX_LENGTH)?;
    sum(&mut rest).filter(|_| rest.trim().is_empty())
}

fn eat(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn word<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    let (word, after) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    *rest = after;
    word
}

fn sum(rest: &mut &str) -> Option<Dim> {
    let mut total = if eat(rest, '-') { -product(rest)? } else { product(rest)? };
    loop {
        total = match () {
            _ if eat(rest, '+') => total + product(rest)?,
            _ if eat(rest, '-') => total - product(rest)?,
            _ => return Some(total),
        };
    }
}

fn product(rest: &mut &str) -> Option<Dim> {
    let mut total = Dim::ONE;
    loop {
        let base = atom(rest)?;
        let power = if eat(rest, '^') { word(rest).parse().ok().filter(|&power| power <= 8)? } else { 1u8 };
        total = (0..power).fold(total, |total, _| total * base);
        if !eat(rest, '*') {
            return Some(total);
        }
    }
}

fn atom(rest: &mut &str) -> Option<Dim> {
    if eat(rest, '?') {
        return Some(Dim::UNKNOWN);
    }
    if eat(rest, '(') {
        return sum(rest).filter(|_| eat(rest, ')'));
    }
    let name = word(rest);
    if name.chars().next()?.is_numeric() {
        return name.parse().ok().map(Dim::new);
    }
    if !eat(rest, '(') {
        return Some(Dim::symbol(name));
    }
    let a = sum(rest).filter(|_| eat(rest, ','))?;
    let b = sum(rest).filter(|_| eat(rest, ')'))?;
    match name {
        "floordiv" if b != 0 => Some(a.floor_div(b)),
        "mod" if b != 0 => Some(a - a.floor_div(b) * b),
        "min" => Some(a.minimum(b)),
        "max" => Some(a.maximum(b)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_jax_and_the_printer_write() {
        let (b, h) = (Dim::symbol("b"), Dim::symbol("h"));
        let cases = [
            ("2*b + 1", b * 2 + 1),
            ("b^2 - h", b * b - h),
            ("- b + floordiv(h + 1, 2)", (h + 1).floor_div(2.into()) - b),
            ("mod(7, 4)", 3.into()),
            ("max(b, h)", b.maximum(h)),
        ];
        for (text, dim) in cases {
            assert_eq!(parse_dim(text), Some(dim), "{text}");
            assert_eq!(parse_dim(&dim.to_string()), Some(dim), "{dim}");
        }
        for text in ["", "b +", "2b", "f(b, 2)", "floordiv(b, 0)", "(b"] {
            assert_eq!(parse_dim(text), None, "{text}");
        }
    }
}
