// The playground's stand-in for src/wasm/binary.ts. As a file of its own, the module is smaller and is not parsed as script.

/** The build gives it. */
declare const ENGINE_FILE: string;

let binary: Uint8Array<ArrayBuffer>;

/** The page and each worker wait for this before they start. */
export async function fetchEngine(): Promise<void> {
  const response = await fetch(new URL(ENGINE_FILE, import.meta.url));
  if (!response.ok) throw new Error(`${ENGINE_FILE}: the server answered ${response.status}`);
  binary = new Uint8Array(await response.arrayBuffer());
}

export const engineBinary = (): Uint8Array<ArrayBuffer> => binary;
