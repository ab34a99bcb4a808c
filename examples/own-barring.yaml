# Your own barring rule beside two built-in ones, on the same devices.
model: rach
schemes:
  acb: { barring: { type: fixed } }
  own: { barring: { type: custom, module: ./idle-count-barring.mjs } }
  estimated: { barring: { type: estimated } }
sweep:
  traffic.shape: [beta, burst]
