import type { en } from "./en";

export const es: typeof en = {
  report: {
    drawing: "Denunciar este dibujo",
    message: "Denunciar este mensaje",
    guess: "Denunciar esta respuesta",
    name: "Denunciar este nombre",
  },
  reportOrHide: (name) => `Denunciar u ocultar a ${name}`,
  offensive: "Ofensivo",
  cheating: "Trampa",
  spam: "Spam",
  reportHint: "Les llega a los moderadores. A esta persona no se le avisa.",
  thanks: "Gracias. Denuncia enviada.",
  refusals: {
    RATE_LIMITED: "No se envió: hubo demasiadas denuncias. Inténtalo más tarde.",
    CONTENT_NOT_FOUND: "No se envió: no hay nada que denunciar, o ya no está.",
  },
  hidePlayer: "Ocultar a esta persona",
  showPlayer: "Volver a mostrar a esta persona",
  hideHint: "Su chat, sus dibujos y sus respuestas escritas, solo en este navegador. No se avisa a nadie.",
  hidden: "oculto",
  hiddenAuthor: (name) => `Oculto: ${name}`,
  hiddenDrawing: "Lo ocultaste. Toca el ojo para verlo.",
  show: (name) => `Volver a mostrar a ${name}`,
  removed: "Retirado por un moderador",
  ownDrawingRemoved: "Un moderador retiró tu dibujo. Ya no puedes dibujar en este lienzo.",
};
