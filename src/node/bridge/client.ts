// What long work may tell or ask the client. Each such exchange is also the client's chance to stop the work.
import type { Progress } from "../../study/work/progress.ts";
import { HEADER_BYTES, Kind, blank, body, inbox, receive, textMessage, write } from "./pipe.ts";

const NEWS_MS = 100;

export class Client {
  /** The body of the client's stop, once it has sent one. */
  stop: Buffer | undefined;
  private readonly stopping = new AbortController();
  private progress: Progress = { share: 0, remainingS: null };
  private readonly timer = setInterval(() => this.tell(this.progress), NEWS_MS);

  /** The options by which a study is followed and stopped. */
  readonly watch = {
    signal: this.stopping.signal,
    onProgress: (progress: Progress): void => void (this.progress = progress),
    onNote: (note: string): void => this.tell({ note }),
  };

  /** The action of the client's policy. It is sent the step's number and the observation, and answers with one f64. */
  choose(observation: ArrayLike<number>, step: number): number {
    const message = blank(Kind.choose, Float32Array.BYTES_PER_ELEMENT * (1 + observation.length));
    message.writeUInt32LE(step, HEADER_BYTES);
    new Float32Array(message.buffer, HEADER_BYTES).set(observation, 1);
    this.ask(message);
    this.stopping.signal.throwIfAborted();
    return inbox.numbers[0];
  }

  close(): void {
    clearInterval(this.timer);
  }

  private tell(news: object): void {
    this.ask(textMessage(Kind.news, [JSON.stringify(news)]));
  }

  private ask(message: Buffer): void {
    if (this.stop) return;
    write(message);
    if (receive() === Kind.answer) return;
    this.stop = Buffer.from(body());
    this.stopping.abort();
  }
}
