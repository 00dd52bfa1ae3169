// A link holds a record in its fragment, which no server sees: deflated, and then in base64url.
// `inflated` is the replay page's.

const PREFIX = "#record=";
const MAX_BYTES = 200_000;

export async function linkTo(text) {
  const blob = new Blob([text]);
  if (blob.size > MAX_BYTES) throw new Error("This record is too large for a link. Download it instead");
  const packed = await new Response(blob.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location);
}

// Unpacking stops at the limit, since a short link can stand for a very large text.
export async function recordIn(fragment) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    return await new Response(inflated(base64).pipeThrough(limit)).text();
  } catch {
    throw new Error(size > MAX_BYTES ? "This link is too large to open. Ask for the file" : "This link is damaged or cut short. Ask for it again");
  }
}
