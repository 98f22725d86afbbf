import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { useBack } from "../phone/back";
import { IconButton } from "./Icon";
import { Notices } from "./Notices";

interface Props {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. The browser traps the focus in it and restores it after. */
export function Dialog({ title, onClose, wide, children }: Props) {
  const [ref, titleId] = [useRef<HTMLDialogElement>(null), useId()];
  // A drag that selects text and ends on the backdrop is reported as a click there.
  const pressedBackdrop = useRef(false);
  useBack(onClose, "dialog");
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: The Escape key and Back also close the dialog.
    <dialog
      ref={ref}
      class={wide ? "dialog wide" : "dialog"}
      aria-labelledby={titleId}
      onCancel={(event) => event.target === ref.current && onClose()}
      onPointerDown={(event) => {
        pressedBackdrop.current = event.target === ref.current;
      }}
      onClick={(event) => event.target === ref.current && pressedBackdrop.current && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label={t.close} onClick={onClose} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: This element scrolls, so the keyboard must reach it. */}
      <div class="dialog-body" tabIndex={0}>
        {children}
      </div>
      <Notices />
    </dialog>
  );
}
