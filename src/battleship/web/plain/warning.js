// The fragment may hold the game's code. No server is sent it, so only the page can pass it on.
document
  .getElementById("onward")
  ?.setAttribute("href", `https://${location.host}/${location.hash}`);
