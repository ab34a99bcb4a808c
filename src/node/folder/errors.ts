import { explainFileError } from "../files.ts";

const NO_ROOM = ["ENOSPC", "EDQUOT", "EFBIG"];

/** A system error from a result folder in the user's terms; any other error as it is. */
export function explainFolderError(error: unknown, folder: string): unknown {
  if (!(error instanceof Error)) return error;
  const { code = "", path = folder } = error as NodeJS.ErrnoException;
  if (!NO_ROOM.includes(code)) return explainFileError(error, path);
  return new Error(
    `${folder}: no room left to write (${code}); make some, then run the same command to resume`,
  );
}
