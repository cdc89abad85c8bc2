// Node 20 ignores proxy variables, so this leads its TLS connections to the simulator.
"use strict";

const net = require("node:net");
const { Duplex } = require("node:stream");
const tls = require("node:tls");

const SIMULATOR = { host: "127.0.0.1", port: Number("{{port}}") };
const GITHUB = /(^|\.)(github|githubusercontent)\.com$/i;
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|::1)$/i;

/** A stream to `host:port` through the proxy, which refuses or tunnels it. */
function tunnel(socket, host, port) {
  const authority = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, done),
    final: (done) => socket.end(done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  let answer = "";
  const readAnswer = (chunk) => {
    answer += chunk.toString("latin1");
    if (!answer.includes("\r\n\r\n")) return;
    socket.off("data", readAnswer);
    if (/^HTTP\/1\.\d 200/.test(answer)) {
      socket.on("data", (data) => stream.push(data) || socket.pause());
      stream.uncork();
    } else {
      stream.destroy(new Error(`ghsim did not connect to ${authority}: ${answer.split("\r\n")[0]}`));
    }
  };
  stream.cork();
  socket.on("data", readAnswer);
  socket.on("end", () => stream.push(null));
  socket.on("error", (error) => stream.destroy(error));
  socket.write(`CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n\r\n`);
  return stream;
}

/** The options of `tls.connect([port[, host]][, options][, callback])`. */
function optionsOf(args) {
  const [port, host] = args.filter((arg) => ["number", "string"].includes(typeof arg));
  const address = Number.isNaN(Number(port)) ? { path: port } : { port, host };
  return { ...address, ...args.find((arg) => typeof arg === "object") };
}

function routed(...args) {
  const options = optionsOf(args);
  const { host, port } = options;
  if (options.socket || options.path || !host || LOOPBACK.test(host)) return connect(...args);

  const callback = args.find((arg) => typeof arg === "function");
  if (GITHUB.test(host)) return connect({ ...options, ...SIMULATOR, servername: host }, callback);

  const socket = net.connect(SIMULATOR);
  const secure = connect({ ...options, socket: tunnel(socket, host, port) }, callback);
  // An idle connection must not keep the program running.
  secure.ref = () => socket.ref() && secure;
  secure.unref = () => socket.unref() && secure;
  return secure;
}

// When one world runs inside another, the inner one's preload comes first and stays.
const connect = tls.connect;
if (!connect.ghsim) tls.connect = Object.assign(routed, { ghsim: true });
