import type { en } from "./en";

export const it: typeof en = {
  report: {
    drawing: "Segnala questo disegno",
    message: "Segnala questo messaggio",
    guess: "Segnala questa risposta",
    name: "Segnala questo nome",
  },
  reportOrHide: (name) => `Segnala o nascondi ${name}`,
  offensive: "Offensivo",
  cheating: "Imbroglio",
  spam: "Spam",
  reportHint: "Arriva ai moderatori. Questa persona non lo saprà.",
  thanks: "Grazie. Segnalazione inviata.",
  refusals: {
    RATE_LIMITED: "Non inviata: ci sono state troppe segnalazioni. Riprova più tardi.",
    CONTENT_NOT_FOUND: "Non inviata: lì non c’è nulla da segnalare, o è già stato rimosso.",
  },
  hidePlayer: "Nascondi questa persona",
  showPlayer: "Mostra di nuovo questa persona",
  hideHint: "La sua chat, i disegni e le risposte scritte, solo in questo browser. Nessuno lo saprà.",
  hidden: "nascosto",
  hiddenAuthor: (name) => `Hai nascosto ${name}`,
  hiddenDrawing: "Nascosto da te. Tocca l’occhio per vederlo.",
  show: (name) => `Mostra di nuovo ${name}`,
  removed: "Rimosso da un moderatore",
  ownDrawingRemoved: "Un moderatore ha rimosso il tuo disegno. Su questo foglio non puoi più disegnare.",
};
