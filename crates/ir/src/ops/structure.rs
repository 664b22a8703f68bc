//! Ops that give a program its structure: calls, control flow, tuples, and the traces of several devices.

use crate::{Attr, Attrs};
use std::sync::Arc;

keywords! {
    IdentityKind {
        OptimizationBarrier = "stablehlo.optimization_barrier",
        ShardingConstraint = "sdy.sharding_constraint",
        Reshard = "sdy.reshard",
        PropagationBarrier = "sdy.propagation_barrier",
        Copy = "mhlo.copy",
    }

    CollectiveKind {
        AllReduce = "stablehlo.all_reduce",
        AllGather = "stablehlo.all_gather",
        AllToAll = "stablehlo.all_to_all",
        ReduceScatter = "stablehlo.reduce_scatter",
        Broadcast = "stablehlo.collective_broadcast",
        Permute = "stablehlo.collective_permute",
        CrossReplicaSum = "stablehlo.cross-replica-sum",
    }

    DeviceIdKind {
        Partition = "stablehlo.partition_id",
        Replica = "stablehlo.replica_id",
    }
}

ops! {
    /// Ends every region, whatever the source calls its terminator.
    Return = "func.return" (; ..);
    Call = "func.call" (; ..) { callee: Arc<str> };
    Composite = "stablehlo.composite" (; ..) { name: Arc<str>, decomposition: Arc<str>, composite_attributes: Attrs };
    CustomCall = "stablehlo.custom_call" (; ..) {
        call_target_name: Arc<str>,
        has_side_effect: bool,
        /// The remaining attributes, whose meaning depends on the target.
        extra: Attrs,
    };
    /// Regions: condition, body. Captures stay the same in every iteration.
    While = "stablehlo.while" (; ..);
    /// Regions, without parameters: then, else.
    If = "stablehlo.if" (pred);
    /// An index out of range selects the last region.
    Case = "stablehlo.case" (index);
    Tuple = "stablehlo.tuple" (; ..);
    GetTupleElement = "stablehlo.get_tuple_element" (tuple) { index: usize };

    /// Result `i` is operand `i`.
    Identity[IdentityKind] (; ..);
    /// Its region computes one device's share.
    ManualComputation = "sdy.manual_computation" (; ..);
    /// An attribute that the kind lacks is `Attr::Unit`.
    Collective[CollectiveKind] (; ..) { replica_groups: Attr, source_target_pairs: Attr };
    DeviceId[DeviceIdKind] ();
}
