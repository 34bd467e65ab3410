import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Api, Query } from "../api/client";
import { followCommits } from "../api/feed";
import type { Commit, CommitEvent, History, Ontology } from "../api/types";
import { type Loaded, useLoad } from "./load";
import { mayWrite, type Session } from "./session";

const NOTICE_MS = 6000;
// A busy space is read again at most this often.
const REFRESH_MS = 400;

interface Revision {
  commit?: number;
}

interface Space {
  id: string;
  api: Api;
  canWrite: boolean;
  /** A new object when anyone commits or the change feed opens. Every read then runs again. */
  revision: Revision;
  /** How many writes this tab has made. */
  writes: number;
  zone: string;
  /** How a predicate reads in a sentence. */
  phrase: (predicate: string) => string;
  watchers: Set<(event: CommitEvent) => void>;
  write: (operation: string, fields: object, done: string) => Promise<Commit>;
}

const Context = createContext<Space | null>(null);

export function SpaceProvider(props: {
  id: string;
  session: Session;
  children: ComponentChildren;
}) {
  const { id, session } = props;
  const api = useMemo(() => session.api.inSpace(id), [session, id]);
  const watchers = useMemo<Space["watchers"]>(() => new Set(), []);
  const [revision, setRevision] = useState<Revision>({});
  const [isCutOff, setCutOff] = useState(false);
  const [writes, setWrites] = useState(0);
  const [notice, setNotice] = useState("");

  const ontology = useLoad(id, (signal) => api.get<Ontology>("ontology", {}, signal), revision);
  const { time_zone: zone = "UTC", predicates } = ontology.data ?? {};

  const advance = (commit: number) =>
    setRevision((old) => (commit > (old.commit ?? 0) ? { commit } : old));

  useLayoutEffect(() => {
    let [latest, timer] = [0, 0];
    const stop = followCommits(api, {
      onOpen(commit) {
        setCutOff(false);
        setRevision({ commit });
      },
      onCommit(event) {
        latest = event.number;
        timer ||= setTimeout(() => {
          timer = 0;
          advance(latest);
        }, REFRESH_MS);
        for (const watcher of watchers) watcher(event);
      },
      onOutage: () => setCutOff(true),
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [api, watchers]);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setNotice(""), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  const space = useMemo<Space>(() => {
    async function write(operation: string, fields: object, done: string) {
      const commit = await api.post<Commit>(operation, fields);
      advance(commit.number);
      setWrites((count) => count + 1);
      setNotice(`${done} The ledger is at commit ${commit.number}.`);
      return commit;
    }
    const phrase = (name: string) => predicates?.[name]?.phrase ?? name.replaceAll("_", " ");
    const canWrite = mayWrite(session.me, id);
    return { id, api, canWrite, revision, writes, zone, phrase, watchers, write };
  }, [id, api, session, revision, writes, zone, predicates, watchers]);

  return (
    <Context.Provider value={space}>
      <div class="outage" role="status">
        {isCutOff && "The server is not answering, so this may be out of date. Reconnecting…"}
      </div>
      {props.children}
      <div class="toast" role="status">
        {notice}
      </div>
    </Context.Provider>
  );
}

export function useSpace(): Space {
  const space = useContext(Context);
  if (!space) throw new Error("No space is open.");
  return space;
}

/** One read of the open space, kept up to date. A null query reads nothing. */
export function useRead<T>(operation: string, query: Query | null = {}): Loaded<T> {
  const { api, revision } = useSpace();
  return useLoad(
    query && JSON.stringify([operation, query]),
    (signal) => api.get<T>(operation, query ?? {}, signal),
    revision,
    // The graph is the costliest read, and says which commit it was read at.
    (data) => operation === "graph_history" && (data as History).commit === revision.commit,
  );
}
