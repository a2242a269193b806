// The referee's token, which a server with --lan wants with every call. It is in this address's
// own storage and never in a cookie, since a cookie goes to the servers on other ports as well.

import { download, showFailure } from "./dom.js";

/** The headers that sign a call. There are none unless the referee has signed in here. */
export function signature() {
  try {
    const token = localStorage.getItem("buckler-token");
    return token ? { Authorization: `Bearer ${token}` } : {};
  } catch {
    return {};
  }
}

async function signedFile(url) {
  const reply = await fetch(url, { headers: signature() }).catch(() => null);
  if (reply?.ok) return reply;
  const refusal = await reply?.json().catch(() => null);
  const message = refusal?.error ?? "The server does not answer. Is buckler serve still running?";
  throw Object.assign(new Error(message), { status: reply?.status ?? 0 });
}

/** Show a picture from the API in `image`, which cannot sign a request of its own. */
export function signedImage(image, url) {
  if (!signature().Authorization) return Object.assign(image, { src: url });
  signedFile(url)
    .then(async (reply) => (image.src = URL.createObjectURL(await reply.blob())))
    .catch(showFailure);
  return image;
}

// Nor can a link.
document.addEventListener("click", (event) => {
  const link = event.target.closest?.('a[download][href^="/api/"]');
  if (!link || !signature().Authorization) return;
  event.preventDefault();
  const save = async (reply) => {
    const stated = reply.headers.get("Content-Disposition") ?? "";
    const name = /filename\*?=(?:UTF-8''|")?([^";]+)/i.exec(stated)?.[1];
    const file = await reply.blob();
    download(decodeURIComponent(name ?? link.pathname.split("/").pop()), file, file.type);
  };
  signedFile(link.href).then(save).catch(showFailure);
});
