// The browser's Back closes an open dialog, as Escape does, and leaves the page only if none is open.

const topmost = () => [...document.querySelectorAll("dialog")].findLast(({ open }) => open);
const isOnStep = () => history.state?.dialog === true;

/** A dialog adds one step to the history, which the next dialog uses again. */
export function closeDialogsOnBack() {
  /** The link at which that step is the current one. Opening another link also ends in `popstate`. */
  let stepAt = isOnStep() ? location.href : "";
  new MutationObserver(() => {
    if (!topmost() || isOnStep()) return;
    history.pushState({ dialog: true }, "");
    stepAt = location.href;
  }).observe(document.body, { subtree: true, attributeFilter: ["open"] });

  addEventListener("popstate", () => {
    const wentBack = stepAt === location.href && !isOnStep();
    stepAt = isOnStep() ? location.href : "";
    if (!wentBack) return;
    const dialog = topmost();
    dialog?.dispatchEvent(new Event("cancel"));
    if (dialog) dialog.close();
    else history.back();
  });
}
