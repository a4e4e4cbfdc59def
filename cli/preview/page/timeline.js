// The playhead: playback, scrubbing and markers. Playback follows the wall clock, and skips frames to keep up with it.
import {createElement, getElement} from './dom.js';

/** @import {Marker, Metadata} from './api.js' */

export class Timeline {
  /** The frame to show. 0 leaves the choice to the server's --at. */
  frame;
  #frameCount = 1;
  #dt = 1 / 60;
  /** @type {number|null} While playing: the wall time in milliseconds at which frame 0 was due. */
  #originTime = null;
  #animationId = 0;
  #markersKey = '';
  #scrubber = getElement('scrubber');
  #onSeek;

  /**
   * @param {number} frame
   * @param {(isPlayback: boolean) => void} onSeek
   */
  constructor(frame, onSeek) {
    this.frame = frame;
    this.#onSeek = onSeek;
    this.#scrubber.oninput = () => this.seekFrame(this.#scrubber.valueAsNumber);
    getElement('play').onclick = () => this.togglePlayback();
  }

  /** @param {number} frame */
  seekFrame(frame) {
    this.setPlaying(false);
    this.#moveToFrame(frame, false);
  }

  togglePlayback() {
    this.setPlaying(this.#originTime === null && this.#frameCount > 1);
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    cancelAnimationFrame(this.#animationId);
    getElement('play').textContent = isPlaying ? 'Pause' : 'Play';
    this.#originTime = isPlaying ? performance.now() - this.frame * this.#dt * 1000 : null;
    if (isPlaying) this.#advancePlayback();
  }

  /**
   * @param {number} frame
   * @param {boolean} isPlayback
   */
  #moveToFrame(frame, isPlayback) {
    this.frame = frame;
    // In playback it moves with the shown frame, so that the page is repainted only once for each.
    if (!isPlayback) this.#scrubber.value = frame;
    this.#onSeek(isPlayback);
  }

  /** Playback loops at the end. */
  #advancePlayback() {
    const elapsedFrames = Math.round((performance.now() - Number(this.#originTime)) / 1000 / this.#dt);
    const frame = 1 + Math.max(elapsedFrames - 1, 0) % this.#frameCount;
    if (frame !== this.frame) this.#moveToFrame(frame, true);
    this.#animationId = requestAnimationFrame(() => this.#advancePlayback());
  }

  /**
   * @param {Marker} marker
   * @param {Marker[]} frameMarkers All those of its frame. They overlap, so each one's tooltip names them all.
   */
  #createMarker({frame, kind, label}, frameMarkers) {
    const title = frameMarkers.map((marker) => marker.label).join('\n');
    const button = createElement('button', {className: `marker ${kind}`, title, ariaLabel: label});
    button.style.left = `${100 * (frame - 1) / Math.max(this.#frameCount - 1, 1)}%`;
    button.onclick = () => this.seekFrame(frame);
    return button;
  }

  /** @param {Metadata} metadata Of the frame that is shown. */
  update({frame, seconds, plan}) {
    const hasNewTiming = plan.dt !== this.#dt || plan.frame_count !== this.#frameCount;
    this.#dt = plan.dt;
    this.#frameCount = this.#scrubber.max = plan.frame_count;
    this.frame = this.#scrubber.value = Math.min(this.frame || frame, plan.frame_count);
    if (hasNewTiming && this.#originTime !== null) this.setPlaying(true);
    getElement('play').disabled = this.#scrubber.disabled = plan.frame_count === 1;
    this.#scrubber.ariaValueText = `${seconds.toFixed(2)} seconds`;
    const durationText = Math.max(plan.duration, seconds).toFixed(2); // The last frame, or --at, may be later.
    getElement('clock').textContent = `${seconds.toFixed(2).padStart(durationText.length)} / ${durationText} s`;
    const markersKey = JSON.stringify([plan.frame_count, plan.markers]);
    if (markersKey === this.#markersKey) return;
    this.#markersKey = markersKey;
    const markers = plan.markers.toSorted((first, second) => first.frame - second.frame);
    const groups = [...Map.groupBy(markers, (marker) => marker.frame).values()];
    getElement('markers').replaceChildren(
        ...groups.flatMap((group) => group.map((marker) => this.#createMarker(marker, group))));
  }
}
