import type { ImportChoices, ImportPreview } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Change, NO_CHOICES } from "./choices";

export const PAGE_ROWS = 50;

export type Read = (choices: ImportChoices, rows: { first: number; count: number }) => Promise<ImportPreview>;

/**
 * Keeps one page of a preview in step with the choices. The server reads the whole file for each request, so they are
 * sent one at a time, and changes that are made meanwhile share the next.
 */
export function usePreview(read: Read) {
  const [asked, setAsked] = useState({ choices: NO_CHOICES, first: 1 });
  const [answer, setAnswer] = useState<{ to?: typeof asked; preview?: ImportPreview; failure?: unknown }>({});
  const isReading = useRef(false);
  useEffect(() => {
    if (isReading.current || answer.to === asked) return;
    isReading.current = true;
    const settle = (outcome: typeof answer) => {
      isReading.current = false;
      setAnswer((was) => ({ ...was, failure: undefined, ...outcome, to: asked }));
    };
    read(asked.choices, { first: asked.first, count: PAGE_ROWS }).then(
      (preview) => settle({ preview }),
      (failure) => settle({ failure }),
    );
  }, [asked, answer]);
  return {
    choices: asked.choices,
    preview: answer.preview,
    failure: answer.failure,
    isBusy: answer.to !== asked,
    change: (change: Change) =>
      setAsked((was) => {
        const [old, choices] = [was.choices, change(was.choices)];
        const isRecut = (["separator", "encoding", "sheet"] as const).some((key) => old[key] !== choices[key]);
        return { choices, first: isRecut ? 1 : was.first };
      }),
    turnTo: (first: number) => setAsked((was) => ({ ...was, first })),
    retry: () => setAsked((was) => ({ ...was })),
  };
}
