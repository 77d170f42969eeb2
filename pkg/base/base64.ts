/** `String.fromCharCode` may overflow the stack when it is given more arguments than this. */
const CHUNK = 0x2000;

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const latin1 = atob(base64);
  const bytes = new Uint8Array(latin1.length);
  // Uint8Array.from with a callback takes several times as long on large text.
  for (let at = 0; at < bytes.length; at++) bytes[at] = latin1.charCodeAt(at);
  return bytes;
}

export function base64Of(bytes: Uint8Array): string {
  let latin1 = "";
  for (let at = 0; at < bytes.length; at += CHUNK)
    latin1 += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(latin1);
}
