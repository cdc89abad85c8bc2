// Runs a command behind a proxy that answers every tunnel itself, with cert.pem and key.pem.
const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");

const identity = { cert: readFileSync("cert.pem"), key: readFileSync("key.pem") };
const site = require("node:https").createServer(identity, (_request, response) => {
  response.end("x".repeat(1_000_000));
});
const proxy = require("node:http").createServer();
proxy.on("connect", (_request, socket) => {
  socket.write("HTTP/1.1 200 OK\r\n\r\n");
  site.emit("connection", socket);
});
proxy.listen(0, "127.0.0.1", () => {
  const [program, ...args] = process.argv.slice(2);
  const env = { ...process.env, https_proxy: `http://127.0.0.1:${proxy.address().port}` };
  spawn(program, args, { env, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});
