//! XLA's ops as TensorFlow wraps them: with operands for their attributes, or as a whole StableHLO module.

use super::prelude::*;
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs, Encoding, Error, Recipe, Source};
use stepdown_protobuf::Reader;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_xla,
        "An XLA op is StableHLO's, with its compile-time operands as attributes.",
        "XlaConv XlaConvV2 XlaDot XlaDotV2 XlaDynamicSlice XlaDynamicUpdateSlice XlaGather XlaPad XlaReduce \
         XlaReduceWindow"
    ),
    tf_rule!(
        inline_tf_xla_module,
        "The StableHLO module in an op runs in its place, for the sizes of its operands.",
        "XlaCallModule"
    ),
    tf_rule!(
        remove_tf_collective,
        "With one shard or a group of one, sharding and all-reduce change nothing.",
        "CollectiveReduce CollectiveReduceV2 CrossReplicaSum XlaAllReduce XlaSpmdFullToShardShape \
         XlaSpmdShardToFullShape"
    ),
];

/// The attributes in XLA's messages of dimension numbers, by field number. Those that end in `s` are lists.
#[rustfmt::skip]
const CONVOLUTION: &[(u64, &str)] = &[
    (3, "kernel_input_feature_dimension"), (4, "kernel_output_feature_dimension"), (6, "kernel_spatial_dimensions"),
    (7, "input_batch_dimension"), (8, "input_feature_dimension"), (9, "output_batch_dimension"),
    (10, "output_feature_dimension"), (11, "input_spatial_dimensions"), (12, "output_spatial_dimensions"),
];
#[rustfmt::skip]
const DOT: &[(u64, &str)] = &[
    (1, "lhs_contracting_dimensions"), (2, "rhs_contracting_dimensions"),
    (3, "lhs_batching_dimensions"), (4, "rhs_batching_dimensions"),
];
#[rustfmt::skip]
const GATHER: &[(u64, &str)] = &[
    (1, "offset_dims"), (2, "collapsed_slice_dims"), (3, "start_index_map"), (4, "index_vector_dim"),
    (5, "operand_batching_dims"), (6, "start_indices_batching_dims"),
];

/// The numbers in one field of the protocol buffer that the attribute `name` holds.
fn field(op: &Operator, name: &str, number: u64) -> Result<Vec<i64>, Skip> {
    let bytes = op.text(name, "").as_bytes().to_vec();
    let numbers = Reader::new(&bytes, "an attribute").root().and_then(|message| message.numbers(number, 0));
    Ok(numbers
        .map_err(|_| Skip::refused(format!("its `{name}` cannot be read")))?
        .into_iter()
        .map(|bits| bits as i64)
        .collect())
}

pub fn dimension_numbers(op: &Operator, fields: &[(u64, &str)]) -> Result<Attrs, Skip> {
    let mut attrs = Attrs::default();
    for &(number, key) in fields {
        let mut values: Vec<Attr> =
            field(op, "dimension_numbers", number)?.into_iter().map(Attr::Int).collect();
        attrs.push(
            key,
            if key.ends_with('s') || key.ends_with("map") {
                Attr::List(values)
            } else {
                values.pop().unwrap_or(Attr::Int(0))
            },
        );
    }
    Ok(attrs)
}

/// The StableHLO op `name`. Its attributes are the `fields` of the dimension numbers, and the inputs from `first` on.
fn assembled(
    op: &Operator,
    name: &str,
    fields: &[(u64, &str)],
    first: usize,
    inputs: &[&str],
) -> Result<Op, Skip> {
    let mut attrs = dimension_numbers(op, fields)?;
    for (index, &key) in (first..).zip(inputs) {
        let sizes = op
            .required_sizes(index, key)?
            .into_iter()
            .map(|size| size.constant().map_or(Attr::Dim(size), Attr::Int));
        let mut sizes: Vec<Attr> = sizes.collect();
        if key != "slice_sizes" {
            op.integers(index, key)?;
        }
        attrs.push(
            key,
            if key.ends_with("_count") { sizes.pop().unwrap_or(Attr::Unit) } else { Attr::List(sizes) },
        );
    }
    attrs.push("batch_group_count", Attr::Int(op.int("batch_group_count", 1)));
    attrs.0.extend(op.node.attrs.get("dimensions_to_reduce").map(|axes| ("dimensions".into(), axes.clone())));
    Ok(Op::from_attrs(name, attrs)?)
}

fn lower_tf_xla<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, a, b) = (op.edit, op.input(0)?, op.input(1)?);
    let product = |product: Op| {
        let elem = if op.kind.ends_with("V2") { result_elem(op, 0)? } else { a.elem() };
        Ok::<_, Skip>(edit.add(product, &[a.convert(elem), b.convert(elem)]))
    };
    Ok(vec![match op.kind {
        "XlaConv" | "XlaConvV2" => {
            let inputs = ["window_strides", "padding", "lhs_dilation", "rhs_dilation", "feature_group_count"];
            product(assembled(op, "stablehlo.convolution", CONVOLUTION, 2, &inputs)?)?
        }
        "XlaDot" | "XlaDotV2" => product(assembled(op, "stablehlo.dot_general", DOT, 2, &[])?)?,
        "XlaGather" => edit.add(assembled(op, "stablehlo.gather", GATHER, 2, &["slice_sizes"])?, &[a, b]),
        "XlaPad" => edit.add(
            assembled(
                op,
                "stablehlo.pad",
                &[],
                2,
                &["edge_padding_low", "edge_padding_high", "interior_padding"],
            )?,
            &[a, b],
        ),
        "XlaDynamicSlice" => edit.add(
            assembled(op, "stablehlo.dynamic_slice", &[], 2, &["slice_sizes"])?,
            &[vec![a], entries_at(op, 1)?].concat(),
        ),
        "XlaDynamicUpdateSlice" => edit.add(DynamicUpdateSlice, &[vec![a, b], entries_at(op, 2)?].concat()),
        kind => {
            regions_are_lowered(op)?;
            let inputs =
                ["window_dimensions", "window_strides", "base_dilations", "window_dilations", "padding"];
            let reduction = match kind {
                "XlaReduce" => assembled(op, "stablehlo.reduce", &[], 2, &[])?,
                _ => assembled(op, "stablehlo.reduce_window", &[], 2, &inputs)?,
            };
            let body = edit.region(&op.node.region(0).param_types(), |pair| run(op, 0, pair));
            edit.add_op(reduction, &[a, b], &[body], &[])[0]
        }
    }])
}

fn inline_tf_xla_module<'e>(op: &Operator<'e>) -> Lowered<'e> {
    require!(
        !op.flag("has_token_input_output") && op.node.regions().len() == 0,
        "its module calls back into TensorFlow"
    );
    require!(
        op.node.attrs.get("dim_args_spec").is_none_or(|spec| *spec == Attr::List(Vec::new())),
        "it is of a version before 2023"
    );
    let bytes: Weight =
        op.node.attrs.read("module").map_err(|_| Skip::refused("its module is not MLIR bytecode"))?;
    let (source, start): (Arc<dyn Source>, u64) = match bytes.recipe() {
        Recipe::Range { source, offset, encoding: Encoding::Raw } => (source.clone(), *offset),
        _ => (Arc::new(bytes.read()?.bytes().to_vec()), 0),
    };
    let platforms = op.node.attrs.read::<Vec<Arc<str>>>("platforms").unwrap_or_default();
    let platform = platforms.iter().position(|name| name.eq_ignore_ascii_case("cpu")).unwrap_or(0);
    let mut module = stepdown_mlir::read_embedded(source, start..start + bytes.byte_size(), platform)?;
    if module.source().nodes().any(|node| crate::import::is_foreign(node.op)) {
        return Err(Error::input("its module holds ops that are not StableHLO's").into());
    }
    crate::driver::specialize(&mut module, &op.node.view.types(&op.node.operands()))?;
    let main = module.head().entries()[0].region;
    Ok(op.edit.inline(module.head().region(main), &op.edit.operands()))
}

fn remove_tf_collective<'e>(op: &Operator<'e>) -> Lowered<'e> {
    /// Of XLA's description of a sharding.
    const TILES: u64 = 3;
    let is_alone = match op.kind {
        "CollectiveReduce" => op.int("group_size", 0) == 1,
        "CollectiveReduceV2" => size_at(op, 1, "group_size")? == 1,
        "CrossReplicaSum" | "XlaAllReduce" => op.ranked(1, 2..=2)?.dim(1) == 1,
        _ => {
            let (tiles, rank) = (field(op, "manual_sharding", TILES)?, op.input(0)?.rank());
            // With `dim`, the other axes are left to the compiler. Entries past the rank count copies.
            let is_manual =
                |axis: usize| usize::try_from(op.int("dim", -1)).ok().is_none_or(|only| only == axis);
            tiles.iter().take(rank).enumerate().all(|(axis, &count)| count == 1 || !is_manual(axis))
        }
    };
    crate::prepare::devices::one_device(is_alone)?;
    Ok(vec![op.input(0)?])
}
