// Files into and out of the page. Nothing leaves the browser.
import { html, set } from "./dom.ts";

export function download(name: string, contents: string | Blob): void {
  const href = URL.createObjectURL(new Blob([contents]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A drawing as a file, black on white and without its handles. */
export function downloadDrawing(name: string, drawing: SVGSVGElement): void {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  for (const handle of copy.querySelectorAll(".handle")) handle.remove();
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
