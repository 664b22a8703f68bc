//! StableHLO ops on quantized tensors. Each means the op on the floats that they stand for, quantized as
//! its result type declares, so that is how it is verified.

use super::*;
use crate::Elem;

fn is_quantized(ty: &Type) -> bool {
    ty.as_tensor().is_some_and(|ty| ty.quant().is_some())
}

impl Op {
    /// The result types, if they are declared and the op is one that this module is about.
    pub(super) fn infer_quantized(&self, signature: &Signature) -> Option<Inferred> {
        let Signature { operands, bodies, declared } = *signature;
        if declared.is_empty()
            || !operands.iter().copied().chain(declared).any(is_quantized)
            || self.is_lite()
            || !self.takes_only_tensors()
        {
            return None;
        }
        let is_on_storage = matches!(self, Op::Constant(_) | Op::BitcastConvert(_));
        let plain = |ty: &Type| match ty {
            Type::Tensor(tensor) if is_quantized(ty) => {
                tensor.with_elem(if is_on_storage { tensor.elem } else { Elem::F32 }).into()
            }
            _ => ty.clone(),
        };
        let all_plain = |types: &[Type]| types.iter().map(plain).collect::<Vec<Type>>();
        let operands: Vec<Type> = operands.iter().copied().map(plain).collect();
        let body =
            |body: &BodyType| BodyType { params: all_plain(&body.params), results: all_plain(&body.results) };
        let inferred = self.result_types(&Signature {
            operands: &operands.iter().collect::<Vec<_>>(),
            bodies: &bodies.iter().map(body).collect::<Vec<_>>(),
            declared: &all_plain(declared),
        });
        let quantized = |(plain, declared): (&Type, &Type)| {
            declared.tensor().with_dims(plain.tensor().dims().to_vec()).into()
        };
        Some(inferred.map(|types| types.iter().zip(declared).map(quantized).collect()))
    }
}
