//! StableHLO ops that are stored as custom ones, with their attributes in a FlexBuffer map.
//!
//! The `flexbuffers` crate panics on offsets that leave the buffer.

use stepdown_ir::{Attr, Attrs, Real};

struct Decoder<'b> {
    bytes: &'b [u8],
    /// Values may be shared, so this bounds how many are read.
    budget: usize,
}

impl Decoder<'_> {
    fn unsigned(&self, at: usize, width: usize) -> Option<u64> {
        let bytes = self.bytes.get(at..)?.get(..width).filter(|_| matches!(width, 1 | 2 | 4 | 8))?;
        Some(bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    fn size(&self, at: usize, width: usize) -> Option<usize> {
        self.unsigned(at, width)?.try_into().ok().filter(|&size| size <= self.bytes.len())
    }

    /// The value in the `slot` bytes at `at`. The lowest two bits of `packed` give the width of what it points to.
    fn value(&mut self, at: usize, slot: usize, packed: u8, depth: usize) -> Option<Attr> {
        self.budget = self.budget.checked_sub(1)?;
        let (kind, width, bits) = (packed >> 2, 1 << (packed & 3), self.unsigned(at, slot)?);
        let unused = 64 - 8 * slot;
        let start = || at.checked_sub(bits.try_into().ok()?);
        Some(match kind {
            1 => Attr::Int((bits << unused) as i64 >> unused),
            2 => Attr::Int(bits as i64),
            3 => Attr::Float(Real(if slot == 8 {
                f64::from_bits(bits)
            } else {
                f32::from_bits(bits as u32).into()
            })),
            26 => Attr::Bool(bits != 0),
            // Keys and strings both end in a zero.
            4 | 5 => {
                let text =
                    std::ffi::CStr::from_bytes_until_nul(&self.bytes[start()?..]).ok()?.to_str().ok()?;
                self.budget = self.budget.checked_sub(text.len())?;
                Attr::Text(text.into())
            }
            9 => {
                let field = start()?.checked_sub(3 * width)?;
                let key_width =
                    self.size(field + width, width).filter(|width| matches!(width, 1 | 2 | 4 | 8))?;
                let keys =
                    self.items(field.checked_sub(self.size(field, width)?)?, key_width, Some(4), depth)?;
                let entry = |(key, value): (&Attr, Attr)| Some((key.as_str()?.into(), value));
                Attr::Dict(Attrs(
                    keys.iter()
                        .zip(self.items(start()?, width, None, depth)?)
                        .map(entry)
                        .collect::<Option<_>>()?,
                ))
            }
            10 => Attr::List(self.items(start()?, width, None, depth)?),
            11..=15 | 36 => Attr::List(self.items(start()?, width, Some(kind - 10), depth)?),
            _ => return None,
        })
    }

    /// Unless all are of one `kind`, their types follow them.
    fn items(&mut self, start: usize, width: usize, kind: Option<u8>, depth: usize) -> Option<Vec<Attr>> {
        let (count, depth) = (self.size(start.checked_sub(width)?, width)?, depth.checked_sub(1)?);
        let types = start.checked_add(count.checked_mul(width)?)?;
        let item = |index: usize| {
            let packed =
                kind.map(|kind| kind << 2).or_else(|| self.bytes.get(types..)?.get(index).copied())?;
            self.value(start + index * width, width, packed, depth)
        };
        (0..count).map(item).collect()
    }
}

/// None if they are not understood.
pub fn attrs(op: &str, bytes: &[u8]) -> Option<Attrs> {
    const CONVOLUTION: &str = "input_batch_dimension input_feature_dimension input_spatial_dimensions \
        kernel_input_feature_dimension kernel_output_feature_dimension kernel_spatial_dimensions \
        output_batch_dimension output_feature_dimension output_spatial_dimensions";
    const DOT: &str = "lhs_batching_dimensions rhs_batching_dimensions lhs_contracting_dimensions rhs_contracting_dimensions";
    const GATHER: &str = "offset_dims collapsed_slice_dims start_index_map index_vector_dim";
    const BATCHED_GATHER: &str = "offset_dims collapsed_slice_dims operand_batching_dims \
        start_indices_batching_dims start_index_map index_vector_dim";
    let mut attrs = Attrs::default();
    let [ref rest @ .., packed, width] = *bytes else { return Some(attrs) };
    let mut decoder = Decoder { bytes, budget: 16 * bytes.len() };
    let Attr::Dict(entries) =
        decoder.value(rest.len().checked_sub(width.into())?, width.into(), packed, 3)?
    else {
        return None;
    };
    for (key, value) in entries.0 {
        // A structure is the list of its fields.
        match value {
            Attr::List(fields) if key.ends_with("dimension_numbers") => {
                let names = match (op, fields.len()) {
                    ("stablehlo.convolution", 9) => CONVOLUTION,
                    ("stablehlo.dot_general", 4) => DOT,
                    ("stablehlo.gather", 4) => GATHER,
                    ("stablehlo.gather", 6) => BATCHED_GATHER,
                    _ => return None,
                };
                attrs.0.extend(names.split(' ').map(Into::into).zip(fields));
            }
            value => attrs.push(key, value),
        }
    }
    Some(attrs)
}
