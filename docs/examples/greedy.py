"""Go for the nearest food, unless a ghost is near."""

from mspacbot import Parameter


class Greedy:
    parameters = (Parameter("fear", 20, 0, 100),)  # name, default, least, most

    def __init__(self, params, seed):
        self.fear = params["fear"]

    def decide(self, situation):
        world = situation.world
        food = world.dots + world.pills
        threats = [ghost for ghost in world.ghosts if ghost.dangerous]

        def worth(way):
            ghost = min((situation.steps(each, way) for each in threats), default=999)
            meal = min((situation.steps(each, way) for each in food), default=0)
            return 10 * min(ghost, self.fear) - meal

        return max(situation.ways, key=worth)
