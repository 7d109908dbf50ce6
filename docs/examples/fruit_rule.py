"""A fifth rule for Handa's agent: IF the fruit is close THEN go towards it."""

from mspacbot import Handa, Membership, Parameter, Ramp


class FruitLover(Handa):
    parameters = (*Handa.parameters, Parameter("fruit_x1", 0, 0, 200), Parameter("fruit_x2", 90, 0, 200))
    memberships = (*Handa.memberships, Membership("Fruit", "fruit", "steps to the fruit"))

    def __init__(self, params, seed):
        super().__init__(params, seed)
        self.close = Ramp(params["fruit_x1"], params["fruit_x2"])

    def decide(self, situation):
        votes = super().decide(situation)
        if fruit := situation.world.fruit:
            votes.add("Fruit", situation.towards(fruit), 0.4 * self.close.falling(situation.steps(fruit)))
        return votes
