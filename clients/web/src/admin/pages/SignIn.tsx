import { useEffect, useState } from "preact/hooks";
import { LanguagePicker } from "../../home/Fields";
import { Form } from "../../ui/Form";
import { Logo } from "../../ui/Symbols";
import { session, signIn, storedKey } from "../session";
import { texts } from "../texts";

/** Asks for a key. The address stays as it is, so that a link leads to its page afterwards. */
export function SignIn() {
  const [secret, setSecret] = useState(storedKey);
  const [busy, setBusy] = useState(false);
  const [resuming, setResuming] = useState(!!secret);
  const submit = async () => {
    setBusy(true);
    await signIn(secret.trim());
    setBusy(false);
    setResuming(false);
  };
  useEffect(() => {
    document.title = texts.console;
    if (secret) void submit();
  }, []);
  return (
    <main class="sign-in">
      <Logo />
      {resuming ? (
        <p role="status">{texts.loading}</p>
      ) : (
        <Form class="panel stack" onSubmit={() => busy || submit()}>
          <h1>{texts.signIn.title}</h1>
          <label class="field">
            <span>{texts.signIn.key}</span>
            <input
              type="password"
              required
              autoComplete="off"
              value={secret}
              onInput={(event) => setSecret(event.currentTarget.value)}
            />
          </label>
          {session.problem && !busy && (
            <p class="note bad" role="alert">
              {session.problem}
            </p>
          )}
          <button type="submit" class="button primary" aria-busy={busy}>
            {texts.signIn.submit}
          </button>
          <small class="muted">
            {texts.signIn.hint} <code>inktable key create</code>
          </small>
        </Form>
      )}
      <LanguagePicker />
    </main>
  );
}
