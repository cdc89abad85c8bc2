/** A `fetch` that uses one world as its proxy, whatever the process is routed to. */

import { type IncomingMessage, request as httpRequest } from "node:http";
import { Readable } from "node:stream";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;
const REDIRECTS = [301, 302, 303, 307, 308];
const WITHOUT_BODY = [204, 205, 304];
const MOST_REDIRECTS = 20;

interface Hop {
  url: URL;
  method: string;
  headers: Headers;
  body?: Buffer;
}

export function fetchThrough(proxy: string): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined;
    const headers = new Headers(request.headers);
    // Node's own defaults. GitHub refuses a request without a user agent.
    if (!headers.has("user-agent")) headers.set("user-agent", "node");
    if (!headers.has("accept")) headers.set("accept", "*/*");

    let hop: Hop = { url: new URL(request.url), method: request.method, headers, body };
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const answer = await send(new URL(proxy), hop, request.signal);
      const {
        statusCode = 0,
        headers: { location },
      } = answer;
      if (!location || !REDIRECTS.includes(statusCode) || request.redirect === "manual") {
        return toResponse(answer, hop, redirects > 0);
      }
      answer.destroy();
      if (request.redirect === "error") throw failure(new Error("unexpected redirect"));
      hop = follow(hop, statusCode, new URL(location, hop.url));
    }
    throw failure(new Error("redirect count exceeded"));
  };
}

function failure(cause: unknown): TypeError {
  return new TypeError("fetch failed", { cause });
}

function send(proxy: URL, hop: Hop, signal: AbortSignal): Promise<IncomingMessage> {
  const { url, method, body } = hop;
  const headers = { ...Object.fromEntries(hop.headers), host: url.host };
  const isDirect = url.protocol === "http:" && LOOPBACK.test(url.hostname);
  const path = (isDirect ? "" : url.origin) + url.pathname + url.search;
  // Node gives the body of a DELETE no length by itself.
  const length = body ? { "content-length": body.length } : {};
  return new Promise((resolve, reject) => {
    const options = { method, path, headers: { ...headers, ...length }, signal, agent: false };
    httpRequest(isDirect ? url : proxy, options, resolve)
      .on("error", (error) => reject(signal.aborted ? signal.reason : failure(error)))
      .end(body);
  });
}

/** As the Fetch standard has it: no credential goes to another origin, and some redirects GET. */
function follow(hop: Hop, status: number, url: URL): Hop {
  const headers = new Headers(hop.headers);
  if (url.origin !== hop.url.origin)
    ["authorization", "cookie"].forEach((name) => headers.delete(name));
  const becomesGet = status === 303 ? hop.method !== "HEAD" : status < 303 && hop.method === "POST";
  if (!becomesGet) return { ...hop, url, headers };
  ["content-length", "content-type"].forEach((name) => headers.delete(name));
  return { url, method: "GET", headers };
}

function toResponse(answer: IncomingMessage, hop: Hop, redirected: boolean): Response {
  const { statusCode: status = 0, statusMessage: statusText } = answer;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(answer.headersDistinct)) {
    values.forEach((value) => headers.append(name, value));
  }
  const isEmpty = hop.method === "HEAD" || WITHOUT_BODY.includes(status);
  if (isEmpty) answer.resume();
  const body = isEmpty ? null : (Readable.toWeb(answer) as ReadableStream);
  return Object.defineProperties(new Response(body, { status, statusText, headers }), {
    url: { value: hop.url.href },
    redirected: { value: redirected },
  });
}
