// The browser's Back closes an open dialog, as Escape does, and leaves the page only if none is open.

const topmost = () => [...document.querySelectorAll("dialog")].findLast(({ open }) => open);
const isOnStep = () => history.state?.dialog === true;

/** A dialog adds one step to the history, which the next dialog uses again. */
export function closeDialogsOnBack() {
  /** The link at which that step is the current one. Opening another link also ends in `popstate`. */
  let stepAt = isOnStep() ? location.href : "";
  function addStep() {
    if (!topmost() || isOnStep()) return;
    history.pushState({ dialog: true }, "");
    stepAt = location.href;
  }
  new MutationObserver(addStep).observe(document.body, {
    subtree: true,
    attributeFilter: ["open"],
  });

  addEventListener("popstate", () => {
    const wentBack = stepAt === location.href && !isOnStep();
    stepAt = isOnStep() ? location.href : "";
    if (!wentBack) return;
    const dialog = topmost();
    if (!dialog) history.back();
    else if (dialog.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
    else addStep();
  });
}
