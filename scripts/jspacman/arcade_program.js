// Makes the jspacman remake follow the arcade's program, as docs/game.md states it, where its own rules differ.
// Loaded after its own code. It keeps its pictures, pauses, fruit paths and the frame by which it reads keys late.
{
  const { UP, LEFT, DOWN, RIGHT } = Vector;
  const band = (level, limits) => limits.filter((limit) => level >= limit).length;
  const pick = (items) => items[Math.floor(Math.random() * items.length)];
  const define = (kind, members) => Object.defineProperties(kind.prototype, Object.getOwnPropertyDescriptors(members));
  const isOpen = (scene, tile, way) => {
    const x = tile.x + way.x, y = tile.y + way.y;
    return scene.mazeClass.isWalkableTile({ x: Math.min(Math.max(x, 0), 27), y }) && (!way.y || (x >= 0 && x <= 27));
  };

  Maze.getMazeIndex = (level) => (level < 14 ? band(level, [3, 6, 10]) : 2 + (Math.floor((level - 14) / 4) % 2));

  // Speeds: an actor has a rotating pattern for each of its speeds, named here by the pixels in 32 ticks.
  const PATTERNS = {
    8: 0x22222222, 9: 0x24489122, 10: 0x24922492, 11: 0x24924925, 12: 0x25252525, 15: 0x2aaa5555, 16: 0x55555555,
    17: 0x6aaad555, 18: 0x6ad56ad5, 19: 0x5ad6b5ad, 20: 0x6d6d6d6d, 21: 0x6db6db6d,
  };
  const SPEEDS = {
    her: [16, 18, 20, 18], energized: [18, 19, 20, 18], tunnel: [8, 9], blue: [10, 11, 12, 12],
    0: [15, 17, 19, 19], 1: [16, 18, 20, 20], 2: [17, 19, 21, 21],
  };
  const isDue = (actor, speed) => {
    const tick = (actor.ticks[speed] = (actor.ticks[speed] ?? -1) + 1);
    return (PATTERNS[SPEEDS[speed][band(actor.scene.level, [2, 5, 21])]] >>> (31 - (tick % 32))) & 1;
  };
  const movePixel = (actor) => {
    actor.x = ((actor.x + actor.direction.x + 23 + 256) % 256) - 23;
    actor.y += actor.direction.y;
  };
  const { reset } = Actor.prototype;
  define(Actor, {
    reset() { reset.call(this); this.ticks = {}; this.stage = 0; this.reverses = false; },
  });
  for (const kind of [Pacman, Ghost]) define(kind, { get centerPixel() { return { x: this.x + 7, y: this.y + 8 }; } });

  // She turns anywhere in a tile that has the exit, cuts the corner, and eats a dot as she enters its tile.
  const herTick = Pacman.prototype.tick, { eatItem } = Pacman.prototype;
  define(Pacman, {
    tick() {
      if (!this.scene.maze || !this.isAlive) return herTick.call(this);
      if (this.freezeHalfTicks) return void this.freezeHalfTicks--;
      if (!isDue(this, this.isEnergized ? "energized" : "her")) return;
      const { tile } = this, wanted = Input.readBuffer();
      const off = { x: tile.x * 8 - 4 - this.x, y: tile.y * 8 - 4 - this.y }, ahead = this.direction;
      if (wanted && isOpen(this.scene, tile, wanted)) this.direction = wanted;
      else if (!isOpen(this.scene, tile, ahead) && off.x * ahead.x + off.y * ahead.y <= 0) return this.freeze();
      this.unfreeze();
      movePixel(this);
      if (this.direction.x) this.y += Math.sign(off.y);
      else this.x += Math.sign(off.x);
      this.scene.eatAt(this.tile);
    },
    collideItem: () => false,
    eatItem(item) {
      eatItem.call(this, item);
      this.freezeDelay = 0;
      if (item.energizer) this.freezeHalfTicks = 7; // A pill stops her for PILL_PAUSE_TICKS of editions/arcade/facts.py.
    },
  });

  // A ghost chooses its exit from the next tile as it leaves a tile's centre, and reverses only at a centre.
  const corner = (ghost) => {
    const own = { Inky: [27, 34], Clyde: [0, 34] }[ghost.name];
    const [x, y] = own ?? pick([[25, -1], [2, -1], [27, 34], [Maze.getMazeIndex(ghost.scene.level) == 2 ? 14 : 0, 34]]);
    return { x, y };
  };
  const nextTile = ({ x, y, direction }) => ({
    x: (direction.x > 0 ? Math.ceil : Math.floor)((x + 4) / 8),
    y: (direction.y > 0 ? Math.ceil : Math.floor)((y + 4) / 8),
  });
  const target = (ghost, from) => {
    const { pacman, ghosts, scatterChase } = ghost.scene, { tile, direction } = pacman;
    const ahead = (n) => ({ x: tile.x + n * (direction.x - (direction.y < 0)), y: tile.y + n * direction.y });
    if (ghost.isEaten) return Ghost.HOUSE_DOOR;
    if (scatterChase.scatters && !ghost.stage) return corner(ghost);
    if (ghost.name == "Pinky") return ahead(4);
    if (ghost.name == "Inky") return { x: 2 * ahead(2).x - nextTile(ghosts.Blinky).x, y: 2 * ahead(2).y - nextTile(ghosts.Blinky).y };
    return ghost.name == "Clyde" && Vector.distance(from, tile) < 8 ? corner(ghost) : tile;
  };
  const choose = (ghost) => {
    const from = nextTile(ghost), back = Vector.inverse(ghost.direction);
    const isLegal = (way) => isOpen(ghost.scene, from, way) && !Vector.equals(way, back);
    if (ghost.isFrightened) {
      const clockwise = [UP, RIGHT, DOWN, LEFT], first = pick([0, 1, 2, 3]);
      return [...clockwise.slice(first), ...clockwise].find(isLegal);
    }
    const goal = target(ghost, from), distance = (way) => Vector.distance(Vector.add(from, way), goal);
    return [UP, LEFT, DOWN, RIGHT].filter(isLegal).reduce((best, way) => (distance(way) < distance(best) ? way : best));
  };
  const ghostTick = Ghost.prototype.tick;
  define(Ghost, {
    tick() {
      if (!this.scene.maze) return ghostTick.call(this);
      if (this.status != Ghost.STATUS_PATROL) {
        if (this.isEnteringHome) this.nextInstruction = this.direction;
        ghostTick.call(this);
        if (this.status == Ghost.STATUS_PATROL) this.nextInstruction = LEFT;
        return;
      }
      const { level, pelletsEaten, ghosts } = this.scene;
      if (this.name == "Blinky" && this.stage < 2 && !ghosts.Clyde.isHome && !this.isEaten) {
        this.stage += 244 - pelletsEaten <= (this.stage ? this.elroy2PelletsLeft : this.elroy1PelletsLeft);
      }
      const slowed = level <= 3 && (this.inTunnel || this.tile.x < 0 || this.tile.x > 27);
      if (this.stopped || !(this.isEaten || isDue(this, slowed ? "tunnel" : this.isFrightened ? "blue" : this.stage))) return;
      if (this.isTileCenter) {
        this.direction = this.reverses ? Vector.inverse(this.direction) : this.chooses ? choose(this) : this.nextInstruction;
        [this.nextInstruction, this.chooses, this.reverses] = [this.direction, true, false];
      }
      movePixel(this);
      if (this.isEaten && Vector.equals(this.position, Ghost.LEAVE_TARGET)) [this.status, this.chooses] = [Ghost.STATUS_ENTER_HOME, false];
    },
    reverse() { this.reverses = true; },
    collide(her) {
      const [left, below] = [her.x - this.x, this.y - her.y], isNear = left >= 0 && left <= 3 && below >= 0 && below <= 3;
      return this.status == Ghost.STATUS_PATROL && (Vector.equals(this.tile, her.tile) || (her.isEnergized && isNear));
    },
  });

  // Its flashes, of 28 frames each, made a short blue time longer.
  const { getFrightenDuration } = Ghost;
  Ghost.getFrightenDuration = (level) => {
    const { ticks } = getFrightenDuration(level);
    return { ticks, flashes: Math.min(4.5, ticks / 30) };
  };

  // One scatter, and two reversals. The clock is read after the actors have moved.
  define(ScatterChase, {
    reset() { this.clock = 0; this.scene.globalChaseMode = GameScene.MODE_CHASE; },
    tick() { this.hasPlayed = !this.scene.levelStarting; },
    get length() { return this.scene.level < 5 ? 420 : 300; },
    get scatters() { return this.clock < this.length; },
  });
  const { tick, resetLevel, collisionDetect } = GameScene.prototype;
  define(GameScene, {
    resetLevel() {
      resetLevel.call(this);
      this.pacman.x = 104;
      this.pacman.freezeHalfTicks = 0;
      for (const ghost of this.ghosts) ghost.chooses = false;
    },
    get pelletsEaten() { return [224, 244, 242, 238][Maze.getMazeIndex(this.level)] - this.pelletsLeft; },
    eatAt(tile) {
      for (const items of [this.pellets, this.energizers]) {
        const index = items.findIndex((item) => item.x == tile.x * 8 && item.y == tile.y * 8);
        if (index < 0) continue;
        const [item] = items.splice(index, 1);
        if (item.energizer) this.frightenGhosts();
        this.eatPellet(item);
      }
    },
    collisionDetect() { if (!this.freezeTimer.ticks && !this.eatenGhosts.length) collisionDetect.call(this); },
    tick() {
      const clock = this.scatterChase;
      clock.hasPlayed = false;
      tick.call(this);
      for (const ghost of this.ghosts.filter((each) => each.chooses)) [ghost.nextInstruction, ghost.chooses] = [choose(ghost), false];
      if (!clock.hasPlayed) return;
      if (!this.pelletsLeft) return this.endLevel();
      if (!(this.frightenTimer.ticks || this.frightenFlashTimer.ticks) || this.ghosts.every((ghost) => !ghost.isFrightened && !ghost.isEaten)) this.pacman.patrol();
      if (!this.pacman.isEnergized && [clock.length, clock.length + 1200].includes(++clock.clock)) this.ghosts.forEach((ghost) => ghost.reverse());
    },
  });

  // Fruit comes after 64 and 176 dots. From level 8 the four cheapest are drawn 5 times in 32, and the others 4.
  define(Maze, { isFruitReady() { return [64, 176].includes(this.scene.pelletsEaten); } });
  MsPacmanFruit = class extends MsPacmanFruit {
    constructor(scene) {
      super(scene);
      if (scene.level > 7) this.level = 1 + (Math.floor(Math.random() * 32) % 7);
    }
  };
}
