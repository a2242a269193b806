// The browser's storage may be blocked or full, and work then lasts only as long as the page.

/** What `use` gives, or null if the storage refuses it. */
export function stored(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export const readLocal = (key) => stored(() => JSON.parse(localStorage.getItem(key)));
export const readSession = (key) => stored(() => JSON.parse(sessionStorage.getItem(key)));
