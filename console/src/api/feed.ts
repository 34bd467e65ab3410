import { type Api, ApiError } from "./client";
import type { CommitEvent } from "./types";

const RETRY_MS = 2000;

interface Follower {
  /** Commits up to `commit` will not be announced, and may be newer than what has been read. */
  onOpen: (commit: number) => void;
  onCommit: (event: CommitEvent) => void;
  onOutage: () => void;
}

/**
 * Follow a space's commits until the returned function is called. A hidden tab lets go of its
 * connection, since a browser allows only six to one server, and catches up when it is shown.
 */
export function followCommits(api: Api, follower: Follower): () => void {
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
        if (signal.aborted) return;
        // A space that was deleted or restored may no longer have that commit.
        if (error instanceof ApiError && !error.isPassing) after = undefined;
        else if (error instanceof ApiError) follower.onOutage();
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
        const kind = field(lines, "event");
        if (kind === "commit") follower.onCommit(JSON.parse(field(lines, "data") ?? ""));
        else if (!kind && field(lines, "id")) follower.onOpen(Number(after));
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
