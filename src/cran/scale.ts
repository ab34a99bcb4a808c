// The channel and the load that suit the sites. With every length times k and both densities over k², the default
// channel is the same at another scale.
import { remembered } from "../base/remembered.ts";
import { createRandom } from "../kernels/random.ts";
import type { Site } from "../links/sites/read.ts";
import { type Area, areaOf, drawPoints } from "./area.ts";
import type { CranScenario, ScaledScenario } from "./scenario.ts";

/** The paper's network has 100 sites in a square of 316 m, and 500 arrivals a frame. */
const PAPER_SPACING_M = 31.6;
const PAPER_ARRIVALS = 500;
const ARRIVALS_A_SITE = 5;

/** Among random sites a spacing s apart, 99% of places have one within 1.21 s, as π·1.21² = ln 100. */
const COVERED_SHARE = 0.99;
const COVERING_SPACINGS = 1.21;
const PROBES = 1000;

/**
 * The spacing of random sites that would cover the area as well as these do, and at least their mean spacing.
 * For clustered sites it is set by the gaps between the clusters.
 */
function spacingM(sites: readonly Site[], area: Area): number {
  const evenSq = (COVERING_SPACINGS * COVERING_SPACINGS * area.sizeM2) / sites.length;
  const { x, y } = drawPoints(area, PROBES, createRandom({ seed: 0, stream: "coverage" }));
  const nearestSq = x.map((_, i) => {
    let least = Infinity;
    for (let b = 0; b < sites.length && least > evenSq; b++) {
      const [dx, dy] = [sites[b].xM - x[i], sites[b].yM - y[i]];
      least = Math.min(least, dx * dx + dy * dy);
    }
    return Math.max(least, evenSq);
  });
  return Math.sqrt(nearestSq.sort()[COVERED_SHARE * PROBES]) / COVERING_SPACINGS;
}

/** About the length of the area's longest side or diagonal. */
function lengthM({ corners }: Area): number {
  const [x0, y0] = corners[0];
  return Math.sqrt(
    corners.reduce((most, [x, y]) => Math.max(most, (x - x0) * (x - x0) + (y - y0) * (y - y0)), 0),
  );
}

/** So that the values printed are the very ones used. */
const rounded = (value: number, digits = 3): number => Number(value.toPrecision(digits));

type ChannelScale = Record<"breakpointM" | "scatterersPerM2" | "blockersPerM2" | "blockerRadiusM", number>;
type Suited = ChannelScale & { arrivalRate: number };

/** The default channel, for sites this far apart. */
export function channelFor(spacing: number): ChannelScale {
  const k = rounded(spacing / PAPER_SPACING_M, 2);
  return {
    breakpointM: rounded(10 * k),
    scatterersPerM2: rounded(0.005 / (k * k)),
    blockersPerM2: rounded(0.002 / (k * k)),
    blockerRadiusM: rounded(2 * k),
  };
}

/** Random sites keep the paper's values, so that more or fewer of them change the network. */
function suitedTo(network: CranScenario["network"]): Suited {
  const { sites } = network;
  const area = areaOf(network);
  if (typeof sites === "number" || area.sizeM2 < 1)
    return { ...channelFor(PAPER_SPACING_M), arrivalRate: PAPER_ARRIVALS };
  const spacing = spacingM(sites, area);
  // Each square of the spacing brings the arrivals of one site. A narrow strip is a row of such squares.
  const squares = Math.max(area.sizeM2 / (spacing * spacing), lengthM(area) / spacing);
  return {
    ...channelFor(spacing),
    arrivalRate: Math.round(ARRIVALS_A_SITE * Math.min(squares, sites.length)),
  };
}

function withSuited(scenario: CranScenario): ScaledScenario {
  const { network, channel, access } = scenario;
  let suited: Suited | undefined;
  const valueOf = (given: number | "auto", name: keyof Suited): number =>
    given === "auto" ? (suited ??= suitedTo(network))[name] : given;
  return {
    ...scenario,
    channel: {
      ...channel,
      breakpointM: valueOf(channel.breakpointM, "breakpointM"),
      scatterersPerM2: valueOf(channel.scatterersPerM2, "scatterersPerM2"),
      blockersPerM2: valueOf(channel.blockersPerM2, "blockersPerM2"),
      blockerRadiusM: valueOf(channel.blockerRadiusM, "blockerRadiusM"),
    },
    access: { ...access, arrivalRate: valueOf(access.arrivalRate, "arrivalRate") },
  };
}

/** The scenario with a number for each key of the channel and the load that is "auto". */
export const scaled: (scenario: CranScenario) => ScaledScenario = remembered(withSuited);

/** Whether the channel was scaled to gaps so wide that the area holds under half the usual arrivals for its sites. */
export function isScaledToGaps({ network, channel }: CranScenario): boolean {
  const { sites } = network;
  if (typeof sites === "number" || channel.breakpointM !== "auto") return false;
  return 2 * suitedTo(network).arrivalRate < ARRIVALS_A_SITE * sites.length;
}
