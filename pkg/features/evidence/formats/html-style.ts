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
h2 { margin: 0; font-size: 1.05rem; }
h3 { margin: 0.75rem 0 0; font-size: 0.9rem; }
p { margin: 0.25rem 0; }
ul { margin: 0.25rem 0; padding-left: 1.25rem; }
a { color: inherit; text-decoration-color: var(--quiet); text-underline-offset: 0.2em; }
code, .grid a { font-family: ui-monospace, monospace; }
li, h2, .cases td, .records td, .grid a { overflow-wrap: anywhere; }
.quiet, small { color: var(--quiet); }
small { display: block; font-weight: 400; }
.gaps { margin-top: 1.25rem; padding: 0.75rem 1rem; border-radius: 0.5rem; background: var(--gap); }
.gaps h2 { color: var(--gap-text); }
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
`;
