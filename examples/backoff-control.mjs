// A controller that a real LTE cell could run. It is simpler than the built-in `feedback`, and forecasts nothing.
const WANTED_HEARD = 0.6; // The share of the preambles on which somebody is heard when the cell serves most.

export default function backoffControl({ levels: [level], atBoundary, backoffsMs, memory }) {
  const { occasions, preambles, idle } = level;
  const longest = backoffsMs.length - 1;
  memory.step ??= 0;

  // In each response: nudge the backoff along the standard's values, up if too many are heard.
  if (occasions > 0) {
    const heard = 1 - idle / (occasions * preambles);
    memory.step = Math.max(0, Math.min(longest + 2, memory.step + 0.2 * (heard - WANTED_HEARD)));
  }
  const backoffMs = backoffsMs[Math.min(longest, Math.round(memory.step))];
  if (!atBoundary) return { backoffMs };

  // At each boundary: bar while even the longest backoff is too short. That holds from the next boundary.
  return { backoffMs, barringFactor: memory.step > longest ? 0.5 : 1 };
}
