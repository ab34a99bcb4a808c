# Your own controller beside the best fixed setting and the built-in one, on the same devices.
model: rach
replications: 5
rach: { maxTransmissions: 200 }
schemes:
  tuned: { rach: { backoffMs: 960 }, barring: { type: fixed, factor: 0.8 } }
  own: { control: { type: custom, module: ./backoff-control.mjs } }
  feedback: { control: { type: feedback } }
sweep:
  traffic.devices: [10000, 30000]
