/** What the page takes on, below the engine's own limits. Larger work belongs to `rachlab run`. */
export const PAGE_LIMITS = {
  /** Characters of scenario in a link. */
  linkLength: 60_000,
  /** A run estimated to cost more than this on one core waits for the Run button. */
  unaskedMs: 4000,
  /** Estimates can be wrong, so work that nobody asked for is also stopped after this long. */
  watchdogMs: 15_000,
  /** Sweep points times schemes. */
  rows: 300,
  /** Devices in the drawing of a cell or a map, and other marks on that map. */
  drawnPoints: 10_000,
  drawnLinks: 60_000,
  drawnSlots: 400,
  /** A file that becomes part of a scenario. */
  scenarioFileBytes: 4 * 2 ** 20,
  /** A whole scenario or result. Firefox keeps no more than this in a step of its history. */
  openedFileBytes: 16 * 2 ** 20,
} as const;
