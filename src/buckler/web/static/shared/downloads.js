// Pictures and files from the API. An image or a link cannot send the referee's token by itself.

import { get, token } from "./api.js";
import { download, h, showFailure } from "./dom.js";

/** Show a picture from the API in `image`. */
export function apiImage(image, url) {
  const show = (file) => (image.src = URL.createObjectURL(file));
  if (token()) get(url, { file: true }).then(show, showFailure);
  else image.src = url;
  return image;
}

export function apiLink(label, href, attributes) {
  const onclick = (event) => {
    if (!token()) return;
    event.preventDefault();
    get(href, { file: true }).then((file) => download(file.name, file, file.type), showFailure);
  };
  return h("a.button", { href, download: true, onclick, ...attributes }, label);
}
