const MAX_WIDTH = 48;

/** Rows of cells as lines of text. An overlong cell, such as a URL, pushes only its own row out of line. */
export function aligned(table: readonly string[][]): string[] {
  const widths = (table[0] ?? []).map((_, column) =>
    table
      .map((row) => row[column]!.length)
      .reduce((widest, width) => (width > MAX_WIDTH ? widest : Math.max(widest, width))),
  );
  return table.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join("  ")
      .trimEnd(),
  );
}
