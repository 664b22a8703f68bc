// Calibration pictures, which the browser decodes and the core prepares.

/** The pictures' bytes as one safetensors file, shrunk to a shorter side of at most `side`. */
export async function packPictures(files: File[], side: number): Promise<File> {
  const [header, parts] = [{} as Record<string, unknown>, [] as Blob[]];
  let end = 0;
  for (const [index, file] of files.entries()) {
    const image = await createImageBitmap(file).catch(() => {
      throw new Error(`${file.name} is no picture that this browser can read`);
    });
    const zoom = Math.min(1, side / Math.min(image.width, image.height));
    const [width, height] = [Math.round(image.width * zoom), Math.round(image.height * zoom)];
    const context = new OffscreenCanvas(width, height).getContext("2d");
    if (!context) throw new Error("the browser gives no canvas");
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, width, height);
    image.close();
    const bytes = context.getImageData(0, 0, width, height).data.filter((_, at) => at % 4 !== 3);
    const offsets = [end, (end += bytes.length)];
    header[`${index + 1}: ${file.name}`] = { dtype: "U8", shape: [height, width, 3], data_offsets: offsets };
    parts.push(new Blob([bytes]));
  }
  const text = new TextEncoder().encode(JSON.stringify(header));
  const name = files.length === 1 ? "1 picture" : `${files.length} pictures`;
  return new File([BigUint64Array.of(BigInt(text.length)), text, ...parts], name);
}
