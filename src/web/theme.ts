// Light or dark: the system's, until the user picks one.

const { style } = document.documentElement;

/** A browser that blocks storage throws. The choice then lasts until the page is left. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export function restoreTheme(): void {
  withStorage((storage) => (style.colorScheme = storage.getItem("rachlab-theme") ?? ""));
}

export function switchTheme(): void {
  const dark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  withStorage((storage) => storage.setItem("rachlab-theme", style.colorScheme));
}
