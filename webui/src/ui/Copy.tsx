import { Check, Copy } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { IconButton } from "./Icon";
import { toast } from "./toast";

export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    toast("The browser refused the clipboard. Select the text and copy it instead.");
    return false;
  }
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      class="small"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={() => copyText(text).then(setCopied)}
    />
  );
}
