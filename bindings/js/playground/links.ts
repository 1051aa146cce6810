// A scene in a link: its name if it is bundled, or else its text, deflated. Neither reaches a server.
import { MAX_LINK_LENGTH, MAX_TEXT_BYTES } from "./limits.ts";
import { tooLong } from "./trial.ts";

export async function fragmentOf(text: string): Promise<string> {
  const packed = await new Response(
    new Blob([text]).stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const digits = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  if (digits.length > MAX_LINK_LENGTH) throw new Error("This scene is too large for a link. Send its text as a file.");
  return `#json=${digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function textOf(digits: string): Promise<string> {
  if (digits.length > MAX_LINK_LENGTH) throw new Error("The link is too long.");
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    const bytes = Uint8Array.from(atob(digits.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    // A short link can inflate a thousandfold, so this stops at the limit.
    while (size <= MAX_TEXT_BYTES) {
      const { value } = await reader.read();
      if (!value) break;
      chunks.push(value);
      size += value.length;
    }
    await reader.cancel();
  } catch (error) {
    throw new Error("The link is damaged, or was cut short.", { cause: error });
  }
  if (size > MAX_TEXT_BYTES) throw new Error(tooLong(MAX_TEXT_BYTES));
  return new Blob(chunks).text();
}
