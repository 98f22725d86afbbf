/** What the page's address says, and what the gateway wrote into the page from its settings. */

function told(name: string): string {
  return document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content ?? "";
}

const icon = document.querySelector<HTMLLinkElement>('link[rel="icon"]');

/** The app's address with any path prefix, and without a last slash. It is also the server's. */
export const appUrl = location.origin + location.pathname.replace(/\/$/, "");

export const brand = {
  /** The platform's name, if it gave one. */
  ownName: told("application-name"),
  name: told("application-name") || "Inktable",
  logoUrl: icon?.href ?? "",
  hasOwnLogo: !!icon?.hasAttribute("data-brand"),
  returnUrl: told("inktable-return-url"),
};

export const embedOrigins = told("inktable-embed-origins").split(" ").filter(Boolean);
export const isFramed = parent !== window && embedOrigins.length > 0;

export function parameter(name: string): string | null {
  return new URLSearchParams(location.search).get(name);
}

/** Loads the page again with a parameter in its address, which needs no storage. */
export function reloadWith(name: string, value: string): void {
  const url = new URL(location.href);
  url.searchParams.set(name, value);
  history.replaceState(history.state, "", url);
  location.reload();
}
