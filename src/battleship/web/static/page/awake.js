// Keeps the screen on. A browser may lack the lock, or refuse it to save power; the game goes on.

let wanted = false;
/** @type {WakeLockSentinel | undefined} */
let lock;
let asking = false;

async function settle() {
  if (wanted && !asking && !document.hidden && lock?.released !== false) {
    asking = true;
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    asking = false;
  }
  if (wanted) return;
  lock?.release();
  lock = undefined;
}

/** @param {boolean} awake */
export function keepAwake(awake) {
  if (awake === wanted) return;
  wanted = awake;
  settle();
}

// A browser drops the lock whenever the page is hidden, and Safari grants one only after a tap.
for (const type of ["visibilitychange", "pointerup", "keydown"])
  addEventListener(type, settle, true);
