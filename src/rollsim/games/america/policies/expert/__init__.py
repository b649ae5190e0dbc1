"""`expert`: a learned value of the sheet, and a search over both dice.

A *value* is an expected final score, in Xs, if `expert` plays on; lower is better. With dice
waiting it is the value after the best turn found. On the last turn it is exact.

Compiled code asks for values through `player`, and Python through the coach's `ExpertEvaluator`.
"""
