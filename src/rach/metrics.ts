import type { Metric } from "../model/model.ts";
import { NOBODY_SERVED } from "../stats/delays.ts";

export const PERCENTILES = [10, 50, 90, 95, 99];
const NO_DEVICES = "there are no devices";

const share = (label: string, definition: string, trials = "devices"): Metric => ({
  label,
  definition,
  range: [0, 1],
  trials,
  whyUndefined: NO_DEVICES,
});

const ofAll = (label: string, unit: string | undefined, definition: string): Metric => ({
  label,
  unit,
  definition,
  range: [0, Infinity],
  whyUndefined: NO_DEVICES,
});

const ofConnected = (label: string, unit: string | undefined, definition: string): Metric => ({
  ...ofAll(label, unit, definition),
  whyUndefined: NOBODY_SERVED,
  conditionalOn: "successProbability",
});

const headline = (metric: Metric): Metric => ({ ...metric, headline: true });

export const metrics: Record<string, Metric> = {
  successProbability: headline(share("Success", "The share of all devices that connect in the end")),
  connectedByShare: headline(
    share(
      "Connected by the set time",
      "The share of all devices that are connected at a set time after the event (connectedByS)",
      "inEvent",
    ),
  ),
  timeToConnectS: headline(
    ofAll(
      "Time to connect",
      "s",
      "From the event until connectedShare (by default 99%) of all devices have connected",
    ),
  ),
  collidedShare: headline(
    share(
      "Collided",
      "The share of transmissions from within coverage whose preamble another device chose too",
      "transmissions",
    ),
  ),
  collisionProbability: share(
    "Collision",
    "The TR's measure: preambles chosen by two or more devices, over all preambles of all occasions up to the last one used",
    "preambles",
  ),
  unansweredShare: share(
    "Unanswered",
    "The share of transmissions from within coverage that were detected alone, but found no room for their response, Msg3 or Msg4",
    "transmissions",
  ),
  meanTransmissions: headline(
    ofConnected("Transmissions", undefined, "Mean preambles sent by a device that connects"),
  ),
  meanDelayMs: headline(
    ofConnected(
      "Mean delay",
      "ms",
      "From a device's activation (in the TR's cell, its first occasion) to the end of Msg4, barring and retries included, over devices that connect",
    ),
  ),
  ...Object.fromEntries(
    PERCENTILES.map((percent) => [
      `p${percent}DelayMs`,
      ofConnected(
        `Delay p${percent}`,
        "ms",
        `The delay that ${percent}% of the devices that connect stay within`,
      ),
    ]),
  ),
  onTimeShare: share(
    "Within deadline of own wake-up",
    "The share of all devices that connect within deadlineMs of their own activation",
  ),
  congestionLossShare: share(
    "Lost to congestion",
    "Devices in coverage that gave up after a collision, or for want of room or time",
  ),
  coverageLossShare: share(
    "Lost to coverage",
    "Devices that did not connect, and are too weak to be heard even alone",
  ),
  errorLossShare: share(
    "Lost to errors",
    "Devices in coverage that gave up after a missed preamble, a fade or failed HARQ",
  ),
  waitingShare: share(
    "Still waiting",
    "Devices in coverage that had neither connected nor given up at cutoffS",
  ),
  transmissionsPerDevice: ofAll(
    "Preambles a device",
    undefined,
    "Mean preambles sent over all devices, until each connects or gives up, or until cutoffS",
  ),
  meanEnergyMj: ofConnected(
    "Energy to connect",
    "mJ",
    "Mean energy of a device that connects, from its activation",
  ),
  energyPerDeviceMj: ofAll(
    "Energy a device",
    "mJ",
    "Mean energy over all devices, until each connects or gives up, or until cutoffS",
  ),
  movedUpShare: share("Moved up", "NB-IoT: devices that moved up from their first coverage level"),
  deviceShare: share("Devices", "For a group or a level: its share of all devices", "ofAll"),
};
