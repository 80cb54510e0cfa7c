#include "study/report/page.h"

/* clang-format off */
const char *const PAGE_STYLE[] = {
    ":root { color-scheme: only light; --ink: #1c2430; --soft: #5b6675; --rule: #e0e4ea; --wash: #f4f6f9;"
    " --accent: #2563c9; --good: #14764f; --bad: #b42340 }",
    "* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }",
    "body { margin: 0 auto; max-width: 66rem; padding: 2.5rem 2rem; color: var(--ink); background: white;"
    " font: 16px/1.5 system-ui, 'Segoe UI', Arial, sans-serif; overflow-wrap: anywhere }",
    "h1 { font-size: 2rem; line-height: 1.2; margin: .3rem 0 .4rem; letter-spacing: -.01em }",
    "h2 { font-size: 1.35rem; margin: 2.8rem 0 .4rem; padding-top: 1.2rem; border-top: 1px solid var(--rule) }",
    "h3 { font-size: 1rem; margin: 1.6rem 0 .3rem }",
    "p { margin: .4rem 0 .9rem }",
    "li { margin: .3rem 0 }",
    "a, summary { color: var(--accent) }",
    "summary { cursor: pointer; margin: .6rem 0; font-size: .9rem }",
    "small { display: block; color: var(--soft); font-size: .8rem; font-weight: 400 }",
    "pre { background: var(--wash); border-radius: 6px; padding: .8rem 1rem; white-space: pre-wrap;"
    " font: .82rem/1.45 ui-monospace, Consolas, 'DejaVu Sans Mono', monospace }",
    "nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin-top: 1.6rem; font-size: .9rem }",
    "nav a { text-decoration: none }",
    "footer { margin-top: 3rem; color: var(--soft); font-size: .8rem }",
    ".aside { color: var(--soft) }",
    ".aside b { color: var(--ink); font-weight: 600 }",
    ".kicker { margin: 0; color: var(--accent); font-size: .8rem; font-weight: 700; letter-spacing: .06em }",
    ".good { color: var(--good) }",
    ".bad { color: var(--bad) }",
    ".warning { background: #fdf3e3; border-left: 4px solid #e0731a; padding: .6rem 1rem; margin-top: 1rem }",

    ".answer { background: #eef4fd; border-left: 5px solid var(--accent); border-radius: 0 8px 8px 0;"
    " padding: 1.1rem 1.4rem; margin: 1.4rem 0 }",
    ".answer p { font-size: 1.25rem; line-height: 1.35; font-weight: 600; margin: 0 }",
    ".answer ul { margin: .7rem 0 0; padding-left: 1.2rem }",
    ".tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .8rem; margin: 0 }",
    ".tiles div, .card { border: 1px solid var(--rule); border-radius: 8px; padding: .8rem 1rem }",
    ".tiles dt { color: var(--soft); font-size: .85rem }",
    ".tiles dd { margin: 0; font-size: 1.5rem; line-height: 1.35; font-weight: 700 }",
    ".tiles dd.name { font-size: 1.05rem; padding: .3rem 0 }",

    ".pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 1rem;"
    " margin: 1rem 0 }",
    "figure { margin: 0; max-width: 34rem }",
    "figure svg { display: block; width: 100%; height: auto }",
    /* Shadows show where more lies to the side. */
    ".scroll { overflow-x: auto; margin-bottom: .8rem; background: linear-gradient(90deg, white 50%, #fff0) left / 2rem"
    " 100% no-repeat local, linear-gradient(270deg, white 50%, #fff0) right / 2rem 100% no-repeat local,"
    " linear-gradient(90deg, #0003, #0000) left / .7rem 100% no-repeat,"
    " linear-gradient(270deg, #0003, #0000) right / .7rem 100% no-repeat }",
    ".drawing svg { display: block; width: auto; max-width: max(100%, 46rem); height: auto; margin: 1rem auto }",

    "table { width: 100%; border-collapse: collapse; font-size: .88rem; overflow-wrap: break-word }",
    "th, td { padding: .35rem .6rem; text-align: left; border-bottom: 1px solid var(--rule) }",
    "th { color: var(--soft); font-size: .8rem; font-weight: 600; vertical-align: bottom }",
    ".number { text-align: right; font-variant-numeric: tabular-nums }",
    "td.number, td.good, td.bad, th.whole { white-space: nowrap }",
    ".card td.name { overflow-wrap: anywhere }",
    "tr.featured td { background: #eef4fd; font-weight: 600 }",
    "ol { margin: 0; padding-left: 1.6rem; font-size: .9rem }",
    ".pair h3 { margin-top: .3rem }",
    ".bar { width: 24%; min-width: 3.5rem }",
    ".bar i { display: block; height: .6rem; min-width: 2px; border-radius: 2px }",

    ".legend { display: flex; flex-wrap: wrap; gap: .3rem 1.1rem; margin: .7rem 0; font-size: .85rem }",
    ".legend b { display: inline-block; min-width: 1.4em; margin-right: .4em; border-radius: 3px; color: white;"
    " text-align: center }",
    ".legend i { display: inline-block; width: .75em; height: .75em; margin-right: .4em; border-radius: 2px }",
    ".row { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 2.6fr); gap: 0 .8rem;"
    " align-items: center; margin: 2px 0; font-size: .82rem; line-height: 1.2 }",
    ".row > span { text-align: right }",
    ".strip { display: flex; border-radius: 4px; overflow: hidden }",
    /* A name that does not fit beside its letter wraps out of sight. */
    ".strip > div { display: flex; flex-wrap: wrap; justify-content: center; column-gap: .4em; min-width: 0;"
    " height: 1.8rem; line-height: 1.8rem; overflow: hidden; white-space: nowrap; color: white;"
    " box-shadow: inset -1px 0 white }",
    ".strip.scale > div { justify-content: start; height: 1.3rem; line-height: 1.3rem; color: var(--soft);"
    " font-size: .75rem; padding-left: 0; text-indent: 3px; box-shadow: inset 1px 0 #9aa3af }",
    ".strip.scale { border-radius: 0 }",
    ".card h3 { margin: .2rem 0 0 }",
    ".card p { font-size: .9rem; margin: .5rem 0 }",
    ".card .strip { margin-top: .7rem }",
    ".card .strip > div { height: 1.1rem }",

    "@media screen and (max-width: 40rem) { body { padding: 1.4rem 1rem } h1 { font-size: 1.5rem }"
    " .answer { padding: .9rem 1rem } .answer p { font-size: 1.1rem } .tiles dd { font-size: 1.2rem }"
    " .row { grid-template-columns: minmax(0, 1fr); margin: .4rem 0 } .row > span { text-align: left }"
    " .strip.scale > div { font-size: .65rem } th, td { padding: .35rem .3rem } pre { font-size: .72rem }"
    " table, th { font-size: .78rem } .bar { display: none } .answer ul, .aside { font-size: .9rem }"
    " figure { margin: 0 -.7rem } }",
    "@page { margin: 16mm 14mm }",
    "@media print { html { font-size: 12px } body { max-width: none; padding: 0 2px; font-size: 1rem }"
    " nav { display: none } h2, h3, h2 + p, h3 + p { break-after: avoid }"
    " figure, .card, .tiles, tr, pre, #winners, .drawing { break-inside: avoid }"
    " .scroll { overflow: visible; background: none } .drawing svg { max-width: 100%; max-height: 200mm } td.number small"
    " { white-space: normal } summary { color: var(--soft) } }",
    NULL,
};
/* clang-format on */
