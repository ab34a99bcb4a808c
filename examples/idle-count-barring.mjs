// A barring rule: estimate the senders from the idle preambles, and nudge the chance of passing towards a target.
// It is simpler than the built-in `estimated`, and slower to answer a burst.
export default function idleCountBarring({ idle, preambles, passProbability }) {
  const wantedSenders = 29; // Of those that are heard, which is four in five.
  const senders = Math.max(1, -preambles * Math.log(Math.max(idle, 0.5) / preambles));
  return Math.min(1, passProbability * (wantedSenders / senders) ** 0.2);
}
