import { Emitter } from "../lib/emitter.js";
import { forget, keep, waiting } from "./outbox.js";

/** @import { Edit, Stroke } from "../types.js" */
/** @import { Drawing } from "../state/drawing.js" */

/** A cut cable closes nothing, so a quiet line is pinged and a silent one given up, well within 10 s. */
const PING_MS = 3000;
const SILENCE_MS = 7000;
const RETRY_MS = [250, 500, 1000, 2000, 3000];
/** Unacknowledged characters on the line at once, so that a backlog on a slow line does not look like silence. */
const WINDOW = 128 * 1024;
const RELAY_MS = 40;
/** Someone's stroke in progress is dropped after this long with no news of it. */
const LIVE_MS = 10000;
/** Some browsers' IndexedDB never answers, so the drawing waits no longer than this for it. */
const STORAGE_MS = 1500;
const NO_ACCESS = 4403;

/** Whether some work succeeds in time. @param {Promise<unknown>} work */
const inTime = (work) =>
  Promise.race([
    work.then(
      () => true,
      () => false,
    ),
    new Promise((resolve) => setTimeout(resolve, STORAGE_MS, false)),
  ]);

/**
 * The back end of a stored drawing, which speaks docs/protocol.md.
 * Emits "state" when `connection`, `recognition` or `durable` changes, and "title" and "role".
 */
export class SocketBackend extends Emitter {
  /** @type {"connecting" | "online" | "offline" | "denied"} */
  connection = "connecting";
  /** @type {{state: "ok" | "waiting" | "failed", message?: string}} */
  recognition = { state: "ok" };
  /** False if this browser could not store an edit, which closing the tab would then lose. */
  durable = true;
  /** Access was denied because nobody is signed in. */
  signedOut = false;

  /** @type {WebSocket | null} */
  #socket = null;
  /** The sizes of the edits that were sent on this socket and await their answer. @type {Map<string, number>} */
  #sent = new Map();
  #heard = 0;
  #pinged = 0;
  #attempts = 0;
  #timeouts = 0;
  #retry = 0;
  /** Whether anyone else has had the drawing open. Most never do, and then nothing needs relaying. */
  #company = false;
  #relayed = { id: "", points: 0, time: 0 };
  /** @type {Map<string, number>} */
  #liveTimers = new Map();
  #drawing = /** @type {Drawing} */ (/** @type {unknown} */ (null));

  /** @param {string} id The drawing's. @param {string} path The socket's. */
  constructor(id, path) {
    super();
    this.id = id;
    this.url = new URL(path, location.href).href.replace(/^http/, "ws");
  }

  /** @param {Drawing} drawing */
  start(drawing) {
    this.#drawing = drawing;
    drawing.on("submit", (/** @type {Edit[]} */ edits) => {
      inTime(keep(this.id, edits)).then((kept) => kept || this.#update({ durable: false }));
      this.#flush();
    });
    drawing.on("incomplete", () => {
      drawing.reset();
      this.#lost();
    });
    // Whoever has signed in again, in this tab's place or another, finds the drawing open.
    addEventListener("focus", () => this.connection === "denied" && !this.#socket && this.#connect());
    addEventListener("offline", () => this.#send({ type: "ping" }));
    addEventListener("online", () => this.connection === "offline" && !this.#socket && this.#connect());
    setInterval(() => this.#watch(), PING_MS / 4);
    this.#connect();
  }

  /** @param {Stroke} stroke */
  relay({ id, x, y }) {
    if (!this.#company) return;
    if (this.#relayed.id !== id) this.#relayed = { id, points: 0, time: 0 };
    const { points, time } = this.#relayed;
    if (x.length && performance.now() - time < RELAY_MS) return;
    this.#send({ type: "live", id, x: x.slice(points), y: y.slice(points), from: x.length && points });
    this.#relayed = { id, points: x.length, time: performance.now() };
  }

  #connect() {
    clearTimeout(this.#retry);
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    this.#heard = performance.now();
    // Read at every attempt: another tab may have closed and left edits behind.
    const resumed = inTime(waiting(this.id).then((edits) => this.#resume(edits)));
    socket.onopen = async () => {
      await resumed;
      if (socket === this.#socket) this.#send({ type: "hello", since: this.#drawing.rev });
    };
    socket.onmessage = (event) => {
      this.#heard = performance.now();
      this.#receive(JSON.parse(event.data));
    };
    socket.onclose = ({ code, reason }) => {
      this.signedOut = reason === "signed-out";
      this.#lost(code);
    };
  }

  /** @param {Edit[]} edits */
  #resume(edits) {
    this.#drawing.resume(edits);
    for (const { id } of edits) if (!this.#drawing.pending.has(id)) this.#forget(id);
    this.#flush();
  }

  /** @param {number} [code] */
  #lost(code) {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    this.#sent.clear();
    this.#update({ connection: code === NO_ACCESS ? "denied" : "offline" });
    if (code === NO_ACCESS) return;
    const delay = RETRY_MS[Math.min(this.#attempts++, RETRY_MS.length - 1)];
    // Spread out, so that a class does not come back in one burst after a restart.
    this.#retry = setTimeout(() => this.#connect(), delay * (0.5 + Math.random()));
  }

  #watch() {
    const now = performance.now();
    if (!this.#socket || now - this.#heard < PING_MS) return;
    // A very slow line may need longer for one large message, so each open socket gets more time than the last.
    const open = this.#socket.readyState === WebSocket.OPEN;
    const patience = (SILENCE_MS - PING_MS) * (open ? 1 + this.#timeouts : 1);
    // Silence counts from a ping, since a hidden tab's timers may sleep for a minute.
    if (this.#pinged <= this.#heard) {
      this.#pinged = now;
      this.#send({ type: "ping" });
    } else if (now - this.#pinged > patience) {
      if (open) this.#timeouts++;
      this.#lost();
    }
  }

  /** @param {object} message */
  #send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return 0;
    if (this.connection !== "online" && !("since" in message)) return 0;
    const text = JSON.stringify(message);
    this.#socket.send(text);
    return text.length;
  }

  #flush() {
    if (this.connection !== "online") return;
    let unanswered = [...this.#sent.values()].reduce((sum, size) => sum + size, 0);
    for (const edit of this.#drawing.pending.values()) {
      if (unanswered >= WINDOW) return;
      if (this.#sent.has(edit.id)) continue;
      const size = this.#send({ type: "edit", edit });
      this.#sent.set(edit.id, size);
      unanswered += size;
    }
  }

  /** @param {Record<string, any>} message */
  #receive(message) {
    const drawing = this.#drawing;
    switch (message.type) {
      case "welcome":
        if (message.reset) drawing.reset();
        this.#update({ connection: "online" });
        this.emit("title", message.title);
        this.emit("role", message.role);
        return this.#flush();
      case "edits":
        // Another tab may have sent this one's edit, in which case no ack comes here.
        for (const { id } of message.edits) if (drawing.pending.has(id) && !this.#sent.has(id)) this.#forget(id);
        return drawing.commit(message.edits, message.more);
      case "ack":
        return this.#settle(message.id);
      case "pong":
        this.#attempts = this.#timeouts = 0;
        return;
      case "error":
        if (message.id && !message.retry) this.#settle(message.id);
        return drawing.emit("notice", message.message);
      case "strokes":
        return drawing.analyse(message.strokes);
      case "result":
        return drawing.offer(message.rev, message.result);
      case "status":
        return this.#update({ recognition: { state: message.state, message: message.message } });
      case "company":
        this.#company = true;
        return;
      case "live":
        return this.#follow(/** @type {Stroke & {from: number}} */ (message));
      case "title":
        return this.emit("title", message.title);
    }
  }

  /** @param {string} id */
  #settle(id) {
    this.#attempts = this.#timeouts = 0;
    this.#sent.delete(id);
    this.#forget(id);
    this.#drawing.settle(id);
    this.#flush();
  }

  /** @param {string} id */
  #forget(id) {
    // An edit that stays behind is only sent again, which is harmless.
    forget(id).catch(() => {});
  }

  /** @param {Stroke & {from?: number}} part */
  #follow({ id, x, y, from = 0 }) {
    const drawing = this.#drawing;
    const before = drawing.live.get(id) ?? { x: [], y: [] };
    const stroke = { id, x: before.x.slice(0, from).concat(x), y: before.y.slice(0, from).concat(y) };
    const drop = () => {
      this.#liveTimers.delete(id);
      if (drawing.live.delete(id)) drawing.emit("live");
    };
    clearTimeout(this.#liveTimers.get(id));
    if (!stroke.x.length || drawing.strokes.has(id)) return drop();
    this.#liveTimers.set(id, setTimeout(drop, LIVE_MS));
    drawing.live.set(id, stroke);
    drawing.emit("live");
  }

  /** @param {Partial<Pick<SocketBackend, "connection" | "recognition" | "durable">>} changes */
  #update(changes) {
    Object.assign(this, changes);
    this.emit("state");
  }
}
