import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { type InkChunk, InkChunkSchema } from "./gen/inktable/v1/ink_pb.js";

/** The longest text that an `InkStore` is given. That is minutes of drawing without a break. */
export const INK_STORE_CHARS = 512 * 1024;

/** Holds one text, such as an item of `sessionStorage`. With it, ink that the server lacks survives a reload. */
export interface InkStore {
  read(): string | null;
  write(text: string): void;
}

const encodings = new WeakMap<InkChunk, string>();

/** Saves the oldest chunks that fit, since the later ones build on them. A store that fails costs only the copy. */
export function saveInk(store: InkStore, gameId: string, chunks: Iterable<InkChunk>): void {
  let text = gameId;
  for (const chunk of chunks) {
    const encoded = encodings.get(chunk) ?? base64Encode(toBinary(InkChunkSchema, chunk));
    encodings.set(chunk, encoded);
    if (text.length + 1 + encoded.length > INK_STORE_CHARS) break;
    text += ` ${encoded}`;
  }
  try {
    store.write(text === gameId ? "" : text);
  } catch {}
}

/** The game's saved chunks. There are none if the store holds another game's, or something unreadable. */
export function loadInk(store: InkStore, gameId: string): InkChunk[] {
  try {
    const [savedId, ...encoded] = (store.read() ?? "").split(" ");
    return savedId === gameId ? encoded.map((each) => fromBinary(InkChunkSchema, base64Decode(each))) : [];
  } catch {
    return [];
  }
}
