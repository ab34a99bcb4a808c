"""A sweep as a figure and a table for a paper: writes delay.pdf and delay.tex."""

import matplotlib.pyplot as plt

import rachlab

RATE = "traffic.arrivalRate"

frame = rachlab.run("beam-compare", set={f"sweep.{RATE}": range(50, 301, 50)}).to_frame()
delays = frame[frame["metric"] == "meanDelaySlots"]

figure, axes = plt.subplots(figsize=(3.5, 2.6), layout="constrained")
for scheme, lines in delays.groupby("scheme", sort=False):
    axes.errorbar(lines[RATE], lines["mean"], lines["high"] - lines["mean"], marker=".", label=scheme)
axes.set(xlabel="Devices", ylabel="Mean delay (slots)")
axes.legend(fontsize="small")
figure.savefig("delay.pdf")

cells = [rf"${mean:.3f} \pm {high - mean:.3f}$" for mean, high in zip(delays["mean"], delays["high"], strict=True)]
table = delays.assign(cell=cells).pivot(index=RATE, columns="scheme", values="cell")[delays["scheme"].unique()]
table.rename_axis(index=None, columns="Devices").style.to_latex("delay.tex", hrules=True)
print("Wrote delay.pdf and delay.tex")
