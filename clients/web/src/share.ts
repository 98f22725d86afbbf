import type { Client } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "./i18n";
import { notify } from "./ui/Notices";

const DOWNLOAD_KEPT_MS = 60_000;
const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** The address that others can open: this page's own, unless that means only this machine. Empty if there is none. */
export function useShareUrl(client: Client): string | undefined {
  const local = THIS_MACHINE.test(location.hostname);
  const [url, setUrl] = useState(local ? undefined : location.origin);
  useEffect(() => {
    if (local)
      client.server.getServerInfo().then(
        (info) => setUrl(info.shareUrl),
        () => setUrl(""),
      );
  }, [client, local]);
  return url;
}

/** `navigator.clipboard` is missing on a page served over plain HTTP. */
export function copy(field: HTMLInputElement | HTMLTextAreaElement | null): void {
  field?.select();
  if (document.execCommand("copy")) notify(t.copied);
}

export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}
