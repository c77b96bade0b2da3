// Runs before the modules, and in browsers too old for them. It says why the page has not started,
// once there is a reason to.

{
  const SLOW_MS = 5000;
  const find = (/** @type {string} */ id) => /** @type {Element} */ (document.getElementById(id));
  const reveal = (/** @type {string} */ id) => {
    if (document.getElementById("loading")) find(id).removeAttribute("hidden");
  };

  find("load-again").addEventListener("click", () => location.reload());
  setTimeout(() => reveal("load-again"), SLOW_MS);
  addEventListener(
    "error",
    ({ target, error }) => {
      if (error instanceof SyntaxError) reveal("too-old");
      else if (target instanceof HTMLScriptElement) reveal("cut-short");
      reveal("load-again");
    },
    true,
  );
}
