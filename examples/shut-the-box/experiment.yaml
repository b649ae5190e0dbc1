# Which tiles should you shut? Run it with:  rollsim run experiment.yaml
name: shut-the-box
game: shut_the_box.py
games: 200000
seed: 1

policies:
  - optimal
  - {name: highest tile, policy: playbook, params: {habits: [{most: highest}]}}
  - {name: most tiles, policy: playbook, params: {habits: [{most: tiles_shut}]}}
  - low_tiles_first
