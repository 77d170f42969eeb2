/** A `malformed` fault's payload: the first half, then a replacement character. It never parses as JSON. */
export function corrupt(body: string): string {
  const half = body.slice(0, Math.floor(body.length / 2)).replace(/[\uD800-\uDBFF]$/, "");
  return `${half}\uFFFD`;
}
