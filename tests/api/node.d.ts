declare function readSet(path: string | URL): Uint8Array;
export { readSet };
