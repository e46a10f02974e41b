// Go from a score to its details, and back. A place that the reader has been to has a state in the history. On a return
// to it the browser restores the scrolling, and this restores the focus.

const links = all("a[href^='#']");

function unfold() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.tagName !== "DETAILS") return null;
  for (let part = target; part; part = part.parentElement.closest("details")) part.open = true;
  return target;
}

function arrive() {
  const target = unfold();
  target?.querySelector("summary").focus();
  target?.scrollIntoView();
  history.replaceState({}, "");
}

function goToScore(link, event) {
  const score = all(`.scores a[href="#${link.closest("details").id}"]`).find(each => each.offsetParent);
  if (!score) return;
  event.preventDefault();
  history.pushState({ link: links.indexOf(score) }, "", link.hash);
  score.focus();
  score.scrollIntoView({ block: "center", inline: "center" });
}

document.addEventListener("click", event => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  history.replaceState({ link: links.indexOf(link) }, "");
  if (link.matches(".back[href='#scores']")) goToScore(link, event);
  else if (link.hash === location.hash) arrive();
});
addEventListener("hashchange", () => {
  if (!history.state) return arrive();
  unfold();
  links[history.state.link]?.focus({ preventScroll: true });
});
arrive();
