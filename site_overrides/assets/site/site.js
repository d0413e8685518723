/** @type {any} */
const theme = window;
const siteRoot = new URL("../../", import.meta.url).href;

/** Starting the theme's script restyles the whole page, which would stall the first paint, Python or a keystroke. */
function themeWanted() {
  const wanting = document.querySelector("[data-owns-url]") ? "a, header" : "*";
  return new Promise((resolve) => {
    if (document.activeElement?.closest("header")) resolve(0);
    addEventListener("scroll", resolve, { once: true });
    addEventListener("keydown", ({ target }) => target === document.body && resolve(0));
    for (const type of ["pointerover", "focusin", "click"]) {
      addEventListener(type, ({ target }) => target instanceof Element && target.closest(wanting) && resolve(0));
    }
  });
}

async function loadTheme() {
  const src = document.querySelector("[data-theme-script]")?.getAttribute("data-theme-script") ?? "";
  const address = new URL(src, location.href).href;
  await themeWanted();
  await new Promise((onload) =>
    document.body.append(Object.assign(document.createElement("script"), { src: address, onload })),
  );
  document.dispatchEvent(new Event("DOMContentLoaded")); // it waits for this
}

const themeLoaded = loadTheme();

// The other end is search/when-wanted.js.
const searchChannel = new BroadcastChannel("ninesmith-search");
const askForSearch = () => document.activeElement?.closest(".md-search") && searchChannel.postMessage("wanted");
searchChannel.onmessage = ({ data }) => data === "waiting" && askForSearch();
document.addEventListener("focusin", askForSearch);
askForSearch();

// Material navigates instantly only to addresses in the sitemap, which knows one host, port and path, or none.
// Doing so for every page of the site keeps one Python worker for the whole visit, wherever the site is served.
document.addEventListener("click", async (event) => {
  const anchor = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!anchor || event.defaultPrevented || modified || anchor.target) return;
  if (!anchor.href.startsWith(siteRoot) || !anchor.pathname.endsWith("/") || anchor.pathname === location.pathname)
    return;
  event.preventDefault();
  const target = new URL(anchor.href);
  await themeLoaded;
  history.pushState(null, "", target);
  theme.location$.next(target);
});

await themeLoaded;

// The theme leaves these without a name or a way in by keyboard.
theme.document$.subscribe(() => {
  for (const [index, tools] of document.querySelectorAll(".md-code__nav").entries()) {
    tools.setAttribute("aria-label", `Code block ${index + 1}`);
  }
  for (const table of document.querySelectorAll(".md-typeset__table > table")) table.setAttribute("tabindex", "0");
});
