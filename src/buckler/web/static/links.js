// The dialog that hands out player links, with their QR codes.

import { call, get, post } from "./api.js";
import { button, dialog, fill, h } from "./dom.js";
import { fighterBoxes } from "./overrules.js";

export async function playerLinks(url, fighters) {
  const list = h("ul.links");
  const notice = h(
    "p.notice.warn",
    { hidden: true },
    "These links work only on this computer. For phones, start the server with: buckler serve --lan",
  );
  const chosen = [];
  const boxes = h("div");

  const card = ({ token, fighters: own, url: address, qr }) => {
    const who = own.join(", ") || "Onlookers";
    const revoke = async () => {
      await call("DELETE", `${url}/links/${token}`);
      await refresh();
    };
    return h(
      "li",
      h("img", { src: qr, alt: `QR code for ${who}`, width: 168, height: 168 }),
      h(
        ".stack.grow",
        h("h3", who),
        h("input", {
          readonly: true,
          value: address,
          "aria-label": `The link for ${who}`,
          onfocus: ({ target }) => target.select(),
        }),
        h(
          ".row",
          h("a.button", { href: `/player/${token}/`, target: "_blank", rel: "noopener" }, "Open"),
          button("Take it back", revoke, { class: ["quiet", "danger"] }),
        ),
      ),
    );
  };
  const refresh = async (first) => {
    const links = await get(`${url}/links`);
    notice.hidden = links.every(({ shared }) => shared);
    chosen.length = 0;
    fill(boxes, fighterBoxes("The player answers for", fighters, chosen));
    fill(list, links.sort((a, b) => (b.token === first) - (a.token === first)).map(card));
  };
  const make = async () => refresh((await post(`${url}/links`, { fighters: chosen })).token);

  await refresh();
  const help = h(
    "p.muted.grow",
    "With no fighter ticked, the link only watches: put that one on the table's screen.",
  );
  dialog(
    "Player links",
    [boxes, h(".row", button("Make a link", make, { class: "primary" }), help), notice, list],
    { wide: true },
  );
}
