// Random edits, presets, files, undos and reloads, from a fixed seed. In Chromium.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { planStudy } from "../../src/study/run.ts";
import { parseValue } from "../../src/study/scenario/text.ts";
import { keyAt } from "../../src/web/draft/keys.ts";
import {
  browserTests,
  field,
  give,
  linkTo,
  press,
  settled,
  stepped,
  type,
  undo,
} from "../support/browser.ts";

const inBrowser = browserTests();
const STEPS = Number(process.env.RACHLAB_STEPS ?? 60);
const TEXTS = ["", "", "1", "2", "2", "3", "8", "0.5", "0", "abc", "[1, 2]", "[4", "auto"];
const SWEEPS = ["", "seed:[1,2]", "traffic.devices: [5, 9]", "traffic.hotspot: [0, 1]", "seed: [1"];
const FILES = {
  "traffic.file": ["time_s\n0.5\n1.25\n7\n", "nothing,of\nany,use\n"],
  "network.sib": ["nbiot.asn.txt", "lte.wireshark.txt"].map((name) =>
    readFileSync(`test/fixtures/sib/${name}`, "utf8"),
  ),
  "network.sites": ["site,x_m,y_m\na,0,0\nb,50,0\nc,0,60\n"],
};
const SCENARIOS = [
  { model: "beam", replications: 5, traffic: { arrivalRate: 20, hotspot: 2 } },
  {
    model: "rach",
    replications: 1,
    traffic: { devices: 20 },
    schemes: { a: { barring: { type: "fixed" } } },
  },
  {
    model: "cran",
    replications: 1,
    frames: 1,
    network: { sites: 5 },
    access: { arrivalRate: 20 },
    schemes: { a: { type: "baseline" } },
  },
];

/** Notes, by model, the scenario that the engine is given, and spares it the work. */
const SPY = `{
  window.sent = {};
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    if (message.method === "runStudy") sent[message.params[0].scenario.model] = JSON.stringify(message.params[0].scenario);
    if (!/^run|Scene$/.test(message.method)) return post.call(this, message);
    const result = message.method === "runStudy" ? { heldMs: 1 } : undefined;
    this.dispatchEvent(new MessageEvent("message", { data: { id: message.id, result, error: null } }));
  };
}`;

/** Opens every fold, and gives what each field shows. Lower folds appear as the upper ones open. */
const fieldsOf = (page) =>
  page.evaluate(() => {
    for (let fold; (fold = document.querySelector(".form details:not([open])"));) {
      fold.open = true;
      fold.dispatchEvent(new Event("toggle"));
    }
    return [...document.querySelectorAll(".form [name]")].map((each) => ({
      path: each.name,
      is: each.type,
      text: each.type === "checkbox" ? String(each.checked) : each.value,
      fixed: each.disabled || each.readOnly === true,
      usual: each.classList.contains("usual"),
    }));
  });

/** What the user sees, and the scenario that runs unless a field is at fault. */
async function pageOf(page) {
  const { state } = await settled(page);
  const [fields, faults] = [
    await fieldsOf(page),
    await page.locator(".form .fault:not(:empty)").allTextContents(),
  ];
  const runs = state === "failed" ? undefined : await page.evaluate("sent[history.state.view]");
  assert.is(faults.length > 0, state === "failed", "a page that does not run marks a field");
  return {
    fields,
    faults,
    runs,
    address: page.url(),
    knobs: await page.locator(".knob .value").allTextContents(),
  };
}

/** Each field that is open holds its key's value in the engine's own reading of the scenario. */
async function assertShowsWhatRuns({ fields, runs }) {
  if (!runs) return;
  const { study } = await planStudy(JSON.parse(runs));
  const point = study.scenarioAt(0);
  const words = { yes: true, no: false };
  for (const { path, text, fixed, usual, is } of fields) {
    if (fixed || path.startsWith("case")) continue;
    const { value } = keyAt(path === "sweep" ? study.given : point, path);
    if (value === undefined)
      assert.ok(usual || text === "" || /^no(t set|ne)/.test(text), `${path} shows ${text}`);
    else if (is === "select-one")
      assert.is(words[text] ?? text.split(":")[0], typeof value === "object" || value, path);
    else assert.equal(parseValue(text.replaceAll(":[", ": ["), path), value, path);
  }
}

const pick = (list, number) => list[number % list.length];

/** Each makes one change, or gives false. */
const CHANGES = {
  async text(page, { fields }, a, b) {
    const { path, text } = pick(
      fields.filter(({ is, fixed, path }) => is.startsWith("text") && !fixed && !path.startsWith("case")),
      a,
    );
    const next = pick(path === "sweep" ? SWEEPS : TEXTS, b);
    return next !== text && type(page, path, next);
  },
  sweep: (page, { fields }, _, b) =>
    CHANGES.text(page, { fields: fields.filter(({ path }) => path === "sweep") }, 0, b),
  async menu(page, { fields }, a, b) {
    const { path, text } = pick(
      fields.filter(({ is, fixed }) => is === "select-one" && !fixed),
      a,
    );
    const label = pick(await field(page, path).locator("option").allTextContents(), b);
    return label !== text && field(page, path).selectOption({ label });
  },
  async slider(page, _, a) {
    const slider = pick(await page.locator(".knob input[type=range]:enabled").all(), a);
    await slider.press((await slider.inputValue()) === "0" ? "ArrowRight" : "ArrowLeft");
    await slider.blur();
  },
  async preset(page, _, a) {
    const menu = page.getByLabel("Preset");
    const label = pick(await menu.locator("option:enabled").allTextContents(), a);
    return label !== (await menu.inputValue()) && menu.selectOption({ label });
  },
  scenario: (page, _, a) =>
    give(page, "Open a scenario file", "mine.json", JSON.stringify(pick(SCENARIOS, a))),
  async file(page, { fields }, a, b) {
    const { path } =
      pick(
        fields.filter(({ path, fixed }) => path in FILES && !fixed),
        a,
      ) ?? {};
    return path !== undefined && give(page, `File for ${path}`, "mine.txt", pick(FILES[path], b));
  },
  add: (page) => press(page, "+ Add a scheme"),
};

inBrowser(
  "Undo and Back restore each earlier page exactly, a reload changes nothing, and the form shows what runs",
  async (visit) => {
    const kinds = [
      ...Object.keys(CHANGES),
      "text",
      "text",
      "scenario",
      "file",
      "undo",
      "undo",
      "back",
      "reload",
    ];
    const steps = fc.sample(fc.tuple(fc.constantFrom(...kinds), fc.nat(9999), fc.nat(9999)), {
      seed: Number(process.env.RACHLAB_SEED ?? 1),
      numRuns: STEPS,
    });
    const { page } = await visit(linkTo(SCENARIOS[1]), { script: SPY });
    const pages = [await pageOf(page)];
    const done = new Set();
    for (const [kind, a, b] of steps) {
      if (kind in CHANGES) {
        // A browser keeps 50 steps.
        if (pages.length > 40 || (await CHANGES[kind](page, pages.at(-1), a, b)) === false) continue;
        pages.push(await pageOf(page));
        await assertShowsWhatRuns(pages.at(-1));
      } else {
        if (kind === "reload") await page.reload();
        else if (pages.length === 1) continue;
        else
          await (pages.pop(),
          kind === "undo" ? undo(page) : stepped(page, () => page.evaluate(() => history.back())));
        assert.equal(await pageOf(page), pages.at(-1), `after ${kind}`);
      }
      done.add(kind).add(pages.at(-1).runs ? "running" : "faulty");
    }
    while (pages.pop() && pages.length > 0) {
      await undo(page);
      assert.equal(await pageOf(page), pages.at(-1));
    }
    assert.equal(
      [...kinds, "running", "faulty"].filter((kind) => !done.has(kind)),
      [],
    );
  },
);

test.run();
