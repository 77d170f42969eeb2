// These types are for bench/learning.js, which is type-checked. The tests need none.

export interface Service {
  close?(): unknown;
}

type Start = () => Service | Promise<Service>;

export const blog: Start, helpDesk: Start, library: Start, notebook: Start, payments: Start, shop: Start;
