// The files of a drop, with those inside folders.

/** A wrong folder, such as the home folder, is refused before it is walked whole. */
const MAX_ENTRIES = 20_000;

/** Each file is named by its path from what was dropped. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return [...files];
  const found = [];
  for (const entry of entries) {
    if (entries.length > MAX_ENTRIES) throw new Error(`the folder holds more than ${MAX_ENTRIES} files`);
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push(new File([file], entry.fullPath.slice(1)));
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
  }
  return found.sort((a, b) => a.name.localeCompare(b.name));
}
