// The widget for one setting, chosen by the type of its field.
import {createElement} from './dom.js';
import {formatValue, getValue, parseValue} from './paths.js';

/** @import {Field} from './api.js' */
/** @import {Changes} from './changes.js' */
/** @import {Setting} from './fields.js' */
/** @typedef {(value: any) => void} ValueHandler */
/** @typedef {{inputs: HTMLElement[], showValue: ValueHandler}} Widget The label belongs to the first input. */
/** @typedef {{element: HTMLElement, update: (values: Record<string, any>) => void}} Control */
/**
 * @typedef {{title?: string, help?: string, choices?: Record<string, any>}} ControlOptions `choices` has the values by
 *     label.
 */

const ANGLE_FIELD_MAX = 36000;

/**
 * Returns the part of the field's range that a slider covers: the full range is often far too wide to drag through.
 * @param {Field} field
 * @param {number} value
 */
function computeSliderRange({min, max, type, default: defaultValue}, value) {
  const magnitude = Math.max(Math.abs(value), Math.abs(Number(defaultValue) || 0));
  const decade = 10 ** Math.floor(Math.log10(4 * (magnitude || 2.5)));
  let extent = Math.ceil(4 * (magnitude || 2.5) / decade) * decade;
  if (max === ANGLE_FIELD_MAX) extent = Math.max(180, magnitude);
  if (max <= 1 || (magnitude === 0 && max <= 360 && min < 0)) extent = Math.max(max, -min);
  const step = type.kind === 'integer' ? 1 : 10 ** Math.floor(Math.log10(extent / 100));
  const first = Math.ceil(Math.max(min, -extent) / step) * step;
  return {min: first.toPrecision(12), max: String(Math.min(max, extent)), step: step.toPrecision(12)};
}

/**
 * An empty text removes the edit.
 * @param {Field} field
 * @param {ValueHandler} setValue
 * @returns {Widget}
 */
function createTextWidget({type}, setValue, className = 'wide') {
  const isString = type.kind === 'string';
  const input = createElement('input', {type: 'text', className, spellcheck: false, placeholder: type.syntax ?? ''});
  input.onchange = () => setValue(input.value ? (isString ? input.value : parseValue(input.value)) : undefined);
  return {inputs: [input], showValue(value) {
    input.value = value === undefined ? '' : isString ? value : formatValue(value);
  }};
}

/**
 * A slider, and a text box for the full range and for values such as "1/60" or null.
 * @param {Field} field
 * @param {ValueHandler} setValue
 * @returns {Widget}
 */
function createNumberWidget(field, setValue) {
  const text = createTextWidget(field, setValue, 'number');
  const slider = createElement('input', {type: 'range', className: 'wide'});
  slider.oninput = () => setValue(slider.valueAsNumber);
  return {inputs: [...text.inputs, slider], showValue(value) {
    const [numerator, denominator = 1] = String(value).split('/').map(Number);
    const number = numerator / denominator || 0;
    const isInRange = slider.max && number >= Number(slider.min) && number <= Number(slider.max);
    if (!isInRange) Object.assign(slider, computeSliderRange(field, number));
    slider.value = String(number);
    text.showValue(value);
  }};
}

/**
 * @param {Record<string, any>} choices
 * @param {ValueHandler} setValue
 * @returns {Widget}
 */
function createChoiceWidget(choices, setValue) {
  const values = Object.values(choices);
  const select = createElement('select', {}, ...Object.keys(choices).map((label) => new Option(label)));
  select.onchange = () => setValue(values[select.selectedIndex]);
  const normalize = (/** @type {any} */ value) => JSON.stringify(value)?.toLowerCase();
  return {inputs: [select], showValue(value) {
    select.selectedIndex = values.map(normalize).indexOf(normalize(value));
    if (select.selectedIndex < 0) select.selectedIndex = values.indexOf(undefined);
  }};
}

/**
 * @param {Field} field
 * @param {ValueHandler} setValue
 * @returns {Widget}
 */
function createWidget(field, setValue) {
  const {kind, choices} = field.type;
  if (kind === 'number' || kind === 'integer') return createNumberWidget(field, setValue);
  if (choices) return createChoiceWidget(Object.fromEntries(choices.map((choice) => [choice, choice])), setValue);
  if (kind !== 'bool' && kind !== 'color') return createTextWidget(field, setValue);
  const input = createElement('input', {type: kind === 'bool' ? 'checkbox' : 'color'});
  input.oninput = () => setValue(kind === 'bool' ? input.checked : input.value);
  return {inputs: [input], showValue(value) {
    if (kind === 'bool') Object.assign(input, {checked: value === true, indeterminate: value === undefined});
    else input.value = value ?? '#808080';
  }};
}

/** @param {Field} field */
function describeField({help, min, max, default: defaultValue}) {
  const sentences = [help.replaceAll('`', '')];
  if (min !== max) sentences.push(`From ${min} to ${max}.`);
  if (defaultValue !== undefined) sentences.push(`Default: ${formatValue(defaultValue)}.`);
  return sentences.join(' ');
}

/**
 * @param {Setting} setting
 * @param {Changes} changes
 * @param {ControlOptions} options
 * @returns {Control}
 */
export function createControl({path, field}, changes, {title = path, help: helpText = describeField(field), choices}) {
  const setValue = (/** @type {any} */ value) => changes.setValues({[path]: value});
  const {inputs, showValue} = choices ? createChoiceWidget(choices, setValue) : createWidget(field, setValue);
  const help = createElement('p', {className: 'help', id: `help:${path}`}, helpText);
  for (const input of inputs) Object.assign(input, {ariaLabel: title}).setAttribute('aria-describedby', help.id);
  inputs[0].id = `input:${path}`;
  const reset = createElement('button', {className: 'reset', title: 'Reset', ariaLabel: `Reset ${title}`}, '↺');
  reset.onclick = () => {
    inputs[0].focus();
    setValue(undefined);
  };
  const label = createElement('label', {htmlFor: inputs[0].id, title: path}, title);
  const element = createElement('div', {className: 'control'}, label, reset, ...inputs, help);
  element.dataset.path = path;
  return {element, update(values) {
    const value = getValue(values, path);
    // A section that is `false` stands for its `enabled` key.
    const isDisabled = field.key === 'enabled' && getValue(values, path.replace(/\.enabled$/, '')) === false;
    showValue(isDisabled ? false : value === undefined ? field.default : value);
    element.classList.toggle('changed', changes.edits.has(path));
  }};
}
