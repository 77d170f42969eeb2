import { html, type TemplateResult } from "lit";

const ring = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Z";
const dot = (x: number, y: number): string => `M${x} ${y - 0.7}a.7.7 0 1 0 0 1.4.7.7 0 0 0 0-1.4Z`;

const paths = {
  alert: "M12 4 2.5 20h19ZM12 10v4.5M12 17.4v.1",
  back: "M19 12H5M11 6l-6 6 6 6",
  braces: "M9 4C5 4 9 12 4 12c5 0 1 8 5 8M15 4c4 0 0 8 5 8-5 0-1 8-5 8",
  chat: "M4 5h16v11H10l-4 4v-4H4Z",
  check: "m5 12.5 4.5 4.5L19 7",
  "chevron-down": "m6 9 6 6 6-6",
  "chevron-right": "m9 6 6 6-6 6",
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9ZM15 5V4H4v11h1",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7 10l5 5 5-5M4 20h16",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19ZM14 6.5l3.5 3.5",
  error: `${ring}M12 7.5V13M12 16.4v.1`,
  filter: "M4 6h16M7 12h10M10 18h4",
  globe: `${ring}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  grid: "M4 4h6v6H4ZM14 4h6v6h-6ZM4 14h6v6H4ZM14 14h6v6h-6Z",
  grip: [6, 12, 18].map((y) => dot(9, y) + dot(15, y)).join(""),
  info: `${ring}M12 11v5.5M12 7.5v.1`,
  layers: "M12 4 3 9l9 5 9-5ZM3 14.5l9 5 9-5",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  list: "M4 6h16M4 12h16M4 18h16",
  lock: "M5 11h14v9H5ZM8 11V8a4 4 0 0 1 8 0v3",
  more: dot(5, 12) + dot(12, 12) + dot(19, 12),
  play: "M7 4.5v15L19 12Z",
  plus: "M12 5v14M5 12h14",
  redo: "M15 4l5 5-5 5M20 9H9.5a5.5 5.5 0 0 0 0 11H13",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 20 20",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M13 4.5h4v5h-4ZM7 14.5h4v5H7Z",
  sparkle: "M12 3c1 6 3 8 9 9-6 1-8 3-9 9-1-6-3-8-9-9 6-1 8-3 9-9Z",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 4 4 9l5 5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
  up: "M12 19V5M6 11l6-6 6 6",
  upload: "M12 15V4M7 9l5-5 5 5M4 20h16",
} as const;

export type IconName = keyof typeof paths;

/** A decoration. The control around it needs a name of its own. */
export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${paths[name]} /></svg>`;
}
