import type { Row, Totals } from "../model/model.ts";
import { exp } from "../wasm/math.ts";
import { areaOf } from "./area.ts";
import { directReachM, farM, siteCount } from "./derived.ts";
import { usedValues } from "./key-facts.ts";
import { rocCurve } from "./metrics.ts";
import { channelFor, isScaledToGaps, scaled } from "./scale.ts";
import type { CranScenario, ScaledScenario } from "./scenario.ts";

/** Outage above this share is explained. */
const HIGH_OUTAGE = 0.05;

const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;

/** Lengthening the reach alone would multiply the scattered paths and the collisions, so the channel is to move whole. */
function outageCure({ network, channel }: ScaledScenario, spacingM: number): string {
  if (typeof network.sites !== "number")
    return "Leave the channel's keys at auto to scale them to your sites, or lower network.thresholdDb.";
  const suited = channelFor(spacingM);
  if (suited.breakpointM <= channel.breakpointM) return "Lower channel.blockersPerM2 or network.thresholdDb.";
  const keys = Object.entries(suited).map(([name, value]) => `${name}: ${value}`);
  return `The default channel at this spacing is channel: { ${keys.join(", ")} }.`;
}

function whyOutage(scenario: ScaledScenario, share: number): string {
  const { network, channel } = scenario;
  const spacingM = Math.sqrt(areaOf(network).sizeM2 / siteCount(scenario));
  const radius = channel.blockerRadiusM;
  const clear = exp(-channel.blockersPerM2 * radius * (2 * spacingM + Math.PI * radius));
  return (
    `${percent(share)} of devices have no strong link. A direct path reaches at most ` +
    `${Math.round(directReachM(scenario, network.thresholdDb))} m, the sites are about ${Math.round(spacingM)} m apart, ` +
    `and blockers leave ${percent(clear)} of paths that long clear. ${outageCure(scenario, spacingM)}`
  );
}

function whyRuledOut(scenario: ScaledScenario, share: number): string {
  const { network, receiver } = scenario;
  const causes = [
    ...(receiver.captureDb === "off"
      ? []
      : ["the reports did not show all capture, which hides senders from eq. 5"]),
    ...(network.farM === "auto" ? [] : [`network.farM of ${farM(scenario)} m may be too short for eq. 6`]),
  ];
  return `${percent(share)} of strong links are taken as known to be weak, so every scheme misses them: ${causes.join(", and ")}.`;
}

export function summarise(
  given: CranScenario,
  { estimates, sums }: Totals<unknown>,
): Pick<Row, "used" | "curves" | "notes"> {
  const scenario = scaled(given);
  const { access, replications, falseLinksPerDevice } = scenario;
  const [unsteady, withoutMissRate] = [sums.unsteady[0], sums.withoutMissRate[0]];
  const used: Row["used"] = usedValues(given);
  const weakLinks = estimates.weakLinksPerDevice.mean;
  if (weakLinks) {
    if (falseLinksPerDevice === undefined) used.falseLinksPerDevice = scenario.falseAlarm * weakLinks;
    else used.falseAlarm = falseLinksPerDevice / weakLinks;
  }
  if (access.activeDevices === undefined) used.queueStable = 2 * unsteady < replications;

  const [outage, ruledOut] = [estimates.outageShare.mean ?? 0, estimates.ruledOutShare.mean ?? 0];
  const notes = [
    isScaledToGaps(given) &&
      "The sites are clustered, so the channel is scaled to reach across the gaps between them, and each cluster " +
        "hears its devices at many sites. To study one cluster at its own scale, give only its sites.",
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
