import { Form } from "../parts/forms";
import { Failure } from "../parts/states";

export function SignIn(props: {
  refusal?: string;
  onSignIn: (key: string, remember: boolean) => Promise<void>;
}) {
  return (
    <main class="centred">
      <div class="card sign-in">
        <img src="console/icon.svg" alt="" width="40" height="40" />
        <h1>Hitherto</h1>
        <p class="quiet">What was true, when, and why it is believed.</p>
        <Failure error={props.refusal} />
        <Form submit="Sign in" onSubmit={({ key, stay }) => props.onSignIn(key ?? "", !!stay)}>
          <label class="field">
            <span>API key</span>
            <input name="key" type="password" autocomplete="current-password" required />
          </label>
          <label class="choice">
            <input name="stay" type="checkbox" /> Stay signed in on this device
          </label>
        </Form>
        <small>
          The server prints an admin key when it first starts. <code>hitherto keys create</code>{" "}
          makes more.
        </small>
      </div>
    </main>
  );
}
