//! StableHLO's ops on tensors, and the few layers that have no op there.
//!
//! Attributes are named as in VHLO, where dimension-number structures are flattened.

use crate::{Dim, Real, Slide, Weight};

/// Axes of a tensor.
pub type Axes = Vec<usize>;

keywords! {
    BatchNormKind {
        Inference = "stablehlo.batch_norm_inference",
        Training = "stablehlo.batch_norm_training",
        Grad = "stablehlo.batch_norm_grad",
    }

    SoftmaxKind {
        Plain = "layer.softmax",
        Log = "layer.log_softmax",
    }

    FftType {
        Fft = "FFT",
        Ifft = "IFFT",
        Rfft = "RFFT",
        Irfft = "IRFFT",
    }

    TransposeA absent NoTranspose {
        NoTranspose = "NO_TRANSPOSE",
        Transpose = "TRANSPOSE",
        Adjoint = "ADJOINT",
    }

    RngAlgorithm {
        Default = "DEFAULT",
        ThreeFry = "THREE_FRY",
        Philox = "PHILOX",
    }
}

ops! {
    Constant = "stablehlo.constant" () { value: Weight };
    Iota = "stablehlo.iota" () { iota_dimension: usize };
    /// Takes the new shape, which may be symbolic, from the declared result. So do `Iota` and `BroadcastInDim`.
    Reshape = "stablehlo.reshape" (input);
    /// Result axis `i` is input axis `permutation[i]`.
    Transpose = "stablehlo.transpose" (input) { permutation: Axes };
    /// Input axis `i` becomes result axis `broadcast_dimensions[i]`.
    BroadcastInDim = "stablehlo.broadcast_in_dim" (input) { broadcast_dimensions: Axes };
    Concatenate = "stablehlo.concatenate" (first; ..) { dimension: usize };
    Slice = "stablehlo.slice" (input) { start_indices: Vec<Dim>, limit_indices: Vec<Dim>, strides: Vec<i64> };
    Pad = "stablehlo.pad" (input, padding_value) {
        edge_padding_low: Vec<i64>,
        edge_padding_high: Vec<i64>,
        interior_padding: Vec<i64>,
    };
    Reverse = "stablehlo.reverse" (input) { dimensions: Axes };

    /// One scalar start per axis follows the input.
    DynamicSlice = "stablehlo.dynamic_slice" (input; ..) { slice_sizes: Vec<Dim> };
    DynamicUpdateSlice = "stablehlo.dynamic_update_slice" (input, update; ..);
    Gather = "stablehlo.gather" (input, indices) {
        offset_dims: Axes,
        collapsed_slice_dims: Axes,
        operand_batching_dims: Axes,
        start_indices_batching_dims: Axes,
        start_index_map: Axes,
        index_vector_dim: usize,
        slice_sizes: Vec<Dim>,
    };
    /// Operands: n inputs, the indices, n updates.
    Scatter = "stablehlo.scatter" (; ..) {
        update_window_dims: Axes,
        inserted_window_dims: Axes,
        input_batching_dims: Axes,
        scatter_indices_batching_dims: Axes,
        scatter_dims_to_operand_dims: Axes,
        index_vector_dim: usize,
        unique_indices: bool,
    };

    /// Operands: n inputs, n initial values.
    Reduce = "stablehlo.reduce" (input; ..) { dimensions: Axes };
    /// Operands: n inputs, n initial values.
    ReduceWindow = "stablehlo.reduce_window" (input; ..) { window_dimensions: Vec<i64>, slides: Vec<Slide> };
    /// Regions: select, scatter.
    SelectAndScatter = "stablehlo.select_and_scatter" (input, source, init) {
        window_dimensions: Vec<i64>,
        slides: Vec<Slide>,
    };
    /// `dimension` may count from the end. Always treated as stable.
    Sort = "stablehlo.sort" (input; ..) { dimension: i64 };
    /// The `k` largest along the last axis, and their i32 indices.
    TopK = "chlo.top_k" (input) { k: usize };
    Map = "stablehlo.map" (input; ..);

    Convolution = "stablehlo.convolution" (lhs, rhs) {
        input_batch_dimension: usize,
        input_feature_dimension: usize,
        input_spatial_dimensions: Axes,
        kernel_input_feature_dimension: usize,
        kernel_output_feature_dimension: usize,
        kernel_spatial_dimensions: Axes,
        output_batch_dimension: usize,
        output_feature_dimension: usize,
        output_spatial_dimensions: Axes,
        slides: Vec<Slide>,
        /// Empty, or one per spatial axis.
        window_reversal: Vec<bool>,
        feature_group_count: usize,
        batch_group_count: usize,
    };
    DotGeneral = "stablehlo.dot_general" (lhs, rhs) {
        lhs_batching_dimensions: Axes,
        rhs_batching_dimensions: Axes,
        lhs_contracting_dimensions: Axes,
        rhs_contracting_dimensions: Axes,
    };
    BatchNorm[BatchNormKind] (input, scale; ..) { epsilon: Real, feature_index: usize };
    Softmax[SoftmaxKind] (input) { axis: usize };
    Fft = "stablehlo.fft" (input) { fft_type: FftType, fft_length: Vec<i64> };
    Cholesky = "stablehlo.cholesky" (a) { lower: bool };
    TriangularSolve = "stablehlo.triangular_solve" (a, b) {
        left_side: bool,
        lower: bool,
        unit_diagonal: bool,
        transpose_a: TransposeA,
    };
    /// Results: the next state, the bits.
    RngBitGenerator = "stablehlo.rng_bit_generator" (state) { rng_algorithm: RngAlgorithm };

    /// An integer tensor of the declared type that holds the run-time values of `sizes`.
    Sizes = "layer.sizes" () { sizes: Vec<Dim> };
    GetDimensionSize = "stablehlo.get_dimension_size" (input) { dimension: usize };
    DynamicReshape = "stablehlo.dynamic_reshape" (input, shape);
    DynamicBroadcastInDim = "stablehlo.dynamic_broadcast_in_dim" (input, shape) { broadcast_dimensions: Axes };
    DynamicIota = "stablehlo.dynamic_iota" (shape) { iota_dimension: usize };
    RealDynamicSlice = "stablehlo.real_dynamic_slice" (input, starts, limits, strides);
    DynamicPad = "stablehlo.dynamic_pad" (input, padding_value, low, high, interior);
    /// `gather.slice_sizes` is empty; the operand gives them.
    DynamicGather = "stablehlo.dynamic_gather" (input, indices, sizes) { gather: Gather };
    /// The operand gives the padding of `convolution`.
    DynamicConv = "stablehlo.dynamic_conv" (lhs, rhs, padding) { convolution: Convolution };
}

/// An op as a field of another: its attributes are the other's.
macro_rules! nested {
    ($($op:ident)+) => {$(
        impl crate::Field for $op {
            fn read(name: &str, attrs: &crate::Attrs) -> Result<$op, crate::TypeError> {
                super::Declared::read(name, attrs)
            }

            fn write(&self, _: &str, attrs: &mut crate::Attrs) {
                super::Declared::write(self, attrs);
            }
        }
    )+};
}

nested!(Gather Convolution);
