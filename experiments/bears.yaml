# How much does skill count in Rolling Bears? Three players of rising strength each meet greedy.
name: bears
game: rolling-bears
games: 5000
seed: 1

policies: [greedy, random, heuristic, expert]

tables:
  - [random, greedy]
  - [heuristic, greedy]
  - [expert, greedy]

sweep:
  rules.variant: [wuppertal, hollandica]
