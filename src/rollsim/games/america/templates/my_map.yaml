# A map of your own. Use it in an experiment with: rules: {map: my_map.yaml, rounds: 3}
name: Little Island
regions:                      # exactly six; list every border from both sides
  red:    {A1: [A2, B1], A2: [A1, A3, B2], A3: [A2, A4, B3]}
  orange: {A4: [A3, A5, B4], A5: [A4, A6, B5], A6: [A5, B6]}
  yellow: {B1: [A1, B2, C1], B2: [A2, B1, B3, C2], B3: [A3, B2, B4, C3]}
  green:  {B4: [A4, B3, B5, C4], B5: [A5, B4, B6, C5], B6: [A6, B5, C6]}
  blue:   {C1: [B1, C2], C2: [B2, C1, C3], C3: [B3, C2, C4]}
  purple: {C4: [B4, C3, C5], C5: [B5, C4, C6], C6: [B6, C5]}
labels: {A1: North Point, C6: South Point}    # optional full names
drawing: |                    # optional; a state may cover several cells, and .. is empty
  A1 A1 A2 A2 A3 A3 A4 A4 A5 A5 A6 A6
  A1 A1 A2 A2 A3 A3 A4 A4 A5 A5 A6 A6
  B1 B1 B2 B2 B3 B3 B4 B4 B5 B5 B6 B6
  B1 B1 B2 B2 B3 B3 B4 B4 B5 B5 B6 B6
  C1 C1 C2 C2 C3 C3 C4 C4 C5 C5 C6 C6
  C1 C1 C2 C2 C3 C3 C4 C4 C5 C5 C6 C6
