// What each sound is made of. Every one is the same whichever ship it is about.
// Most of each lies above 200 Hz, below which a phone's speaker gives almost nothing.

/**
 * @typedef {object} Part A tone, or filtered noise, that starts at once and dies away.
 * @property {OscillatorType | "noise"} wave
 * @property {number} from Its pitch, or the middle of its noise, in hertz.
 * @property {number} [to] Where that has slid to by its end.
 * @property {number} [at] Seconds after the sound's start.
 * @property {number} lasts Seconds.
 * @property {number} level
 * @typedef {keyof typeof SOUNDS} Sound
 */

/** @type {(pitches: number[], apart: number, last: number, level: number) => Part[]} */
const tune = (pitches, apart, last, level) =>
  pitches.map((from, index) => {
    const lasts = index === pitches.length - 1 ? last : 2 * apart;
    return { wave: "triangle", from, at: index * apart, lasts, level };
  });

/** @satisfies {Record<string, Part[]>} */
export const SOUNDS = {
  shot: [
    { wave: "noise", from: 1800, to: 400, lasts: 0.22, level: 0.23 },
    { wave: "triangle", from: 520, to: 160, lasts: 0.24, level: 0.15 },
  ],
  splash: [
    { wave: "sine", from: 380, to: 1100, lasts: 0.14, level: 0.17 },
    { wave: "noise", from: 1400, to: 4200, at: 0.04, lasts: 0.5, level: 0.2 },
  ],
  hit: [
    { wave: "noise", from: 1100, to: 220, lasts: 0.6, level: 0.36 },
    { wave: "square", from: 240, to: 110, lasts: 0.3, level: 0.07 },
  ],
  sinking: [
    { wave: "noise", from: 900, to: 200, lasts: 0.9, level: 0.4 },
    { wave: "sawtooth", from: 440, to: 130, at: 0.15, lasts: 1.1, level: 0.09 },
    { wave: "sine", from: 300, to: 700, at: 0.75, lasts: 0.12, level: 0.06 },
    { wave: "sine", from: 360, to: 850, at: 0.92, lasts: 0.12, level: 0.05 },
    { wave: "sine", from: 420, to: 1000, at: 1.06, lasts: 0.12, level: 0.04 },
  ],
  turn: tune([659, 988], 0.11, 0.4, 0.125),
  tick: [{ wave: "square", from: 880, lasts: 0.16, level: 0.14 }],
  victory: tune([523, 659, 784, 1047], 0.14, 0.8, 0.11),
  defeat: tune([466, 415, 370, 311], 0.24, 0.9, 0.12),
};

const ATTACK = 0.005;
/** How far a part has died away at its end: 40 decibels. */
const FADED = 0.01;

/** @type {WeakMap<BaseAudioContext, AudioBuffer>} */
const noises = new WeakMap();

/** Always the same, so that what is measured is what is played. @param {BaseAudioContext} context */
function noiseFor(context) {
  const known = noises.get(context);
  if (known) return known;
  const buffer = context.createBuffer(1, 48_000, 48_000);
  const samples = buffer.getChannelData(0);
  for (let index = 0, state = 1; index < samples.length; index++) {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    samples[index] = state / 2 ** 31;
  }
  noises.set(context, buffer);
  return buffer;
}

/** @type {(context: BaseAudioContext, sound: Sound, delay?: number) => void} */
export function schedule(context, sound, delay = 0) {
  /** @type {Part[]} */
  const parts = SOUNDS[sound];
  for (const { wave, from, to = from, at = 0, lasts, level } of parts) {
    const start = context.currentTime + delay + at;
    const end = start + lasts;
    const source =
      wave === "noise"
        ? new AudioBufferSourceNode(context, { buffer: noiseFor(context) })
        : new OscillatorNode(context, { type: wave });
    const pitched =
      source instanceof OscillatorNode
        ? source
        : source.connect(new BiquadFilterNode(context, { type: "bandpass" }));
    const { frequency } = /** @type {OscillatorNode | BiquadFilterNode} */ (pitched);
    frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(level, start + ATTACK)
      .setValueAtTime(level, start + lasts / 6)
      .exponentialRampToValueAtTime(level * FADED, end);
    pitched.connect(envelope).connect(context.destination);
    source.start(start);
    source.stop(end);
  }
}
