/** Synthesized sound cues. Each is a few notes, given in hertz. */

import { readStored, writeStored } from "./storage";

const NOTE_S = 0.09;
const CUES = {
  begin: [392, 523, 659],
  place: [330],
  win: [523, 659, 784, 1047],
  fall: [294, 220, 147],
  reveal: [440, 554],
  tick: [880],
  end: [523, 523, 659, 784, 659, 1047],
};
export type Cue = keyof typeof CUES;

let audio: AudioContext | undefined;
let quietUntil = 0;

// A browser lets sound start only from a gesture.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => {
    try {
      audio ??= new AudioContext();
      if (audio.state !== "running") audio.resume().catch(() => {});
    } catch {
      // Where sound is denied or missing, the game is silent.
    }
  });
}

export function isMuted(): boolean {
  return readStored("muted") === "yes";
}

export function setMuted(muted: boolean): void {
  writeStored("muted", muted ? "yes" : "");
}

/** Events that are fetched after a reconnection come all at once, so a cue is dropped while another is queued. */
export function playCue(cue: Cue): void {
  if (isMuted() || audio?.state !== "running" || quietUntil > audio.currentTime + 4 * NOTE_S) return;
  for (const hertz of CUES[cue]) {
    const at = Math.max(audio.currentTime, quietUntil);
    const [tone, volume] = [audio.createOscillator(), audio.createGain()];
    tone.type = "triangle";
    tone.frequency.value = hertz;
    volume.gain.setValueAtTime(0.16, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 2 * NOTE_S);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 2 * NOTE_S);
    quietUntil = at + NOTE_S;
  }
}
