# Your own controller beside two built-in ones, on the same devices.
model: beam
traffic: { hotspot: random }
stopBacklog: 10
schemes:
  static: { type: static }
  own: { type: custom, module: ./busiest-sector.mjs }
  adaptive: { type: adaptive }
