// The dialog that hands out player links, with their QR codes.

import { call, get, post } from "../shared/api.js";
import { confirmLoss, dialog } from "../shared/dialogs.js";
import { button, fill, h } from "../shared/dom.js";
import { fighterBoxes } from "./checkboxes.js";

export async function playerLinks(url, live) {
  const list = h("ul.links");
  const notice = h(
    "p.notice.warn",
    { hidden: true },
    "These links work only on this computer. For phones, start the server with: buckler serve --lan",
  );
  const boxes = h("div");

  const card = ({ token, fighters: own, url: address, qr, absent }) => {
    const who = own.join(", ") || (absent ? "A fighter who is not in this fight" : "Onlookers");
    const revoke = async () => {
      const warning = "It stops working at once. A new link has to be scanned anew.";
      if (!(await confirmLoss(`Take back the link for ${who}?`, warning, "Take it back"))) return;
      await call("DELETE", `${url}/links/${token}`);
      await refresh();
    };
    return h(
      "li.row",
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
    fill(list, links.sort((a, b) => (b.token === first) - (a.token === first)).map(card));
  };
  const untick = () => fill(boxes, fighterBoxes("The player answers for", live));
  const make = async () => {
    const { token } = await post(`${url}/links`, { fighters: boxes.firstChild.ids() });
    untick();
    await refresh(token);
  };

  await refresh();
  untick();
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
