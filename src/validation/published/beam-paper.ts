// Zheng, Yang, Xiong, Mei and Zhang, "Dynamic Beam-Based Random Access Scheme for M2M Communications
// in Massive MIMO Systems".

/** Table III: mean access delay in slots, by arrival rate λ and hot-spot ratio ρ. */
export const TABLE_III = [
  { arrivalRate: 150, hotspotRatio: 2, static: 3.72, random: 3.56, ddqn: 3.42 },
  { arrivalRate: 150, hotspotRatio: 5, static: 4.01, random: 3.94, ddqn: 3.53 },
  { arrivalRate: 150, hotspotRatio: 20, static: 4.29, random: 4.28, ddqn: 3.66 },
  { arrivalRate: 300, hotspotRatio: 2, static: 4.66, random: 4.65, ddqn: 4.15 },
  { arrivalRate: 300, hotspotRatio: 5, static: 5.24, random: 5.32, ddqn: 4.44 },
  { arrivalRate: 300, hotspotRatio: 20, static: 5.96, random: 6.24, ddqn: 4.75 },
];

/** Fig. 5, as Section V-B2 quotes it: the share served by the DDQN within so many slots, at λ = 300 and ρ = 20. */
export const FIG_5 = [
  { slots: 5, share: 0.664 },
  { slots: 10, share: 0.915 },
  { slots: 15, share: 0.992 },
];
