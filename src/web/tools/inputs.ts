// What the user has given the file tools. Like the drafts, it is kept at each step of the history.
import { chosenFiles } from "../history.ts";

export interface ToolInput {
  /** By option, as typed. */
  texts: Record<string, string>;
  /** By zone. A file may be gigabytes long, so only its name is kept, and `ToolInputs.fileOf` finds it. */
  files: Record<string, FileName | undefined>;
}

interface FileName {
  name: string;
  id: number;
}

export class ToolInputs {
  private all: Record<string, ToolInput> = {};
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly keep: (all: Record<string, ToolInput>) => void) {}

  has(tool: string): boolean {
    return tool in this.all;
  }

  of(tool: string): ToolInput {
    return this.all[tool] ?? { texts: {}, files: {} };
  }

  /** Undefined where the browser has given it up. */
  fileOf({ id }: FileName): File | undefined {
    return chosenFiles.get(id);
  }

  setText(tool: string, option: string, text: string): void {
    const { texts, files } = this.of(tool);
    this.change(tool, { files, texts: { ...texts, [option]: text } });
  }

  setFile(tool: string, zone: string, file?: File): void {
    const { texts, files } = this.of(tool);
    const id = Math.random();
    if (file) chosenFiles.set(id, file);
    this.change(tool, { texts, files: { ...files, [zone]: file && { name: file.name, id } } });
  }

  /** Takes inputs that are already kept. */
  restore(all: Record<string, ToolInput> = {}): void {
    this.all = all;
    for (const listener of this.listeners) listener();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  private change(tool: string, input: ToolInput): void {
    this.restore({ ...this.all, [tool]: input });
    this.keep(this.all);
  }
}
