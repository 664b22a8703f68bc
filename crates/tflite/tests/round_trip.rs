//! What is written is read back. Whether LiteRT takes it is for `tests/litert` to say.

use std::sync::Arc;
use stepdown_ir::{Graph, Op, Recipe, Weight};
use stepdown_mlir::{Style, print, read_text};
use stepdown_tflite::{read, write};

const MODEL: &str = r#"func.func @main(%0: tensor<?x5x5x2xf32> {stepdown.name = "image"}, %1: tensor<i1> {stepdown.name = "flag"}) -> (tensor<?x2x3x300xf32> {stepdown.name = "y"}) {
  %2 = stablehlo.constant dense<0.5> : tensor<300x2x3x2xf32>
  %3 = stablehlo.constant dense<1.0> : tensor<300xf32>
  %4 = tfl.conv_2d %0, %2, %3 {padding = VALID, stride_h = 2, stride_w = 1, dilation_h_factor = 2, dilation_w_factor = 1, fused_activation_function = RELU6} : tensor<?x2x3x300xf32>
  %9 = tfl.if %1, %4 ({
  ^bb0(%5: tensor<?x2x3x300xf32>):
    %6 = tfl.leaky_relu %5 {alpha = 0.25} : tensor<?x2x3x300xf32>
    return %6 : tensor<?x2x3x300xf32>
  }, {
  ^bb0(%7: tensor<?x2x3x300xf32>):
    %8 = tfl.gelu %7 {approximate = true} : tensor<?x2x3x300xf32>
    return %8 : tensor<?x2x3x300xf32>
  }) : tensor<?x2x3x300xf32>
  return %9 : tensor<?x2x3x300xf32>
}
"#;

fn written(graph: &Graph) -> Vec<u8> {
    let mut bytes = Vec::new();
    assert_eq!(write(graph.head(), &Weight::read, &mut bytes).unwrap(), bytes.len() as u64);
    bytes
}

#[test]
fn the_graph_comes_back_and_large_weights_stay_in_the_file() {
    let mut graph = read(Arc::new(written(&read_text(MODEL).unwrap()))).unwrap();
    graph.attrs = Default::default();
    assert_eq!(
        print(graph.head(), &Style::default()),
        MODEL.replace("dense<0.5>", "dense_resource<__elided__>")
    );
    let Op::Constant(filter) = graph.head().nodes().next().unwrap().op else {
        panic!("the filter is not first")
    };
    assert!(matches!(filter.value.recipe(), Recipe::Range { .. }));
    assert_eq!(filter.value.read().unwrap().data::<f32>(), [0.5; 3600]);
}

#[test]
fn an_option_past_32_bits_is_refused() {
    let graph = read_text(&MODEL.replace("stride_h = 2", "stride_h = 4294967298")).unwrap();
    let error = write(graph.head(), &Weight::read, &mut Vec::new()).unwrap_err();
    assert!(error.to_string().contains("`stride_h` is too large"));
}

#[test]
fn damaged_files_never_panic() {
    const GRAPH_BYTES: usize = 1200;
    let original = written(&read_text(MODEL).unwrap());
    for at in 0..GRAPH_BYTES {
        assert!(read(Arc::new(original[..at].to_vec())).is_err());
        for byte in [0, 1, 0xff] {
            let mut bytes = original.clone();
            bytes[at] = byte;
            read(Arc::new(bytes)).iter().for_each(|graph| drop(print(graph.head(), &Style::default())));
        }
    }
}

#[test]
fn quantized_constants_come_back() {
    let long = format!("\"0x{}\"", "F80701".repeat(3001));
    let cases = [
        ("[1, -128]", "2x!quant.uniform<i8:f32, 5.0e-1:-3>"),
        ("[[1, 2]]", "1x2x!quant.uniform<u8:f32:1, {5.0e-1,2.5e-1:7}>"),
        ("[-8, 7, -1]", "3x!quant.uniform<i4:f32, 5.0e-1>"),
        ("[-2, 1, -1, 0, 1]", "5x!quant.uniform<i2:f32, 5.0e-1>"),
        ("[[15, 0, 1, 2]]", "1x4x!quant.uniform<u4:f32:{0:1, 1:2}, {5.0e-1:8,1.0e-1:7}>"),
        ("[[1, 0], [1, 2]]", "2x2x!quant.uniform<i4:f32:{0:2, 1:1}, {5.0e-1,2.5e-1}>"),
        (&long, "9003x!quant.uniform<i4:f32, 5.0e-1>"),
    ];
    for (values, ty) in cases {
        let constant = format!("stablehlo.constant dense<{values}> : tensor<{ty}>");
        let text = format!("func.func @main() {{\n%c = {constant}\nreturn\n}}")
            .replace("@main()", &format!("@main() -> tensor<{ty}>"))
            .replace("return", "return %c");
        let graph = read(Arc::new(written(&read_text(&text).unwrap()))).unwrap();
        let printed = print(graph.head(), &Style { max_elements: usize::MAX, load: None });
        assert!(printed.contains(&constant), "{printed}");
    }
}
