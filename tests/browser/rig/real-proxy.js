// nginx or Caddy in front of a server, set up as docs/hosting.md says, but on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";

import { scratchPath } from "./binary.js";
import { freePort } from "./ports.js";
import { eventually } from "./waiting.js";

const MANUAL = readFileSync(new URL("../../../docs/hosting.md", import.meta.url), "utf8");

/** The manual's fenced blocks in that language. */
export function examples(language) {
  const blocks = MANUAL.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"));
  return [...blocks].map(([, text]) => text);
}

/** Asserts that the manual has these words as code, and returns them. */
function quoted(words) {
  assert.ok(MANUAL.includes(`\`${words}\``), words);
  return words;
}

/** Each `[old, new]` must apply, so that a change to the manual cannot go untested. */
export function edited(text, edits) {
  for (const [old, replacement] of edits) {
    assert.ok(text.includes(old), old);
    text = text.replace(old, () => replacement);
  }
  return text;
}

/**
 * For each proxy, a function that returns its configuration, and the arguments that come before the
 * configuration file's name.
 */
const SETUPS = {
  nginx({ folder, port, upstream, hasPrefix }) {
    const [site, events] = examples("nginx");
    const server = edited(site, [
      ["listen 443", `listen 127.0.0.1:${port}`],
      ["/etc/ssl/example.org/fullchain.pem", join(folder, "certificate.pem")],
      ["/etc/ssl/example.org/privkey.pem", join(folder, "key.pem")],
      ["127.0.0.1:2048", upstream],
      ...(hasPrefix ? [["location /", quoted("location /2048/")]] : []),
    ]);
    const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    const paths = kinds.map((kind) => `${kind}_temp_path ${kind};`).join("\n");
    const main = `daemon off; master_process off; pid nginx.pid;\n${events}`;
    const config = `${main}\nhttp {\naccess_log off;\n${paths}\n${server}}`;
    return { config, args: ["-p", folder, "-e", "stderr", "-c"] };
  },

  caddy({ port, upstream, hasPrefix }) {
    const prefixed = `${quoted("redir /2048 /2048/")}\n${quoted("reverse_proxy /2048/* 127.0.0.1:2048")}`;
    const site = edited(examples("caddyfile")[0], [
      ...(hasPrefix ? [["reverse_proxy 127.0.0.1:2048", prefixed]] : []),
      ["127.0.0.1:2048", upstream],
      ["example.org {", `https://127.0.0.1:${port} {\nbind 127.0.0.1\ntls certificate.pem key.pem`],
    ]);
    // It must neither ask for a certificate nor listen anywhere else.
    const config = `{\nadmin off\nauto_https off\n}\n${site}`;
    return { config, args: ["run", "--adapter", "caddyfile", "--config"] };
  },
};

export const isInstalled = (program) => !spawnSync(program, ["-h"]).error;

function makeCertificate(cwd) {
  const command =
    "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=test " +
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
  execFileSync("openssl", command.split(" "), { cwd, stdio: "pipe" });
  return join(cwd, "certificate.pem");
}

/**
 * Starts a server with `program` in front of it, until the test ends. Returns the `site`, whose
 * `url` is the proxy's, and the path of the `certificate`. The options:
 *
 *   hasPrefix      serves it below /2048
 *   hasPublicUrl   false starts the server without one
 *   without        directives to leave out of the example
 */
export async function serveBehind(program, { serve, t }, options = {}) {
  const { hasPrefix = false, hasPublicUrl = true, without = [] } = options;
  const folder = scratchPath(program);
  mkdirSync(folder);
  const certificate = makeCertificate(folder);
  const port = await freePort();
  const url = `https://127.0.0.1:${port}${hasPrefix ? "/2048" : ""}`;
  const site = await serve({ args: hasPublicUrl ? ["--public-url", url] : [] });
  site.url = url;

  const upstream = new URL(site.direct).host;
  const { config, args } = SETUPS[program]({ folder, port, upstream, hasPrefix });
  const omissions = without.map((directive) => [directive, "#"]);
  writeFileSync(join(folder, "config"), edited(config, omissions));
  const env = { PATH: process.env.PATH, HOME: folder };
  const proxy = spawn(program, [...args, join(folder, "config")], { cwd: folder, env });
  let log = "";
  proxy.stderr.on("data", (text) => (log += text));
  t.after(() => proxy.kill("SIGKILL"));
  await eventually(async () => {
    if (proxy.exitCode !== null) return true;
    const socket = connect(port, "127.0.0.1");
    await once(socket, "connect");
    return socket.destroy();
  }, `${program} listens`);
  assert.equal(proxy.exitCode, null, log);
  return { site, certificate };
}

/** Options for a page in Chromium that accepts the proxy's self-signed certificate. */
export const ACCEPT_CERTIFICATE = {
  async prepare(page) {
    const session = await page.createCDPSession();
    await session.send("Security.setIgnoreCertificateErrors", { ignore: true });
  },
};
