// What the tests of playing share: reading the page, and a proxy that can delay, drop or alter
// messages.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

import WebSocket, { WebSocketServer } from "ws";

import { eventually, scratchPath, until } from "./rig.js";
import { textOf } from "./rig/page.js";

export const ARROWS = { U: "ArrowUp", R: "ArrowRight", D: "ArrowDown", L: "ArrowLeft" };
/** What browsers log when a connection is cut, or a server is down. */
export const CONNECTION_ERRORS = /WebSocket|net::ERR_|establish a connection|was interrupted/;

/** Options for a page whose moves are timed by `clock.now`, which only `passTime` advances. */
export const STOPPED_CLOCK = {
  prepare: async (page) => {
    await NO_TIMEOUTS.prepare(page);
    await page.evaluateOnNewDocument(() => {
      window.clock = { now: 0 };
      performance.now = () => window.clock.now;
    });
  },
};

export const passTime = (page, milliseconds) =>
  page.evaluate((milliseconds) => (window.clock.now += milliseconds), milliseconds);

/**
 * Options for a page that never times out waiting for a reply, so that a stall cannot fail a test.
 */
export const NO_TIMEOUTS = {
  prepare: (page) =>
    page.evaluateOnNewDocument(() => {
      const after = setTimeout;
      window.setTimeout = (action, delay) => after(action, delay >= 4000 ? 1e9 : delay);
    }),
};

/** Waits until an element is in sight, with text that matches. */
export function sees(page, selector, pattern = /(?:)/) {
  const shows = (selector, source) =>
    [...document.querySelectorAll(selector)].some(
      (element) => element.checkVisibility() && new RegExp(source, "s").test(element.textContent),
    );
  return until(page, shows, selector, pattern.source);
}

export async function press(page, label) {
  const button = await eventually(async () => {
    const found = await page.evaluateHandle(
      (label) =>
        [...document.querySelectorAll("#play button")].findLast(
          (element) => element.checkVisibility() && element.textContent.includes(label),
        ),
      label,
    );
    return found.asElement();
  }, `a button "${label}"`);
  await button.click();
}

/** Opens a member's link in a browser of its own. */
export async function signedIn(open, link, name, options) {
  const page = await open(link, options);
  await sees(page, "h1", new RegExp(`^You are signed in as ${name}$`));
  return page;
}

export async function start(page) {
  await press(page, "Start attempt");
  await sees(page, "#game-controls");
}

export async function resign(page) {
  await page.click("#resign");
  await page.click("#resign-confirm");
  await sees(page, "#result");
}

export async function type(page, directions) {
  for (const direction of directions) await page.keyboard.press(ARROWS[direction]);
}

export const seesMoves = (page, count) => sees(page, "#game-moves", new RegExp(`^${count}$`));

/** The board on the screen, as rows of tile values. */
export function boardOf(page) {
  return page.$$eval("#game-board [role=row]", (rows) =>
    rows.map((row) =>
      [...row.children].map((cell) =>
        Number(cell.querySelector(".tile:not(.leaving)")?.textContent ?? 0),
      ),
    ),
  );
}

/** The directions that change a board. */
export function legalDirections(board) {
  const steps = { U: [-1, 0], R: [0, 1], D: [1, 0], L: [0, -1] };
  const canGo = ([down, across]) =>
    board.some((row, y) =>
      row.some((tile, x) => tile && [0, tile].includes(board[y + down]?.[x + across])),
    );
  return Object.keys(steps).filter((direction) => canGo(steps[direction]));
}

/** Makes legal moves, each after the last is answered, and returns their letters. */
export async function playMoves(page, count, make = (direction) => type(page, direction)) {
  const before = Number(await textOf(page, "#game-moves"));
  let made = "";
  while (made.length < count) {
    const legal = legalDirections(await boardOf(page));
    const wanted = "URDL"[made.length % 4];
    made += legal.includes(wanted) ? wanted : legal[0];
    await make(made.at(-1), made.length - 1);
    await seesMoves(page, before + made.length);
  }
  return made;
}

/** Goes round the four directions until the attempt ends. */
export async function playToTheEnd(page) {
  while (await page.$eval("#result", (element) => element.hidden)) await type(page, "LDRU");
}

/** Fetches the JSON of the game whose result is on the screen, straight from the server. */
export async function sealedGame(site, page) {
  const key = (await page.$eval("#result-view", (element) => element.pathname)).split("/").at(-1);
  return (await fetch(`${site.direct}/g/${key}.json`)).json();
}

/** Presses a button that saves a file of this name, and returns the file's path and its JSON. */
export async function saveWith(page, label, name) {
  const downloadPath = scratchPath("downloads");
  const browser = await page.browser().target().createCDPSession();
  await browser.send("Browser.setDownloadBehavior", {
    behavior: "allow",
    downloadPath,
    browserContextId: page.browserContext().id,
  });
  await press(page, label);
  const path = `${downloadPath}/${name}`;
  return { path, json: await eventually(() => JSON.parse(readFileSync(path))) };
}

export const lettersOf = (game) => game.moves.map((move) => move.direction).join("");

const NOT_FOUND = JSON.stringify({ type: "error", kind: "not_found", message: "no such game" });

/**
 * A proxy between a browser and the server, with hooks that a test can replace. A hook returns what
 * to pass on, or nothing to drop it.
 */
export class TamperingProxy {
  toReferee = (message) => message;
  toPlayer = (message) => message;
  /** Alters a sealed game's JSON. Dropping it gives a 404, and a string is sent as it is. */
  sealedGame = (game) => game;
  listing = (listing) => listing;
  /** May return a status and a body, with which the proxy responds in the server's place. */
  intercept = () => undefined;
  passesSockets = true;
  /** All that players have sent, whether or not it was passed on. */
  requests = [];
  #sockets = new WebSocketServer({ noServer: true });
  #url;
  #gate = Promise.resolve();

  static async start(site, t) {
    const self = new TamperingProxy();
    const server = createServer((request, response) => {
      self.#fetch(site, request, response).catch(() => response.destroy());
    });
    server.on("upgrade", (request, socket, head) => {
      if (!self.passesSockets) return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
      self.#sockets.handleUpgrade(request, socket, head, (player) => self.#connect(site, player));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    self.#url = `http://127.0.0.1:${server.address().port}`;
    t.after(() => {
      self.cut();
      server.close().closeAllConnections();
    });
    return self;
  }

  /** Rewrites one of the server's links to go through this proxy. */
  link(link) {
    const { pathname, hash } = new URL(link);
    return this.#url + pathname + hash;
  }

  sent(type) {
    return this.requests.filter((request) => request.type === type);
  }

  tell(message) {
    for (const socket of this.#sockets.clients) socket.send(JSON.stringify(message));
  }

  cut() {
    for (const socket of this.#sockets.clients) socket.terminate();
  }

  /** Keeps the referee's messages back until `release`. */
  hold() {
    this.#gate = new Promise((resolve) => (this.release = resolve));
  }

  /** The open connections stay open, but carry no more messages. */
  goSilent() {
    for (const socket of this.#sockets.clients) socket.isSilent = true;
  }

  async #fetch(site, request, response) {
    const own = this.intercept(request);
    if (own) return response.writeHead(own.status).end(own.body);
    const answer = await fetch(site.direct + request.url, { method: request.method });
    const kept = ["content-type", "content-security-policy", "cache-control"];
    const headers = Object.fromEntries([...answer.headers].filter(([name]) => kept.includes(name)));
    let body = Buffer.from(await answer.arrayBuffer());
    if (answer.ok && /^\/g\/\w+\.json$/.test(request.url)) {
      const game = this.sealedGame(JSON.parse(body));
      if (!game) return response.writeHead(404, headers).end(NOT_FOUND);
      body = typeof game === "string" ? game : JSON.stringify(game);
    }
    if (answer.ok && /^\/api\/contests\/[^/]+$/.test(request.url)) {
      body = JSON.stringify(this.listing(JSON.parse(body)));
    }
    response.writeHead(answer.status, headers).end(body);
  }

  #connect(site, player) {
    const referee = new WebSocket(`${site.direct.replace("http", "ws")}/api/play`);
    const opened = new Promise((resolve) => referee.on("open", resolve));
    const pass = (message, to) => message && !player.isSilent && to.send(JSON.stringify(message));
    player.on("message", async (text) => {
      this.requests.push(JSON.parse(text));
      await opened;
      pass(this.toReferee(JSON.parse(text)), referee);
    });
    referee.on("message", async (text) => {
      await this.#gate;
      pass(this.toPlayer(JSON.parse(text)), player);
    });
    player.on("error", () => {}).on("close", () => referee.terminate());
    referee.on("error", () => {}).on("close", () => player.isSilent || player.close());
  }
}
