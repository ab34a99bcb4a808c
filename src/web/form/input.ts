// Typed text and chosen files, on their way into a draft.
import { withUnread, withValue } from "../draft/draft.ts";
import { withoutPath } from "../draft/faults.ts";
import { isWithin, parentOf } from "../draft/keys.ts";
import { Lane } from "../lane.ts";
import type { Session } from "../session.ts";

const reader = new Lane();
/** By session, the files that were last chosen for a key. */
const chosen = new WeakMap<Session, { path: string; files: File[] }>();

let parser: Promise<typeof import("../../study/scenario/text.ts")> | undefined;

/** The YAML parser is a tenth of the page, so it is fetched when a field is first entered. One promise keeps edits in order. */
export const loadParser = (): NonNullable<typeof parser> =>
  (parser ??= import("../../study/scenario/text.ts"));

/** Gives a file key the contents of files. A reading that `follows` from an edit is no step of its own. */
export async function loadFiles(
  session: Session,
  path: string,
  files: File[],
  follows = false,
): Promise<void> {
  chosen.set(session, { path, files });
  try {
    const read = await reader.ask("readKeyFiles", { scenario: session.scenario, path, files });
    if (!read) return;
    session.edit((draft) => withValue(draft, path, read.value, { fileName: read.name, covers: true }), {
      follows,
    });
  } catch (error) {
    const fault = withoutPath((error as Error).message, path);
    session.edit((draft) => withUnread(draft, path, { text: files[0].name, fault }), { follows });
  }
}

/** A key beside a file may say how to read it. So while their group is at fault, each answer has the file read again. */
function rereadBeside(session: Session, answered: string): void {
  const { path, files } = chosen.get(session) ?? {};
  if (!path || path === answered) return;
  const { scenario, typed, fileNames } = session.draft;
  const group = parentOf(scenario, path);
  const isInUse = files!.some(({ name }) => name === (typed[path]?.text ?? fileNames[path]));
  const isAtFault = session.checked.faults.some((fault) => isWithin(fault.path, group));
  if (isInUse && isAtFault && parentOf(scenario, answered) === group)
    void loadFiles(session, path, files!, true);
}

export function choose(session: Session, path: string, value: unknown): void {
  session.change(path, value);
  rereadBeside(session, path);
}

/** Sets a key from what was typed, which is YAML. In a sweep, the space after a path's colon may be left out. */
export async function enter(session: Session, path: string, text: string): Promise<void> {
  const { parseValue } = (await loadParser().catch(() => undefined)) ?? {};
  session.edit((draft) => {
    try {
      if (!parseValue) throw new Error("cannot be read, as a part of the page did not load. Reload the page");
      const yaml = path === "sweep" ? text.replaceAll(":[", ": [") : text;
      return withValue(draft, path, parseValue(yaml, path, { scenario: draft.scenario, path }), {
        text,
      });
    } catch (error) {
      const fault = withoutPath((error as Error).message, path).replace(/^sweep, /, "");
      return withUnread(draft, path, { text, fault });
    }
  });
  rereadBeside(session, path);
}
