// The real server, on a loopback port with a data folder of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { BINARY, ENVIRONMENT, run, scratchPath } from "./binary.js";
import { INSECURE_HOST } from "./browsers.js";
import { Player } from "./player.js";
import { ReverseProxy } from "./proxy.js";

export class Site {
  /** The address for browsers, with any prefix and no final slash. */
  url;
  /** The server's own address, for `fetch` and the binary. */
  direct;
  /** The referee's public key. */
  key;
  /** The proxy, if there is one. */
  proxy;
  /** All that the server has logged. */
  log = "";
  data = scratchPath("data");
  #args;
  #openFiles;
  #listen = "127.0.0.1:0";
  #process;
  #players = [];

  /**
   * The options:
   *
   *   prefix     puts a proxy in front, under this path: "/games", or "" for none
   *   insecure   gives `url` a host that browsers do not treat as secure
   *   args       more arguments for `serve`
   *   openFiles  a hard limit on the server's open files
   */
  async open({ prefix, insecure = false, args = [], openFiles } = {}) {
    const host = insecure ? INSECURE_HOST : "127.0.0.1";
    this.#args = args;
    this.#openFiles = openFiles;
    if (prefix !== undefined) {
      this.proxy = new ReverseProxy(prefix, () => new URL(this.direct).port);
      this.url = `http://${host}:${await this.proxy.listen()}${prefix}`;
      this.#args = [...args, "--public-url", this.url];
    }
    if (this.#args.includes("--public-url")) {
      // A public server would otherwise shut out strangers.
      mkdirSync(this.data);
      this.command("club", "set", "--joining", "open", "--uploads", "anyone");
    }
    await this.start();
    this.url ??= this.direct.replace("127.0.0.1", host);
  }

  /** Starts the server. After `kill`, it starts on the same port and data. */
  async start() {
    const args = ["serve", "--json", "--listen", this.#listen, "--data", this.data, ...this.#args];
    const limit = this.#openFiles
      ? ["sh", "-c", `ulimit -n ${this.#openFiles} && exec "$@"`, "sh"]
      : [];
    const [program, ...rest] = [...limit, BINARY, ...args];
    this.#process = spawn(program, rest, { env: ENVIRONMENT, stdio: ["ignore", "pipe", "pipe"] });
    this.#process.stderr.setEncoding("utf8").on("data", (text) => (this.log += text));
    const [line] = await Promise.race([
      once(createInterface(this.#process.stdout), "line"),
      once(this.#process, "close").then(() => []),
    ]);
    if (!line) throw new Error(`the server did not start: ${this.log}`);
    ({ listen: this.#listen, key: this.key } = JSON.parse(line));
    this.direct = `http://${this.#listen}`;
  }

  /** Ends the server with no warning. */
  async kill() {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
    this.#process = undefined;
  }

  async restart() {
    await this.kill();
    await this.start();
  }

  /** Runs a command on this server's data. */
  command(...args) {
    return run([...args, "--data", this.data]);
  }

  /** Runs a `contest` command: `organise("close", "spring")`. */
  organise(...args) {
    return this.command("contest", ...args);
  }

  /** Adds a member, with any options of `member add`, and returns their link. */
  member(name, ...options) {
    const args = ["add", name, ...options, "--public-url", this.url, "--json"];
    return JSON.parse(this.command("member", ...args)).link;
  }

  /** Connects a `Player` to a contest by a member's link. */
  playerFor(link, contest) {
    return this.player(`${this.url}/c/${contest}${new URL(link).hash}`);
  }

  /** Makes a contest with the options of `contest new`, and returns its page's address. */
  contest(name, ...options) {
    this.organise("new", name, ...options);
    return `${this.url}/c/${name}`;
  }

  /** Invites a player, and returns their link with its token. */
  invite(contest, player) {
    const printed = this.organise("invite", contest, player, "--public-url", this.url, "--json");
    return JSON.parse(printed).link;
  }

  /** Uploads a replay, as a file's path or as bytes, and returns its page's address. */
  async upload(replay) {
    const body = typeof replay === "string" ? readFileSync(replay) : replay;
    const response = await fetch(`${this.direct}/api/replays`, { method: "POST", body });
    return this.url + (await response.json()).page;
  }

  /** Connects a `Player` by an invitation, or by an open contest's address and a name. */
  async player(link, name) {
    const player = new Player(this.direct);
    this.#players.push(player);
    await player.join(link, name);
    return player;
  }

  async stop() {
    for (const player of this.#players) player.leave();
    this.proxy?.close();
    await this.kill();
  }
}
