//! LiteRT's builtin operators.
//!
//! Operands are those of the `.tflite` file, so axes, shapes and paddings are constant tensors. An
//! optional last operand is left out. Attributes are named as the fields of the options tables.
//! Result types are always declared; the interpreter works them out again as the runtime does.

use crate::{Elem, Real};

/// The module attribute that lists the operators of the `.tflite` that a graph came from, with their versions.
pub const FILE_OPERATORS: &str = "tfl.operators";

/// Options that choose among the kernels for integers. They do not change what an operator means.
pub const KERNEL_OPTIONS: [&str; 3] =
    ["asymmetric_quantize_inputs", "pot_scale_int16", "quantized_bias_type"];

keywords! {
    Padding {
        Same = "SAME",
        Valid = "VALID",
    }

    Activation absent None {
        None = "NONE",
        Relu = "RELU",
        ReluN1To1 = "RELU_N1_TO_1",
        Relu6 = "RELU6",
    }

    /// The operators whose options, if they have any, say nothing that their operands and types do not.
    Code {
        Abs = "tfl.abs",
        Atan2 = "tfl.atan2",
        Bitcast = "tfl.bitcast",
        BitwiseXor = "tfl.bitwise_xor",
        BroadcastTo = "tfl.broadcast_to",
        Cast = "tfl.cast",
        Ceil = "tfl.ceil",
        ComplexAbs = "tfl.complex_abs",
        Cos = "tfl.cos",
        /// From a quantized type or f16.
        Dequantize = "tfl.dequantize",
        /// Operands: input, dilations, padding value.
        Dilate = "tfl.dilate",
        DynamicUpdateSlice = "tfl.dynamic_update_slice",
        Elu = "tfl.elu",
        /// Operands: a vector of row numbers, the table.
        EmbeddingLookup = "tfl.embedding_lookup",
        Equal = "tfl.equal",
        Exp = "tfl.exp",
        Fill = "tfl.fill",
        Floor = "tfl.floor",
        FloorDiv = "tfl.floor_div",
        FloorMod = "tfl.floor_mod",
        GatherNd = "tfl.gather_nd",
        Greater = "tfl.greater",
        GreaterEqual = "tfl.greater_equal",
        HardSwish = "tfl.hard_swish",
        Imag = "tfl.imag",
        /// Divides by the length along the last axis, or by 1e-6 if that is more.
        L2Normalization = "tfl.l2_normalization",
        Less = "tfl.less",
        LessEqual = "tfl.less_equal",
        Log = "tfl.log",
        LogSoftmax = "tfl.log_softmax",
        LogicalAnd = "tfl.logical_and",
        LogicalNot = "tfl.logical_not",
        LogicalOr = "tfl.logical_or",
        Logistic = "tfl.logistic",
        Maximum = "tfl.maximum",
        Minimum = "tfl.minimum",
        Neg = "tfl.neg",
        NotEqual = "tfl.not_equal",
        Pad = "tfl.pad",
        PadV2 = "tfl.padv2",
        Pow = "tfl.pow",
        Prelu = "tfl.prelu",
        /// From f32 or another quantized type.
        Quantize = "tfl.quantize",
        Range = "tfl.range",
        Real = "tfl.real",
        Relu = "tfl.relu",
        Relu0To1 = "tfl.relu_0_to_1",
        Relu6 = "tfl.relu6",
        ReluN1To1 = "tfl.relu_n1_to_1",
        Reshape = "tfl.reshape",
        ReverseV2 = "tfl.reverse_v2",
        Rfft2d = "tfl.rfft2d",
        RightShift = "tfl.right_shift",
        Round = "tfl.round",
        Rsqrt = "tfl.rsqrt",
        ScatterNd = "tfl.scatter_nd",
        SelectV2 = "tfl.select_v2",
        Sign = "tfl.sign",
        Sin = "tfl.sin",
        Slice = "tfl.slice",
        Sqrt = "tfl.sqrt",
        Square = "tfl.square",
        SquaredDifference = "tfl.squared_difference",
        StablehloAnd = "tfl.stablehlo_and",
        StablehloShiftLeft = "tfl.stablehlo_shift_left",
        Tanh = "tfl.tanh",
        TopkV2 = "tfl.topk_v2",
        Transpose = "tfl.transpose",
    }

    ArithmeticKind {
        Add = "tfl.add",
        Sub = "tfl.sub",
        Mul = "tfl.mul",
        Div = "tfl.div",
    }

    PoolKind {
        Average = "tfl.average_pool_2d",
        Max = "tfl.max_pool_2d",
    }

    ResizeKind {
        Bilinear = "tfl.resize_bilinear",
        Nearest = "tfl.resize_nearest_neighbor",
    }

    BlocksKind {
        DepthToSpace = "tfl.depth_to_space",
        SpaceToDepth = "tfl.space_to_depth",
    }

    MirrorMode {
        /// Without the edge itself.
        Reflect = "REFLECT",
        Symmetric = "SYMMETRIC",
    }

    ReducerKind {
        Sum = "tfl.sum",
        Mean = "tfl.mean",
        Prod = "tfl.reduce_prod",
        Max = "tfl.reduce_max",
        Min = "tfl.reduce_min",
        Any = "tfl.reduce_any",
        All = "tfl.reduce_all",
    }

    ArgReducerKind {
        Max = "tfl.arg_max",
        Min = "tfl.arg_min",
    }
}

ops! {
    Builtin[Code] (input; ..);
    Arithmetic[ArithmeticKind] (lhs, rhs) { fused_activation_function: Activation };
    /// NHWC input, OHWI filter. A filter with fewer input channels makes it grouped.
    Conv2d = "tfl.conv_2d" (input, filter, bias) {
        padding: Padding,
        stride_h: i64,
        stride_w: i64,
        dilation_h_factor: i64,
        dilation_w_factor: i64,
        fused_activation_function: Activation,
    };
    /// The filter is [1, H, W, O].
    DepthwiseConv2d = "tfl.depthwise_conv_2d" (input, filter, bias) {
        padding: Padding,
        stride_h: i64,
        stride_w: i64,
        dilation_h_factor: i64,
        dilation_w_factor: i64,
        depth_multiplier: i64,
        fused_activation_function: Activation,
    };
    /// The filter is OHWI. A bias may follow.
    TransposeConv = "tfl.transpose_conv" (output_shape, filter, input; ..) {
        padding: Padding,
        stride_h: i64,
        stride_w: i64,
        fused_activation_function: Activation,
    };
    /// NDHWC input, DHWIO filter. A bias may follow.
    Conv3d = "tfl.conv_3d" (input, filter; ..) {
        padding: Padding,
        stride_d: i64,
        stride_h: i64,
        stride_w: i64,
        dilation_d_factor: i64,
        dilation_h_factor: i64,
        dilation_w_factor: i64,
        fused_activation_function: Activation,
    };
    Pool2d[PoolKind] (input) {
        padding: Padding,
        stride_h: i64,
        stride_w: i64,
        filter_height: i64,
        filter_width: i64,
        fused_activation_function: Activation,
    };
    /// The weights are [N, K]. A bias may follow.
    FullyConnected = "tfl.fully_connected" (input, weights; ..) {
        keep_num_dims: bool,
        fused_activation_function: Activation,
    };
    BatchMatmul = "tfl.batch_matmul" (lhs, rhs) { adj_x: bool, adj_y: bool };
    Reducer[ReducerKind] (input, axes) { keep_dims: bool };
    ArgReducer[ArgReducerKind] (input, axis) { output_type: Elem };
    Cumsum = "tfl.cumsum" (input, axis) { exclusive: bool, reverse: bool };
    Softmax = "tfl.softmax" (input) { beta: Real };
    Gelu = "tfl.gelu" (input) { approximate: bool };
    LeakyRelu = "tfl.leaky_relu" (input) { alpha: Real };
    Concatenation = "tfl.concatenation" (first; ..) { axis: i64 };
    Gather = "tfl.gather" (input, indices) { axis: i64, batch_dims: i64 };
    StridedSlice = "tfl.strided_slice" (input, begin, end, strides) {
        begin_mask: i64,
        end_mask: i64,
        shrink_axis_mask: i64,
    };
    /// NHWC input. The size is [height, width].
    Resize[ResizeKind] (input, size) { align_corners: bool, half_pixel_centers: bool };
    /// NHWC input.
    Blocks[BlocksKind] (input) { block_size: i64 };
    MirrorPad = "tfl.mirror_pad" (input, amounts) { mode: MirrorMode };
    /// Into equal parts.
    Split = "tfl.split" (axis, input) { num_splits: i64 };
    /// One of the sizes may be -1, for the rest.
    SplitV = "tfl.split_v" (input, sizes, axis) { num_splits: i64 };
    /// Results: the next state, the bits.
    RngBitGenerator = "tfl.stablehlo_rng_bit_generator" (state) { algorithm: super::RngAlgorithm };
    Shape = "tfl.shape" (input) { out_type: Elem };
    /// Regions: condition, body. Each takes the operands as parameters and captures nothing.
    While = "tfl.while" (; ..);
    /// Regions: then, else. Each takes the operands after the condition and captures nothing.
    If = "tfl.if" (cond; ..);
}
