game: rolling-america
policies:
- name: card
  policy: playbook
  params:
    habits:
    - prefer: guard and (stuck and (round == 8 or number in [1, 6]) or least_kills >= 2) or not guard and not (stuck and (round == 8 or number in [1, 6]) or least_kills >= 2)
    - avoid: color_change and not (fits == 0 and numbers_fit <= 2 or least_kills >= 3 or dice_left <= 8)
    - avoid: dupe and not (adjacent and surplus >= 2 or round == 8)
    - least: cross + skip + kills + blocks_other
    - prefer: not (color_change or cross or skip)
    - prefer: dead
    - least: numbers_fit - spares - dupe
    - prefer: number in [1, 6] and state in [WA, IN, TX, FL, OH, NJ] or number in [2, 5] and state in [ID, SD, WY, KY, PA, NJ] or number in [3, 4] and state in [UT, IA, NE, MO, WV, NY]
    - least: options_lost
