// Packs the npm packages: `node pack.mjs OUT VERSION PLATFORM=BINARY…`, such as linux-x64=./ghsim.
// The main package names only the platforms that are packed with it.
// @ts-check

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";

const here = import.meta.dirname;
const LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "crates/ghsim-spec/contracts/NOTICE"];

/**
 * @param {string} out
 * @param {object} manifest
 * @param {(folder: string) => void} fill
 */
function pack(out, manifest, fill) {
  const folder = fs.mkdtempSync(join(tmpdir(), "ghsim-pack-"));
  try {
    fs.writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    for (const file of LICENCES) {
      fs.copyFileSync(join(here, "../..", file), join(folder, basename(file)));
    }
    fill(folder);
    const args = ["pack", "--offline", "--loglevel", "error", "--pack-destination", resolve(out)];
    execFileSync("npm", args, { cwd: folder, stdio: "inherit" });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

const [out, version, ...pairs] = process.argv.slice(2);
const binaries = pairs.map((pair) => /^(linux|darwin)-(x64|arm64)=(.+)$/.exec(pair) ?? []);
if (!out || !version || !binaries.length || binaries.some((match) => !match.length)) {
  console.error("usage: node pack.mjs OUT VERSION {linux,darwin}-{x64,arm64}=BINARY…");
  process.exit(2);
}
fs.mkdirSync(out, { recursive: true });

const source = JSON.parse(fs.readFileSync(join(here, "package.json"), "utf8"));
/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const [, os, cpu, binary = ""] of binaries) {
  const name = `@ghsim/${os}-${cpu}`;
  optionalDependencies[name] = version;
  const description = `The ghsim program for ${os} on ${cpu}`;
  const needs = { os: [os], cpu: [cpu], libc: os === "linux" ? ["glibc"] : undefined };
  const manifest = { name, version, description, license: source.license, ...needs };
  pack(out, { ...manifest, preferUnplugged: true }, (folder) => {
    fs.copyFileSync(binary, join(folder, "ghsim"));
    fs.chmodSync(join(folder, "ghsim"), 0o755);
  });
}

const unpublished = { private: undefined, devDependencies: undefined };
pack(
  out,
  { name: source.name, version, ...source, ...unpublished, optionalDependencies },
  (folder) => {
    const tsc = join(here, "node_modules/.bin/tsc");
    execFileSync(tsc, ["--project", here, "--outDir", join(folder, "dist")], { stdio: "inherit" });
    fs.copyFileSync(join(here, "../../docs/node.md"), join(folder, "README.md"));
  },
);
