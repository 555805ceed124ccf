import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { keepToken } from "../lib/token.js";
import { field, input } from "../ui/controls.js";
import { errorNotice } from "../ui/feedback.js";
import { pageTitle } from "../ui/layout.js";
import { brand } from "../ui/shell.js";

/** `reason` says why an earlier token or link did not work. */
export function signInPage(reason) {
  const box = input({ type: "password", required: true });
  const failure = h("div", reason && errorNotice({ message: reason }));

  async function onsubmit(event) {
    event.preventDefault();
    // A token that was copied from a terminal may come wrapped, or with its header's first word.
    const bearer = box.value.replace(/^\s*Bearer\s/i, "").replace(/\s/g, "");
    try {
      if (!/^[!-~]+$/.test(bearer)) throw new Error("This is not a token. Copy it again, with nothing around it.");
      await call("GET", "/v1/me", { bearer });
      keepToken(bearer);
    } catch (error) {
      fill(failure, errorNotice(error));
    }
  }

  const hint = [
    "Your site's login service issues it. On the gateway's machine, ",
    h("code", "batchgate token USER"),
    " does.",
  ];
  const form = h(
    "form.card.stack",
    { onsubmit },
    h("div", pageTitle("Sign in"), h("p.about", "Submit jobs, follow them and fetch their results.")),
    failure,
    field("Access token", box, hint),
    h("button.button.primary", "Sign in"),
  );
  queueMicrotask(() => box.focus());
  return h("main.sign-in", brand(), form, h("small", "The token is forgotten when you close the console."));
}
