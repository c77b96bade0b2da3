// Frames by ordinary requests and an event stream (SPEC.md section 13).

import { FRAME_BYTES } from "../protocol/schema.js";
import { concat } from "../protocol/wire.js";

/** @import { Bytes, Transport } from "../formats.js" */

/** @type {(data: string) => Bytes} */
export const eventBytes = (data) => Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));

/** @type {(origin: string) => Transport} */
export const overHttps = (origin) => (onBytes, onEnd) => {
  const closing = new AbortController();
  /** @type {Bytes[]} */
  const unsent = [];
  /** @type {EventSource | undefined} */
  let stream;
  let wake = () => {};

  function close() {
    closing.abort();
    stream?.close();
    wake();
  }

  function end() {
    if (!closing.signal.aborted) onEnd();
    close();
  }

  /** @type {(path: string, status: number, body?: Bytes) => Promise<string>} */
  async function post(path, status, body) {
    // A browser names the origin itself, and ignores this header. Other clients must send it.
    const options = { method: "POST", headers: { Origin: origin }, body, signal: closing.signal };
    const response = await fetch(origin + path, options);
    if (response.status !== status) throw new Error(`the answer was ${response.status}`);
    // Over HTTP/2 the end of an empty answer can wait behind a busy stream, and is not needed.
    return status === 204 ? "" : response.text();
  }

  async function run() {
    const link = `/links/${await post("/links", 201)}`;
    if (closing.signal.aborted) return;
    stream = new EventSource(origin + link);
    stream.onmessage = ({ data }) => onBytes(eventBytes(data));
    stream.onerror = end;
    for (let number = 0; !closing.signal.aborted; ) {
      let size = 0;
      const beyond = unsent.findIndex(({ length }) => {
        size += length;
        return size > FRAME_BYTES + 4;
      });
      const batch = unsent.splice(0, beyond < 0 ? unsent.length : beyond);
      if (batch.length) await post(`${link}/${number++}`, 204, concat(batch));
      else
        await new Promise((resolve) => {
          wake = () => resolve(null);
        });
    }
  }

  // After a request has failed, a refusal or a goodbye may still be on its way down the stream.
  run().catch(() => closing.signal.aborted || setTimeout(end, stream ? 1_000 : 0));
  return {
    send(frame) {
      unsent.push(frame);
      wake();
    },
    close,
  };
};
