import type { ComponentChildren } from "preact";
import { useAction } from "../state/load";
import { Failure } from "./states";

export type Fields = Record<string, string>;

export const DATE_HINT = "2026, 2026-03 or 2026-03-14";

/** A form that waits for its work, and shows why it failed. */
export function Form(props: {
  submit: string;
  isDestructive?: boolean;
  onSubmit: (fields: Fields) => Promise<unknown>;
  onCancel?: () => void;
  children?: ComponentChildren;
}) {
  const action = useAction();
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        const entries = [...new FormData(event.currentTarget)];
        const fields = entries.map(([name, value]) => [name, String(value).trim()]);
        action.run(() => props.onSubmit(Object.fromEntries(fields)));
      }}
    >
      {props.children}
      <Failure error={action.error} />
      <div class="buttons">
        <button
          type="submit"
          class={props.isDestructive ? "danger" : "primary"}
          aria-busy={action.busy}
        >
          {props.submit}
        </button>
        {props.onCancel && (
          <button type="button" onClick={props.onCancel}>
            Cancel
          </button>
        )}
      </div>
    </form>
  );
}

export function Field(props: {
  label: string;
  name: string;
  initial?: string | null;
  hint?: string;
  required?: boolean;
}) {
  return (
    <label class="field">
      <span>{props.label}</span>
      <input
        name={props.name}
        defaultValue={props.initial ?? ""}
        placeholder={props.hint}
        required={props.required}
        autocomplete="off"
      />
    </label>
  );
}

/** The fields that were filled in. */
export function filled(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}
