// Files that the page makes.

import type { Outline } from "./core/protocol";
import { modelName } from "./state/model";

/** Saves `blob` under the model's name, with `ending` in place of its extension. */
export function save(blob: Blob, ending: string): void {
  const name = modelName.value.replace(/\.[^.]*$/, "");
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name + ending });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** An image as a `.npy` file for the model's first input: resized, from 0 to 1, channels first or last. */
export async function imageAsInput(image: File, input: Outline["inputs"][number] | undefined): Promise<File> {
  const shape = input?.shape.map((size) => size ?? 1) ?? [];
  const [a = 0, b = 0, c = 0] = shape.slice(-3);
  const channelsLast = c <= 4;
  const [height, width, channels] = channelsLast ? [a, b, c] : [b, c, a];
  if (input?.elem !== "f32" || shape.length < 3 || channels > 4) {
    throw new Error("an image fits only a first input of 32-bit floats with a height, a width and up to 4 channels");
  }
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context?.drawImage(await createImageBitmap(image), 0, 0, width, height);
  const pixels = context?.getImageData(0, 0, width, height).data ?? [];
  const data = Float32Array.from({ length: shape.reduce((count, size) => count * size) }, (_, index) => {
    const pixel = (channelsLast ? Math.floor(index / channels) : index) % (width * height);
    const channel = (channelsLast ? index : Math.floor(index / (width * height))) % channels;
    const level = (at: number) => (pixels[4 * pixel + at] ?? 0) / 255;
    return channels === 1 ? (level(0) + level(1) + level(2)) / 3 : level(channel);
  });
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`.padEnd(245) + "\n";
  return new File([Uint8Array.of(0x93), "NUMPY", Uint8Array.of(1, 0, header.length, 0), header, data], image.name);
}
