/** Reads the `.ron` and `.ftl` files of the pack in a folder. It does not read its dependencies. */
export function readPack(folder: string): { root: string; files: Record<string, Uint8Array> };
