// The gallery. export.py writes the models.

export interface Example {
  name: string;
  title: string;
  lesson: string;
  /** A sketch of the rewrite: the ops before, and after. */
  sketch: [string[], string[]];
  /** The rule at whose first step it opens. */
  opensAt: string;
  /** Whether it is converted with a rule that is wrong on purpose. */
  faulty?: boolean;
  load: () => Promise<string>;
}

const texts = import.meta.glob<string>("./*.mlir", { query: "?raw", import: "default" });

const gallery: Omit<Example, "load">[] = [
  {
    name: "classifier",
    title: "Image classifier",
    lesson: "A small residual network, from the first rewrite to the last.",
    sketch: [["convolution", "add", "maximum"], ["CONV_2D"]],
    opensAt: "fuse_activation",
  },
  {
    name: "channels_first",
    title: "NCHW to NHWC",
    lesson: "Transposes wrap each convolution, then meet and cancel.",
    sketch: [["convolution"], ["TRANSPOSE", "CONV_2D", "TRANSPOSE"]],
    opensAt: "convolution_to_nhwc",
  },
  {
    name: "batch_norm",
    title: "Batch-norm folding",
    lesson: "A scale and a shift disappear into the filter and the bias.",
    sketch: [["convolution", "multiply", "add"], ["CONV_2D"]],
    opensAt: "fuse_scale",
  },
  {
    name: "log_softmax",
    title: "Log-softmax",
    lesson: "A dozen small ops are recognised as one.",
    sketch: [["exponential", "reduce", "log"], ["LOG_SOFTMAX"]],
    opensAt: "recognize_log_softmax",
  },
  {
    name: "pooling",
    title: "Pooling",
    lesson: "A windowed sum and a division are an average pool.",
    sketch: [["reduce_window", "divide"], ["AVERAGE_POOL"]],
    opensAt: "lower_sum_pool",
  },
  {
    name: "attention",
    title: "Attention",
    lesson: "General products become batched matrix products.",
    sketch: [["dot_general"], ["TRANSPOSE", "BATCH_MATMUL"]],
    opensAt: "lower_batch_matmul",
  },
  {
    name: "loop",
    title: "A loop",
    lesson: "Rules run inside regions, and the body becomes a subgraph.",
    sketch: [["while"], ["WHILE"]],
    opensAt: "lower_while",
  },
  {
    name: "wrong_rule",
    title: "A wrong rule",
    lesson: "One rule swaps operands it must not. The check finds the step.",
    sketch: [["a − b"], ["b − a"]],
    opensAt: "exponential_to_left",
    faulty: true,
  },
];

export const EXAMPLES: Example[] = gallery.map((example) => ({
  ...example,
  load: () => texts[`./${example.name}.mlir`]?.() ?? Promise.reject(new Error(`${example.name}.mlir is missing`)),
}));

export const STARTER = `// Change anything: the result follows as you type.
func.func @main(%x: tensor<1x4xf32>) -> tensor<1x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0],
    [5.0, 6.0], [7.0, 8.0]]> : tensor<4x2xf32>
  %b = stablehlo.constant dense<[[0.5, -0.5]]>
    : tensor<1x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<1x2xf32>
  %0 = stablehlo.dot_general %x, %w,
    contracting_dims = [1] x [0]
    : (tensor<1x4xf32>, tensor<4x2xf32>) -> tensor<1x2xf32>
  %1 = stablehlo.add %0, %b : tensor<1x2xf32>
  %2 = stablehlo.maximum %1, %zero : tensor<1x2xf32>
  return %2 : tensor<1x2xf32>
}
`;
