/** The report's style sheet. */
export const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; overflow-wrap: anywhere;
  max-width: 76rem; margin: 1.5rem auto; padding: 0 12px; -webkit-text-size-adjust: 100%; }
h1 { margin: 0; font-size: 1.5rem; } h2 { margin-top: 2.5rem; font-size: 1.2rem; }
p, ul { max-width: 50rem; } ul { padding-left: 1.2rem; } .aside, small, td i { color: #595959; }
pre { background: #f5f5f5; padding: 1rem; font-size: 13px; white-space: pre-wrap; }
details { border-top: 1px solid #ccc; padding: 0.6rem 0; } summary { cursor: pointer; font-weight: 600; }

.answer { font-size: 1.2rem; font-weight: 600; line-height: 1.35; }
.lead { display: flex; flex-wrap: wrap; gap: 1rem 2rem; }
.lead figure { flex: 0 1 680px; } .lead ul { flex: 1 1 18rem; margin: 0; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)); gap: 1.5rem; margin: 1rem 0; }
figure { margin: 0; break-inside: avoid; min-width: 0; } figcaption { font-size: 14px; }
figure svg { width: 100%; } .figures svg, .narrow { max-width: 460px; } .narrow, td i { display: none; }

.wide { overflow-x: auto; margin: 0.5rem 0; }
table { border-spacing: 0; font-size: 14px; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { text-align: left; vertical-align: top; padding: 0.25rem 0.6rem; border-bottom: 1px solid #e4e4e4; }
thead th { vertical-align: bottom; border-color: #999; } tbody th { font-weight: normal; }
.numbers th:first-child { position: sticky; left: 0; background: white; min-width: 9rem; max-width: 20rem; overflow-wrap: anywhere; }
.numbers td, .numbers th + th { text-align: right; } .numbers td { white-space: nowrap; }
small { display: block; font-size: 12px; }

@media (min-width: 75rem) {
  table:not(.crowded) small { display: inline-block; width: var(--letters); margin-left: 0.4em; text-align: left; }
}
@media (max-width: 640px) {
  .broad, .numbers thead, .numbers td:empty { display: none; } .narrow, .numbers, .numbers tbody { display: block; }
  .numbers tr { display: block; padding: 0.4rem 0; border-bottom: 1px solid #ccc; }
  .numbers tbody th { display: block; padding: 0; border: 0; font-weight: 600; }
  .numbers td { display: flex; align-items: baseline; gap: 0.4em; padding: 0; border: 0; }
  td i { display: block; flex: 1; font-style: normal; text-align: left; white-space: normal; }
  small { flex: 0 0 7.5rem; text-align: left; }
}`;
