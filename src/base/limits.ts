/** The largest inputs accepted. Each is above real use, and is checked before the work starts. */
export const LIMITS = {
  /** Devices in one episode, frame or burst. */
  devices: 10_000_000,
  sites: 100_000,
  /** The time over which devices activate: about three years. */
  periodS: 1e8,
  /** Calls of a custom rule in one replication. It is called at every occasion, however empty. */
  ruleCalls: 1e9,
  /** Slots in a beam episode. */
  episodeSlots: 1_000_000,
  /** Periods of the broadcast in an episode on which a timed DDQN trains. */
  trainingSteps: 20_000,
  /** Pilot slots in a C-RAN frame. */
  pilotSlots: 4096,
  replications: 1_000_000_000,
  schemes: 100,
  /** Groups of devices in a timed cell, and the coupling losses that one of them lists. */
  groups: 32,
  lossClasses: 1000,
  /** Cells in one vector environment. */
  environmentCells: 65_536,
  sweptKeys: 200,
  /** A result is held whole: its rows, one for each point and scheme, and their size as JSON. */
  resultRows: 500_000,
  resultBytes: 1.5e9,
  sweepPoints: 100_000,
  /** A scenario in JSON. The rows of a saved result are not read, so they do not count. */
  scenarioBytes: 64 * 2 ** 20,
  /** A scenario in YAML, which is far slower to read, also once its aliases are expanded. */
  yamlBytes: 2 ** 20,
  yamlAliases: 100,
  /** A table that is read whole (sites, arrivals, a matrix), after decompression. */
  tableBytes: 256 * 2 ** 20,
  /** What a link classifier has learned, as a file. */
  memoryBytes: 2 ** 30,
  /** One row of any table. Reports are streamed, so only their rows and frames are limited. */
  rowBytes: 4 * 2 ** 20,
} as const;
