//! What a program for several devices leaves behind when there is only one.

use crate::prelude::*;
use stepdown_ir::Attr;

pub const RULES: &[Rule] = &[
    rule!(remove_annotation, Exact, "A sharding or scheduling hint does not change its value."),
    rule!(inline_manual_computation, Exact, "With one device, that device's share is the whole."),
    rule!(remove_collective, Exact, "A device that exchanges data only with itself keeps what it has."),
    rule!(device_id_is_zero, Exact, "The only device has number 0."),
];

/// Custom calls that hand their operands through, as long as no shape changes.
const ANNOTATIONS: &[&str] = &[
    "Sharding",
    "SPMDFullToShardShape",
    "SPMDShardToFullShape",
    "annotate_device_placement",
    "LayoutConstraint",
    "xla.sdy.FuncResultSharding",
    "xla.sdy.GlobalToLocalShape",
    "xla.sdy.LocalToGlobalShape",
];

pub fn one_device(holds: bool) -> Result<(), Skip> {
    let remedy = "export the model on a mesh of one device";
    if holds {
        Ok(())
    } else {
        Err(Skip::with_remedy("it spans several devices, and LiteRT runs on one", remedy))
    }
}

fn module_has_one_device(graph: View) -> bool {
    let count = |name| graph.graph().attrs.get(name).and_then(Attr::as_int).unwrap_or(1);
    count("mhlo.num_partitions") == 1 && count("mhlo.num_replicas") == 1
}

fn forward_operands(graph: View, node: Node) -> Outcome {
    one_device(Type::meet_all(&graph.types(&node.operands()), &node.result_types()).is_some())?;
    let edit = Edit::at(node);
    edit.replace_all(&edit.operands())
}

fn remove_annotation(graph: View, node: Node) -> Outcome {
    match node.op {
        Op::Identity(_) => {}
        Op::CustomCall(call) if ANNOTATIONS.contains(&&*call.call_target_name) => {
            let is_manual = call.call_target_name.contains("Shape");
            one_device(!is_manual || module_has_one_device(graph))?;
        }
        _ => return Err(Skip::NoMatch),
    }
    forward_operands(graph, node)
}

fn inline_manual_computation(graph: View, manual: Node<ManualComputation>) -> Outcome {
    let body = manual.region(0);
    let whole_inputs = graph.types(body.params()) == graph.types(&manual.operands());
    one_device(
        module_has_one_device(graph) && whole_inputs && graph.types(&body.results()) == manual.result_types(),
    )?;
    let edit = Edit::at(manual);
    edit.replace_all(&edit.inline(body, &edit.all(manual.inputs())))
}

/// The numbers in a list of groups or pairs of devices, in any of its spellings.
fn devices_in(groups: &Attr) -> Option<Vec<i64>> {
    if *groups == Attr::Unit {
        return Some(Vec::new());
    }
    stepdown_ir::Attrs(vec![("devices".into(), groups.clone())]).read("devices").ok()
}

fn remove_collective(graph: View, collective: Node<Collective>) -> Outcome {
    let only_first =
        |groups| devices_in(groups).is_none_or(|devices| devices.iter().all(|&device| device == 0));
    one_device(
        module_has_one_device(graph)
            && only_first(&collective.replica_groups)
            && only_first(&collective.source_target_pairs),
    )?;
    if collective.kind == CollectiveKind::Permute
        && devices_in(&collective.source_target_pairs) == Some(Vec::new())
    {
        // A device that nobody sends to receives zeros.
        let edit = Edit::at(collective);
        return edit.replace_all(
            &collective.results().map(|result| edit.filled(graph.ty(result), 0)).collect::<Vec<_>>(),
        );
    }
    forward_operands(graph, collective.untyped())
}

fn device_id_is_zero(graph: View, id: Node<DeviceId>) -> Outcome {
    one_device(module_has_one_device(graph))?;
    let edit = Edit::at(id);
    edit.replace(edit.scalar(Elem::U32, 0))
}
