model: beam
replications: 500
stopBacklog: 10
traffic: { hotspot: random }
schemes:
  static: { type: static }
  dueling:
    type: ddqn
    episodes: 300
    validation: { episodes: 50 }
    network: { type: custom, module: ./dueling-network.mjs }
