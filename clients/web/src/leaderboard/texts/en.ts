export const en = {
  pitch: "Every rated game on this server moves its players’ ratings.",
  player: "Player",
  rating: "Rating",
  games: "Games",
  wins: "Wins",
  yours: (rank: number, rating: string) => `You are number ${rank}, with a rating of ${rating}`,
  unrated: "Finish a rated game to get a rating.",
  nobody: "Nobody has a rating in this game yet.",
  more: "Show more",
  method:
    "A rating is a cautious estimate of skill by OpenSkill. It starts at 0, and grows with wins and with certainty.",
};
