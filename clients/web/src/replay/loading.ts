import { type Client, Refusal, Replay, readArchive } from "@inktable/sdk";
import { asReader, clientFor, isBadToken, mayPlay, ownName, player, tournamentTokens } from "../identity";
import { texts } from "./texts";

export interface Opened {
  replay: Replay;
  /** The one that was let in. */
  client: Client;
  fromFile: boolean;
}

type OnProgress = (frames: number) => void;

function asGuest<T>(work: (client: Client) => Promise<T>): Promise<T> {
  return mayPlay() ? player.as(ownName() || texts.guest, work) : asReader(work);
}

function isShutOut(failure: unknown): boolean {
  return failure instanceof Refusal && ["PRIVATE", "GAME_IN_PROGRESS"].includes(failure.reason);
}

export async function openGame(gameId: string, onProgress: OnProgress): Promise<Opened> {
  const open = async (client: Client) => ({
    replay: await Replay.ofGame(client, gameId, onProgress),
    client,
    fromFile: false,
  });
  try {
    return await asGuest(open);
  } catch (refusal) {
    for (const token of isShutOut(refusal) || isBadToken(refusal) ? tournamentTokens() : []) {
      try {
        return await open(clientFor(token));
      } catch (failure) {
        if (!isShutOut(failure) && !isBadToken(failure)) throw failure;
      }
    }
    throw refusal;
  }
}

export async function openFile(file: File, onProgress: OnProgress): Promise<Opened> {
  const archive = await readArchive(file);
  return asGuest(async (client) => ({
    replay: await Replay.ofArchive(client, archive, onProgress),
    client,
    fromFile: true,
  }));
}
