import { useEffect, useState } from "preact/hooks";
import { request, unreachable } from "../api/client";
import type { LinkToken } from "../api/types";
import { redirect } from "../app/router";
import { Loading, Problem } from "../ui/Empty";
import { toast } from "../ui/toast";
import { useLoaded } from "../ui/useAction";

async function pair(token: string) {
  await request<void, LinkToken>("POST", "/auth/pair", { token });
  redirect("/");
  toast("This device is paired.");
}

/** The page at /pair#TOKEN. It makes this browser a known device, and logs nobody in. */
export function Pair() {
  const [token, setToken] = useState(location.hash.slice(1));
  // Scanning a second code changes only the fragment.
  useEffect(() => {
    const follow = () => setToken(location.hash.slice(1));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const { error, retry } = useLoaded(() => pair(token), token);
  if (!error) return <Loading />;
  return (
    <>
      <h1>This device wasn't paired</h1>
      <Problem text={error} retry={error === unreachable().message ? retry : undefined} />
      <p class="hint">
        Run <code>agentdeck pair</code> on your computer for a new code. You need one only if logging in says that there
        were too many attempts.
      </p>
      <button type="button" class="button primary" onClick={() => redirect("/")}>
        Continue without pairing
      </button>
    </>
  );
}
