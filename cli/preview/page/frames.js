// Schedules frame requests. It sends only the latest state, so those that a drag passes through are dropped.
import {fetchFrame} from './api.js';

/** @import {Frame, FrameRequest} from './api.js' */
/**
 * @typedef {object} FrameClient
 * @property {() => FrameRequest} createRequest
 * @property {(frame: Frame, latency: number) => void} showFrame `latency` is in milliseconds.
 * @property {(error: Error) => void} showError
 * @property {(isBusy: boolean) => void} showBusy
 */

// A superseded request is aborted at this age in milliseconds, upon which the server abandons its work.
const STALE_TIMEOUT = 1000;
// In playback a second request waits at the server, which therefore draws while the page decodes.
const PLAYBACK_REQUEST_LIMIT = 2;

export class FrameScheduler {
  #client;
  /** @type {Set<{startTime: number, controller: AbortController, timer?: number}>} */
  #pending = new Set();
  #isDirty = false;
  #requestLimit = 1;
  #sentCount = 0;
  #shownSequence = 0;

  /** @param {FrameClient} client */
  constructor(client) {
    this.#client = client;
  }

  /** Requests the frame for the client's state, as soon as the server can start on it. */
  requestFrame(isPlayback = false) {
    this.#isDirty = true;
    this.#requestLimit = isPlayback ? PLAYBACK_REQUEST_LIMIT : 1;
    for (const request of isPlayback ? [] : this.#pending) {
      const age = performance.now() - request.startTime;
      request.timer ??= setTimeout(() => request.controller.abort(), STALE_TIMEOUT - age);
    }
    this.#sendIfReady();
  }

  #sendIfReady() {
    if (this.#isDirty && this.#pending.size < this.#requestLimit) this.#sendRequest();
    this.#client.showBusy(this.#pending.size > 0);
  }

  async #sendRequest() {
    const request = {startTime: performance.now(), controller: new AbortController(), timer: undefined};
    const sequence = ++this.#sentCount;
    this.#isDirty = false;
    this.#pending.add(request);
    const result = await fetchFrame(this.#client.createRequest(), request.controller.signal).catch((error) => error);
    clearTimeout(request.timer);
    this.#pending.delete(request);
    const isCurrent = sequence > this.#shownSequence && !request.controller.signal.aborted;
    if (isCurrent) {
      this.#shownSequence = sequence;
      if (result instanceof Error) this.#client.showError(result);
      else this.#client.showFrame(result, performance.now() - request.startTime);
    }
    result.image?.close();
    this.#sendIfReady();
  }
}
