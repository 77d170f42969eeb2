import { css } from "lit";

/**
 * The `--toolmock-*` variables are for the page to set; the short ones are ours. Light or dark follows the
 * `color-scheme` that the element inherits, so it suits the page around it.
 */
export const theme = css`
  :host {
    --page: var(--toolmock-background, light-dark(#f6f7f9, #14161b));
    --surface: var(--toolmock-surface, light-dark(#ffffff, #1c1f26));
    --text: var(--toolmock-text, light-dark(#1b1f2a, #e7e9ee));
    --muted: var(--toolmock-muted, light-dark(#596172, #a2a9b8));
    --line: var(--toolmock-border, light-dark(#e0e3ea, #2f343f));
    --accent: var(--toolmock-accent, light-dark(#3f4fd0, #9aa7ff));
    --on-accent: var(--toolmock-on-accent, light-dark(#ffffff, #12152b));
    --good: var(--toolmock-success, light-dark(#136c3c, #6fd69b));
    --warn: var(--toolmock-warning, light-dark(#855100, #f0bd62));
    --bad: var(--toolmock-danger, light-dark(#b5232b, #ff9a9a));
    --radius: var(--toolmock-radius, 8px);
    --mono: var(
      --toolmock-font-mono,
      ui-monospace,
      "SF Mono",
      Menlo,
      Consolas,
      "DejaVu Sans Mono",
      monospace
    );

    --line-strong: color-mix(in srgb, var(--muted) 42%, var(--surface));
    --hover: color-mix(in srgb, var(--text) 6%, transparent);
    --accent-soft: color-mix(in srgb, var(--accent) 10%, var(--surface));
    --good-soft: color-mix(in srgb, var(--good) 10%, var(--surface));
    --warn-soft: color-mix(in srgb, var(--warn) 10%, var(--surface));
    --bad-soft: color-mix(in srgb, var(--bad) 9%, var(--surface));
    --shadow: 0 10px 32px light-dark(#1b1f2a29, #00000099);

    display: block;
    color: var(--text);
    font: 14px/1.45 var(--toolmock-font, Inter, system-ui, sans-serif);
    text-align: start;
  }
  *,
  *::before,
  *::after {
    box-sizing: border-box;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }
  h1,
  h2,
  h3,
  h4,
  p,
  ul,
  ol,
  pre {
    margin: 0;
  }
  h1,
  h2,
  h3,
  h4 {
    font-size: 1em;
    font-weight: 600;
  }
  code,
  pre,
  .mono {
    font-family: var(--mono);
    font-size: 12.5px;
  }
  a {
    color: var(--accent);
  }
  .muted {
    color: var(--muted);
  }
  .small {
    font-size: 12.5px;
  }
  .row {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .wrap {
    flex-wrap: wrap;
  }
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 12px;
  }
  .stack.tight {
    gap: 6px;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .clip {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .bare-list {
    padding: 0;
    list-style: none;
  }
  .visually-hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
`;
