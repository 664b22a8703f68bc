//! The readers, seen through the printer.

use std::sync::Arc;
use stepdown_ir::{Graph, Op, Place, Recipe};
use stepdown_mlir::{Style, print, print_generic, read, read_text};

const FULL: Style = Style { max_elements: usize::MAX, load: None };

/// Ops with regions are numbered after what they hold, so a second reading may number differently.
fn without_numbers(text: &str) -> String {
    text.split('%').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
}

/// The ops of a function with these parameters. Also checks that the printed text reads back.
fn ops(params: &str, body: &str) -> String {
    let graph = read_text(&format!("func.func @main({params}) {{\n{body}\nreturn\n}}")).unwrap();
    let text = print(graph.source(), &FULL);
    assert_eq!(without_numbers(&print(read_text(&text).unwrap().source(), &FULL)), without_numbers(&text));
    assert_eq!(print(read_text(&print_generic(graph.source(), &FULL)).unwrap().source(), &FULL), text);
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    lines[1..lines.len() - 2].join("\n")
}

fn error(text: &str) -> (String, u32, u32) {
    let diagnostic = read_text(text).err().expect("the text is refused").diagnostics.remove(0);
    let Some(Place::Text { line, column, .. }) = diagnostic.location.place else { panic!("{diagnostic}") };
    (diagnostic.message, line, column)
}

fn constant(attr: &str) -> String {
    ops("", &format!("%c = stablehlo.constant {attr}")).replace("%0 = stablehlo.constant ", "")
}

#[test]
fn spellings_of_one_op_agree() {
    let params = "%x: tensor<1x5x2xf32>, %w: tensor<3x2x4xf32>";
    let types = ": (tensor<1x5x2xf32>, tensor<3x2x4xf32>) -> tensor<1x3x4xf32>";
    let layout = "[b, 0, f]x[0, i, o]->[b, 0, f]";
    let raw = "input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1], \
        kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2, kernel_spatial_dimensions = [0], \
        output_feature_dimension = 2, output_spatial_dimensions = [1]";
    let old = "padding = dense<1> : tensor<1x2xi64>, window_strides = dense<2> : tensor<1xi64>";
    for op in [
        format!(
            "stablehlo.convolution(%x, %w) dim_numbers = {layout},\n window = {{stride = [2], pad = [[1, 1]], reverse = [false]}} {{feature_group_count = 1 : i64}}"
        ),
        format!(
            "\"stablehlo.convolution\"(%x, %w) <{{dimension_numbers = #stablehlo.conv<{layout}>, padding = dense<[[1, 1]]> : tensor<1x2xi64>, window_strides = array<i64: 2>}}>"
        ),
        format!("\"mhlo.convolution\"(%x, %w) {{dimension_numbers = #mhlo.conv<raw {raw}>, {old}}}"),
        format!("\"mhlo.convolution\"(%x, %w) {{dimension_numbers = {{{raw}}}, {old}}}"),
    ] {
        assert_eq!(
            ops(params, &format!("%y = {op} {types}")),
            format!(
                "%2 = stablehlo.convolution %0, %1 {{dim_numbers = {layout}, window_strides = [2], padding = [[1, 1]]}} : tensor<1x3x4xf32>"
            )
        );
    }
    for direction in ["\"GT\"", "#mhlo<comparison_direction GT>", "#mhlo<\"comparison_direction GT\">"] {
        let op = format!(
            "%y = \"mhlo.compare\"(%x, %x) {{comparison_direction = {direction}}} : (tensor<f32>, tensor<f32>) -> tensor<i1>"
        );
        assert_eq!(
            ops("%x: tensor<f32>", &op),
            "%1 = stablehlo.compare %0, %0 {comparison_direction = GT} : tensor<i1>"
        );
    }
}

#[test]
fn special_cases_become_their_general_form() {
    let params = "%a: tensor<2x3xf32>, %b: tensor<3x4xf32>, %v: tensor<2xf32>, %i: tensor<5xi32>";
    let cases = [
        (
            "stablehlo.einsum %a, %b, config = \"ij,jk->ki\" : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<4x2xf32>",
            "%4 = stablehlo.dot_general %0, %1 {lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]} : tensor<2x4xf32>\n\
             %5 = stablehlo.transpose %4 {permutation = [1, 0]} : tensor<4x2xf32>",
        ),
        (
            "stablehlo.broadcast %v, sizes = [7] : (tensor<2xf32>) -> tensor<7x2xf32>",
            "%4 = stablehlo.broadcast_in_dim %2 {broadcast_dimensions = [1]} : tensor<7x2xf32>",
        ),
        (
            "chlo.broadcast_add %a, %v {broadcast_dimensions = array<i64: 0>} : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>",
            "%4 = stablehlo.broadcast_in_dim %2 {broadcast_dimensions = [0]} : tensor<2x1xf32>\n\
             %5 = stablehlo.add %0, %4 : tensor<2x3xf32>",
        ),
        (
            "\"mhlo.torch_index_select\"(%a, %i) {dim = 1, batch_dims = 0} : (tensor<2x3xf32>, tensor<5xi32>) -> tensor<2x5xf32>",
            "%4 = stablehlo.gather %0, %3 {offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1, slice_sizes = [2, 1]} : tensor<2x5xf32>",
        ),
    ];
    for (op, expected) in cases {
        assert_eq!(ops(params, &format!("%y = {op}")), expected);
    }
}

#[test]
fn reducers_order_their_operands_and_captures_keep_their_names() {
    let body = "%r:2 = stablehlo.reduce(%x init: %a), (%y init: %b) across dimensions = [0]
          : (tensor<3xf32>, tensor<3xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
        reducer(%x0: tensor<f32>, %x1: tensor<f32>) (%y0: tensor<i32>, %y1: tensor<i32>) {
          %s = stablehlo.add %x1, %a : tensor<f32>
          stablehlo.return %s, %y0 : tensor<f32>, tensor<i32>
        }";
    assert_eq!(
        ops("%x: tensor<3xf32>, %y: tensor<3xi32>, %a: tensor<f32>, %b: tensor<i32>", body),
        "%10, %11 = stablehlo.reduce %0, %1, %2, %3 {dimensions = [0]} ({\n\
         ^bb0(%4: tensor<f32>, %5: tensor<i32>, %6: tensor<f32>, %7: tensor<i32>):\n\
         %9 = stablehlo.add %6, %2 : tensor<f32>\n\
         return %9, %5 : tensor<f32>, tensor<i32>\n\
         }) : tensor<f32>, tensor<i32>"
    );
}

#[test]
fn constants_keep_their_bits() {
    for same in [
        "dense<[0xFF800000, 0x7FC00001, -0.0, 1.0e-45]> : tensor<4xf32>",
        "dense<0.10000000149011612> : tensor<f64>",
        "dense<[[(1.0,-2.0)], [(0.5,0.0)]]> : tensor<2x1xcomplex<f32>>",
        "dense<18446744073709551615> : tensor<2xui64>",
        "dense<> : tensor<0x3xi8>",
        "dense_resource<__elided__> : tensor<9xf32>",
    ] {
        assert_eq!(constant(same), same);
    }
    for (text, expected) in [
        ("dense<\"0x0000803F\"> : tensor<5xf32>", "dense<1.0> : tensor<5xf32>"),
        ("dense<[255, -128]> : tensor<2xi8>", "dense<[-1, -128]> : tensor<2xi8>"),
        ("dense<\"0x05\"> : tensor<3xi1>", "dense<[true, false, true]> : tensor<3xi1>"),
        ("dense<\"0x010001\"> : tensor<3xi1>", "dense<[true, false, true]> : tensor<3xi1>"),
        ("dense<\"0xFF\"> : tensor<99xi1>", "dense<true> : tensor<99xi1>"),
    ] {
        assert_eq!(constant(text), expected);
    }
}

#[test]
fn large_constants_stay_in_the_file() {
    let values: Vec<u8> = (0..5000).map(|index| index as u8).collect();
    let digits = const_hex::encode(&values);
    let text = format!(
        "func.func @main() {{
           %a = stablehlo.constant dense<\"0x{digits}\"> : tensor<5000xui8>
           %b = stablehlo.constant dense_resource<blob> : tensor<5000xui8>
           return
         }}\n{{-# dialect_resources: {{ builtin: {{ blob: \"0x04000000{digits}\" }} }} #-}}"
    );
    let graph = read_text(&text).unwrap();
    let weights: Vec<_> = graph
        .source()
        .nodes()
        .filter_map(|node| if let Op::Constant(op) = node.op { Some(&op.value) } else { None })
        .collect();
    assert_eq!(weights.len(), 2);
    for weight in weights {
        assert!(matches!(weight.recipe(), Recipe::Range { .. }));
        assert_eq!(weight.read().unwrap().bytes(), values);
    }
}

#[test]
fn unknown_ops_and_types_are_kept() {
    let body = "%e = stablehlo.add %q, %q : tensor<2xf8E5M2>
        %s = scf.for %i = %n to %n step %n iter_args(%t = %x) -> (tensor<2xf32>) {
          %u = linalg.exp ins(%t : tensor<2xf32>) outs(%x : tensor<2xf32>) -> tensor<2xf32>
          scf.yield %u : tensor<2xf32>
        }
        %c = tfl.concatenation %x, %s {axis = 0, fused_activation_function = \"RELU\"} : tensor<4xf32>";
    let graph = read_text(&format!(
        "func.func @f(%q: tensor<2xf8E5M2>, %x: tensor<2xf32>, %n: index) {{\n{body}\nreturn }}"
    ))
    .unwrap();
    let opaque = graph.source().nodes().filter(|node| matches!(node.op, Op::Opaque(_)));
    let found: Vec<_> = opaque.map(|node| (node.op.name(), node.operands().len())).collect();
    assert_eq!(found, [("stablehlo.add", 2), ("linalg.exp", 2), ("scf.for", 4), ("tfl.concatenation", 2)]);
}

#[test]
fn the_short_forms_of_other_dialects_are_read() {
    let text = r#"#map = affine_map<(d0) -> (d0)>
      #set = affine_set<(d0) : (d0 - 1 >= 0)>
      memref.global "private" constant @g : memref<2xf32> = dense<[1.0, 2.0]>
      func.func private @declared(i32) -> i32
      func.func @f(%x: tensor<2xf32>, %m: memref<2xf32, strided<[1], offset: ?>>, %t: !torch.vtensor<[2],f32>) -> i32 {
        %c = arith.constant 0 : index
        %h = arith.constant 5.000000e-01 : f32
        %yes = arith.constant true
        %one = torch.constant.int 1
        %u = torch.aten.add.Tensor %t, %t, %one : !torch.vtensor<[2],f32>, !torch.vtensor<[2],f32>, !torch.int -> !torch.vtensor<[2],f32>
        %e = tensor.empty() : tensor<2xf32>
        %g = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%x : tensor<2xf32>) outs(%e : tensor<2xf32>) {
        ^bb0(%in: f32, %out: f32):
          %s = arith.mulf %in, %h fastmath<fast> : f32
          linalg.yield %s : f32
        } -> tensor<2xf32>
        %p = tensor.extract_slice %g[%c] [1] [1] : tensor<2xf32> to tensor<1xf32>
        affine.for %i = 0 to 2 {
          memref.store %h, %m[%i] : memref<2xf32, strided<[1], offset: ?>>
        }
        %k = scf.if %yes -> (i32) {
          %n = arith.index_cast %c : index to i32
          scf.yield %n : i32
        } else {
          %n = llvm.mlir.constant(3 : i32) : i32
          scf.yield %n : i32
        }
        cf.br ^bb1(%k : i32)
      ^bb1(%r: i32):
        %d = call @declared(%r) : (i32) -> i32
        return %d : i32
      }"#;
    let graph = read_text(text).unwrap();
    let body = graph.source().region(graph.source().function("f").unwrap().region);
    let shape = |node: stepdown_ir::Node| {
        format!("{} {} {}", node.name(), node.operands().len(), node.regions().len())
    };
    assert_eq!(
        body.nodes().into_iter().map(shape).collect::<Vec<_>>().join(", "),
        "arith.constant 0 0, arith.constant 0 0, arith.constant 0 0, torch.constant.int 0 0, torch.aten.add.Tensor 3 0, \
         tensor.empty 0 0, linalg.generic 2 1, tensor.extract_slice 2 0, affine.for 0 1, scf.if 1 2, cf.br 1 0, \
         builtin.block 0 0, func.call 1 0, func.return 1 0"
    );
    assert!(read_text(&print(graph.source(), &FULL)).is_ok());
}

const MODEL: &str = r#"#x = loc("args[0]")
module @m attributes {mhlo.num_partitions = 1 : i32} {
  sdy.mesh @mesh = <["data"=2, "model"=1]>
  func.func public @main(%p: tensor<i32> {jax.global_constant = "_platform_index"}, %x: tensor<?x2xf32> loc(#x), %m: tensor<i1> loc("kwargs['mask']"))
      -> (tensor<?x2xf32> {jax.result_info = "result[0]"}, tensor<i32> {jax.result_info = "result[1]['n']"}) {
    %0 = stablehlo.while(%v = %x) : tensor<?x2xf32>
    cond {
      stablehlo.return %m : tensor<i1>
    } do {
      %1 = call @f(%v) : (tensor<?x2xf32>) -> tensor<?x2xf32> loc(#call)
      stablehlo.return %1 : tensor<?x2xf32>
    }
    %c = stablehlo.constant dense<[[1.0, 2.0]]> : tensor<1x2xf32>
    %s = stablehlo.slice %c [0:1, 0:2:2] : (tensor<1x2xf32>) -> tensor<1x1xf32>
    return %0, %p : tensor<?x2xf32>, tensor<i32>
  }
  func.func private @f(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
    return %x : tensor<?x2xf32>
  }
}
#call = loc("jit(f)/Net/Dense_0/dot"(callsite("Dense.__call__"("/v/site-packages/flax/linear.py":9:1) at "net.py":71:20 to :64)))
"#;

#[test]
fn names_locations_and_meshes_are_found() {
    let graph = read_text(MODEL).unwrap();
    let main = graph.source().function("main").unwrap();
    assert_eq!(main.input_names, [None, Some("mask".into())]);
    assert_eq!(main.output_names, [None, Some("result[1]['n']".into())]);
    let single = read_text(r#"func.func @main(%x: tensor<f32> loc("x")) -> (tensor<f32> {jax.result_info = "result['a'].b"}) { return %x : tensor<f32> }"#).unwrap();
    let single = single.source().function("main").unwrap();
    assert_eq!(
        (&single.input_names[..], &single.output_names[..]),
        (&[Some("x".into())][..], &[Some("a.b".into())][..])
    );
    let call = graph.source().nodes().find(|node| node.callee().is_some()).unwrap();
    assert_eq!(
        call.location().to_string(),
        "Net/Dense_0/dot, net.py:71:20, line 10, column 7 of the model file"
    );
    assert!(print(graph.source(), &FULL).contains("sdy.mesh = {mesh = {data = 2, model = 1}}"));
}

#[test]
fn a_mark_and_other_line_ends_change_nothing() {
    let shown = |text: &str| print(read_text(text).unwrap().source(), &FULL);
    assert_eq!(shown(&format!("\u{feff}{}", MODEL.replace('\n', " \r\n"))), shown(MODEL));
}

#[test]
fn errors_have_a_line_and_a_column() {
    let function =
        |op: &str| error(&format!("func.func @main(%x: tensor<2xf32>) {{\n  %y = {op}\n  return\n}}"));
    assert_eq!(function("stablehlo.abs %z : tensor<2xf32>"), ("`%z` is not defined".into(), 2, 22));
    assert_eq!(
        function("stablehlo.constant dense<[1, 2]> : tensor<3xi8>"),
        ("this list has 2 entries, but tensor<3xi8> needs 3".into(), 2, 33)
    );
    assert_eq!(
        function("stablehlo.constant dense<256> : tensor<i8>"),
        ("expected a value of type i8, found `256`".into(), 2, 33)
    );
    assert_eq!(
        function("stablehlo.abs %x : tensor<3xf32>"),
        ("stablehlo.abs: gives (tensor<2xf32>), not the declared (tensor<3xf32>)".into(), 2, 3)
    );
}

#[test]
fn nesting_and_expansion_are_bounded() {
    for open in ["[", "{a = ", "tuple<", "(("] {
        assert!(error(&format!("#a = {}", open.repeat(100_000))).0.contains("levels deep"), "{open}");
    }
    assert!(error(&"a.b {\n".repeat(100_000)).0.contains("levels deep"));
    let doubling: String =
        (0..60).map(|level| format!("#a{} = [#a{level}, #a{level}]\n", level + 1)).collect();
    assert!(error(&format!("#a0 = 1\n{doubling}")).0.contains("expand"));
    let cycle = "func.func @main() { return loc(#a) }\n#a = loc(callsite(#a at #a))";
    assert!(read_text(cycle).is_ok());
}

fn read_bytes(bytes: &[u8]) -> Option<Graph> {
    read(Arc::new(bytes.to_vec())).ok()
}

/// `fixtures/make.py` exports one small function in every container.
const CONTAINERS: [&[u8]; 4] = [
    include_bytes!("fixtures/model.mlir"),
    include_bytes!("fixtures/model.mlirbc"),
    include_bytes!("fixtures/model.plain.mlirbc"),
    include_bytes!("fixtures/model.jaxexport"),
];

#[test]
fn all_containers_hold_the_same_model() {
    let [text, portable, plain, exported] = CONTAINERS.map(|bytes| read_bytes(bytes).unwrap());
    let shown = |graph: &Graph| print(graph.source(), &FULL);
    assert_eq!(shown(&portable), shown(&text));
    assert_eq!(shown(&plain), shown(&text));
    let paths = |graph: &Graph| {
        graph
            .source()
            .nodes()
            .map(|node| (node.location().path.clone(), node.location().source.clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(paths(&portable), paths(&text));

    // Only the export knows the symbols.
    let main = exported.source().function("main").unwrap();
    let params = exported.source().region(main.region).params().iter();
    let types: Vec<String> = params.map(|&param| exported.source().ty(param).to_string()).collect();
    assert_eq!(types, ["tensor<{2*b}x40xf32>", "tensor<3xi32>", "tensor<i1>"]);
    assert_eq!(main.input_names, [Some("x".into()), Some("unused".into()), Some("flag".into())]);
}

#[test]
fn arguments_that_jax_dropped_come_back() {
    let graph = read_bytes(include_bytes!("fixtures/dropped.jaxexport")).unwrap();
    assert!(print(graph.source(), &FULL).contains(
 "@main(%0: tensor<3xi32>, %1: tensor<2xf32> {stepdown.name = \"x\"}, %2: tensor<i1> {stepdown.name = \"flag\"}) -> tensor<2xf32> {\n    %3 = stablehlo.negate %1"
 ));
}

#[test]
fn damaged_files_never_panic() {
    let mut state = 1u64;
    let mut random = move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize
    };
    let rounds = 200;
    for original in CONTAINERS.into_iter().chain([MODEL.as_bytes()]) {
        let mut refused = 0;
        for round in 0..rounds {
            let (mut bytes, at) = (original.to_vec(), random() % original.len());
            match round % 4 {
                0 => bytes.truncate(at),
                1 => bytes[at] = random() as u8,
                2 => bytes[at] = original[random() % original.len()],
                _ => drop(bytes.drain(at..original.len().min(at + random() % 9))),
            }
            match read_bytes(&bytes) {
                Some(graph) => drop(print(graph.source(), &FULL)),
                None => refused += 1,
            }
        }
        assert!(refused > rounds / 5);
    }
}

#[test]
fn quantized_constants_hold_their_storage() {
    let generic = |value: &str, ty: &str| {
        let op = format!("%c = stablehlo.constant() <{{value = {value}}}> : () -> tensor<{ty}>");
        ops("", &op).replace("%0 = stablehlo.constant ", "")
    };
    assert_eq!(
        generic("dense<[1, -127]> : tensor<2xi8>", "2x!quant.uniform<i8<-127:127>:f32:0, {0.5, 2.0:1}>"),
        "dense<[1, -127]> : tensor<2x!quant.uniform<i8<-127:127>:f32:0, {5.0e-1,2.0e0:1}>>"
    );
    assert_eq!(
        generic("dense<\"0x0F07\"> : tensor<1x2xi4>", "1x2x!quant.uniform<i4:f32:{1:1}, {{0.5, 2.0}}>"),
        "dense<[[-1, 7]]> : tensor<1x2x!quant.uniform<i4:f32:{1:1}, {5.0e-1,2.0e0}>>"
    );
    let (message, ..) =
        error("func.func @main(%x: tensor<3x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {\nreturn\n}");
    assert!(message.contains("needs 3 scales"), "{message}");
}

#[test]
fn ops_on_quantized_types_keep_their_declared_results() {
    let [input, result] =
        ["0.5", "2.5e-1:3"].map(|scale| format!("tensor<2x!quant.uniform<i8:f32, {scale}>>"));
    let text = format!(
        "func.func @main(%x: {input}) {{\n%y = stablehlo.tanh %x : ({input}) -> {result}\nreturn\n}}"
    );
    let graph = read_text(&text).unwrap();
    let tanh = graph.head().nodes().next().unwrap();
    assert!(matches!(tanh.op, Op::Unary(_)));
    assert_eq!(tanh.ty().to_string(), result);
}

#[test]
fn a_window_takes_defaults_and_splats_and_names_lengths_that_differ() {
    let pool = |attrs: &str| {
        format!(
            "func.func @main(%x: tensor<5x5xf32>, %zero: tensor<f32>) -> tensor<3x2xf32> {{
              %y = \"stablehlo.reduce_window\"(%x, %zero) ({{
              ^bb0(%a: tensor<f32>, %b: tensor<f32>):
                stablehlo.return %a : tensor<f32>
              }}) {{window_dimensions = dense<3> : tensor<2xi64>, {attrs}}} : (tensor<5x5xf32>, tensor<f32>) -> tensor<3x2xf32>
              return %y : tensor<3x2xf32>
            }}"
        )
    };
    for attrs in ["window_strides = array<i64: 1, 2>", "padding = dense<[[0, 0], [0, -1]]> : tensor<2x2xi64>"]
    {
        stepdown_mlir::read_text(&pool(attrs)).unwrap();
    }
    assert!(
        error(&pool("window_strides = array<i64: 1>")).0.contains("has 1 entries, but the window has 2 axes")
    );
}
