// These types are for bench/learning.js, which is type-checked. The tests need none.

import type { Mocks } from "toolmock";
import type { Service } from "./stand-ins.js";

export interface Score {
  whole: number;
  blocked: unknown[];
  wrong: unknown[];
}

export function record(service: Service, runs: number, seed: number): Promise<Mocks[]>;
export function save(sessions: Mocks[], options?: { learn?: boolean }): { set: string };
export function score(service: Service, set: string, runs: number, seed: number): Promise<Score>;
