# Link classifiers on their first frame. Add --set warmupFrames=16 to let belief learn.
model: cran
replications: 8
frames: 1
network: { farM: 170 }
access: { activeDevices: 506 }
schemes:
  baseline: { type: baseline }
  centroid: { type: centroid }
  mine: { type: custom, module: ./nearest-site.mjs, threshold: -45 }
  als: { type: als }
  belief: { type: belief }
