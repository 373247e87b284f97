import { useEffect, useMemo } from "preact/hooks";
import { useLoaded } from "../ui/useAction";

/** useLoaded for a download, which is given up when the owner leaves. */
export function useFile<T>(load: (signal: AbortSignal) => Promise<T>, key: string) {
  const leaving = useMemo(() => new AbortController(), [key]);
  useEffect(() => () => leaving.abort(), [leaving]);
  return useLoaded(() => load(leaving.signal), key);
}
