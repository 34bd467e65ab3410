import type { ComponentChildren } from "preact";
import type { Loaded } from "../state/load";

export function Loading({ what }: { what: string }) {
  return (
    <p class="loading" role="status">
      {what}…
    </p>
  );
}

export function Failure({ error, retry }: { error?: string; retry?: () => void }) {
  if (!error) return null;
  return (
    <div class="failure" role="alert">
      <span>{error}</span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function NoSuchEntity(props: { name: string; children?: ComponentChildren }) {
  return (
    <Empty title="No such entity">
      <p>
        This space knows no “<bdi>{props.name}</bdi>”.
      </p>
      {props.children}
    </Empty>
  );
}

/** The data once it is there, and until then why it is not. */
export function Await<T>(props: {
  loaded: Loaded<T>;
  what: string;
  children: (data: T) => ComponentChildren;
}) {
  const { data, error, retry } = props.loaded;
  return (
    <>
      <Failure error={error} retry={retry} />
      {data === undefined ? !error && <Loading what={props.what} /> : props.children(data)}
    </>
  );
}
