// The page's scripts run as one module, which this file begins. The address holds all that a reader has chosen, so a
// reload, a bookmark or the Back button brings the same view.

const settings = JSON.parse(document.getElementById("settings").textContent);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const recalled = key => new URLSearchParams(location.search).getAll(key);

function remember(key, values) {
  const address = new URL(location);
  address.searchParams.delete(key);
  for (const value of values) address.searchParams.append(key, value);
  history.replaceState(history.state, "", address);
}

function followAddress(restore) {
  restore();
  addEventListener("popstate", restore);
}
