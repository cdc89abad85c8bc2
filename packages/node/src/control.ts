/** A client of one world's control API. */

import { type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

import { GhsimError } from "./errors.js";

/** How to reach a world that is up. */
export interface Ready {
  url: string;
  control_key: string;
  env: Record<string, string>;
}

export type Query = Record<string, string | number | boolean | undefined>;

export async function send(
  world: Ready,
  method: string,
  route: string,
  query: Query = {},
  body?: unknown,
): Promise<Buffer> {
  const url = new URL(`/_sim/${route}`, world.url);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  // Indented, so that a report can point at one line of it.
  const text = JSON.stringify(body, plain, 2);
  const headers = { authorization: `Bearer ${world.control_key}` };
  let status: number, answer: Buffer;
  try {
    // Neither `fetch` nor the global agent, which a test may mock and a proxy variable may divert.
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, headers, agent: false }, resolve).on("error", reject).end(text);
    });
    [status, answer] = [response.statusCode ?? 0, await buffer(response)];
  } catch (error) {
    throw new GhsimError(`the world at ${world.url} does not answer: ${error}`);
  }
  if (status >= 300) throw new GhsimError(messageIn(answer) || `status ${status}`, status);
  return answer;
}

export async function ask<T>(...args: Parameters<typeof send>): Promise<T> {
  return JSON.parse((await send(...args)).toString());
}

function messageIn(answer: Buffer): string {
  try {
    return JSON.parse(answer.toString()).message;
  } catch {
    return answer.toString();
  }
}

/** A value as a world file would have it. */
function plain(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (original instanceof URL && original.protocol === "file:") return fileURLToPath(original);
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  // JSON would turn these into `{}` or leave them out, and either would match anything.
  if (["RegExp", "Function", "AsyncFunction", "Map", "Set", "Promise"].includes(kind)) {
    const cure = kind === "RegExp" ? '; write {matches: "PATTERN"}' : "";
    throw new GhsimError(`\`${key}\` is a ${kind}, and ghsim takes what JSON can hold${cure}`);
  }
  if (typeof value === "object" && value && "asymmetricMatch" in value) {
    throw new GhsimError(
      `\`${key}\` is a test runner's matcher; use ghsim's, such as {contains: …}`,
    );
  }
  return value;
}
