// Typed arrays as the core takes and gives them.

import type { RawTensor } from "./core.js";
import type { Tensor } from "./types.js";

/** By element type. Booleans are bytes, and a complex number is two floats. */
const ARRAYS = {
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  ui8: Uint8Array,
  ui16: Uint16Array,
  ui32: Uint32Array,
  ui64: BigUint64Array,
  i1: Uint8Array,
  "complex<f32>": Float32Array,
};

export function toRaw(name: string, { data, shape }: Tensor): RawTensor {
  const [element] = Object.entries(ARRAYS).find(([, array]) => data instanceof array) ?? [];
  if (!element || !Array.isArray(shape))
    throw new TypeError(`${name} must be { data: a typed array, shape: number[] }`);
  return { name, element, shape, bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) };
}

export function fromRaw({ name, element, shape, bytes }: RawTensor): Tensor & { name: string; element: string } {
  return { name, element, shape, data: new ARRAYS[element as keyof typeof ARRAYS](bytes.buffer as ArrayBuffer) };
}
