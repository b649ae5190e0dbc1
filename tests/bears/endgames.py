"""The last turns of a two-player game, solved exactly on the plain rules."""

from functools import cache
from itertools import combinations, permutations

from tests.bears import plain


class Endgame:
    """Values are the win share of the player to move, who is behind by `deficit` from before."""

    def __init__(self, rules):
        self.rules = rules
        self.before_reroll, self.rolling = cache(self.before_reroll), cache(self.rolling)

    def takes(self, mine, pool):
        """Every legal (dice, columns)."""
        found = []
        for dice in plain.legal_sets(self.rules, mine, pool):
            colors = plain.new_colors(self.rules, mine, dice)
            free = plain.free_columns(self.rules, mine) if colors else []
            for values in permutations(free, len(colors)):
                found.append((dice, plain.in_order(zip(colors, values, strict=True))))
        return found or [((), ())]

    def after_take(self, mine, theirs, deficit, misses, pool, take):
        mine, pool = mine.plus(*take), plain.in_order(plain.without(pool, take[0]))
        misses = 0 if take[0] else misses + 1
        if len(pool) >= self.rules["min_set"] and misses < 2:
            return 1 - self.before_reroll(theirs, mine, -deficit, misses, pool)
        own, other = plain.scores(self.rules, [mine, theirs])
        return 0.5 if own - other == deficit else float(own - other > deficit)

    def rolling(self, mine, theirs, deficit, misses, pool, colors):
        """The value when dice of these colors are still to land in the pool."""
        game = mine, theirs, deficit, misses
        if not colors:
            return max(self.after_take(*game, pool, take) for take in self.takes(mine, pool))
        pools = [plain.in_order([*pool, (colors[0], face)]) for face in plain.FACES]
        return sum(self.rolling(*game, each, colors[1:]) for each in pools) / 6

    def after_reroll(self, mine, theirs, deficit, misses, pool, dice):
        kept, colors = plain.in_order(plain.without(pool, dice)), sorted(c for c, _ in dice)
        return self.rolling(mine, theirs, deficit, misses, kept, tuple(colors))

    def rerolls(self, pool):
        return [dice for size in range(len(pool) + 1) for dice in combinations(pool, size)]

    def before_reroll(self, *game_and_pool):
        options = self.rerolls(game_and_pool[-1])
        return max(self.after_reroll(*game_and_pool, dice) for dice in options)
