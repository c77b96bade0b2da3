// Renders the page's sounds offline, and measures them. sounds.py evaluates this, and calls it.

globalThis.measureSounds = async (source, draw) => {
  const { SOUNDS, schedule } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const [RATE, SECONDS, WINDOW, FRAME] = [48_000, 2, 0.2, 1024];
  const decibels = (power) => 10 * Math.log10(power);

  async function render(connect) {
    const context = new OfflineAudioContext(1, RATE * SECONDS, RATE);
    connect(context);
    return context.startRendering();
  }

  /** As an ear hears a phone: nothing low, and the upper half 4 dB louder. */
  const weighted = (buffer) =>
    render((context) => {
      const source = new AudioBufferSourceNode(context, { buffer });
      source
        .connect(new BiquadFilterNode(context, { type: "highpass", frequency: 200, Q: -3 }))
        .connect(new BiquadFilterNode(context, { type: "highshelf", frequency: 1700, gain: 4 }))
        .connect(context.destination);
      source.start();
    });

  function loudest(samples) {
    let [sum, most] = [0, 0];
    for (let index = 0; index < samples.length; index++) {
      sum += samples[index] ** 2 - (samples[index - WINDOW * RATE] ?? 0) ** 2;
      most = Math.max(most, sum);
    }
    return decibels(most / (WINDOW * RATE));
  }

  /** Its waveform at full scale, and beside that its spectrum over time, up to 6 kHz. */
  function picture(name, samples) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 1000, height: 128 });
    const pen = document.body.appendChild(canvas).getContext("2d");
    for (let x = 0; x < 500; x++) {
      const start = Math.floor((x * (samples.length - FRAME)) / 500);
      const slice = samples.subarray(start, start + samples.length / 500);
      const [low, high] = [Math.min(...slice), Math.max(...slice)];
      pen.fillStyle = "#12527f";
      pen.fillRect(x, 64 - 64 * high, 1, 64 * (high - low) + 0.5);
      for (let bin = 0; bin < 128 && high > low; bin++) {
        let [real, imaginary] = [0, 0];
        for (let index = 0; index < FRAME; index++) {
          const value = samples[start + index] * Math.sin((Math.PI * index) / FRAME) ** 2;
          real += value * Math.cos((2 * Math.PI * bin * index) / FRAME);
          imaginary += value * Math.sin((2 * Math.PI * bin * index) / FRAME);
        }
        pen.fillStyle = `rgb(0 0 0 / ${(decibels(real ** 2 + imaginary ** 2) + 20) / 50})`;
        pen.fillRect(500 + x, 127 - bin, 1, 1);
      }
    }
    pen.fillStyle = "#000";
    pen.fillText(name, 4, 12);
  }

  const figures = {};
  for (const name of Object.keys(SOUNDS)) {
    const buffer = await render((context) => schedule(context, name));
    const samples = buffer.getChannelData(0);
    figures[name] = {
      peak: samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0),
      loudness: loudest((await weighted(buffer)).getChannelData(0)),
      seconds: samples.findLastIndex((sample) => Math.abs(sample) > 1e-4) / RATE,
    };
    if (draw) picture(name, samples);
  }
  return figures;
};
