import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Api, Query } from "../api/client";
import { followCommits } from "../api/feed";
import type { Commit, CommitEvent } from "../api/types";
import { type Loaded, useLoad } from "./load";
import { mayWrite, type Session } from "./session";

const NOTICE_MS = 6000;
// A busy space is read again at most this often.
const REFRESH_MS = 400;

interface Space {
  id: string;
  api: Api;
  canWrite: boolean;
  /** Changes when anyone commits, and every read then runs again. */
  revision: number;
  /** How many writes this tab has made. */
  writes: number;
  zone: string;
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
  const [revision, setRevision] = useState(0);
  const [writes, setWrites] = useState(0);
  const [notice, setNotice] = useState("");

  const ontology = useLoad(id, (signal) => api.get<{ time_zone: string }>("ontology", {}, signal));
  const zone = ontology.data?.time_zone ?? "UTC";

  useEffect(() => {
    let [latest, timer] = [0, 0];
    const stop = followCommits(api, (event) => {
      latest = event.number;
      timer ||= setTimeout(() => {
        timer = 0;
        setRevision(latest);
      }, REFRESH_MS);
      for (const watcher of watchers) watcher(event);
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [api, watchers]);
  useEffect(() => {
    const timer = setTimeout(() => setNotice(""), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  const space = useMemo<Space>(() => {
    async function write(operation: string, fields: object, done: string) {
      const commit = await api.post<Commit>(operation, fields);
      setRevision(commit.number);
      setWrites((count) => count + 1);
      setNotice(`${done} The ledger is at commit ${commit.number}.`);
      return commit;
    }
    return { id, api, canWrite: mayWrite(session.me, id), revision, writes, zone, watchers, write };
  }, [id, api, session, revision, writes, zone, watchers]);

  return (
    <Context.Provider value={space}>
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
  const [readAt, setReadAt] = useState(revision);
  const key = query && JSON.stringify([operation, query, readAt]);
  const loaded = useLoad(key, (signal) => api.get<T>(operation, query ?? {}, signal));
  // A read under way is left to finish, or a stream of commits would cancel every one.
  useEffect(() => {
    if (!loaded.loading) setReadAt(revision);
  }, [revision, loaded.loading]);
  return loaded;
}
