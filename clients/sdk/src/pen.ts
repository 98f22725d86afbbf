import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { Connection } from "./connection.js";
import type { Drawing, StrokeStyle } from "./drawing.js";
import { type InkChunk, InkChunkSchema, type InkKey, Tool } from "./gen/inktable/v1/ink_pb.js";
import { type InkStore, loadInk, saveInk } from "./ink-store.js";

export const CANVAS_WIDTH = 4096;
export const CANVAS_HEIGHT = 3072;

const SEND_EVERY_MS = 50;
const POINTS_PER_CHUNK = 512;
const CHUNKS_PER_REQUEST = 32;
const MAX_STROKE_MS = 900_000;

/** A stroke whose pen is down. Its points show at once, and are sent twenty times a second. */
export interface OpenStroke {
  /** Points off the canvas are moved to its edge. `tMs` counts from the stroke's start, and is by default now. */
  add(x: number, y: number, tMs?: number): void;
  end(): void;
}

function idOf(key: InkKey | InkChunk): string {
  return `${key.canvasId}/${key.penEpoch}/${key.sequence}`;
}

function clamp(value: number, max: number): number {
  return Math.min(max, Math.max(0, Math.round(value) || 0));
}

/** The drawer's ink: shown at once, and kept until the server has stored it. */
export class Pen {
  epoch = 0n;
  private gameId = "";
  private sequence = 0;
  private resendAt = 0;
  private open: OpenStroke | undefined;
  /** The canvases that were taken down. A stroke on one goes nowhere. */
  private dropped = new Set<number>();
  private readonly unstored = new Map<string, InkChunk>();
  private readonly toResend = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly drawingOn: (canvasId: number) => Drawing,
    private readonly store?: InkStore,
  ) {
    connection.onInkDeferred = ({ gameId, keys }, waitMs) => {
      if (gameId !== this.gameId) return;
      this.refused(keys, false);
      this.resendAt = performance.now() + waitMs;
    };
  }

  get isFlushed(): boolean {
    return this.unstored.size === 0 && !this.open;
  }

  /** Called at the start of a connection or of a game. Marks that game's unstored ink for resending. */
  attach(gameId: string): void {
    if (gameId !== this.gameId) {
      this.open?.end();
      this.forget([...this.unstored.keys()]);
      this.dropped.clear();
    }
    this.gameId = gameId;
    for (const id of this.unstored.keys()) this.toResend.add(id);
  }

  /** Takes up the ink that an earlier page left unstored on the canvases that are still yours to draw on. */
  restore(canvasIds: number[]): void {
    const saved = this.store ? loadInk(this.store, this.gameId) : [];
    for (const chunk of saved.filter(({ canvasId }) => canvasIds.includes(canvasId))) {
      this.unstored.set(idOf(chunk), chunk);
      this.toResend.add(idOf(chunk));
      this.drawingOn(chunk.canvasId).add(chunk);
    }
    if (saved.length > 0) this.save();
  }

  beginStroke(canvasId: number, style: StrokeStyle): OpenStroke {
    this.open?.end();
    const [drawing, began] = [this.drawingOn(canvasId), performance.now()];
    const strokeStyle = {
      colour: style.colour,
      width: style.width,
      tool: style.eraser ? Tool.ERASER : Tool.UNSPECIFIED,
    };
    let points = { x: [] as number[], y: [] as number[], tMs: [] as number[] };
    let continues = false;
    const send = () => {
      if (points.x.length === 0) return;
      const value = { ...strokeStyle, ...points, continues };
      points = { x: [], y: [], tMs: [] };
      drawing.wet = points;
      continues = true;
      this.add(canvasId, { case: "stroke", value });
    };
    const timer = setInterval(send, SEND_EVERY_MS);
    const stroke: OpenStroke = {
      add: (x, y, tMs = performance.now() - began) => {
        if (this.open !== stroke || this.dropped.has(canvasId)) return;
        points.x.push(clamp(x, CANVAS_WIDTH - 1));
        points.y.push(clamp(y, CANVAS_HEIGHT - 1));
        points.tMs.push(clamp(tMs, MAX_STROKE_MS));
        if (!continues || points.x.length === POINTS_PER_CHUNK) send();
        else drawing.notify();
      },
      end: () => {
        if (this.open !== stroke) return;
        clearInterval(timer);
        send();
        this.open = undefined;
        this.save();
      },
    };
    this.open = stroke;
    return stroke;
  }

  endStroke(): void {
    this.open?.end();
  }

  addEdit(canvasId: number, kind: "undo" | "clear"): void {
    this.endStroke();
    this.add(canvasId, { case: kind, value: {} });
    this.save();
  }

  /** Gives up the unstored ink of the canvases that were taken down, and makes no more on them. */
  drop(canvasIds: number[]): void {
    this.dropped = new Set(canvasIds);
    this.forget([...this.unstored.values()].filter((chunk) => this.dropped.has(chunk.canvasId)).map(idOf));
  }

  stored(keys: InkKey[]): void {
    this.forget(keys.map(idOf));
  }

  /** Keeps refused ink for resending, or if the refusal is final removes it, so the drawing shows what others see. */
  refused(keys: InkKey[], isFinal: boolean): void {
    for (const key of keys) {
      if (!isFinal) this.toResend.add(idOf(key));
      else if (this.unstored.has(idOf(key))) this.drawingOn(key.canvasId).remove(key);
    }
    if (isFinal) this.forget(keys.map(idOf));
  }

  resend(): void {
    if (performance.now() < this.resendAt) return;
    const chunks = [...this.unstored].filter(([id]) => this.toResend.has(id)).map(([, chunk]) => chunk);
    this.toResend.clear();
    for (const canvasId of new Set(chunks.map((chunk) => chunk.canvasId))) {
      const own = chunks.filter((chunk) => chunk.canvasId === canvasId);
      while (own.length > 0) this.send(own.splice(0, CHUNKS_PER_REQUEST));
    }
  }

  private add(canvasId: number, kind: NonNullable<MessageInitShape<typeof InkChunkSchema>["kind"]>): void {
    if (this.dropped.has(canvasId)) return;
    const chunk = create(InkChunkSchema, { canvasId, penEpoch: this.epoch, sequence: this.sequence++, kind });
    this.unstored.set(idOf(chunk), chunk);
    this.drawingOn(canvasId).add(chunk);
    this.send([chunk]);
  }

  private forget(ids: string[]): void {
    if (ids.filter((id) => this.unstored.delete(id)).length > 0) this.save();
  }

  /** Called when a stroke ends and when ink is settled, and not for each chunk, because storage is slow. */
  private save(): void {
    if (this.store) saveInk(this.store, this.gameId, this.unstored.values());
  }

  private send(chunks: InkChunk[]): void {
    this.connection.send({ case: "ink", value: { gameId: this.gameId, chunks } });
  }
}
