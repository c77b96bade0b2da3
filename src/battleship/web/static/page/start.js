// Runs before the modules, and in browsers too old for them. It says why the page has not started,
// once there is a reason to.

{
  const SLOW_MS = 5000;
  const find = (/** @type {string} */ id) => /** @type {Element} */ (document.getElementById(id));
  // The big screen takes these elements away once it has started.
  const loading = find("loading");
  const reveal = (/** @type {string} */ id) =>
    loading.isConnected && find(id).removeAttribute("hidden");
  const fail = (/** @type {string} */ why) => {
    loading.children[0].textContent = "The game did not load";
    reveal(why);
    reveal("load-again");
  };

  find("load-again").addEventListener("click", () => location.reload());
  setTimeout(() => reveal("load-again"), SLOW_MS);
  addEventListener(
    "error",
    ({ target, error }) => {
      if (error instanceof SyntaxError) fail("too-old");
      else if (target instanceof HTMLScriptElement) fail("cut-short");
    },
    true,
  );
}
