// Runs in the page of `fogsim preview`, for preview.c. A latency ends when the canvas has the frame.

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * Moves a slider to `fraction` of its range, and returns the milliseconds until the page is idle.
 * @param {HTMLInputElement} slider
 * @param {number} fraction
 */
async function moveSlider(slider, fraction) {
  const startTime = performance.now();
  slider.valueAsNumber = Number(slider.min) + fraction * (Number(slider.max) - Number(slider.min));
  slider.dispatchEvent(new Event('input'));
  await new Promise((resolve) => new MutationObserver((_, observer) => {
    if (select('#viewer').ariaBusy === 'true') return;
    observer.disconnect();
    resolve();
  }).observe(select('#viewer'), {attributes: true}));
  if (!select('#error').hidden) throw new Error(select('#error').textContent);
  return performance.now() - startTime;
}

/**
 * Moves a slider to `count` scattered positions, and returns the median and the maximum latency as text.
 * @param {string} selector
 * @param {number} count
 */
async function measureSlider(selector, count) {
  const latencies = [];
  for (let i = 1; i <= count; i++) latencies.push(await moveSlider(select(selector), i * GOLDEN_RATIO % 1));
  latencies.sort((first, second) => first - second);
  return [latencies[count >> 1], latencies[count - 1]].map((latency) => latency.toFixed(0).padStart(6)).join(' ');
}

/**
 * Plays from the start, and returns as text the frames shown per second, and their maximum delay from the wall clock.
 * @param {number} seconds
 */
async function measurePlayback(seconds) {
  await moveSlider(select('#scrubber'), 0);
  const delays = [];
  const startTime = performance.now();
  const observer = new MutationObserver(
      () => delays.push(performance.now() - startTime - 1000 * parseFloat(select('#clock').textContent)));
  observer.observe(select('#frame'), {attributeFilter: ['data-frame']});
  select('#play').click();
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  select('#play').click();
  observer.disconnect();
  return [delays.length / seconds, Math.max(...delays)].map((value) => value.toFixed(0).padStart(6)).join(' ');
}
