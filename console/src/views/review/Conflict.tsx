import { useState } from "preact/hooks";
import type { Fact } from "../../api/types";
import { FactList } from "../../parts/facts";
import { DATE_HINT, Field, type Fields, Form, filled } from "../../parts/forms";
import { Await } from "../../parts/states";
import { useSpace } from "../../state/space";
import { useEvidence } from "../evidence/EvidencePanel";

/** Two facts that cannot both be right. */
export function Conflict({ ids, view }: { ids: [string, string]; view?: string }) {
  const [one, other] = [useEvidence(ids[0]), useEvidence(ids[1])];
  return (
    <Await loaded={one} what="Reading the conflict">
      {(first) => (
        <Await loaded={other} what="Reading the conflict">
          {(second) => <Rivals facts={[first.fact, second.fact]} view={view} />}
        </Await>
      )}
    </Await>
  );
}

export function Rivals({ facts, view }: { facts: Fact[]; view?: string }) {
  const { canWrite } = useSpace();
  const [keptId, setKept] = useState<string | null>(null);
  const kept = facts.find(({ id }) => id === keptId);
  const differs = (fact: Fact) =>
    facts.every(({ object }) => object === fact.object) ? fact.subject : fact.object;
  return (
    <div class="rivals">
      <FactList facts={facts} view={view} />
      {canWrite && (
        <div class="buttons">
          {facts.map((fact) => (
            <button
              key={fact.id}
              type="button"
              aria-expanded={fact === kept}
              onClick={() => setKept(fact.id)}
            >
              Keep {differs(fact)}
            </button>
          ))}
        </div>
      )}
      {kept && (
        <Settle
          key={kept.id}
          kept={kept}
          losers={facts.filter((fact) => fact !== kept)}
          close={() => setKept(null)}
        />
      )}
    </div>
  );
}

function Settle({ kept, losers, close }: { kept: Fact; losers: Fact[]; close: () => void }) {
  const { write } = useSpace();
  const [operation, setOperation] = useState("retract");
  const names = losers.map(({ text }) => `“${text}”`).join(" and ");

  async function settle({ how: _, ...fields }: Fields) {
    const done = operation === "end" ? "Ended." : "Retracted.";
    for (const { id } of losers) await write(operation, { fact_id: id, ...filled(fields) }, done);
    close();
  }
  const choice = (value: string, words: string) => (
    <label class="choice">
      <input
        type="radio"
        name="how"
        checked={operation === value}
        onChange={() => setOperation(value)}
      />
      {words}
    </label>
  );
  return (
    <Form submit="Settle the conflict" onSubmit={settle} onCancel={close}>
      <fieldset>
        <legend>{names}</legend>
        {choice("retract", "was never true")}
        {choice("end", "was true, but ended")}
      </fieldset>
      {operation === "end" && (
        <Field
          label="When it ended"
          name="valid_to"
          initial={kept.valid_from}
          hint={DATE_HINT}
          required
        />
      )}
      <Field label="Reason (optional)" name="reason" />
    </Form>
  );
}
