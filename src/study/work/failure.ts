// An error as plain data, so that it keeps its kind on the way from a worker or a cluster task.
import { InputError } from "../../base/errors.ts";

export interface Failure {
  name: string;
  message: string;
  stack?: string;
  key?: string;
}

export function failureOf(thrown: unknown): Failure {
  const { name, message, stack, key }: Failure = thrown instanceof Error ? thrown : new Error(String(thrown));
  return { name, message, stack, ...(name === "InputError" && { key }) };
}

export function errorOf(failure: Failure): Error {
  const kinds: Record<string, new (message: string) => Error> = { InputError, RangeError, TypeError };
  return Object.assign(new (kinds[failure.name] ?? Error)(failure.message), failure);
}
