// Green is kept for what really happened: a mocked call is blue.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --text: #1c2128; --quiet: #59636e; --line: #d8dee4; --panel: #f6f8fa;
  --mock: #dcebff; --mock-text: #0a4aa0; --real: #d5f3dd; --real-text: #11602a;
  --gap: #fff3cd; --gap-text: #6b4700; --bad: #ffe1de; --bad-text: #a01722;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --text: #e4e9ef; --quiet: #9ba6b2; --line: #333b45; --panel: #1a2028;
    --mock: #16304f; --mock-text: #a6ceff; --real: #153a23; --real-text: #8fe3a6;
    --gap: #3a2e10; --gap-text: #f2d07c; --bad: #4a1b1e; --bad-text: #ffb1ab;
  }
}
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 76rem; margin: auto; padding: 2rem 1.25rem; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 0; font-size: 1.25rem; }
h3 { margin: 0; font-size: 1.05rem; }
h4 { margin: 0.75rem 0 0; font-size: 0.9rem; }
p { margin: 0.25rem 0; }
ul { margin: 0.25rem 0; padding-left: 1.25rem; }
a { color: inherit; text-decoration-color: var(--quiet); text-underline-offset: 0.2em; }
code, pre, del, ins, .grid a { font-family: ui-monospace, monospace; }
li, h3, summary, pre, .card p, .paths td, .cases td, .records td, .grid a { overflow-wrap: anywhere; }
.quiet, small { color: var(--quiet); }
small { display: block; font-weight: 400; }
.gaps { margin-top: 1.25rem; padding: 0.75rem 1rem; border-radius: 0.5rem; background: var(--gap); }
.gaps h3 { color: var(--gap-text); }
.frame { margin: 1.25rem 0 0.5rem; overflow-x: auto; border: 1px solid var(--line); border-radius: 0.5rem; }
table { width: 100%; border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.4rem 0.6rem; }
tbody tr { border-top: 1px solid var(--line); }
thead { background: var(--panel); }
colgroup + colgroup { border-left: 2px solid var(--line); }
.grid td { text-align: center; white-space: nowrap; }
.grid [scope="col"] { color: var(--quiet); font-size: 0.8rem; font-weight: 500; }
.grid [scope="row"], .grid [scope="col"]:first-child, .cases th, .records th { text-align: left; }
.grid [scope="row"] { min-width: 9rem; }
.level { display: inline-block; vertical-align: middle; padding: 0.1rem 0.6rem; border: 1px solid transparent; border-radius: 1rem; font-size: 0.8rem; font-weight: 600; white-space: nowrap; }
.not-called { border-color: var(--line); color: var(--quiet); }
.mock, .mocked { background: var(--mock); color: var(--mock-text); }
.real, .executed { background: var(--real); color: var(--real-text); }
.effect-confirmed { background: var(--real-text); color: var(--page); }
.gap { background: var(--gap); color: var(--gap-text); }
.bad, .unanswered { background: var(--bad); color: var(--bad-text); }
.tool { margin-top: 1.25rem; padding-top: 1rem; border-top: 1px solid var(--line); }
summary { margin: 0.5rem 0; cursor: pointer; }
.cases td:first-child { width: 45%; }
.cases td:last-child { width: 4rem; }

nav { display: flex; flex-wrap: wrap; gap: 0.5rem; margin-top: 1rem; }
nav a { flex: 1 1 8rem; padding: 0.5rem 0.9rem; border-radius: 0.5rem; background: var(--panel); font-size: 0.85rem; text-decoration: none; }
nav b { display: block; font-size: 1.15rem; }
.card { margin-top: 0.75rem; padding: 0.85rem 1rem; border: 1px solid var(--line); border-radius: 0.6rem; }
.card > summary, .card > h3 { margin: 0; font-size: 1rem; font-weight: 400; }
.card > h3 { margin-bottom: 0.5rem; }
.card strong { margin: 0 0.3rem; font-weight: 600; }
.card summary .quiet, .card h3 .quiet { font-size: 0.85rem; }
.card code, pre, del, ins { font-size: 0.8rem; }
.run { margin-top: 0.5rem; border-top: 1px solid var(--line); }
.run > summary { margin-bottom: 0; }
.run > div { scroll-margin-top: 3rem; }
.problem { margin-top: 0.75rem; padding: 0.5rem 0.75rem; border-radius: 0.4rem; background: var(--bad); color: var(--bad-text); }
pre { margin: 0; white-space: pre-wrap; }

.timeline { margin: 0.75rem 0 0; padding: 0; list-style: none; font-size: 0.875rem; }
.timeline > li { position: relative; display: grid; grid-template-columns: 9rem minmax(0, 1fr) 12rem; gap: 0 0.75rem; align-items: baseline; padding: 0.3rem 0 0.3rem 2.5rem; }
.timeline > li:not(:last-child)::before { content: ""; position: absolute; top: 0.9rem; bottom: -0.9rem; left: calc(0.8rem - 1px); border-left: 2px solid var(--line); }
.timeline > .note { display: block; color: var(--quiet); font-style: italic; }
.number { position: absolute; top: 0.2rem; left: 0.8rem; translate: -50%; box-sizing: border-box; min-width: 1.6rem; padding: 0 0.25rem; border-radius: 1rem; font-size: 0.75rem; font-weight: 600; line-height: 1.6rem; text-align: center; white-space: nowrap; }
.turn { color: var(--quiet); }
.turn .number { background: var(--page); box-shadow: inset 0 0 0 1px var(--line); }
code.name { font-weight: 700; }
.result { display: block; width: fit-content; margin-top: 0.1rem; border-radius: 0.25rem; }
.result::before { content: "→ "; }
.result:not(.gap, .bad) { color: var(--quiet); }
.result.gap, .result.bad { padding: 0 0.35rem; font-weight: 600; }
.by { color: var(--quiet); font-size: 0.8rem; text-align: right; }
.timeline .problem, .row { grid-column: 2 / -1; margin-top: 0.4rem; }
.row { max-width: 44rem; table-layout: fixed; border-collapse: separate; border-spacing: 0; border: 1px solid var(--line); border-radius: 0.4rem; overflow: hidden; font-size: 0.8rem; }
.row th, .row td { padding: 0.15rem 0.6rem; font-weight: 400; text-align: left; vertical-align: baseline; }
.row td, .row thead th + th { color: var(--quiet); }
.row thead code { font-weight: 700; }
del, ins { padding: 0 0.2rem; border-radius: 0.2rem; text-decoration: none; box-decoration-break: clone; }
del { background: var(--panel); color: var(--quiet); }
ins { background: var(--mock); color: var(--mock-text); }

.scroll { overflow-x: auto; }
.sweep { width: auto; border-collapse: separate; border-spacing: 3px; }
.sweep th { font-weight: 400; white-space: nowrap; }
.sweep th:first-child { padding-left: 0; text-align: left; }
.sweep [scope="col"], .paths th { color: var(--quiet); font-size: 0.8rem; font-weight: 500; }
.sweep td { width: 6rem; border-radius: 0.3rem; text-align: center; white-space: nowrap; }
.sweep a { font-weight: 600; text-decoration-color: currentColor; }

.rate { --ink: var(--mock-text); display: flex; gap: 1.25rem; align-items: center; max-width: 44rem; padding: 0.5rem 0; }
.rate.short { --ink: var(--bad-text); }
.rate b { color: var(--ink); font-size: 1.9rem; }
.scale { position: relative; flex: 1; height: 0.5rem; margin-right: 0.5rem; border-radius: 1rem; background: var(--line); }
.scale span { position: absolute; }
.interval { height: 100%; border-radius: 1rem; background: var(--ink); opacity: 0.45; }
.point { top: -0.2rem; width: 0.9rem; height: 0.9rem; translate: -50%; border-radius: 50%; background: var(--ink); }
.min { top: -1.5rem; bottom: -0.4rem; border-left: 1px solid var(--text); }
.min span { right: 0.4rem; color: var(--quiet); font-size: 0.75rem; white-space: nowrap; }
.min.low span { right: auto; left: 0.4rem; }
.paths { margin-top: 0.75rem; }
.paths th { text-align: left; }
.paths td:nth-child(2) { width: 4rem; white-space: nowrap; }
.paths td:last-child { width: 20%; }
.share { display: block; min-width: 3px; height: 0.5rem; border-radius: 1rem; background: var(--bad-text); overflow: hidden; }
.share span { display: block; height: 100%; background: var(--mock-text); }

@media (max-width: 44rem) {
  main { padding: 1.25rem 0.75rem; }
  .card { padding: 0.75rem; }
  .sweep { width: 100%; font-size: 0.7rem; }
  .sweep tr { display: flex; flex-wrap: wrap; gap: 2px; }
  .sweep td, .sweep [scope="col"] { flex: 1 1 0; min-width: 0; padding: 0.4rem 0; font-size: inherit; white-space: normal; overflow-wrap: anywhere; }
  .sweep [scope="col"]:first-child { display: none; }
  .sweep [scope="row"] { width: 100%; padding: 0.3rem 0 0; white-space: normal; overflow-wrap: anywhere; }
  .timeline > li { grid-template-columns: fit-content(60%) minmax(0, 1fr); padding-left: 2.1rem; }
  .by { grid-area: 1 / 2; }
  .said, .timeline .problem, .row { grid-column: 1 / -1; }
  .row th, .row td { padding: 0.15rem 0.35rem; }
}
`;
