import { t } from "./i18n";
import { appUrl } from "./page";
import { server } from "./server";
import { notify } from "./ui/Notices";

const DOWNLOAD_KEPT_MS = 60_000;
const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** The address that others can open: this page's own, unless that means only this machine. Empty if there is none. */
export function shareUrl(): string {
  return THIS_MACHINE.test(location.hostname) ? server.shareUrl : appUrl;
}

/** Copies a field's text. It avoids `navigator.clipboard`, which is missing on a page served over plain HTTP. */
export function copy(field: HTMLInputElement | HTMLTextAreaElement | null, notice = t.copied): void {
  field?.select();
  notify(document.execCommand("copy") ? notice : t.copyYourself);
}

export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}
