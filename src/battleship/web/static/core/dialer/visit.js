// A short connection to the host that asks for no seat, and whose frames are awaited one by one.

import { Rejection } from "../problems.js";
import { readFrame } from "../protocol/schema.js";
import { malformed } from "../protocol/wire.js";
import { Connection } from "./connection.js";
import { answerHello, checkAdmit, sayHello } from "./handshake.js";
import { SILENCE_MS } from "./redial.js";

/** @import { Admit, Frame, Hello, Surroundings } from "../formats.js" */
/** @import { Identity } from "../protocol/crypto.js" */
/**
 * @typedef {object} Visit
 * @property {Hello} hello The host's.
 * @property {() => Promise<Admit>} prove Goes on with the handshake, until both keys are proved.
 * @property {(frame: Frame) => void} send
 * @property {(read?: typeof readFrame) => Promise<Frame>} next A refusal, an end or a silence rejects.
 */

/** @type {<T>(outside: Surroundings, us: Identity, ask: (visit: Visit) => Promise<T>) => Promise<T>} */
export async function visit(outside, us, ask) {
  let [wake, ended] = [() => {}, false];
  const arrive = (/** @type {() => unknown} */ action) => {
    action();
    wake();
  };
  const connection = new Connection(outside, arrive, () => {
    ended = true;
  });

  /** @type {Visit["next"]} */
  async function next(read = readFrame) {
    const frame = connection.reader.next(read);
    if (frame?.type === "refuse") throw new Rejection(frame.cause, frame.message);
    if (frame) return frame;
    if (ended) throw new Rejection("unreachable");
    const stop = outside.clock.after(SILENCE_MS, () => {
      ended = true;
      wake();
    });
    await new Promise((resolve) => {
      wake = () => resolve(null);
    });
    stop();
    return next(read);
  }

  try {
    sayHello(connection, { key: us.key, name: "", bot: false });
    const hello = await next();
    if (hello.type !== "hello") throw malformed("the host did not say hello");
    const prove = async () => {
      const [greeted, admit] = [await answerHello(connection, us, hello), await next()];
      if (admit.type !== "admit") throw malformed("the host did not admit us");
      await checkAdmit(connection, greeted, admit);
      return admit;
    };
    return await ask({ hello, prove, send: connection.send, next });
  } finally {
    connection.close();
  }
}
