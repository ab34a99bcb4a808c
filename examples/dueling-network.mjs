// A Q network of your own: a shared trunk, then a state value V(s) added to an advantage A(s, a) for each action.
// Initial weights are seeded for you. Run it with `rachlab run examples/dueling-network.yaml`.
export default function duelingNetwork({ tf, inputs, actions }) {
  const backlog = tf.input({ shape: [inputs] });
  const trunk = tf.layers.dense({ units: 64, activation: "tanh" }).apply(backlog);
  const value = tf.layers.dense({ units: 1 }).apply(trunk);
  const advantage = tf.layers.dense({ units: actions }).apply(trunk);
  return tf.model({ inputs: backlog, outputs: tf.layers.add().apply([value, advantage]) });
}
