import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";

export interface Loaded<T> {
  /** The last answer. It stays while a newer one loads, so that nothing flickers. */
  data?: T;
  error?: string;
  loading: boolean;
  retry: () => void;
}

/** Run `load` whenever `key` changes. A null key loads nothing. */
export function useLoad<T>(
  key: string | null,
  load: (signal: AbortSignal) => Promise<T>,
): Loaded<T> {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ of?: string; data?: T; error?: string }>({});
  const wanted = key === null ? null : `${attempt} ${key}`;
  useEffect(() => {
    if (wanted === null) return setResult({});
    const request = new AbortController();
    load(request.signal)
      .then((data) => ({ data }))
      .catch((error) => ({ error: messageOf(error) }))
      .then((outcome) => request.signal.aborted || setResult({ of: wanted, ...outcome }));
    return () => request.abort();
  }, [wanted]);
  const retry = () => setAttempt(attempt + 1);
  if (wanted === null) return { loading: false, retry };
  const loading = result.of !== wanted;
  return { data: result.data, error: loading ? undefined : result.error, loading, retry };
}

/** `value`, once it has stopped changing. */
export function useSettled<T extends string | number | null>(value: T, ms = 180): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}

export interface Action {
  run: (work: () => Promise<unknown>) => Promise<void>;
  busy: boolean;
  error?: string;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  async function run(work: () => Promise<unknown>) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  }
  return { ...state, run };
}
