// A link to a folded case unfolds it.

/** @param {string} fragment */
function unfold(fragment) {
  let fold = document.getElementById(fragment.slice(1))?.closest("details");
  for (; fold; fold = fold.parentElement?.closest("details")) fold.open = true;
}

document.addEventListener("click", ({ target }) => {
  if (target instanceof Element) unfold(target.closest("a")?.hash ?? "");
});
window.addEventListener("hashchange", () => unfold(location.hash));
unfold(location.hash);
