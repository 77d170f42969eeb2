// Pairs rows with columns so that the weights of the pairs, which are all positive, add up to the most.

export type Weight = (row: number, column: number) => number;
export type Pair = [row: number, column: number];

/** Pairs without changing the order of rows or columns. Among equally good pairings it takes the earliest pairs. */
export function pairInOrder(rows: number, columns: number, weight: Weight): Pair[] {
  const width = columns + 1;
  // For each row and column, the greatest total weight that the rows and columns from there on can give.
  const best = new Float64Array((rows + 1) * width);
  const from = (row: number, column: number) => best[row * width + column]!;
  const pairing = (row: number, column: number) => weight(row, column) + from(row + 1, column + 1);
  for (let row = rows - 1; row >= 0; row--) {
    const here = row * width;
    const below = (row + 1) * width;
    for (let column = columns - 1; column >= 0; column--) {
      const paired = weight(row, column) + best[below + column + 1]!;
      best[here + column] = Math.max(paired, best[below + column]!, best[here + column + 1]!);
    }
  }
  const pairs: Pair[] = [];
  for (let row = 0, column = 0; row < rows && column < columns;) {
    if (from(row, column) === pairing(row, column)) pairs.push([row++, column++]);
    else if (from(row, column) === from(row, column + 1)) column++;
    else row++;
  }
  return pairs;
}

/** The Hungarian method: each row in turn gets a column by the cheapest chain of exchanges. */
export function pairInAnyOrder(rows: number, columns: number, weight: Weight): Pair[] {
  if (rows > columns) {
    const transposed = pairInAnyOrder(columns, rows, (column, row) => weight(row, column));
    return transposed.map(([column, row]) => [row, column]);
  }
  const FREE = -1;
  const rowOf = new Int32Array(columns).fill(FREE);
  const rowPrice = new Float64Array(rows);
  const columnPrice = new Float64Array(columns);
  const distance = new Float64Array(columns);
  const cameFrom = new Int32Array(columns);
  const isSettled = new Uint8Array(columns);

  /** Dijkstra's search from an unpaired row to the nearest free column. */
  function search(start: number): number {
    distance.fill(Infinity);
    isSettled.fill(0);
    for (let row = start, via = FREE, travelled = 0; ;) {
      let nearest = FREE;
      for (let column = 0; column < columns; column++) {
        if (isSettled[column]) continue;
        const length = travelled - weight(row, column) - rowPrice[row]! - columnPrice[column]!;
        if (length < distance[column]!) {
          distance[column] = length;
          cameFrom[column] = via;
        }
        const gain = nearest === FREE ? 1 : distance[nearest]! - distance[column]!;
        // Ending at a free column on a tie keeps many alike calls from costing cubic time.
        if (gain > 0 || (gain === 0 && rowOf[column] === FREE && rowOf[nearest] !== FREE)) nearest = column;
      }
      if (rowOf[nearest] === FREE) return nearest;
      isSettled[nearest] = 1;
      row = rowOf[nearest]!;
      via = nearest;
      travelled = distance[nearest]!;
    }
  }

  for (let start = 0; start < rows; start++) {
    const end = search(start);
    rowPrice[start] = distance[end]!;
    for (let column = 0; column < columns; column++) {
      if (!isSettled[column]) continue;
      const slack = distance[end]! - distance[column]!;
      rowPrice[rowOf[column]!]! += slack;
      columnPrice[column]! -= slack;
    }
    for (let column = end; column !== FREE; column = cameFrom[column]!) {
      rowOf[column] = cameFrom[column] === FREE ? start : rowOf[cameFrom[column]!]!;
    }
  }
  return Array.from(rowOf, (row, column): Pair => [row, column]).filter(([row]) => row !== FREE);
}
