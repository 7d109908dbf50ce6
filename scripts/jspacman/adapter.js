// Runs jrhollis/jspacman, a remake of the arcade game, in lock step by the protocol of docs/formats.md.
//
//   npm install --prefix FOLDER pngjs
//   mspacbot bench --program "node scripts/jspacman/adapter.js FOLDER" --edition arcade --sticky 0
//
// FOLDER is your own clone. It is made to follow the arcade's program, unless you add --own-rules.
// For scripts: --endless gives lives without end,
// and --truth FILE writes a JSON line of the game's own state before each picture.

const fs = require("fs"), path = require("path"), util = require("util"), vm = require("vm");
const { Canvas, WIDTH, HEIGHT } = require("./canvas.js");

const { values: options, positionals: [folder] } = util.parseArgs({
  options: {
    endless: { type: "boolean" },
    "own-rules": { type: "boolean" },
    truth: { type: "string" },
  },
  allowPositionals: true,
});
const KEYS = { LEFT: 37, UP: 38, RIGHT: 39, DOWN: 40 };
const DOWN = 40, ENTER = 13, SHIFT = 16;
const SKIPPING_FRAMES = 3;

function fail(message) {
  console.error(message);
  process.exit(1);
}

function seededRandom(seed) {
  let count = 0;
  return () => require("crypto").hash("md5", `${seed} ${count++}`, "buffer").readUInt32LE() / 2 ** 32;
}

function load() {
  if (!folder || !fs.existsSync(path.join(folder, "jspacman.js"))) fail("Give the folder of your clone of jspacman.");
  let PNG;
  try {
    ({ PNG } = require(require.resolve("pngjs", { paths: [path.resolve(folder), __dirname] })));
  } catch {
    fail(`The adapter needs pngjs: npm install --prefix ${folder} pngjs`);
  }
  const canvas = new Canvas();
  Math.random = seededRandom(process.env.MSPACBOT_SEED ?? 0);
  console.log = console.error; // standard output is the bot's
  Object.assign(globalThis, {
    window: { requestAnimationFrame() {} },
    document: { body: { appendChild() {} }, createElement: () => canvas },
    localStorage: {},
    Image: class {
      set src(name) {
        const { width, data } = PNG.sync.read(fs.readFileSync(path.join(folder, name)));
        Object.assign(this, { width, pixels: new Uint32Array(Uint8Array.from(data).buffer) });
      }
    },
  });
  const silence = "for (const name of Object.getOwnPropertyNames(Sound)) " +
    "if (typeof Sound[name] == 'function') Sound[name] = () => ({ addEventListener() {} });";
  const changes = ["scoring.js", ...(options["own-rules"] ? [] : ["arcade_program.js"])].map((name) => path.join(__dirname, name));
  const code = [path.join(folder, "jspacman.js"), ...changes].map((name) => fs.readFileSync(name));
  return { canvas, ...vm.runInThisContext([...code, silence, "({ Input, SceneManager, GameScene })"].join(";\n")) };
}

const { canvas, Input, SceneManager, GameScene } = load();
let held;

function step(key) {
  if (key !== held) {
    if (held) Input.onKeyUp({ keyCode: held });
    if (key) Input.onKeyDown({ keyCode: key, preventDefault() {} });
    held = key;
  }
  Input.watch();
  SceneManager.update();
}

function startGame() {
  for (const key of [DOWN, ENTER, SHIFT, ENTER]) [key, undefined].forEach(step);
  const game = SceneManager.currentScene();
  if (!(game instanceof GameScene)) fail("The remake's menu has changed, and no game began.");
  return game;
}

function truthOf(game) {
  const place = (actor) => ({ x: actor.x + 7.5, y: actor.y + 7.5, hidden: Boolean(actor.hidden) });
  return {
    intermission: SceneManager.currentScene() !== game,
    moving: !(game.levelStarting || game.levelComplete || game.freezeTimer.ticks > 0) && game.pacman.isAlive,
    score: game.pacman.score,
    level: game.level,
    lives: game.pacman.lives,
    food: game.pelletsLeft,
    scatter: game.scatterChase.scatters ?? game.globalChaseMode == GameScene.MODE_SCATTER,
    pacman: place(game.pacman),
    fruit: game.fruit ? { ...place(game.fruit), points: game.fruit.points } : null,
    ghosts: Object.entries({ red: "Blinky", pink: "Pinky", cyan: "Inky", orange: "Clyde" }).map(([name, own]) => {
      const ghost = game.ghosts[own];
      return { name, ...place(ghost), edible: ghost.isFrightened, eaten: ghost.isEaten, flashing: ghost.currentAnimation == 2, eyes: ghost.nextInstruction };
    }),
  };
}

function readLine() {
  const buffer = Buffer.alloc(64);
  let line = "";
  while (!line.endsWith("\n")) {
    const count = fs.readSync(0, buffer);
    if (!count) process.exit(0);
    line += buffer.toString("latin1", 0, count);
  }
  return line.trim();
}

function exchange() {
  if (truth) fs.writeSync(truth, `${JSON.stringify(truthOf(game))}\n`);
  picture.forEach((part) => fs.writeFileSync(1, part));
  return KEYS[readLine()];
}

// The bot counts levels by their mazes, so it is shown each one full and then empty.
function skipTo(level) {
  while (game.level < level) {
    for (let frame = 0; frame < 2 * SKIPPING_FRAMES; frame++) {
      if (frame == SKIPPING_FRAMES) game.pellets = [];
      step();
      exchange();
    }
    game.level = ++game.pacman.level;
    game.nextLevel(true);
    step();
  }
}

const game = startGame(), truth = options.truth && fs.openSync(options.truth, "w");
const picture = [Buffer.from(`${WIDTH} ${HEIGHT} rgba\n`), Buffer.from(canvas.pixels.buffer)];
skipTo(Number(process.env.MSPACBOT_LEVEL ?? 1));
for (;;) {
  if (options.endless) game.pacman.lives = Math.max(game.pacman.lives, 1);
  step(exchange());
}
