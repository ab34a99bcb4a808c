import { button, fill, html } from "./dom.ts";

/** Tells of something that the page could not do, until that is dismissed. */
export function notify(message: string): void {
  const notice = document.getElementById("notice")!;
  fill(
    notice,
    html("p", {}, message),
    button("Dismiss", () => fill(notice)),
  );
  notice.scrollIntoView({ block: "nearest" });
}
