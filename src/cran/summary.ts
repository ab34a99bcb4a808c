import type { Row, Totals } from "../model/model.ts";
import { exp } from "../wasm/math.ts";
import { areaOf } from "./area.ts";
import { accessProbability, directReachM, farM, pilotSlots, siteCount } from "./derived.ts";
import { rocCurve } from "./metrics.ts";
import type { CranScenario } from "./scenario.ts";

/** Outage above this share is explained. */
const HIGH_OUTAGE = 0.05;
/** The default network's site spacing over its breakpoint. */
const SPACING_IN_BREAKPOINTS = 3.16;

const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;

function whyOutage(scenario: CranScenario, share: number): string {
  const { network, channel } = scenario;
  const spacingM = Math.sqrt(areaOf(network).sizeM2 / siteCount(scenario));
  const radius = channel.blockerRadiusM;
  const clear = exp(-channel.blockersPerM2 * radius * (2 * spacingM + Math.PI * radius));
  const suited = Number((spacingM / SPACING_IN_BREAKPOINTS).toPrecision(2));
  return (
    `${percent(share)} of devices have no strong link. A direct path reaches at most ` +
    `${Math.round(directReachM(scenario, network.thresholdDb))} m, the sites are about ${Math.round(spacingM)} m apart, ` +
    `and blockers leave ${percent(clear)} of paths that long clear. Raise channel.breakpointM` +
    `${suited > channel.breakpointM ? ` (about ${suited} suits this spacing)` : ""}, ` +
    "or lower channel.blockersPerM2 or network.thresholdDb."
  );
}

function whyRuledOut({ network, receiver }: CranScenario, share: number): string {
  const causes = [
    ...(receiver.captureDb === "off"
      ? []
      : ["the reports did not show all capture, which hides senders from eq. 5"]),
    ...(network.farM === "auto" ? [] : [`network.farM of ${network.farM} m may be too short for eq. 6`]),
  ];
  return `${percent(share)} of strong links are taken as known to be weak, so every scheme misses them: ${causes.join(", and ")}.`;
}

export function summarise(
  scenario: CranScenario,
  { estimates, sums }: Totals<unknown>,
): Pick<Row, "used" | "curves" | "notes"> {
  const { access, replications, falseLinksPerDevice } = scenario;
  const [unsteady, withoutMissRate] = [sums.unsteady[0], sums.withoutMissRate[0]];
  const used: Row["used"] = {
    "network.farM": farM(scenario),
    "access.pilotSlots": pilotSlots(access),
    "access.probability": accessProbability(access),
  };
  const weakLinks = estimates.weakLinksPerDevice.mean;
  if (weakLinks) {
    if (falseLinksPerDevice === undefined) used.falseLinksPerDevice = scenario.falseAlarm * weakLinks;
    else used.falseAlarm = falseLinksPerDevice / weakLinks;
  }
  if (access.activeDevices === undefined) used.queueStable = 2 * unsteady < replications;

  const [outage, ruledOut] = [estimates.outageShare.mean ?? 0, estimates.ruledOutShare.mean ?? 0];
  const notes = [
    outage > HIGH_OUTAGE && whyOutage(scenario, outage),
    unsteady > 0 &&
      `The queue did not become steady in ${unsteady} of ${replications} replications, so their results depend on ` +
        "when they were scored. Add pilot slots, change access.probability, or lower access.arrivalRate.",
    ruledOut > 0 && whyRuledOut(scenario, ruledOut),
    withoutMissRate > 0 &&
      withoutMissRate < replications &&
      `The miss rate leaves out ${withoutMissRate} of ${replications} replications, in which no device was detected ` +
        "or the operating point is above maxFalseAlarm.",
  ].filter((note) => note !== false);
  return { used, curves: sums.curves[0] > 0 ? { roc: rocCurve(sums) } : {}, notes };
}
