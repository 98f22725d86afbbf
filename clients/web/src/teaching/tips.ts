/** Which tips this browser has seen, and which one is open. */

import { useLayoutEffect } from "preact/hooks";
import { useRerender } from "../hooks";
import { readShared, writeShared } from "../storage";

// The stored value is this word, or else the steps that were seen, with spaces between them.
const SKIPPED = "skipped";

// The steps of the tips that are on the screen, in the order in which they came.
const offered: string[] = [];
const listeners = new Set<() => void>();

function changed(): void {
  for (const listener of listeners) listener();
}

function store(value: string): void {
  writeShared("tips", value);
  changed();
}

function isSeen(step: string): boolean {
  const stored = readShared("tips");
  return stored === SKIPPED || stored.split(" ").includes(step);
}

export function markSeen(step: string): void {
  if (!isSeen(step)) store(`${readShared("tips")} ${step}`.trim());
}

export function skipTips(): void {
  store(SKIPPED);
}

export function restoreTips(): void {
  store("");
}

export function openStep(): string | undefined {
  return offered.find((step) => !isSeen(step));
}

/** Queues a step's tip, and returns a function that withdraws it. */
export function offer(step: string): () => void {
  offered.push(step);
  changed();
  return () => {
    offered.splice(offered.indexOf(step), 1);
    changed();
  };
}

/** The step whose tip is open, if any. The component rerenders when that changes. */
export function useOpenStep(): string | undefined {
  const rerender = useRerender();
  useLayoutEffect(() => {
    listeners.add(rerender);
    rerender(); // A child offers its tip before its parent listens.
    return () => void listeners.delete(rerender);
  }, [rerender]);
  return openStep();
}
