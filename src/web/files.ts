// Files into and out of the page. Nothing leaves the browser.
import { html, set, svg } from "./dom.ts";
import { type Legend, swatch } from "./results/legend.ts";

export function download(name: string, contents: string | Blob): void {
  const href = URL.createObjectURL(new Blob([contents]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const LEGEND_LINE = 20;

/** A drawing as a file: black on white, without its handles, and with its legend in two columns below it. */
export function downloadDrawing(name: string, drawing: SVGSVGElement, legend: Legend): void {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  for (const handle of copy.querySelectorAll(".handle")) handle.remove();
  const { x, y, width, height } = drawing.viewBox.baseVal;
  const entries = Object.entries(legend).map(([meaning, style], i) =>
    svg(
      "g",
      {
        transform: `translate(${x + 20 + ((i % 2) * width) / 2} ${y + height + LEGEND_LINE * (1 + (i >> 1))})`,
      },
      swatch(style),
      svg("text", { x: 28, y: 4, "font-size": 12 }, meaning),
    ),
  );
  const legendHeight = LEGEND_LINE * (1 + Math.ceil(entries.length / 2));
  // A zoomed map reaches beyond its frame.
  const paper = svg("rect", { x, y: y + height + 4, width, height: legendHeight, fill: "white" });
  set(copy, { viewBox: `${x} ${y} ${width} ${height + legendHeight}` }).append(paper, ...entries);
  set(copy, { color: "black", style: "background: white", "font-family": "sans-serif" });
  download(name, new XMLSerializer().serializeToString(copy));
}

/** A button that asks for files, and on which files can be dropped. */
export function filePicker(
  label: Node | string,
  take: (files: File[]) => unknown,
  { name, kind = "button" }: { name: string; kind?: "button" | "drop" },
): HTMLElement {
  const input = html("input", { type: "file", multiple: true, class: "unseen", "aria-label": name });
  const picker = html("label", { class: kind }, input, label);
  const give = (files: FileList | null | undefined): void => {
    if (files?.length) void take([...files]);
  };
  input.addEventListener("change", () => {
    give(input.files);
    input.value = "";
  });
  return set(picker, {
    ondragover(event: DragEvent) {
      event.preventDefault();
      picker.classList.add("over");
    },
    ondragleave: () => picker.classList.remove("over"),
    ondrop(event: DragEvent) {
      event.preventDefault();
      picker.classList.remove("over");
      give(event.dataTransfer?.files);
    },
  });
}
