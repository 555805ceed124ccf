// Moves files without holding them in memory.

import { call, errorOf, queryString, unreachable, urlOf } from "./api.js";
import { h } from "./dom.js";
import { token } from "./token.js";

/** A link cannot carry the token, so it carries a ticket for this one path. */
export async function download(path, query) {
  const { url } = await call("POST", "/v1/tickets", { json: { path: path + queryString(query) } });
  h("a", { href: url, download: true }).click();
}

/** With XMLHttpRequest, because fetch does not tell how far an upload has got. */
export function upload(path, file, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("PUT", urlOf(path));
    sending.setRequestHeader("Authorization", `Bearer ${token()}`);
    sending.setRequestHeader("Content-Type", "application/octet-stream");
    sending.upload.onprogress = ({ loaded }) => onProgress(loaded);
    sending.onerror = () => reject(unreachable());
    sending.onload = async () => {
      const { status, response } = sending;
      if (status < 300) resolve();
      else reject(await errorOf(new Response(response, { status })));
    };
    sending.send(file);
  });
}
