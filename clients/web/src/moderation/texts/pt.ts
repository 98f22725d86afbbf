import type { en } from "./en";

export const pt: typeof en = {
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
