import { copyText } from "../ui/Copy";
import { toast } from "../ui/toast";
import { recoveryCodes } from "./state";

export function RecoveryCodes() {
  const text = `${recoveryCodes.value.join("\n")}\n`;
  function done() {
    recoveryCodes.value = [];
  }
  return (
    <>
      <h1>Save your recovery codes</h1>
      <p class="hint">Each one stands in for an authenticator code, once. They won't be shown again.</p>
      <ul class="recovery-codes" aria-label="Recovery codes">
        {recoveryCodes.value.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <div class="actions">
        <button type="button" class="button" onClick={async () => (await copyText(text)) && toast("Copied.")}>
          Copy
        </button>
        <a class="button" download="agentdeck-recovery-codes.txt" href={`data:text/plain,${encodeURIComponent(text)}`}>
          Download
        </a>
      </div>
      <button type="button" class="button primary" onClick={done}>
        I have saved them
      </button>
    </>
  );
}
