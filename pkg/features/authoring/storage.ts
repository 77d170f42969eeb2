/** A set or a conversation, as the text of the file that tests load. */
export interface StoredFile {
  /** The file's key: a relative path with `/` between folders. Conversations name sets by these paths. */
  path: string;
  text: string;
  /** Any text that changes whenever the file does. */
  revision: string;
  /** When it was last written, in milliseconds since 1970. */
  updated: number;
  /** Why the file cannot be read. It is listed with this message, and left alone. */
  error?: string | undefined;
  /** For a file that is shown but never changed: why, and the file as it is stored. `text` is then its content as JSON. */
  readOnly?: { reason: string; source: string } | undefined;
}

/**
 * Where `<toolmock-library>` keeps its files. A write or removal must check the revision and act in one step.
 * The message of what a method throws is shown to the user. An error named "QuotaExceededError" means a full store.
 */
export interface LibraryStorage {
  list(): Promise<StoredFile[]>;
  /** Stores the text if the file is still at `revision`, or, for null, if there is no such file. */
  write(path: string, text: string, revision: string | null): Promise<StoredFile | "conflict">;
  /** Removes the file if it is still at `revision`. */
  remove(path: string, revision: string): Promise<"removed" | "conflict">;
}

// What `toolmock edit` tells its page, beside the files.

export interface Project {
  folder: string;
  /** The agent's tool definitions, as JSON text. */
  tools: string | undefined;
  canSuggest: boolean;
  /** Where real HTTP calls go, in place of each request's own host. */
  baseUrl: string | undefined;
}

export interface Refusal {
  message: string;
  /** The disk has no room. */
  isFull: boolean;
}
