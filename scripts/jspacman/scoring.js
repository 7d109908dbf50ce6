// Two changes to the jspacman remake, without which its games cannot be scored. Loaded after its own code.

// It gives a life every 10,000 points, where the arcade gives one: a game now ends at her fourth death.
{
  const addPoints = Pacman.prototype.addPoints;
  Pacman.prototype.addPoints = function (points) {
    const { lives, score } = this;
    addPoints.call(this, points);
    if (score >= 10000) this.lives = lives;
  };
}

// From level 8 it numbers its random fruit from 0 and not from 1, and fruit 0 turns the score into NaN.
MsPacmanFruit = class extends MsPacmanFruit {
  constructor(scene) {
    super(scene);
    if (scene.level > 7) this.level += 1;
  }
};
