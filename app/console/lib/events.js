// Reads server-sent events with fetch, because EventSource cannot send a token.

import { request } from "./api.js";
import { stayConnected } from "./timing.js";

async function* textOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

/** Nothing is replayed: `onOpen` comes with each new connection, and is the time to read afresh. */
export function followEvents(query, signal, { onOpen, onEvent, onLost }) {
  async function connect(signal) {
    const response = await request("GET", "/v1/events", { query, signal });
    onOpen();
    let rest = "";
    for await (const text of textOf(response)) {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines) if (line.startsWith("data:")) onEvent(JSON.parse(line.slice(5)));
    }
  }
  stayConnected(signal, connect, onLost);
}
