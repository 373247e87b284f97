import type { InputHTMLAttributes } from "preact";

export const fieldsOf = (event: Event) => {
  const form = new FormData(event.currentTarget as HTMLFormElement);
  return { password: String(form.get("password")), code: String(form.get("code")).replace(/\s/g, "") };
};

/** There are no user names, but password managers file a password under one. */
export const AccountName = () => <input hidden readOnly autocomplete="username" value="Agent Deck" />;

export function CodeField({ label, recovery }: { label: string; recovery?: boolean }) {
  const kind: Pick<InputHTMLAttributes, "autocomplete" | "inputMode"> = recovery
    ? { autocomplete: "off" }
    : { autocomplete: "one-time-code", inputMode: "numeric" };
  return (
    <label class="field">
      {label}
      <input type="text" name="code" class="code-input" required autocapitalize="none" spellcheck={false} {...kind} />
    </label>
  );
}
