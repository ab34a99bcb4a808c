import { NoRoom, explainFileError } from "../files.ts";

/** A system error from a result folder in the user's terms; any other error as it is. */
export function explainFolderError(error: unknown, folder: string): unknown {
  if (!(error instanceof Error)) return error;
  const explained = explainFileError(error, (error as NodeJS.ErrnoException).path ?? folder);
  if (!(explained instanceof NoRoom)) return explained;
  return new Error(`${explained.message}; make room, then run the same command to resume`);
}
