import type { ReasonName } from "@inktable/sdk";
import { translated } from "../i18n";

const en = {
  report: {
    drawing: "Report this drawing",
    message: "Report this message",
    guess: "Report this guess",
    name: "Report this name",
  },
  reportOrHide: (name: string) => `Report or hide ${name}`,
  offensive: "Offensive",
  cheating: "Cheating",
  spam: "Spam",
  reportHint: "It goes to the moderators. This player is not told.",
  thanks: "Thank you. Report sent.",
  refusals: {
    RATE_LIMITED: "Not sent: there have been too many reports. Try again later.",
    CONTENT_NOT_FOUND: "Not sent: there is nothing there to report, or it is already gone.",
  } as Partial<Record<ReasonName, string>>,
  hidePlayer: "Hide this player",
  showPlayer: "Show this player again",
  hideHint: "Their chat, drawings and typed guesses, only in this browser. Nobody is told.",
  hidden: "hidden",
  hiddenAuthor: (name: string) => `Hidden: ${name}`,
  hiddenDrawing: "Hidden by you. Tap the eye to show.",
  show: (name: string) => `Show ${name} again`,
  removed: "Removed by a moderator",
  ownDrawingRemoved: "A moderator removed your drawing. You cannot draw on this canvas any more.",
};

const pt: typeof en = {
  report: {
    drawing: "Denunciar este desenho",
    message: "Denunciar esta mensagem",
    guess: "Denunciar este palpite",
    name: "Denunciar este nome",
  },
  reportOrHide: (name) => `Denunciar ou ocultar ${name}`,
  offensive: "Ofensivo",
  cheating: "Trapaça",
  spam: "Spam",
  reportHint: "Vai para a moderação. Esta pessoa não fica sabendo.",
  thanks: "Agradecemos. Denúncia enviada.",
  refusals: {
    RATE_LIMITED: "Não foi enviada: houve denúncias demais. Tente mais tarde.",
    CONTENT_NOT_FOUND: "Não foi enviada: não há nada ali para denunciar, ou já foi removido.",
  },
  hidePlayer: "Ocultar esta pessoa",
  showPlayer: "Voltar a mostrar esta pessoa",
  hideHint: "O chat, os desenhos e os palpites digitados dela, só neste navegador. Ninguém fica sabendo.",
  hidden: "oculto",
  hiddenAuthor: (name) => `Você ocultou ${name}`,
  hiddenDrawing: "Você ocultou. Toque no olho para ver.",
  show: (name) => `Voltar a mostrar ${name}`,
  removed: "Removido pela moderação",
  ownDrawingRemoved: "A moderação removeu seu desenho. Não dá mais para desenhar nesta folha.",
};

const it: typeof en = {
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

export const texts = translated({ en, "pt-BR": pt, it });
