import { useEffect, useRef, useState } from "preact/hooks";
import type { Fact } from "../../api/types";
import { DATE_HINT, Field, type Fields, Form, filled } from "../../parts/forms";
import { adjust } from "../../state/route";
import { useSpace } from "../../state/space";

const EDITS = ["Correct", "End", "Retract"] as const;
const CORRECTABLE = ["subject", "predicate", "object", "valid_from", "valid_to"] as const;

export function Edits({ fact }: { fact: Fact }) {
  const { write } = useSpace();
  const [edit, setEdit] = useState<(typeof EDITS)[number] | null>(null);
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (edit) root.current?.querySelector("input")?.focus();
  }, [edit]);
  const close = () => setEdit(null);

  async function send(operation: string, fields: Fields, done: string) {
    const { added } = await write(operation, { fact_id: fact.id, ...fields }, done);
    close();
    // The edit is in the latest commit only, and would be hidden from an earlier one.
    adjust({ known_at: null });
    return added;
  }

  async function correct({ reason = "", ...fields }: Fields) {
    const changed = CORRECTABLE.filter((name) => fields[name] !== (fact[name] ?? ""));
    if (!changed.length) throw new Error("Nothing has been changed.");
    const changes = Object.fromEntries(changed.map((name) => [name, fields[name] ?? ""]));
    const added = await send("correct", { ...changes, ...filled({ reason }) }, "Corrected.");
    // A new name makes a new fact, and the panel follows it.
    if (added.some(({ id }) => id === fact.id)) return;
    const successor = added.find(({ object }) => object === fields.object) ?? added[0];
    if (successor) adjust({ fact: successor.id });
  }

  const reason = <Field label="Reason (optional)" name="reason" />;
  return (
    <div ref={root}>
      <div class="buttons">
        {EDITS.map((name) => (
          <button
            key={name}
            type="button"
            aria-expanded={edit === name}
            onClick={() => setEdit(name)}
          >
            {name}
          </button>
        ))}
      </div>
      {edit === "Correct" && (
        <Form submit="Save the correction" onSubmit={correct} onCancel={close}>
          <div class="fields">
            <Field label="Subject" name="subject" initial={fact.subject} required />
            <Field label="Predicate" name="predicate" initial={fact.predicate} required />
          </div>
          <Field label="Object" name="object" initial={fact.object} required />
          <div class="fields">
            <Field label="True from" name="valid_from" initial={fact.valid_from} hint="unknown" />
            <Field label="True until" name="valid_to" initial={fact.valid_to} hint="still true" />
          </div>
          {reason}
        </Form>
      )}
      {edit === "End" && (
        <Form
          submit="End the fact"
          onSubmit={(f) => send("end", filled(f), "Ended.")}
          onCancel={close}
        >
          <Field
            label="When it stopped being true (empty for now)"
            name="valid_to"
            hint={DATE_HINT}
          />
          {reason}
        </Form>
      )}
      {edit === "Retract" && (
        <Form
          submit="Retract the fact"
          isDestructive
          onSubmit={(fields) => send("retract", filled(fields), "Retracted.")}
          onCancel={close}
        >
          <p>This says that it was never true. Its evidence stays in the record.</p>
          {reason}
        </Form>
      )}
    </div>
  );
}
