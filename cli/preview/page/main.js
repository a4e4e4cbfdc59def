// Connects the parts of the page, and reloads the scenario when its files change.
import {createBreakAgain, createClearMap} from './actions.js';
import {fetchCatalog, fetchScenario, waitForFileChange} from './api.js';
import {Changes} from './changes.js';
import {getElement, showText} from './dom.js';
import {ExportBox} from './export.js';
import {FrameScheduler} from './frames.js';
import {OrbitControl} from './orbit.js';
import {Panel} from './panel.js';
import {loadSession, saveSession} from './session.js';
import {Timeline} from './timeline.js';

/** @import {Frame, Metadata} from './api.js' */

const RECONNECT_DELAY = 2000; // Milliseconds.

const {edits, additions, view, frame: initialFrame} = loadSession();
const changes = new Changes(edits, additions);
const panel = new Panel(await fetchCatalog(), changes);
const exportBox = new ExportBox();
const orbit = new OrbitControl(changes);
const timeline = new Timeline(initialFrame, (isPlayback) => scheduler.requestFrame(isPlayback));
const scheduler = new FrameScheduler({
  createRequest,
  showFrame,
  showError,
  showBusy: (isBusy) => getElement('viewer').ariaBusy = String(isBusy),
});

/** @type {Metadata} */
let shownMetadata;

function createRequest() {
  return {frame: timeline.frame, size: view.size, layers: view.layers, ...changes.listOverrides(view.isSplit)};
}

/**
 * @param {Frame} frame
 * @param {number} latency
 */
function showFrame({metadata, image}, latency) {
  const canvas = /** @type {HTMLCanvasElement} */ (getElement('frame'));
  const {width, height} = image;
  const {plan} = metadata;
  shownMetadata = metadata;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  canvas.getContext('bitmaprenderer', {alpha: false})?.transferFromImageBitmap(image);
  canvas.dataset.frame = String(metadata.frame);
  timeline.update(metadata);
  orbit.shownPose = metadata.camera;
  exportBox.showTexts({flags: metadata.flags, command: metadata.command});
  if (!view.layers) getElement('layer').value = plan.layer;
  getElement('split-hint').hidden = !view.isSplit || plan.is_split;
  getElement('clear-map').disabled = !plan.has_fog;
  getElement('break-again').disabled = plan.breakables.length === 0;
  getElement('stale-badge').hidden = true;
  showText('status', `frame ${metadata.frame} · ${width}×${height} · ${latency.toFixed(0).padStart(3)} ms`);
  showText('warnings', plan.warnings.join('\n'));
  showText('error', '');
}

/** @param {Error} error */
function showError(error) {
  timeline.setPlaying(false);
  getElement('stale-badge').hidden = !shownMetadata;
  getElement('split-hint').hidden = true;
  showText('error', error.message);
}

function applyChanges() {
  const hasChanges = changes.edits.size + changes.additions.size > 0;
  scheduler.requestFrame();
  panel.update();
  exportBox.showTexts({json: hasChanges ? JSON.stringify(changes.createPatch(), null, 2) : ''});
  getElement('reset-all').disabled = !hasChanges;
}

function showView() {
  getElement('split').ariaPressed = String(view.isSplit);
  getElement('size').value = view.size ?? '';
  if (view.layers) getElement('layer').value = view.layers;
}

/** @param {Partial<typeof view>} update */
function updateView(update) {
  Object.assign(view, update);
  showView();
  scheduler.requestFrame();
}

function breakAgain() {
  const action = createBreakAgain(shownMetadata, changes.computeValues());
  timeline.seekFrame(action.startsOver ? 1 : shownMetadata.frame);
  changes.setAdditions('break-again', action.additions);
  timeline.setPlaying(true);
}

/** @param {KeyboardEvent} event */
function handleShortcut(event) {
  const target = /** @type {Element} */ (event.target);
  const isTyping = target.matches('input[type="text"], input[type="search"]');
  if (event.key === ' ' && target.matches('body, canvas, input[type="range"]')) timeline.togglePlayback();
  else if (event.key === '/' && !isTyping) getElement('search').focus();
  else return;
  event.preventDefault();
}

/**
 * A button that the pointer has clicked loses the focus, so that Space toggles playback instead of clicking it again.
 * @param {MouseEvent} event
 */
function blurClickedButton({target, detail: clickCount}) {
  if (clickCount > 0 && target instanceof HTMLButtonElement) target.blur();
}

/** If the scenario is invalid, the controls retain their values, and the frame's request reports the error. */
async function reloadScenario() {
  const scenario = await fetchScenario().catch(() => undefined);
  if (scenario) {
    changes.baseValues = scenario.values;
    document.title = `${scenario.name} · fogsim preview`;
    showText('name', scenario.name);
  }
  applyChanges();
}

async function watchFiles() {
  for (let generation = 0;;) {
    try {
      generation = await waitForFileChange(generation);
      await reloadScenario();
    } catch (error) {
      showError(/** @type {Error} */ (error));
      generation = 0;
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_DELAY));
    }
  }
}

changes.addEventListener('change', applyChanges);
document.addEventListener('keydown', handleShortcut);
document.addEventListener('click', blurClickedButton);
window.addEventListener(
    'pagehide',
    () => saveSession({edits: [...changes.edits], additions: [...changes.additions], view, frame: timeline.frame}));
getElement('layer').onchange = () => updateView({layers: getElement('layer').value});
getElement('size').onchange = () => updateView({size: getElement('size').value || undefined});
getElement('split').onclick = () => updateView({isSplit: !view.isSplit});
getElement('clear-map').onclick = () => changes.setAdditions('clear-map', createClearMap(shownMetadata));
getElement('break-again').onclick = breakAgain;
getElement('reset-all').onclick = () => changes.resetAll();
showView();
watchFiles();
