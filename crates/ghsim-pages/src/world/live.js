// Keeps the page in step with the world. What the reader has opened, focused or typed stays.

/**
 * Makes `old` look like `fresh`, and keeps each node that can be kept.
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.id === "live" || old.isEqualNode(fresh)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  /** @type {(node: Node) => string} */
  const key = (node) => (node instanceof Element && node.id ? `#${node.id}` : node.nodeName);
  const wanted = new Set([...fresh.childNodes].map(key));
  for (const node of [...old.childNodes]) if (!wanted.has(key(node))) node.remove();
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    if (next && key(next) === key(child)) {
      morph(next, child);
      next = next.nextSibling;
    } else {
      old.insertBefore(child, next);
    }
  }
  while (next?.nextSibling) next.nextSibling.remove();
  next?.remove();
}

/** @returns {Promise<boolean>} Whether the world answered. */
async function follow() {
  const pulse = await fetch("/_ghsim/pulse");
  if (!pulse.ok) return false;
  const drawn = document.querySelector("[data-pulse]")?.getAttribute("data-pulse");
  if ((await pulse.text()) === drawn) return true;
  const page = await (await fetch(location.href)).text();
  const fresh = new DOMParser().parseFromString(page, "text/html");
  morph(document.body, fresh.body);
  document.title = fresh.title;
  return true;
}

/** @param {HTMLElement} button */
async function run(button) {
  /** @param {string} state */
  const show = (state) => (button.textContent = button.dataset.state = state);
  const isPaused = () => button.dataset.state === "Paused";
  button.addEventListener("click", () => show(isPaused() ? "Live" : "Paused"));
  button.hidden = false;
  show("Live");
  for (;;) {
    await new Promise((wake) => setTimeout(wake, 1000));
    if (isPaused() || document.hidden) continue;
    const isUp = await follow().catch(() => false);
    if (!isPaused()) show(isUp ? "Live" : "Ended");
  }
}

const button = document.getElementById("live");
if (button) run(button);
