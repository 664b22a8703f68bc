//! Types of calls, control flow and tuples.

use super::*;
use crate::Elem;

/// What every branch returns, once the selector is found to be a scalar `elem`.
fn branches(signature: &Signature, elem: Elem) -> Inferred {
    let selector = Type::from(TensorType::scalar(elem));
    ensure!(*signature.operands[0] == selector, "selects by a {selector}, not {}", signature.operands[0]);
    let results = &signature.bodies[0].results;
    signature.bodies.iter().try_for_each(|body| body.check(&[], results))?;
    // Branches may differ in a size that the declared type leaves open.
    Ok(if signature.declared.is_empty() || signature.bodies.iter().all(|body| body.results == *results) {
        results.clone()
    } else {
        signature.bodies[0].check(&[], signature.declared)?;
        signature.declared.to_vec()
    })
}

infer! {
    Return(_, _) {
        Ok(Vec::new())
    }

    Call | Composite | CustomCall | Collective | ManualComputation(_, s) {
        Ok(s.declared.to_vec())
    }

    While(_, s) {
        let state = &s.bodies[1].params;
        s.bodies[0].check(&s.operand_types(), &[TensorType::scalar(Elem::Bool).into()])?;
        s.bodies[1].check(&s.operand_types(), state)?;
        Ok(state.clone())
    }

    If(_, s) {
        branches(s, Elem::Bool)
    }

    Case(_, s) {
        branches(s, Elem::I32)
    }

    Tuple(_, s) {
        fn leaves(ty: &Type) -> usize {
            if let Type::Tuple(parts) = ty { 1 + parts.iter().map(leaves).sum::<usize>() } else { 1 }
        }
        let tuple = Type::Tuple(s.operand_types().into());
        ensure!(leaves(&tuple) <= s.operands.len() + 4096, "nested tuples hold more than 4096 values");
        Ok(vec![tuple])
    }

    GetTupleElement(op, s) {
        let part = if let Type::Tuple(parts) = s.operands[0] { parts.get(op.index) } else { None };
        Ok(vec![part.ok_or_else(|| type_error!("{} has no element {}", s.operands[0], op.index))?.clone()])
    }

    Identity(_, s) {
        Ok(s.operand_types())
    }

    DeviceId(_, _) {
        one(TensorType::scalar(Elem::U32))
    }
}
