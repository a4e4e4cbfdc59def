// Orbits and zooms the camera by pointer, wheel and keys. The result is a set of `camera` keys, which `run` reproduces.
import {getElement} from './dom.js';

/** @import {CameraPose} from './api.js' */
/** @import {Changes} from './changes.js' */

const DEGREES_PER_PIXEL = 0.35;
const DEGREES_PER_KEY = 5;
const ZOOM_STEP = 1.15;
const WHEEL_PIXELS_PER_STEP = 100;
const MIN_PITCH = 2;
const MAX_PITCH = 88;
const MIN_DISTANCE = 0.5;
const MAX_DISTANCE = 10000;
const RADIANS_PER_DEGREE = Math.PI / 180;

/** @type {Record<string, [number, number, number]>} The arguments of moveCamera. */
const KEY_MOTIONS = {
  'ArrowLeft': [-DEGREES_PER_KEY, 0, 0],
  'ArrowRight': [DEGREES_PER_KEY, 0, 0],
  'ArrowUp': [0, DEGREES_PER_KEY, 0],
  'ArrowDown': [0, -DEGREES_PER_KEY, 0],
  '+': [0, 0, -1],
  '=': [0, 0, -1],
  '-': [0, 0, 1],
};

const roundValue = (/** @type {number} */ value) => Number(value.toFixed(2));
const clampValue = (/** @type {number} */ value, /** @type {number} */ min, /** @type {number} */ max) =>
    Math.min(Math.max(value, min), max);

/**
 * A camera that follows the hero or orbits continues to do so. Any other becomes an orbit camera that does not turn.
 * @param {CameraPose} pose
 */
function convertPoseToEdits({follows_hero: followsHero, orbit_angle: orbitAngle, target, yaw, pitch, distance}) {
  const radius = distance * Math.cos(pitch * RADIANS_PER_DEGREE);
  const height = distance * Math.sin(pitch * RADIANS_PER_DEGREE);
  const angle = yaw * RADIANS_PER_DEGREE;
  const offset = [radius * Math.cos(angle), height, -radius * Math.sin(angle)];
  if (followsHero) return {'camera.offset': offset.map(roundValue)};
  const modeEdits = {'camera.mode': 'orbit', 'camera.speed': 0, 'camera.target': target.map(roundValue)};
  return {
    ...(orbitAngle === undefined && modeEdits),
    'camera.radius': roundValue(radius),
    'camera.height': roundValue(target[1] + height),
    'camera.start': roundValue((yaw - (orbitAngle ?? 0)) % 360),
  };
}

export class OrbitControl {
  /** @type {CameraPose|undefined} The pose in the frame that is shown. */
  shownPose;
  /** @type {CameraPose|undefined} The pose after the latest motion, which the frame may not have reached yet. */
  #pose;
  /** The camera's edits after that motion, as JSON. Any other change to them invalidates `#pose`. */
  #editsKey = '';
  #changes;

  /** @param {Changes} changes */
  constructor(changes) {
    this.#changes = changes;
    const canvas = /** @type {HTMLCanvasElement} */ (getElement('frame'));
    let previous = {clientX: 0, clientY: 0};
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      previous = event;
    };
    canvas.onpointermove = (event) => {
      if (!event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
      const [x, y] = [event.clientX - previous.clientX, event.clientY - previous.clientY];
      previous = event;
      if (x || y) this.#moveCamera(-x * DEGREES_PER_PIXEL, y * DEGREES_PER_PIXEL, 0);
    };
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.#moveCamera(0, 0, event.deltaY / WHEEL_PIXELS_PER_STEP);
    }, {passive: false});
    canvas.onkeydown = (event) => {
      if (!KEY_MOTIONS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.#moveCamera(...KEY_MOTIONS[event.key]);
    };
    getElement('zoom-in').onclick = () => this.#moveCamera(0, 0, -1);
    getElement('zoom-out').onclick = () => this.#moveCamera(0, 0, 1);
    getElement('reset-camera').onclick = () =>
        changes.setValues(Object.fromEntries(this.#listCameraEdits().map(([path]) => [path, undefined])));
  }

  #listCameraEdits() {
    return [...this.#changes.edits].filter(([path]) => path.startsWith('camera.'));
  }

  /**
   * @param {number} yawChange
   * @param {number} pitchChange
   * @param {number} zoomSteps Positive steps move away from the target.
   */
  #moveCamera(yawChange, pitchChange, zoomSteps) {
    const pose = JSON.stringify(this.#listCameraEdits()) === this.#editsKey ? this.#pose : this.shownPose;
    if (!pose) return;
    this.#pose = {
      ...pose,
      yaw: pose.yaw + yawChange,
      pitch: clampValue(pose.pitch + pitchChange, MIN_PITCH, MAX_PITCH),
      distance: clampValue(pose.distance * ZOOM_STEP ** zoomSteps, MIN_DISTANCE, MAX_DISTANCE),
    };
    this.#changes.setValues(convertPoseToEdits(this.#pose));
    this.#editsKey = JSON.stringify(this.#listCameraEdits());
  }
}
