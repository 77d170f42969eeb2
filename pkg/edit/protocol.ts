// What `toolmock edit` tells its page, beside the files.

export interface Project {
  folder: string;
  /** The agent's tool definitions, as JSON text. */
  tools: string | undefined;
  canSuggest: boolean;
}

export interface Refusal {
  message: string;
  /** The disk has no room. */
  isFull: boolean;
}
