import { type Client, Refusal, Replay, readArchive } from "@inktable/sdk";
import { asViewer } from "../access/viewing";
import { gameIn } from "../games";
import type { GameReplay } from "../games/definition";
import { asReader, clientFor, isBadToken, mayPlay, ownName, player, tournamentTokens } from "../identity";
import { texts } from "./texts";

export interface LoadedReplay {
  replay: Replay;
  /** The client whose token the server accepted for this replay. */
  client: Client;
  /** The game's own part of the viewer. */
  gameReplay: GameReplay;
  fromFile: boolean;
}

type OnProgress = (frames: number) => void;

function asGuest<T>(work: (client: Client) => Promise<T>): Promise<T> {
  return mayPlay() ? player.as(ownName() || texts.guest, work) : asReader(work);
}

function isForbidden(failure: unknown): boolean {
  return failure instanceof Refusal && ["PRIVATE", "GAME_IN_PROGRESS", "NOT_PERMITTED"].includes(failure.reason);
}

export async function openGame(gameId: string, onProgress: OnProgress): Promise<LoadedReplay> {
  const open = async (client: Client) => withViewer(await Replay.ofGame(client, gameId, onProgress), client, false);
  return asViewer(gameId, open, () => withOwnTokens(open));
}

async function withOwnTokens(open: (client: Client) => Promise<LoadedReplay>): Promise<LoadedReplay> {
  try {
    return await asGuest(open);
  } catch (refusal) {
    for (const token of isForbidden(refusal) || isBadToken(refusal) ? tournamentTokens() : []) {
      try {
        return await open(clientFor(token));
      } catch (failure) {
        if (!isForbidden(failure) && !isBadToken(failure)) throw failure;
      }
    }
    throw refusal;
  }
}

export async function openFile(file: File, onProgress: OnProgress): Promise<LoadedReplay> {
  const archive = await readArchive(file);
  return asGuest(async (client) => withViewer(await Replay.ofArchive(client, archive, onProgress), client, true));
}

async function withViewer(replay: Replay, client: Client, fromFile: boolean): Promise<LoadedReplay> {
  const gameReplay = (await gameIn(replay.frames.at(-1)?.view)?.definition.loadReplay?.()) ?? {};
  return { replay, client, gameReplay, fromFile };
}
