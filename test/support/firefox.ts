// An ordinary Firefox, driven over WebDriver BiDi. That cannot drop a file, so it runs on a display of its own, with a real pointer.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, type Locator, firefox } from "playwright-core";
import { findProgram } from "./needs.ts";

export const FIREFOX =
  findProgram("Xvfb") &&
  findProgram("xdotool") &&
  (process.env.RACHLAB_FIREFOX ?? findProgram("firefox-esr", "firefox"));

/** Playwright turns off updates and telemetry. These are the other things that Firefox would fetch. */
const OFFLINE = {
  "browser.region.network.url": "",
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
};

let env: NodeJS.ProcessEnv;
let downloadsPath: string;

export async function launchFirefox(): Promise<Browser> {
  const display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.once("exit", () => display.kill());
  const [number] = await once(display.stdout, "data");
  env = {
    ...process.env,
    DISPLAY: `:${Number(number)}`,
    GDK_BACKEND: "x11",
    MOZ_REMOTE_SETTINGS_DEVTOOLS: "1",
  };
  downloadsPath = mkdtempSync(join(tmpdir(), "rachlab-"));
  process.once("exit", () => rmSync(downloadsPath, { recursive: true, force: true }));
  // Playwright from 1.65 sends this channel a command that Firefox 153 does not know.
  const options = {
    channel: "moz-firefox",
    executablePath: FIREFOX,
    headless: false,
    firefoxUserPrefs: OFFLINE,
    env,
    downloadsPath,
  };
  const browser = await firefox.launch(options).catch((error: unknown) => {
    display.kill();
    throw error;
  });
  return browser.on("disconnected", () => display.kill());
}

/** The path of the file that `act` saves. Playwright hears nothing of it, so the folder is watched. */
export async function savedByFirefox(act: () => Promise<void>): Promise<string> {
  const before = readdirSync(downloadsPath);
  await act();
  for (let look = 0; look < 600; look++) {
    await sleep(100);
    const [name, unfinished] = readdirSync(downloadsPath).filter((each) => !before.includes(each));
    const path = name && !unfinished && !name.endsWith(".part") && join(downloadsPath, name);
    if (path && statSync(path, { throwIfNoEntry: false })?.size) return path;
  }
  throw new Error("Firefox saved no file");
}

/** Drags a file from a grip that is put on the page, and lets go of it over `target`. */
export async function dropInFirefox(target: Locator, path: string): Promise<void> {
  const page = target.page();
  await page.evaluate(() => {
    const html =
      '<div id="grip" draggable="true" style="position: fixed; inset: 0 0 auto; z-index: 9; height: 50px"><input type="file" hidden></div>';
    document.body.insertAdjacentHTML("beforeend", html);
    const grip = document.getElementById("grip")!;
    grip.addEventListener("dragstart", (event) =>
      event.dataTransfer!.items.add(grip.querySelector("input")!.files![0]),
    );
    grip.addEventListener("dragend", () => grip.remove());
  });
  await page.locator("#grip input").setInputFiles(path);
  const pointer = (...command: (string | number)[]): unknown =>
    execFileSync("xdotool", command.map(String), { env });
  const placeOf = (part: Locator): Promise<number[]> =>
    part.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const [left, top] = ["X", "Y"].map((axis) => Reflect.get(window, `mozInnerScreen${axis}`) as number);
      return [Math.round(left + x + width / 2), Math.round(top + y + height / 2)];
    });
  const [from, [x, y]] = [await placeOf(page.locator("#grip")), await placeOf(target)];
  pointer(
    "mousemove",
    ...from,
    "sleep",
    0.3,
    "mousedown",
    1,
    "sleep",
    0.1,
    "mousemove",
    from[0] + 20,
    from[1],
  );
  // The page marks a place once it has seen the file over it.
  for (let move = 0; move < 200 && !(await target.getAttribute("class"))!.includes("over"); move++) {
    pointer("mousemove", x + (move % 2), y);
    await sleep(100);
  }
  pointer("mousemove", x + 2, y, "sleep", 0.3, "mouseup", 1);
}
