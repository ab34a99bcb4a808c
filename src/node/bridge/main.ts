// The process that the Python client starts. It serves one request at a time, and ends when its input does.
import { failureOf } from "../../study/work/failure.ts";
import { fitAddressLimit } from "../address-space.ts";
import { Client } from "./client.ts";
import { Kind, body, inbox, receive, receiveIdly, textMessage, write } from "./pipe.ts";
import { REQUESTS, served } from "./requests.ts";

const failure = (error: unknown): Buffer => textMessage(Kind.failure, [JSON.stringify(failureOf(error))]);

async function serveJson(): Promise<void> {
  const client = new Client();
  try {
    const { name, folder, request } = JSON.parse(body().toString());
    process.chdir(folder);
    write(textMessage(Kind.answer, await REQUESTS[name](request as never, client)));
  } catch (error) {
    write(failure(error));
  }
  client.close();
  if (client.stop) write(client.stop);
}

function serveCells(kind: Kind): Buffer {
  try {
    const cells = served.get(inbox.numbers[0])!;
    return kind === Kind.step ? cells.step(inbox.numbers) : cells.reset(body());
  } catch (error) {
    return failure(error);
  }
}

async function serve(): Promise<never> {
  for (let kind = receive(); ;) {
    if (kind === Kind.request) {
      await serveJson();
      kind = await receiveIdly();
    } else {
      write(kind === Kind.stop ? body() : serveCells(kind));
      kind = receive();
    }
  }
}

// Standard output is the pipe, so whatever a user's module prints goes to standard error.
Object.defineProperty(process, "stdout", { get: () => process.stderr });
void fitAddressLimit().then(serve);
