import { type Api, ApiError } from "./client";
import type { CommitEvent } from "./types";

const RETRY_MS = 2000;

/**
 * Follow a space's commits until the returned function is called. A hidden tab lets go of its
 * connection, since a browser allows only six to one server, and catches up when it is shown.
 */
export function followCommits(api: Api, onCommit: (event: CommitEvent) => void): () => void {
  let after: string | undefined;
  let connection = new AbortController();
  let retry = 0;

  function stop() {
    connection.abort();
    clearTimeout(retry);
  }

  function connect() {
    stop();
    if (document.hidden) return;
    connection = new AbortController();
    const { signal } = connection;
    read(signal)
      .catch((error) => {
        // A space that was deleted or restored may no longer have that commit.
        if (error instanceof ApiError && error.status >= 400) after = undefined;
      })
      .then(() => {
        if (!signal.aborted) retry = setTimeout(connect, RETRY_MS);
      });
  }

  async function read(signal: AbortSignal) {
    const { body } = await api.send("events", { query: { after }, signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
      const events = (unfinished + piece.value).split("\n\n");
      unfinished = events.pop() ?? "";
      for (const lines of events.map((event) => event.split("\n"))) {
        after = field(lines, "id") ?? after;
        if (field(lines, "event") === "commit") onCommit(JSON.parse(field(lines, "data") ?? ""));
      }
    }
  }

  document.addEventListener("visibilitychange", connect);
  connect();
  return () => {
    document.removeEventListener("visibilitychange", connect);
    stop();
  };
}

function field(lines: string[], name: string): string | undefined {
  return lines.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
}
